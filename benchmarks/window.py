"""How soon the window shows a tree, and the longest that it ever fails to answer.

    xvfb-run -s "-screen 0 1920x1080x24" python -m benchmarks.window [20news] [tenfold] [FOLDER]

The tenfold library is a mailbox of made-up messages, ten times as many as 20news has.
"""

import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

import psutil
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest

from benchmarks.driving import click_place, dialog, drop_files, pause, settle, wait_until
from benchmarks.edits import TYPING_SECONDS
from benchmarks.harness import ROOT, corpus, files_of, print_table, recoll_seconds, scratch, seconds
from docgrove.engine.library.library import open_remotely
from docgrove.engine.records import Group
from docgrove.gui.application import start_application
from docgrove.gui.controllers.sources import Sources
from docgrove.gui.panes.centre import VIEWS
from docgrove.gui.preferences import Preferences
from docgrove.gui.scope import Shelf
from docgrove.gui.window import MainWindow

QUERIES = "space shuttle", "the", '"hard drive"', "comp*", "goverment"
LAUNCHES = 5
_TICK_MS, _KEY_MS, _FRAME_MS, _MENU_MS = 2, 90, 16, 1500
_LEAF = 40

# Run as a module, this file and Qt would be imported again by each worker, and slow it.
_DRIVE = """import json, pathlib, sys
from benchmarks.window import drive
print(json.dumps(drive(*map(pathlib.Path, sys.argv[1:]))))"""

Row = tuple[str, float, float | str, int | str, int | str]


