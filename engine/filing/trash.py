"""Carries copies to the system's trash, and back.

Qt does it, because undo needs to know where a file went: Send2Trash returns nothing on any system,
and QFile gives the new place on Linux, macOS and Windows alike.
"""

import errno
import filecmp
import os
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, replace

import platformdirs

from docgrove.engine.filing.carrier import Failure, FileCarrier, is_in_use, size_and_time
from docgrove.engine.records import Source
from docgrove.engine.store.moves import FileMove
from docgrove.engine.store.store import Store

KIND = "trash"
# Where each file of a running tidying went, in case it is cut short.
_TRASHED = "trashed"


def trash_move(
    store: Store, id_: int, path: str, kept: str, identical: bool, source: Source | None
) -> FileMove:
    """Its target is known only once it has been made. `source` is the file's, if it is one."""
    details = {
        "home": path,
        "kept": kept,
        "identical": identical,
        "kept looks": size_and_time(kept),
    }
    if identical and (heir := min(store.documents.under(kept), default=None)):
        details |= {"heir": heir, "bequests": store.edits.bequests(id_, heir)}
    return FileMove(
        id_, path, "", KIND, details | size_and_time(path) | {"source": source and asdict(source)}
    )


class TrashCarrier(FileCarrier):
    def recover(self, moves: Mapping[int, FileMove]) -> dict[int, FileMove]:
        trashed = self._store.settings.get(_TRASHED, {})
        gone = {
            position: replace(move, target=trashed.get(move.source, ""))
            for position, move in moves.items()
            if _is_outward(move) and not os.path.lexists(move.source)
        }
        return gone | super().recover({at: m for at, m in moves.items() if not _is_outward(m)})

    def follow(self, moves: Sequence[FileMove], made: Collection[str]) -> None:
        """The next import sees them go and come, and gives those that come their ids back."""
        self._store.settings.set(_TRASHED, {})
        for move in moves:
            if bequests := move.details.get("bequests"):
                self._store.edits.set_named(bequests, move.details["heir"], _is_outward(move))
            if source := move.details["source"]:
                if _is_outward(move):
                    self._store.sources.drop_under(move.source)
                else:
                    self._store.sources.add(Source(**source | {"leave_out": ()}))

    def _carry(self, move: FileMove) -> FileMove | Failure:
        if not _is_outward(move):
            return self._restore(move)
        try:
            if reason := _reason_to_stay(move):
                return Failure(reason)
            target = _to_trash(move.source)
        except OSError as error:
            return Failure(f"It cannot be moved to the trash: {error.strerror}.")
        trashed = self._store.settings.get(_TRASHED, {})
        self._store.settings.set(_TRASHED, trashed | {move.source: target})
        return replace(move, target=target)

    def _restore(self, move: FileMove) -> FileMove | Failure:
        if not move.source:
            return Failure(f"Restore {move.target} from the trash yourself: its place is unknown.")
        if not os.path.lexists(move.source):
            return Failure(f"{move.target} is no longer in the trash.")
        outcome = super()._carry(move)
        if isinstance(outcome, FileMove) and (note := _note_of(move.source)):
            with suppress(OSError):
                os.remove(note)
        return outcome


def _is_outward(move: FileMove) -> bool:
    return bool(move.source == move.details["home"])


def _reason_to_stay(move: FileMove) -> str | None:
    """All is checked again on the disk, however long ago the plan was made."""
    path, kept, details = move.source, move.details["kept"], move.details
    if not os.path.lexists(path):
        return "It is no longer there."
    if not os.path.isfile(kept) or os.path.samefile(path, kept):
        return "It is the last copy."
    if details["identical"]:
        filecmp.clear_cache()
        if not filecmp.cmp(path, kept, shallow=False):
            return "It is no longer the same as the copy that you keep."
    elif (
        size_and_time(kept) != details["kept looks"]
        or not size_and_time(path).items() <= details.items()
    ):
        return "It, or the copy that you keep, has changed since."
    return "It is open in a program." if is_in_use(path) else None


def _to_trash(path: str) -> str:
    from PySide6.QtCore import QFile

    # Qt would take a name that is not valid Unicode for another file's.
    if path != path.encode(errors="replace").decode():
        raise OSError(errno.EILSEQ, "its name is not valid text")
    # Qt makes the trash on Linux, but not the folder that holds it.
    platformdirs.user_data_dir(ensure_exists=True)
    file = QFile(path)
    if not file.moveToTrash():
        raise OSError(errno.EIO, file.errorString().lower())
    return file.fileName() and os.path.normpath(file.fileName())


def _note_of(trashed: str) -> str | None:
    """The file in which the system notes where a trashed one came from. macOS keeps none."""
    folder, name = os.path.split(trashed)
    if os.name == "nt":
        return os.path.join(folder, f"$I{name[2:]}") if name.startswith("$R") else None
    trash, inner = os.path.split(folder)
    return os.path.join(trash, "info", f"{name}.trashinfo") if inner == "files" else None
