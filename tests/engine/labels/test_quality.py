"""Floors for labels on collections that people filed, a little under what they score."""

import json
from pathlib import Path

import numpy as np
import pytest

from docgrove.engine.ingest.importing import read_dataset
from docgrove.engine.labels.naming import Node, name_groups
from docgrove.engine.labels.selection import stems_of
from docgrove.engine.text.terms import count_terms


@pytest.mark.parametrize(("name", "floor"), [("til", 18), ("contracts", 15)])
def test_enough_labels_share_a_word_with_their_folders_name(shared, corpus, name, floor):
    plain = json.loads((shared / "filed" / "folder-names.json").read_bytes())[name]
    folders = sorted(corpus(name).iterdir())
    dataset = read_dataset([file for each in folders for file in sorted(each.rglob("*.*"))[:20]])
    dataset.store.close()
    homes = np.array(
        [Path(each.path).relative_to(corpus(name)).parts[0] for each in dataset.entries]
    )
    nodes = [Node(None, np.flatnonzero(homes == folder.name)) for folder in folders]
    labels = name_groups(count_terms(dataset.corpus), nodes)
    named = {plain[a.name]: b.text for a, b in zip(folders, labels, strict=True)}
    assert sum(bool(stems_of(a, "en") & stems_of(b, "en")) for a, b in named.items()) >= floor, (
        named
    )