class Stalls:
    """Times the gaps between ticks of the event loop, by the clock and in CPU time."""

    def __init__(self) -> None:
        self._timer = QTimer(interval=_TICK_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._gaps: list[tuple[float, float]] = []
        self._last = time.perf_counter(), time.process_time()
        self._timer.start()

    def during(self, name: str, job: Callable[[], object]) -> Row:
        before = cpu_seconds()
        self._tick()
        self._gaps.clear()
        taken = seconds(job)
        self._tick()
        longest, busiest = (round(1000 * max(each)) for each in zip(*self._gaps, strict=True))
        return name, taken, cpu_seconds() - before, longest, busiest

    def _tick(self) -> None:
        now = time.perf_counter(), time.process_time()
        self._gaps.append((now[0] - self._last[0], now[1] - self._last[1]))
        self._last = now


def cpu_seconds() -> float:
    """Of this process and all below it, also those that have ended."""
    total = 0.0
    for process in (psutil.Process(), *psutil.Process().children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total


def actions(window: MainWindow, source: Path) -> Iterator[tuple[str, Callable[[], object]]]:
    space = window.workspace
    documents = space.centre.documents

    def until_documents_show() -> None:
        drop_files(window, source)
        wait_until(lambda: space.browsing and documents.rows.ids)

    def groups() -> tuple[Group, ...]:
        return space.browser.snapshot.outline.tree.groups

    def type_queries() -> None:
        for query in QUERIES:
            for letter in query:
                QTest.keyClick(space.search, letter)
                pause(_KEY_MS)
            settle(window)
            space.search.clear()
        settle(window)

    def scroll() -> None:
        bar = documents.view.verticalScrollBar()
        for frame in range(120):
            bar.setValue(bar.value() + 120 if frame < 60 else bar.maximum() * (frame - 59) // 60)
            pause(_FRAME_MS)

    def visit_groups() -> None:
        for group in groups()[:8]:
            click_place(window, group.id)

    def settled(*steps: Callable[[], object]) -> Callable[[], None]:
        def run() -> None:
            for step in steps:
                step()
                settle(window)

        return run

    def regroup() -> None:
        window.commands.regroup.trigger()
        dialog(window).accept()

    def read_documents() -> None:
        for row in range(8):
            documents.view.selectRow(row * len(documents.rows.ids) // 8)
            settle(window)

    def some() -> list[int]:
        return groups()[1].members()[:2]

    def largest_topic() -> Group:
        leaves = (each for top in groups() for each in top.walk() if not each.children)
        # A larger one with no subgroups is often a single thread, which cannot be split.
        return max((leaf for leaf in leaves if leaf.size <= _LEAF), key=lambda leaf: leaf.size)

    def answer(field: str = "") -> None:
        asking = dialog(window)
        if field:
            getattr(asking, field).setText("Typed")
        asking.proceed.click()

    def cancel() -> None:
        space.status.cancel.click()
        wait_until(lambda: not space.operations.working)

    yield "import, until documents are listed", until_documents_show
    yield "import, from then until a tree shows", lambda: wait_until(groups)
    yield "import, the rest", lambda: settle(window)
    yield "five searches, typed", type_queries
    yield "scrolling", scroll
    yield "sorting by title", settled(lambda: documents.sort_by(0))
    yield "eight documents", read_documents
    yield "eight groups", visit_groups
    for view in (*VIEWS[1:], VIEWS[0]):
        at = VIEWS.index(view)
        yield f"to {view}", settled(lambda at=at: space.centre.views.setCurrentIndex(at))
    yield "finer", settled(lambda: space.sidebar.nudge_breadth(1))
    organiser, lenses = space.organiser, space.sidebar.lenses
    yield "move", settled(lambda: organiser.move(groups()[0].members()[:3], groups()[1].id))
    yield "merge", settled(lambda: organiser.merge(groups()[-1].id, groups()[-2].id))
    yield "undo", settled(organiser.undo)
    yield "names for a group", settled(lambda: organiser.rename(groups()[0]))
    dialog(window).reject()
    yield "tag", settled(lambda: space.tagger.tag(some(), "Tagged"))
    space.paperwork.correct(some())
    yield "set a title", settled(lambda: answer("title"))
    organiser.prepare_split()
    pause(_MENU_MS)
    yield "split", settled(lambda: organiser.split(largest_topic()))
    yield "teach: the dialog", settled(lambda: organiser.teach(some()))
    pause(TYPING_SECONDS * 1000)
    yield "teach", settled(lambda: answer("name"))
    space.sources.remove(some()[:1])
    yield "remove", settled(answer)
    yield "erasing it", settled(lambda: (space.sources.erasing.start(0), pause(1)))
    yield "by folder", settled(lambda: lenses.setCurrentIndex(1))
    yield (
        "by concept",
        settled(lambda: lenses.setCurrentIndex(2), lambda: lenses.setCurrentIndex(0)),
    )
    yield "misfiled documents", settled(lambda: space.browser.go(Shelf.MISFILED))
    space.browser.go(Shelf.ALL)
    yield "regroup", settled(regroup)
    yield "regroup, its first second", lambda: (regroup(), pause(1000))
    yield "Cancel", cancel


def drive(library: Path, source: Path) -> list[Row]:
    """Runs in a process of its own, which has imported no more than the window does."""
    # Each action is timed until the window is idle, which it is not while OCR goes on.
    Sources._read_scans = lambda _: None  # type: ignore[method-assign, assignment]
    _application = start_application()
    window = MainWindow(Preferences(), open_remotely(library))
    window.resize(1920, 1080)
    window.show()
    settle(window)
    # Nobody drops a folder in the first second.
    pause(1000)
    stalls = Stalls()
    rows = [stalls.during(name, job) for name, job in actions(window, source)]
    window.workspace.organiser.regroup()
    dialog(window).accept()
    pause(1000)
    quitting = seconds(lambda: (window.close(), window.wait_until_closed()))
    return [*rows, ("Quit during a regroup", quitting, "", "", "")]


def launch_seconds(library: Path) -> float:
    call = [sys.executable, "-m", "benchmarks.first_paint", "--library", str(library)]
    start = time.time()
    painted = subprocess.run(call, cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout
    return float(painted.split()[0]) - start


def measure(name: str, folder: Path) -> None:
    source = corpus("20news") if name in ("20news", "tenfold") else Path(name).absolute()
    if name == "tenfold":
        from benchmarks.made_up import write_mailbox

        source = write_mailbox(folder / "mail.mbox", 10 * len(files_of(source)), words=200)
    call = [sys.executable, "-c", _DRIVE, str(folder / "library"), str(source)]
    rows = json.loads(subprocess.run(call, cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout)
    launch = statistics.median(launch_seconds(folder / "library") for _ in range(LAUNCHES))
    rows.append(("launch, until the stored tree shows", launch, "", "", ""))
    print_table([name, "seconds", "of CPU", "longest stall, ms", "most CPU in a stall, ms"], rows)
    if name == "20news":
        recoll = recoll_seconds(source)
        whole = sum(row[1] for row in rows if row[0].startswith("import"))
        print(f"\nThe import takes {whole / recoll:.2f} of Recoll's {recoll:.1f} s.")


def main() -> None:
    for name in sys.argv[1:] or ("20news", "tenfold"):
        with scratch() as folder:
            os.environ["XDG_CONFIG_HOME"] = str(folder / "settings")
            measure(name, folder)


if __name__ == "__main__":
    main()
