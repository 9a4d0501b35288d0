"""Calls a library that lives in a process of its own, with progress and Cancel.

On threads beside the window, a large library's work would hold Python's lock for long enough to
be felt. Apart, it also opens while Qt is still loading. All that crosses must be picklable.
"""

import atexit
import multiprocessing
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from itertools import count
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, Any

from docgrove.engine.runtime.errors import Cancelled, DocgroveError
from docgrove.engine.runtime.log import start_logging
from docgrove.engine.runtime.processes import Process
from docgrove.engine.runtime.progress import Progress

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

# Opens the library, in its own process.
Opener = Callable[[Path], Any]

_CANCEL_POLL_SECONDS = 0.03
# Past this it has hung, and the library is safe against being killed.
_CLOSING_SECONDS = 3
_GONE = (
    "Docgrove's background process stopped in the middle of a task, perhaps for want of memory. "
    "Nothing that was saved is lost, and you can carry on."
)
# A search must not wait long for its turns while an import is being written.
_SWITCH_SECONDS = 0.001
_WINDING_DOWN_SECONDS = 0.3


@dataclass(frozen=True)
class Call:
    number: int
    method: str
    # The class Progress stands for the caller's own.
    arguments: tuple[Any, ...]
    named: dict[str, Any]


class Reply(Enum):
    """Each is sent with the number of its call, and a value."""

    STEP = auto()
    RESULT = auto()
    ERROR = auto()
    SYNC_DUE = auto()


class Line:
    """One end of the pipe, on which any thread may send."""

    def __init__(self, connection: "Connection") -> None:
        self._connection = connection
        self._sending = threading.Lock()

    def send(self, message: object) -> None:
        # If the other end has gone, `receive` finds out.
        with self._sending, suppress(OSError):
            self._connection.send(message)

    def receive(self) -> Any:
        """None at the end."""
        try:
            return self._connection.recv()
        except (EOFError, OSError):
            return None


class Proxy:
    """If the process dies, the calls under way fail and the next one starts another."""

    def __init__(self, opener: Opener, folder: Path) -> None:
        self.folder = folder
        self._opener = opener
        self._on_change: Callable[[], None] | None = None
        self._closed = False
        self._starting = threading.Lock()
        self._child = _Child(opener, folder, self._sync_due)
        # Python would otherwise wait for that process for ever as it exits.
        atexit.register(self.close)

    def __getattr__(self, method: str) -> Callable[..., Any]:
        return lambda *arguments, **named: self._living().call(method, *arguments, **named)

    def watch(self, on_change: Callable[[], None]) -> Callable[[], None]:
        child = self._living()
        self._on_change = on_change
        child.call("watch")
        return lambda: setattr(self, "_on_change", None)

    def close(self) -> None:
        atexit.unregister(self.close)
        with self._starting:
            self._closed = True
        self._child.end()

    def _living(self) -> "_Child":
        with self._starting:
            if self._closed or self._child.alive:
                return self._child
            self._child.end()
            child = self._child = _Child(self._opener, self.folder, self._sync_due)
        if self._on_change:
            child.call("watch")
        return child

    def _sync_due(self) -> None:
        if (on_change := self._on_change) and not self._closed:
            on_change()


class _Child:
    """One process, from its start to its end."""

    def __init__(self, opener: Opener, folder: Path, sync_due: Callable[[], None]) -> None:
        ours, theirs = multiprocessing.Pipe()
        self.process = Process(target=_host, args=(opener, folder, theirs))
        self.process.start()
        theirs.close()
        self.alive = True
        self._line = Line(ours)
        self._numbers = count(1)
        self._waiting: dict[int, SimpleQueue[tuple[Reply, Any]]] = {}
        self._sync_due = sync_due
        threading.Thread(target=self._listen, name="library", daemon=True).start()

    def end(self) -> None:
        self._line.send(None)
        self.process.join(_CLOSING_SECONDS)
        self.process.kill()
        self.process.join()

    def call(self, method: str, *arguments: Any, **named: Any) -> Any:
        given = (*arguments, *named.values())
        progress = next((each for each in given if isinstance(each, Progress)), Progress())
        number = next(self._numbers)
        self._waiting[number] = SimpleQueue()
        arguments = tuple(Progress if each is progress else each for each in arguments)
        named = {name: Progress if each is progress else each for name, each in named.items()}
        try:
            self._line.send(Call(number, method, arguments, named))
            return self._await(number, progress)
        finally:
            del self._waiting[number]

    def _await(self, number: int, progress: Progress) -> Any:
        replies = self._waiting[number]
        while self.alive or not replies.empty():
            with suppress(Empty):
                kind, value = replies.get(timeout=_CANCEL_POLL_SECONDS)
                if kind is Reply.RESULT:
                    return value
                if kind is Reply.ERROR:
                    raise value
                with suppress(Cancelled):
                    progress.report(value)
            try:
                progress.check()
            except Cancelled:
                self._line.send(number)
        raise DocgroveError(_GONE)

    def _listen(self) -> None:
        while reply := self._line.receive():
            kind, number, value = reply
            if kind is Reply.SYNC_DUE:
                self._sync_due()
            elif replies := self._waiting.get(number):
                replies.put((kind, value))
        idle, self.alive = not self._waiting, False
        # Nothing is watching the sources now. But a task that killed it might do so again.
        if idle:
            self._sync_due()


def _host(opener: Opener, folder: Path, connection: "Connection") -> None:
    """Takes each Call on a thread of its own. A bare number cancels that call."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.setswitchinterval(_SWITCH_SECONDS)
    start_logging()
    line = Line(connection)
    library = _Host(opener, folder, line)
    while (message := line.receive()) is not None:
        if isinstance(message, Call):
            library.begin(message)
        else:
            library.cancel(message)
    library.close()


class _Host:
    def __init__(self, opener: Opener, folder: Path, line: Line) -> None:
        self._line = line
        self._library: Future[Any] = Future()
        self._running: dict[int, Progress] = {}
        self._finished = threading.Condition()
        self._watches: list[Callable[[], None]] = []
        try:
            self._library.set_result(opener(folder))
        except Exception as error:
            self._library.set_exception(error)

    def begin(self, call: Call) -> None:
        progress = Progress(lambda step: self._line.send((Reply.STEP, call.number, step)))
        self._running[call.number] = progress
        threading.Thread(target=self._answer, args=(call, progress), daemon=True).start()

    def cancel(self, number: int) -> None:
        if progress := self._running.get(number):
            progress.cancel()

    def close(self) -> None:
        for number in list(self._running):
            self.cancel(number)
        with self._finished:
            self._finished.wait_for(lambda: not self._running, _WINDING_DOWN_SECONDS)
        for stop in self._watches:
            stop()
        if not self._library.exception():
            self._library.result().close()

    def _answer(self, call: Call, progress: Progress) -> None:
        try:
            self._line.send((Reply.RESULT, call.number, self._carry_out(call, progress)))
        except (DocgroveError, OSError) as error:
            self._line.send((Reply.ERROR, call.number, error))
        except Exception:
            self._line.send((Reply.ERROR, call.number, RuntimeError(traceback.format_exc())))
        with self._finished:
            del self._running[call.number]
            self._finished.notify()

    def _carry_out(self, call: Call, progress: Progress) -> object:
        library = self._library.result()
        if call.method == "watch":
            self._watches.append(library.watch(lambda: self._line.send((Reply.SYNC_DUE, 0, None))))
            return None
        arguments = [progress if each is Progress else each for each in call.arguments]
        named = {name: progress if each is Progress else each for name, each in call.named.items()}
        return getattr(library, call.method)(*arguments, **named)
