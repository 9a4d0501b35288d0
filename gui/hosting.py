"""The process that holds the library for the window. It must not import Qt."""

import signal
import sys
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import TYPE_CHECKING, Any

from docgrove.engine.library.library import Library
from docgrove.engine.runtime.errors import DocgroveError
from docgrove.engine.runtime.log import start_logging
from docgrove.engine.runtime.progress import Progress

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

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


def host(folder: Path, connection: "Connection") -> None:
    """Takes each Call on a thread of its own. A bare number cancels that call."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.setswitchinterval(_SWITCH_SECONDS)
    start_logging()
    line = Line(connection)
    library = _Host(folder, line)
    while (message := line.receive()) is not None:
        if isinstance(message, Call):
            library.begin(message)
        else:
            library.cancel(message)
    library.close()


class _Host:
    def __init__(self, folder: Path, line: Line) -> None:
        self._line = line
        self._library: Future[Library] = Future()
        self._running: dict[int, Progress] = {}
        self._finished = threading.Condition()
        self._watches: list[Callable[[], None]] = []
        try:
            self._library.set_result(Library(folder))
        except Exception as error:
            self._library.set_exception(error)
        # The window is still loading Qt, and will ask for the tree first.
        with suppress(Exception):
            self._library.result().tree()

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
