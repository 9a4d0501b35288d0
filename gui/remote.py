"""A Library that lives in a process of its own.

On threads beside the window, a large library's work would hold Python's lock for long enough to
be felt. Apart, it also opens while Qt is still loading.
"""

import atexit
import multiprocessing
import threading
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any, cast

from docgrove.engine.library.library import Library
from docgrove.engine.runtime import interrupts
from docgrove.engine.runtime.errors import Cancelled, DocgroveError
from docgrove.engine.runtime.progress import Progress
from docgrove.gui.hosting import Call, Line, Reply, host

_CANCEL_POLL_SECONDS = 0.03
# Past this it has hung, and the library is safe against being killed.
_CLOSING_SECONDS = 3
_GONE = (
    "Docgrove's background process stopped in the middle of a task, perhaps for want of memory. "
    "Nothing that was saved is lost, and you can carry on."
)


def open_remotely(folder: Path) -> Library:
    """Returns at once. If the library cannot be opened, each call to it says why."""
    return cast(Library, _Remote(folder.expanduser().resolve()))


class _Remote:
    """If the process dies, the calls under way fail and the next one starts another."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._on_change: Callable[[], None] | None = None
        self._closed = False
        self._starting = threading.Lock()
        self._child = _Child(folder, self._sync_due)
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
            child = self._child = _Child(self.folder, self._sync_due)
        if self._on_change:
            child.call("watch")
        return child

    def _sync_due(self) -> None:
        if (on_change := self._on_change) and not self._closed:
            on_change()


class _Child:
    """One process, from its start to its end."""

    def __init__(self, folder: Path, sync_due: Callable[[], None]) -> None:
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        self.process = context.Process(target=host, args=(folder, theirs))
        with interrupts.postponed():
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
