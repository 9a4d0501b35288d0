"""The one way to call a library: off the UI thread, with the answer delivered back on it."""

import logging
import threading
import time
from collections.abc import Callable
from functools import partial
from queue import SimpleQueue
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from docgrove.engine.library.library import Library
from docgrove.engine.runtime.errors import Cancelled, DocgroveError
from docgrove.engine.runtime.progress import Progress, Step

T = TypeVar("T")
Task = Callable[[], None]

UNEXPECTED = "Something went wrong inside Docgrove. No file was lost; the log has details."
_STOPPING_SECONDS = 0.2
_TELLING_SECONDS = 0.05
# Long enough for the panes to fill before upkeep competes with them.
_BREATH_SECONDS = 0.25

log = logging.getLogger(__name__)


class Operations(QObject):
    """Runs queries, edits and long changes on one library.

    Each kind of request has a thread of its own, so that a slow one holds up no other kind. They
    are daemon threads, so that none can hold up Quit.
    """

    changed = Signal()
    failed = Signal(str)
    cancelled = Signal()
    # A long job has to wait for another.
    queued = Signal()
    # The Step that a long change has reached, or None when it is over.
    progressed = Signal(object)
    _arrived = Signal(object)

    def __init__(self, library: Library, parent: QObject) -> None:
        super().__init__(parent)
        self._library = library
        self._lanes: dict[str, SimpleQueue[Task | None]] = {}
        self._newest: dict[str, object] = {}
        # Each long job, with the last Step that it reported.
        self._running: dict[Progress, Step | None] = {}
        self._in_background: Progress | None = None
        self._stop_watching: Task = lambda: None
        self._pending = 0
        self.closed = False
        self._arrived.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def idle(self) -> bool:
        return not self._pending

    @property
    def working(self) -> bool:
        """Whether a long job is under way that another would have to wait for."""
        return any(progress is not self._in_background for progress in self._running)

    @property
    def working_in_background(self) -> bool:
        return self._in_background is not None

    def ask(
        self,
        subject: str,
        query: Callable[[Library], T],
        done: Callable[[T], object],
        failed: Callable[[str], object] | None = None,
    ) -> None:
        """A newer query on the same subject supersedes this one, whose answer is then dropped."""
        ticket = self._newest[subject] = object()

        def wanted() -> bool:
            return self._newest.get(subject) is ticket

        def settled(receiver: Callable[[Any], object]) -> Callable[[Any], object]:
            def receive(outcome: object) -> None:
                self.forget(subject)
                receiver(outcome)

            return receive

        self._submit(subject, query, settled(done), settled(failed or self.failed.emit), wanted)

    def awaits(self, subject: str) -> bool:
        return subject in self._newest

    def forget(self, *subjects: str) -> None:
        for subject in subjects:
            self._newest.pop(subject, None)

    def edit(self, edit: Callable[[Library], T], done: Callable[[T], object] | None = None) -> None:
        """Edits run in the order given, also while a long change is under way."""
        self._submit("edits", edit, done, None, afterwards=self.changed.emit)

    def work(
        self,
        caption: str,
        job: Callable[[Library, Progress], T],
        done: Callable[[T], object] | None = None,
        is_edit: bool = False,
        in_background: bool = False,
    ) -> None:
        """Long jobs run in the order given, report their progress and can be cancelled.

        One that is an edit takes its turn among the edits, so it need not wait for an import.
        One at a time may run `in_background`, beside all the others.
        """
        told = 0.0

        def listen(step: Step) -> None:
            nonlocal told
            if step.news:
                self.post(self.changed.emit)
            # News can come before the job has named any stage.
            if not step.stage:
                return
            before, self._running[progress] = self._running[progress], step
            now = time.monotonic()
            if not before or before.stage != step.stage or now - told > _TELLING_SECONDS:
                told = now
                self.post(self._show_progress)

        def run(library: Library) -> T:
            progress.report(Step(caption))
            return job(library, progress)

        def afterwards() -> None:
            del self._running[progress]
            if in_background:
                self._in_background = None
            self._show_progress()
            # Even a job that failed or was cancelled keeps what it had finished.
            self.changed.emit()

        if self.working and not (is_edit or in_background):
            self.queued.emit()
        progress = Progress(listen)
        self._running[progress] = None
        if in_background:
            self._in_background = progress
        lane = "edits" if is_edit else "background" if in_background else "work"
        self._submit(lane, run, done, None, afterwards=afterwards)

    def after_work(self, task: Task) -> None:
        """Has the UI thread do something a moment after the long jobs given so far."""
        self._submit("work", lambda library: time.sleep(_BREATH_SECONDS), lambda _: task(), None)

    def watch(self, sync_due: Task) -> None:
        def start(library: Library) -> None:
            if not self.closed:
                self._stop_watching = library.watch(partial(self.post, sync_due))

        self._submit("work", start, None, None)

    def cancel(self) -> None:
        for progress in self._running:
            progress.cancel()

    def post(self, task: Task) -> None:
        """Has the UI thread do something. Can be called from any thread."""
        if not self.closed:
            self._arrived.emit(task)

    def close(self) -> threading.Thread:
        """Stops all work. Gives the thread that closes the library once the edits are saved."""
        self.closed = True
        self._newest.clear()
        self.cancel()
        saved, stopped = threading.Event(), threading.Event()
        self._lane("edits").put(saved.set)
        self._lane("work").put(stopped.set)
        for lane in self._lanes.values():
            lane.put(None)

        def close_library() -> None:
            saved.wait()
            stopped.wait(_STOPPING_SECONDS)
            self._stop_watching()
            self._library.close()

        closer = threading.Thread(target=close_library, name="closing")
        closer.start()
        return closer

    def _show_progress(self) -> None:
        steps = list(filter(None, self._running.values()))
        self.progressed.emit(steps[-1] if steps else None)

    def _submit(
        self,
        lane: str,
        job: Callable[[Library], Any],
        done: Callable[[Any], object] | None,
        failed: Callable[[str], object] | None,
        wanted: Callable[[], bool] = lambda: True,
        afterwards: Task | None = None,
    ) -> None:
        def finish(receiver: Callable[[Any], object] | None, outcome: object) -> None:
            self._pending -= 1
            if afterwards:
                afterwards()
            if receiver and wanted():
                receiver(outcome)

        def run() -> None:
            receiver, outcome = done, None
            try:
                if wanted():
                    outcome = job(self._library)
            except Cancelled as cancelled:
                receiver, outcome = failed or (lambda _: self.cancelled.emit()), str(cancelled)
            except Exception as error:
                if self.closed:
                    return
                receiver, outcome = failed or self.failed.emit, plain_sentence(error)
            self.post(partial(finish, receiver, outcome))

        self._pending += 1
        self._lane(lane).put(run)

    def _lane(self, name: str) -> "SimpleQueue[Task | None]":
        if name not in self._lanes:
            self._lanes[name] = SimpleQueue()
            threading.Thread(
                target=_serve, args=[self._lanes[name]], name=name, daemon=True
            ).start()
        return self._lanes[name]

    def _deliver(self, task: Task) -> None:
        if not self.closed:
            task()


def plain_sentence(error: BaseException) -> str:
    """Logs a failure, and gives what to tell the user about it."""
    log.error("An operation failed", exc_info=error)
    if isinstance(error, DocgroveError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}: {error.filename}" if error.filename else f"{error.strerror}."
    return UNEXPECTED


def _serve(tasks: "SimpleQueue[Task | None]") -> None:
    while task := tasks.get():
        task()
