import hashlib
import uuid

import pytest

from docgrove.engine.store.corpora import load_named_corpus
from docgrove.engine.text.corpus import Zone
from tests.writing import message, prose, top_of, write_library


def added_words(pile, texts):
    """For each file, the words that its name gives it."""
    files = pile(texts)
    plain, named = files.load(), load_named_corpus(files.store)
    assert Zone.FILE_NAME not in named.zones
    found = {}
    for row, id_ in enumerate(named.ids.tolist()):
        tokens = named.tokens[named.offsets[row] : named.offsets[row + 1]]
        added = tokens[: len(tokens) - (plain.offsets[row + 1] - plain.offsets[row])]
        found[files.names[id_]] = " ".join(named.words[token] for token in added if token)
    return found


def test_a_name_that_a_person_chose_gives_its_words(pile):
    expected = {
        "Kitchen renovation quote (final)": "Kitchen renovation quote",
        "2021-03_car_insurance": "car insurance",
        "Pension": "Pension",
        "红烧肉": "红 烧 肉",
        **{f"Invoice {n}": "Invoice" for n in range(3)},
    }
    texts = {
        f"{name}.txt": f"An invoice for the pension. {prose('tax', name)}" for name in expected
    }
    assert added_words(pile, texts) == expected


@pytest.mark.parametrize(
    "name",
    [
        "{n:04}",
        "scan_{n:04}",
        "IMG{n}",
        "train-{n}",
        "Untitled document ({n})",
        "my own thing {n}",
        "{digest}",
        "{uuid}",
        "{letters}",
    ],
)
def test_a_meaningless_name_gives_nothing(pile, name):
    texts = {}
    for n in range(12):
        digest = hashlib.sha256(bytes([n])).hexdigest()
        letters = "".join(chr(ord("g") + int(digit, 16)) for digit in digest[:8])
        filled = name.format(n=n, digest=digest, uuid=uuid.UUID(digest[:32]), letters=letters)
        texts[f"{filled}.txt"] = prose("tax", n) + "Scan the train ticket." * (n == 0)
    assert set(added_words(pile, texts).values()) == {""}


def test_a_message_is_known_by_its_subject_alone(pile):
    found = added_words(pile, {"Saved from holiday.eml": message("Tax", prose("tax", 0))})
    assert found == {"Saved from holiday": ""}


def test_a_file_with_little_text_is_grouped_by_its_name_whenever_it_comes(open_library, tmp_path):
    files, library = write_library(tmp_path / "files"), open_library()
    for name, kin in (
        ("Sourdough loaf.txt", "baking-0.txt"),
        ("Lunar eclipse.txt", "astronomy-0.txt"),
    ):
        (files / name).write_text(f"{len(name)} 12 34")
        library.add([files])
        tree = library.tree()
        ids = {entry.path: entry.id for entry in library.entries(tree.members())}
        assert top_of(tree, ids[str(files / name)]) == top_of(tree, ids[str(files / kin)])
