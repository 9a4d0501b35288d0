import threading
from contextlib import closing

import pytest

from docgrove.engine.library.library import open_remotely
from docgrove.engine.runtime.errors import Cancelled, DocgroveError, WrongCall
from docgrove.engine.runtime.progress import Progress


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


def test_progress_is_heard_and_cancel_is_obeyed(remote, files):
    progress = Progress(lambda step: progress.cancel())
    with pytest.raises(Cancelled):
        remote.add([files], progress=progress)
    assert remote.status().unfinished


def test_the_death_of_its_process_costs_only_the_task_under_way(remote, files):
    progress = Progress(lambda step: remote._child.process.kill())
    with pytest.raises(DocgroveError, match="background process stopped"):
        remote.add([files], progress=progress)
    remote.add([files])
    assert remote.status().documents == 24


def test_watching_outlives_the_death_of_its_process(remote, files):
    remote.add([files])
    remote.watch((due := threading.Event()).set)
    remote._child.process.kill()
    assert due.wait(60)
    remote.status()
    due.clear()
    for attempt in range(20):
        (files / f"new {attempt}.txt").write_text("A new loaf")
        if due.wait(3):
            break
    assert due.is_set()
