import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

MAIN = Path(__file__).parents[2] / "main.py"


@pytest.mark.skipif(sys.platform != "linux", reason="it would use the real trash")
def test_set_corrects_a_document_and_keep_moves_nothing_unasked(tmp_path):
    def run(*arguments):
        command = [sys.executable, MAIN, "--library", tmp_path / "library", *arguments, "--json"]
        environment = os.environ | {"XDG_DATA_HOME": str(tmp_path)}
        return json.loads(subprocess.check_output(command, env=environment))

    (folder := tmp_path / "bills").mkdir()
    for name in "ab":
        (folder / f"{name}.txt").write_text("Gas bill")
    run("add", folder)
    document = run("set", "1", "--title", "Heating", "--date", "2020-02-01")
    wanted = {"title": "Heating", "date": "2020-02-01", "date_from": "user", "size": 8}
    assert wanted.items() <= document.items()
    assert [move["id"] for move in run("keep", "1")["moves"]] == [2]
    assert len(os.listdir(folder)) == 2
    run("keep", "1", "--apply")
    assert os.listdir(folder) == ["a.txt"]
