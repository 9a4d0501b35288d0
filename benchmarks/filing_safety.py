"""What filing loses when things go wrong: `python -m benchmarks.filing_safety [--small DIR]`.

The process is killed at seeded lines of filing, undo and redo, on one file system and across two.
Beside it runs a plain loop of `shutil.move`, killed in the same way.
"""

import argparse
import multiprocessing
import os
import random
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from benchmarks.harness import print_table, scratch
from docgrove.engine.filing.records import Plan
from docgrove.engine.library.library import Library

SECOND_FILE_SYSTEM = Path("/dev/shm")
_WATCHED = (f"engine{os.sep}filing", "shutil.py")
_LONG_AGO = (1_600_000_000.5,) * 2


@dataclass
class Desk:
    """An inbox with a saved page in it, and a folder in which one of its names is taken."""

    root: Path
    far: Path

    def __post_init__(self) -> None:
        self.inbox, self.shelf = self.root / "inbox", self.far / "shelf"
        texts = {f"note {n}.txt": f"Note {n} on subject{n}. " * 4000 for n in range(4)}
        texts |= {
            "page.html": "<p>A saved page</p>",
            "page_files/a.css": "a",
            "page_files/b.js": "b",
        }
        files = {self.inbox / name: text for name, text in texts.items()}
        for path, text in {**files, self.shelf / "note 0.txt": "It was here first."}.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
            os.utime(path, _LONG_AGO)
        with self.library() as library:
            library.add([self.inbox, self.shelf])
            self.ids = sorted(library.tree().members())
            waiting = [
                e.id for e in library.entries(self.ids) if self.inbox in Path(e.path).parents
            ]
            self.folders = {id_: str(self.shelf / ("new" * (id_ % 2 == 0))) for id_ in waiting}
        self.start = self.files()

    def library(self) -> Library:
        return Library(self.root / "library")

    def files(self) -> dict[Path, bytes]:
        paths = (path for top in (self.inbox, self.shelf) for path in top.rglob("*"))
        return {path: path.read_bytes() for path in paths if path.is_file()}

    def faults(self) -> Counter[str]:
        """Anything that was not there at the start counts as twice, half a copy too."""
        now, start = Counter(self.files().values()), Counter(self.start.values())
        return Counter(lost=(start - now).total(), twice=(now - start).total())

    def is_followed(self, library: Library) -> bool:
        """Whether each document is where the library says, and the page has its folder."""
        paths = [Path(entry.path) for entry in library.entries(self.ids)]
        page = next(path for path in paths if path.name == "page.html")
        return all(map(Path.exists, paths)) and len([*page.with_name("page_files").iterdir()]) == 2


def operate(desk: Desk, operation: str, plan: Plan, fatal_line: int) -> int:
    """Gives the number of lines that it ran, unless it dies at that one."""
    lines = 0

    def count(frame, event, _) -> Callable | None:  # type: ignore[no-untyped-def]
        nonlocal lines
        if not any(part in frame.f_code.co_filename for part in _WATCHED):
            return None
        lines += event == "line"
        if lines == fatal_line:
            os.kill(os.getpid(), 9)
        return count

    with desk.library() as library:
        sys.settrace(count)
        try:
            if operation == "plain":
                for move in plan.moves:
                    os.makedirs(os.path.dirname(move.target), exist_ok=True)
                    shutil.move(move.source, move.target)
            elif operation == "file":
                library.file(plan)
            else:
                library.step(undo=operation == "undo")
        finally:
            sys.settrace(None)
    return lines


def kills(desk: Desk, count: int, operations: tuple[str, ...], seed: int = 0) -> Counter[str]:
    """Counts what is wrong at once, after the library has been opened, and after an undo."""
    rng, faults = random.Random(seed), Counter[str]()
    quick = "forkserver" in multiprocessing.get_all_start_methods()
    context = multiprocessing.get_context("forkserver" if quick else "spawn")
    context.set_forkserver_preload([__name__, "docgrove.engine.library.changes"])
    lengths = {}
    for operation in operations:
        lengths[operation] = operate(desk, operation, _get_ready(desk, operation), -1)
        _put_back(desk, operation)
    for number in range(count):
        operation = operations[number % len(operations)]
        arguments = desk, operation, _get_ready(desk, operation), rng.randint(1, lengths[operation])
        victim = context.Process(target=operate, args=arguments)
        victim.start()
        victim.join()
        faults["kills"] += victim.exitcode != 0
        faults["lost"] += desk.faults()["lost"]
        with desk.library() as library:
            faults.update(desk.faults())
            faults["not followed"] += not desk.is_followed(library)
        _put_back(desk, operation)
        faults["not restored"] += desk.files() != desk.start
    return faults


def full_disk(desk: Desk) -> Counter[str]:
    """The shelf's file system has room for only some of the files."""
    filler = desk.far / "filler"
    with filler.open("wb", buffering=0) as file, suppress(OSError):
        while True:
            file.write(bytes(4096))
    os.truncate(filler, filler.stat().st_size - 150_000)
    with desk.library() as library:
        done = library.file(library.plan_moves(desk.folders))
        assert done.moves and done.skipped
        faults = desk.faults()
        faults["not followed"] += not desk.is_followed(library)
    _put_back(desk, "file")
    filler.unlink()
    faults["not restored"] += desk.files() != desk.start
    return faults


def _get_ready(desk: Desk, operation: str) -> Plan:
    with desk.library() as library:
        plan = library.plan_moves(desk.folders)
        if operation in ("undo", "redo"):
            library.file(plan)
        if operation == "redo":
            library.undo()
    return plan


def _put_back(desk: Desk, operation: str) -> None:
    if operation == "plain":
        for path in desk.files():
            path.unlink()
        for path, data in desk.start.items():
            path.write_bytes(data)
    with desk.library() as library:
        while library.status().undo:
            library.undo()


def rows(count: int, small: Path | None) -> Iterator[list[object]]:
    ours, plain = ("file", "undo", "file", "undo", "redo"), ("plain",)
    trials = [
        ("kills, one file system", None, lambda desk: kills(desk, count, ours)),
        ("kills, two file systems", SECOND_FILE_SYSTEM, lambda desk: kills(desk, count, ours)),
        ("the same with shutil.move", SECOND_FILE_SYSTEM, lambda desk: kills(desk, count, plain)),
        *([("a full disk", small, full_disk)] if small else []),
    ]
    for name, far, trial in trials:
        with scratch() as root, tempfile.TemporaryDirectory(dir=far or root) as other:
            faults = trial(Desk(root, Path(other)))
        yield [name, *(faults[head] for head in HEADS)]


HEADS = ("kills", "lost", "twice", "not followed", "not restored")

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--small", type=Path, help="on a small file system, which will be filled")
    options = parser.parse_args()
    print_table(("trial", *HEADS), rows(options.kills, options.small))
