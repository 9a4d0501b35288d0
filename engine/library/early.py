"""What a long import shows before it is done: the documents so far, and a first tree."""

import time
from concurrent.futures import Future

from docgrove.engine.runtime.progress import Progress
from docgrove.engine.runtime.workers import Workers
from docgrove.engine.store.store import Store
from docgrove.engine.tree import jobs
from docgrove.engine.tree.state import read_fit_state

# Each showing makes a window read the library again, so the pauses double up to the longest.
_FIRST_PAUSE_SECONDS, _LONGEST_PAUSE_SECONDS = 1, 16
# Fitting takes about as long again as reading, so a shorter import soon has its finished tree.
_LONG_READING_SECONDS = 5
# By then the pace is known, and there is enough to make a tree of.
_FIRST_TREE_SECONDS, _FEWEST_DOCUMENTS = 3, 20


class EarlyViews:
    """Lasts for one import."""

    def __init__(self, store: Store, workers: Workers, progress: Progress) -> None:
        self._store = store
        self._workers = workers
        self._progress = progress
        self._began = self._next_showing = time.monotonic()
        self._pause = _FIRST_PAUSE_SECONDS
        self._wants_tree = not (read_fit_state(store).fitted or store.topics.all())
        self._tree: Future[None] | None = None

    def stored(self, done: int, total: int) -> None:
        """So many of the files or messages are in the store."""
        now = time.monotonic()
        if done < total and now >= self._next_showing:
            self._progress.announce()
            self._next_showing = now + self._pause
            self._pause = min(2 * self._pause, _LONGEST_PAUSE_SECONDS)
        spent = now - self._began
        is_long = spent >= _FIRST_TREE_SECONDS and spent * total >= _LONG_READING_SECONDS * done
        if self._wants_tree and is_long and _FEWEST_DOCUMENTS <= done < total:
            self._wants_tree = False
            self._tree = self._workers.lone.submit(self._store.job(jobs.fit_first_tree))
            self._tree.add_done_callback(lambda _: self._progress.announce())

    def cancel(self) -> None:
        if self._tree:
            self._tree.cancel()
