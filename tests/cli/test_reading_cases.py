"""Awkward files from other people's bug reports, each added to a real library and searched."""

import json
from pathlib import Path

import pytest

from docgrove.cli.app import run
from docgrove.importers import programs
from tests.conftest import SHARED

CASES = sorted(
    file
    for area in ("reading", "search")
    for file in SHARED.glob(f"faults/files/{area}/*/case.json")
)
ABSENT = pytest.param(None, marks=pytest.mark.skip("the cases are not in ../shared"))


@pytest.mark.parametrize("file", CASES or [ABSENT], ids=lambda file: file and file.parent.name)
def test_the_library_holds_what_the_case_expects(open_library, tmp_path, capsys, file):
    def ask(*arguments):
        status = run(lambda _: 0, ["--library", str(tmp_path / "library"), *arguments, "--json"])
        out, error = capsys.readouterr()
        assert status == 0, error
        return json.loads(out)

    case = json.loads(file.read_text(encoding="utf-8"))
    change = ask("add", str(file.parent), "--leave-out", "case.json")
    if "needs" in case and not programs.find("tesseract"):
        assert any("scan" in skip["reason"] for skip in change["skipped"])
        return
    documents = ask("tree")["documents"]
    whole = [one for one in documents if one["parent"] is None]
    found = {
        "documents": len(whole),
        "attachments": len(documents) - len(whole),
        "threads": len({one["thread"] or one["id"] for one in whole}),
        "copies": len(ask("copies")),
    }
    assert found == {key: case.get(key, count) for key, count in found.items()}
    if "query" in case:
        names = {Path(hit["path"]).name for hit in ask("search", case["query"])["hits"]}
        assert set(case["finds"]) <= names and "unrelated.txt" not in names
    if "nothing_for" in case:
        assert ask("search", f'"{case["nothing_for"]}"')["hits"] == []
    for name, fields in case.get("fields", {}).items():
        [document] = [one for one in whole if Path(one["path"]).name == name]
        assert {key: document[key] for key in fields} == fields
