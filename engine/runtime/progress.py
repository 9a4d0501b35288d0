"""How a long operation tells of its progress, and learns that it should stop."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, replace

from docgrove.engine.runtime.errors import Cancelled

# The one stage that comes after tree and index are complete.
READING_SCANS = "Reading scans"


@dataclass(frozen=True, slots=True)
class Step:
    """Where an operation stands. `total` is 0 while it is unknown."""

    stage: str
    done: int = 0
    total: int = 0
    # Documents or a tree have just been stored, and can be shown though the operation goes on.
    news: bool = False


class Progress:
    """Given to an operation by its caller, who may cancel it from any thread."""

    def __init__(self, listener: Callable[[Step], None] | None = None) -> None:
        self._listener = listener
        self._cancelled = threading.Event()
        self._last = Step("")

    def report(self, step: Step) -> None:
        self.check()
        self._last = step
        if self._listener:
            self._listener(step)

    def announce(self) -> None:
        """Repeats the last step, with news."""
        if self._listener:
            self._listener(replace(self._last, news=True))

    def cancel(self) -> None:
        self._cancelled.set()

    def check(self) -> None:
        if self._cancelled.is_set():
            raise Cancelled
