from contextlib import closing

import pytest

from engine.errors import Cancelled, DocgroveError, WrongCall
from engine.progress import Progress
from gui.remote import open_remotely


@pytest.fixture
def remote(tmp_path):
    with closing(open_remotely(tmp_path / "library")) as library:
        yield library


def test_errors_keep_their_kind_and_a_fault_brings_its_traceback(remote):
    with pytest.raises(WrongCall, match="name cannot be empty"):
        remote.teach(" ")
    with pytest.raises(RuntimeError, match=r"(?s)Traceback.*TypeError"):
        remote.entries()
    assert remote.status().documents == 0


def test_progress_is_heard_and_cancel_is_obeyed(remote, papers):
    progress = Progress(lambda step: progress.cancel())
    with pytest.raises(Cancelled):
        remote.add([papers], progress=progress)
    assert remote.status().unfinished


def test_the_death_of_its_process_is_a_plain_sentence(remote):
    remote._process.kill()
    with pytest.raises(DocgroveError, match="background process has stopped"):
        remote.tree()
