"""The process is killed at seeded points, and the library must be none the worse."""

import multiprocessing
import os
import random
import sys
import threading
import time
from pathlib import Path

import pytest

from docgrove.engine.library.library import Library
from docgrove.engine.records import Recipe
from tests.writing import home_of, ids_by_name, prose, top_of, write_library

OPERATIONS = ("add", "sync", "regroup", "edit", "export")


def operate(library, operation, root, confirm):
    if operation == "add":
        library.add([root / "more"])
    elif operation == "sync":
        library.sync()
    elif operation == "regroup":
        library.regroup(Recipe(groups=2))
    elif operation == "export":
        library.export(root / "out", "folders")
    else:
        ids = sorted(library.tree().members())
        group = library.teach("Mine", [ids[0]]).groups[0].id
        for id_ in ids[:4]:
            library.move([id_], group)
            confirm([id_, group])


def victim(operation, root, share, pipe):
    """Learns on a twin how long the work takes, then dies that far into the real one."""
    with Library(root / "library") as library, Library(root / "twin" / "library") as twin:
        twin._workers = twin._editor._workers = library._workers
        twin.regroup()
        started = time.perf_counter()
        operate(twin, operation, root / "twin", lambda _: None)
        took = time.perf_counter() - started
        pipe.send([child.pid for child in multiprocessing.active_children()])
        threading.Timer(took * share, os.kill, [os.getpid(), 9]).start()
        operate(library, operation, root, pipe.send)
        time.sleep(60)


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


@pytest.mark.parametrize("seed", range(50))
def test_a_killed_library_opens_keeps_its_edits_and_completes(open_library, tmp_path, seed):
    operation, share = OPERATIONS[seed % len(OPERATIONS)], random.Random(seed).random()
    for root, name in ((tmp_path / "twin", "twin/library"), (tmp_path, "library")):
        files = write_library(root / "files", each=5)
        write_library(root / "more", subjects=["tax"])
        library = open_library(name)
        library.add([files])
        ids = ids_by_name(library)
        renamed = top_of(library.tree(), ids["football-0.txt"]).id
        library.rename(renamed, "Kept")
        if operation == "sync":
            (files / "baking-0.txt").unlink()
            (files / "baking-1.txt").rename(files / "moved.txt")
            (files / "new.txt").write_text(prose("football", 9))
        library.close()

    context = multiprocessing.get_context("spawn")
    heard, teller = context.Pipe(duplex=False)
    process = context.Process(target=victim, args=[operation, tmp_path, share, teller])
    process.start()
    teller.close()
    workers, *confirmed = everything_from(heard)
    process.join()
    if sys.platform == "linux":
        for _ in range(300):
            time.sleep(0.1 * any(map(is_running, workers)))
        assert not any(map(is_running, workers))

    library = open_library()
    assert all(home_of(library.tree(), id_) == group for id_, group in confirmed)
    library.sync()
    status, tree, now = library.status(), library.tree(), ids_by_name(library)
    on_disk = [path.name for source in status.sources for path in Path(source.path).iterdir()]
    assert sorted(now) == sorted(on_disk)
    assert not status.unfinished
    assert sorted(library.search("type:txt", 100).ids) == sorted(tree.members())
    assert tree.find(renamed).label == "Kept"
    assert now.get("moved.txt", now.get("baking-1.txt")) == ids["baking-1.txt"]
    for exported in (tmp_path / "out").rglob("*.txt"):
        assert exported.read_bytes() == (files / exported.name).read_bytes()


def everything_from(pipe):
    with pipe:
        while True:
            try:
                yield pipe.recv()
            except (EOFError, BrokenPipeError):
                return
