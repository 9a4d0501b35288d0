"""The library arranged by concept. It is kept in a file for as long as it holds."""

import json
import os
from contextlib import suppress
from dataclasses import asdict
from typing import Any
from zlib import crc32

from docgrove.engine.records import Group, Tree
from docgrove.engine.store.folder import CONCEPTS
from docgrove.engine.store.store import Store
from docgrove.engine.tree.state import documents_stamp, own_ontology


def stored_concepts(store: Store) -> Tree | None:
    """None if it is missing, damaged or out of date."""
    with suppress(OSError, ValueError, TypeError, KeyError):
        stamp, tree = json.loads((store.folder / CONCEPTS).read_bytes())
        if stamp == _stamp(store):
            return Tree(tuple(map(_group, tree["groups"])), tuple(tree["unsorted"]))
    return None


def find_concepts(store: Store) -> Tree:
    """Runs in a worker."""
    from docgrove.engine.ontology.browse import concept_tree
    from docgrove.engine.store.corpora import load_corpus, load_openings
    from docgrove.engine.text.terms import count_terms

    with store.db.reading():
        stamp, ontology = _stamp(store), own_ontology(store)
        # The concepts that ship are judged by a text's opening, the user's own by all of it.
        corpus = load_corpus(store) if ontology else load_openings(store)
    tree = concept_tree(count_terms(corpus), ontology)
    if stamp == _stamp(store) and not store.db.read_only:
        with suppress(OSError):
            (store.folder / CONCEPTS).write_text(json.dumps([stamp, asdict(tree)]), "ascii")
    return tree


def _stamp(store: Store) -> list[object]:
    # Another release may know other concepts.
    installed = os.stat(__file__).st_mtime_ns
    ontology = crc32(json.dumps(store.settings.get("ontology")).encode())
    return [installed, ontology, *documents_stamp(store)]


def _group(stored: dict[str, Any]) -> Group:
    documents, children = tuple(stored["documents"]), tuple(map(_group, stored["children"]))
    return Group(stored["id"], stored["label"], (), stored["concept"], documents, children)
