"""Carries out a plan, and takes it back, as one step in the history of edits.

The moves are written down first, then made, and then marked as made. A run that was cut short
is known by its note in the settings, and its carriers tell which of its moves took place.
The caller holds the library's lock for long changes.
"""

import os
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Protocol

from docgrove.engine.filing import trash
from docgrove.engine.filing.carrier import Failure, FileCarrier
from docgrove.engine.filing.imap import ImapCarrier
from docgrove.engine.filing.maildir_carrier import MaildirCarrier
from docgrove.engine.filing.records import Plan
from docgrove.engine.records import Skipped
from docgrove.engine.runtime.progress import Progress, Step
from docgrove.engine.store import backup
from docgrove.engine.store.database import Pending
from docgrove.engine.store.edits import Filing
from docgrove.engine.store.moves import FileMove
from docgrove.engine.store.store import Store


class Carrier(Protocol):
    """Makes one kind of move. To take one back, it is given the move reversed."""

    def carry(self, moves: Mapping[int, FileMove]) -> Iterator[tuple[int, FileMove | Failure]]:
        """Checks and makes each, and yields its key with the move as made, or why it was not."""

    def recover(self, moves: Mapping[int, FileMove]) -> dict[int, FileMove]:
        """Tidies up after `carry` was cut short, and gives those of the moves that were made."""

    def follow(self, moves: Sequence[FileMove], made: Collection[str]) -> None:
        """Tells the store where the documents are now. `made` are the filing's new folders."""


_CARRIERS: dict[str, Callable[[Store], Carrier]] = {
    "file": FileCarrier,
    "maildir": MaildirCarrier,
    "imap": ImapCarrier,
    trash.KIND: trash.TrashCarrier,
}


def carry_out(store: Store, plan: Plan, progress: Progress) -> Plan:
    recover(store)
    if not plan.moves:
        return plan
    with store.db.writing():
        made = _missing_folders(plan.moves)
        edit = store.edits.record(Filing(made))
        store.moves.record(edit, plan.moves)
        run = _Run(store, edit, made, back=False, first=True)
        run.announce()
    done = run.carry(progress)
    return Plan(done.moves, (*plan.skipped, *done.skipped))


def step(store: Store, *, undo: bool, progress: Progress) -> Plan | None:
    """Undoes or redoes a filing. None if the next step in the history is something else."""
    recover(store)
    with store.db.writing():
        found = store.edits.next_to(undo=undo)
        if not (found and isinstance(filing := found[1], Filing)):
            return None
        # For as long as some of its files may have moved, a filing is there to be undone.
        store.edits.set_undone(found[0], False)
        _retrace(store, found[0], back=undo)
        run = _Run(store, found[0], filing.made, back=undo, first=False)
        run.announce()
    return run.carry(progress)


def lacks_files(store: Store, *, undo: bool) -> bool:
    """Whether the next step would miss a file, which a sync may find."""
    found = store.edits.next_to(undo=undo)
    moves = _file_moves(store, found[0], back=undo) if found else {}
    return not all(os.path.lexists(move.source) for move in moves.values())


def recover(store: Store) -> None:
    """Brings journal and library in line with a run that was cut short, without resuming it."""
    if cut_short := store.settings.get(Pending.MOVES):
        _Run(store, *cut_short).recover({})


def _retrace(store: Store, edit: int, *, back: bool) -> None:
    """Writes down where the files are that the user has moved since. Some may be home already."""
    moves = _file_moves(store, edit, back=back)
    found = FileCarrier(store).trace(moves)
    home = {at: moves[at] for at, move in found.items() if move.source == move.target}
    store.moves.update(edit, _turned(found, back), done=back)
    store.moves.update(edit, _turned(home, back), done=not back)


def _file_moves(store: Store, edit: int, *, back: bool) -> dict[int, FileMove]:
    return _by_kind(_turned(store.moves.of(edit, done=back), back))["file"]


class _Run:
    def __init__(self, store: Store, edit: int, made: list[str], back: bool, first: bool) -> None:
        self._store = store
        self._edit = edit
        self._made = made
        self._back = back
        self._first = first
        self._moves = _turned(store.moves.of(edit, done=back), back)
        self._carriers = {kind: _CARRIERS[kind](store) for kind in _by_kind(self._moves)}

    def announce(self) -> None:
        self._store.settings.set(Pending.MOVES, [self._edit, self._made, self._back, self._first])

    def carry(self, progress: Progress) -> Plan:
        done: dict[int, FileMove] = {}
        failures: dict[int, Failure] = {}
        stage = "Moving back" if self._back else "Filing"
        try:
            backup.save(self._store.db, self._store.folder, places=False)
            for kind, moves in _by_kind(self._moves).items():
                for position, outcome in self._carriers[kind].carry(moves):
                    if isinstance(outcome, Failure):
                        failures[position] = outcome
                    else:
                        done[position] = outcome
                    progress.report(Step(stage, len(done) + len(failures), len(self._moves)))
        except BaseException:
            self.recover(done)
            raise
        self._finish(done, whole=not any(failure.passing for failure in failures.values()))
        skipped = (Skipped(self._moves[at].source, why.reason) for at, why in failures.items())
        return Plan(tuple(done.values()), tuple(skipped))

    def recover(self, done: dict[int, FileMove]) -> None:
        unknown = {at: move for at, move in self._moves.items() if at not in done}
        for kind, moves in _by_kind(unknown).items():
            done |= self._carriers[kind].recover(moves)
        self._finish(done, whole=len(done) == len(self._moves))

    def _finish(self, done: Mapping[int, FileMove], *, whole: bool) -> None:
        """An undo that is not `whole` can be asked for again."""
        store, edit = self._store, self._edit
        for folder in reversed(self._made):
            # It fails for any that holds something.
            with suppress(OSError):
                os.rmdir(folder)
        with store.db.writing():
            store.moves.update(edit, _turned(done, self._back), done=not self._back)
            for kind, moves in _by_kind(done).items():
                self._carriers[kind].follow(list(moves.values()), set(self._made))
            for folder in self._made:
                if not (os.path.lexists(folder) or store.files.under(folder)):
                    store.sources.drop_under(folder)
            if self._first and not done:
                store.moves.discard(edit)
            elif self._back:
                store.edits.set_undone(edit, whole)
            store.settings.set(Pending.MOVES, None)
        backup.save(store.db, store.folder, places=bool(done))


def _turned(moves: Mapping[int, FileMove], back: bool) -> dict[int, FileMove]:
    return {at: move.reversed() if back else move for at, move in moves.items()}


def _by_kind(moves: Mapping[int, FileMove]) -> dict[str, dict[int, FileMove]]:
    kinds: dict[str, dict[int, FileMove]] = defaultdict(dict)
    for position, move in moves.items():
        kinds[move.kind][position] = move
    return kinds


def _missing_folders(moves: Sequence[FileMove]) -> list[str]:
    """Parents first."""
    missing = set()
    for folder in {os.path.dirname(move.target) for move in moves if move.kind == "file"}:
        while not os.path.lexists(folder) and folder != os.path.dirname(folder):
            missing.add(folder)
            folder = os.path.dirname(folder)
    return sorted(missing)
