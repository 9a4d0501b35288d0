import unicodedata
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pathvalidate import validate_filename

from docgrove.engine.export.names import Names

FOLDER = Path("/no/such/folder")
AWKWARD = ["CON", "nul", "com1", ".", "..", " ", "/", "\\", ":", "\0", "\udcff", "é" * 200, ".txt"]


@pytest.mark.parametrize(
    ("label", "name"),
    [
        ("Input/output", "Input_output"),
        ("../../etc", "_.._etc"),
        ("..", "Untitled"),
        ("Acme Inc.", "Acme Inc"),
        ("CON", "CON_"),
        ("aux.tar.gz", "aux_.tar.gz"),
        (".docgrove", "docgrove"),
        ("St. Ives . notes", "St. Ives . notes"),
        ("税金の申告", "税金の申告"),
    ],
)
def test_a_label_becomes_a_safe_folder(label, name):
    assert Names(FOLDER).folder(label) == FOLDER / name


def test_names_that_differ_only_in_case_or_composition_are_numbered(tmp_path):
    (tmp_path / "CAFÉ.TXT").touch()
    names = Names(tmp_path)
    given_names = ["café.txt", unicodedata.normalize("NFD", "Café.txt"), "café (2).txt"]
    expected = ["café (2).txt", "Café (3).txt", "café (2) (2).txt"]
    assert [names.file(name).name for name in given_names] == expected


def test_long_names_in_deep_groups_fit_a_windows_path():
    folder = FOLDER
    for _ in range(5):
        folder = Names(folder).folder("label " * 50)
    path = Names(folder).file("name " * 50 + ".pdf")
    assert len(str(path)) < 260
    assert path.suffix == ".pdf"


@settings(derandomize=True, deadline=None)
@given(st.lists(st.lists(st.sampled_from(AWKWARD) | st.text(max_size=3)).map("".join)))
def test_any_name_is_valid_everywhere_and_used_once(wanted):
    names = Names(FOLDER)
    paths = [make(name) for name in wanted for make in (names.file, names.folder)]
    assert len({path.name.casefold() for path in paths}) == len(paths)
    for path in paths:
        assert path.parent == FOLDER
        validate_filename(path.name, platform="universal", max_len=255)
