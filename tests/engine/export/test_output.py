import errno
import os
import subprocess
import sys

import pytest

from docgrove.engine.export.output import Output

KILLED = """
import os, sys, pathlib
from docgrove.engine.export.output import Output

def chunks():
    yield bytes(100_000)
    os._exit(9)

Output(dry_run=False).write(pathlib.Path(sys.argv[1]), chunks())
"""


@pytest.fixture(params=["with hard links", "without"])
def output(request, monkeypatch):
    def refuse(*_):
        raise OSError(errno.EPERM, "Operation not permitted")

    if request.param == "without":
        monkeypatch.setattr(os, "link", refuse)
    return Output(dry_run=False)


def test_a_file_arrives_whole_and_alone(output, tmp_path):
    output.write(tmp_path / "a.txt", [b"one", b"two"])
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"a.txt": b"onetwo"}


def test_a_file_that_appears_meanwhile_is_not_replaced(output, tmp_path):
    def chunks():
        yield b"ours"
        (tmp_path / "a.txt").write_bytes(b"theirs")

    with pytest.raises(OSError):
        output.write(tmp_path / "a.txt", chunks())
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"theirs"]


def test_a_full_disk_leaves_nothing_behind(output, tmp_path):
    def chunks():
        yield b"half"
        raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(OSError):
        output.write(tmp_path / "a.txt", chunks())
    assert not list(tmp_path.iterdir())


def test_a_kill_leaves_only_a_hidden_file(tmp_path, pytestconfig):
    call = [sys.executable, "-c", KILLED, str(tmp_path / "a.txt")]
    assert subprocess.run(call, cwd=pytestconfig.rootpath).returncode == 9
    assert [path.suffix for path in tmp_path.iterdir()] == [".part"]
