from pathlib import Path

import pytest


@pytest.fixture(scope="module")
def shelf(shelve, attaching):
    return shelve(
        {
            "Boats/Kestrel refit/one": "Two coats of varnish.",
            "Boats/Kestrel refit/hull.dwg": "\0\1\2\3" * 20,
            "Boats/two": "The kestrel hovered.",
            "three.eml": attaching("As agreed", "Wexcombe survey.dwg", "\0\1\2\3" * 20),
            "Mooring fees.dwg": "\0\1\2\3" * 20,
            "Mooring view.gif": "GIF89a\0\1\2\3",
            "~$Mooring.docx": "a lock file",
        }
    )


@pytest.mark.parametrize(
    ("query", "documents", "unread"),
    [
        ("kestrel", "two one", "hull.dwg"),
        ("boat varnish", "one", ""),
        ('"kestrel refit"', "one", "hull.dwg"),
        ("text:kestrel", "two", ""),
        ("wexcombe", "three", ""),
        ("the mooring fee", "", "Mooring fees.dwg"),
        ("mooring", "", "Mooring fees.dwg|Mooring view.gif"),
        ("kestrel hull", "", "hull.dwg"),
        ("mooring -fees", "", "Mooring view.gif"),
        ("mooring type:dwg", "", "Mooring fees.dwg"),
        ("mooring extension:DWG", "", "Mooring fees.dwg"),
        ("mooring date:2020", "", ""),
        # The only source's own name is true of everything.
        ("files", "", ""),
    ],
)
def test_names_that_are_not_in_the_text_are_found(shelf, query, documents, unread):
    results = shelf.search(query, typing=False)
    assert shelf.names(results.ids) == documents.split()
    assert "|".join(Path(file.path).name for file in results.unread) == unread


def test_a_moved_file_goes_by_its_new_folder(shelve):
    shelf = shelve({"Inbox/note": "Two coats of varnish."})
    assert shelf.found("inbox") == {"note"}
    (shelf.files / "Inbox").rename(shelf.files / "Chandlery")
    assert (shelf.put({}).found("chandlery"), shelf.found('"inbox"')) == ({"note"}, set())
