"""Carries files from one folder to another, and has the library follow them unread."""

import errno
import os
import time
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from docgrove.engine.filing import disk
from docgrove.engine.ingest.sources import enclosing, is_offline, is_within
from docgrove.engine.ingest.survey import follow_taken_in
from docgrove.engine.records import Source
from docgrove.engine.store.moves import FileMove
from docgrove.engine.store.store import Store
from docgrove.importers.clutter import file_rule
from docgrove.importers.document import Options
from docgrove.importers.walk import stamp

IN_USE = "It is still being written, or is open in a program."
_COPYING = "copying"
# A file is taken to be finished when it has not been written to for so long.
_QUIET_SECONDS = 1.0
# FAT keeps times to two seconds.
_COARSEST_TIME_NS = 2 * 10**9
# What browsers and office programs keep beside a file while they work on it.
_WORK_FILES = ("{}.part", "{}.crdownload", "{}.aria2", ".~lock.{}#", "~${}", ".{}.swp")


class Failure(NamedTuple):
    reason: str
    # The same step may well work later, so it is not to be counted as taken.
    passing: bool = False


def size_and_time(path: str) -> dict[str, int]:
    """The details by which a file is known to be unchanged."""
    status = os.lstat(path)
    return {"size": status.st_size, "modified": status.st_mtime_ns}


def is_in_use(path: str) -> bool:
    folder, name = os.path.split(path)
    # Word drops up to two letters of a long name to make room for its "~$".
    signs = [*(sign.format(name) for sign in _WORK_FILES), f"~${name[1:]}", f"~${name[2:]}"]
    if any(os.path.lexists(os.path.join(folder, sign)) for sign in signs):
        return True
    return disk.is_open_for_writing(path)


class FileCarrier:
    """A move's details hold `size_and_time`, the "inode", and the folders that go "along"."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def carry(self, moves: Mapping[int, FileMove]) -> Iterator[tuple[int, FileMove | Failure]]:
        self._prepare(moves.values())
        sources = {source.path for source in self._store.sources.all()}
        ends = (end for move in moves.values() for end in (move.source, move.target))
        touched = {enclosing(os.path.dirname(end), sources) for end in ends}
        offline = {path for path in touched if path and is_offline(self._store, path)}
        for position, move in moves.items():
            if away := enclosing(move.source, offline) or enclosing(move.target, offline):
                yield position, Failure(f"{away} cannot be reached now.", passing=True)
            else:
                yield position, self._carry(move)

    def recover(self, moves: Mapping[int, FileMove]) -> dict[int, FileMove]:
        if copying := self._store.settings.get(_COPYING):
            with suppress(OSError):
                disk.settle(disk.Copy(*copying))
            self._announce(None)
        arrived = {}
        for position, move in moves.items():
            with suppress(OSError):
                if os.path.lexists(move.source):
                    self._bring_along(move.reversed())
                elif _is_unchanged(move.target, move, _COARSEST_TIME_NS):
                    arrived[position] = _arrived(move)
        return arrived

    def follow(self, moves: Sequence[FileMove], made: Collection[str]) -> None:
        files, sources = self._store.files, self._store.sources
        known = {source.path: source for source in sources.all()}
        follow_taken_in(self._store, {move.source: move.target for move in moves})
        for move in moves:
            was = known.get(enclosing(move.source, known) or "", Source(move.source))
            if was_source := known.pop(move.source, None):
                sources.drop_under(move.source)
            # If the new path is on record from some older file, the next sync sorts that out.
            with suppress(OSError):
                if not files.has(move.target):
                    files.follow(move.source, move.target, stamp(os.lstat(move.target)))
            files.follow_unreachable(move.source, move.target)
            # A source is read whatever the rules say, so no picture or secret is made one.
            if (move.id or was_source) and (path := _source_needed(move.target, known, made)):
                known[path] = replace(was, path=path, leave_out=())
                sources.add(known[path])
            for old, new in folders_along(move):
                self._follow_folder(old, new)

    def trace(self, moves: Mapping[int, FileMove]) -> dict[int, FileMove]:
        """Those whose file the user has moved since, each from where the library now has it."""
        lost = {at: move for at, move in moves.items() if not os.path.lexists(move.source)}
        entries = {
            one.id: one for one in self._store.documents.entries(m.id for m in lost.values())
        }
        unread = self._unread_by_inode() if not all(m.id for m in lost.values()) else {}
        found = {}
        for position, move in lost.items():
            entry, inode = entries.get(move.id), move.details.get("inode")
            with suppress(OSError):
                path = entry.path if entry else unread.get(inode, "")
                # A message has one id for all its copies, and another of them must stay.
                is_other = entry and entry.format == "email" and os.lstat(path).st_ino != inode
                if not is_other and _is_unchanged(path, move, _COARSEST_TIME_NS):
                    details = {**move.details, **size_and_time(path)}
                    found[position] = replace(move, source=path, details=details)
        return found

    def _unread_by_inode(self) -> dict[int | None, str]:
        paths: dict[int | None, str] = {}
        for source in self._store.sources.all():
            for path in self._store.files.unread_under(source.path):
                with suppress(OSError):
                    paths[os.lstat(path).st_ino] = path
        return paths

    def _follow_folder(self, old: str, new: str) -> None:
        """The user may have taken in a saved page's folder, or something in it."""
        files, sources = self._store.files, self._store.sources
        inside = [source for source in sources.all() if is_within(source.path, {old})]
        sources.drop_under(old)
        for source in inside:
            sources.add(replace(source, path=new + source.path.removeprefix(old)))
        for path, file in files.all().items() if inside else ():
            if is_within(path, {old}) and not files.has(target := new + path.removeprefix(old)):
                files.follow(path, target, file.stamp)

    def _prepare(self, moves: Collection[FileMove]) -> None:
        """Lets fresh files show whether they still grow, and notes those that need reading."""
        known, stale, wait = self._store.files.all(), [], 0.0
        for move in moves:
            with suppress(OSError):
                status = os.lstat(move.source)
                if move.source in known and known[move.source].stamp != stamp(status):
                    stale.append(move.source)
                if 0 <= (age := time.time() - status.st_mtime) < _QUIET_SECONDS:
                    wait = max(wait, _QUIET_SECONDS - age)
        self._store.files.read_again(stale, known_messages=False)
        time.sleep(wait)

    def _carry(self, move: FileMove) -> FileMove | Failure:
        try:
            if not os.path.lexists(move.source):
                return Failure("It is no longer there.")
            if not _is_unchanged(move.source, move):
                return Failure("It has changed since.")
            if is_in_use(move.source):
                return Failure(IN_USE, passing=True)
            os.makedirs(os.path.dirname(move.target), exist_ok=True)
            self._move(move)
            return _arrived(move)
        except FileExistsError as error:
            return Failure(f"The name {error.filename} is taken.")
        except OSError as error:
            reason = f"It cannot be moved to {os.path.dirname(move.target)}: {error.strerror}."
            return Failure(reason, passing=error.errno in (errno.ENOSPC, errno.EDQUOT))

    def _move(self, move: FileMove) -> None:
        """The file goes last, so that where it is says where the rest belongs."""
        moved = []
        try:
            for source, target in _along(move):
                disk.move(source, target, self._announce)
                moved.append((source, target))
            disk.move(move.source, move.target, self._announce)
        except OSError:
            for source, target in moved:
                disk.move(target, source, self._announce)
            raise

    def _bring_along(self, move: FileMove) -> None:
        """For a file that is at its target already."""
        for source, target in _along(move):
            if not (os.path.lexists(target) or os.path.lexists(move.source)):
                disk.move(source, target, self._announce)

    def _announce(self, copy: disk.Copy | None) -> None:
        self._store.settings.set(_COPYING, copy)


def folders_along(move: FileMove) -> list[tuple[str, str]]:
    """The old and the new path of each folder that goes with the file."""
    old, new = os.path.dirname(move.source), os.path.dirname(move.target)
    names = move.details.get("along", ())
    return [(os.path.join(old, name), os.path.join(new, name)) for name in names]


def _along(move: FileMove) -> list[tuple[str, str]]:
    return [pair for pair in folders_along(move) if os.path.lexists(pair[0])]


def _is_unchanged(path: str, move: FileMove, leeway_ns: int = 0) -> bool:
    now, before = size_and_time(path), move.details
    return now["size"] == before["size"] and abs(now["modified"] - before["modified"]) <= leeway_ns


def _arrived(move: FileMove) -> FileMove:
    inode = os.lstat(move.target).st_ino
    return replace(move, details={**move.details, **size_and_time(move.target), "inode": inode})


def _source_needed(path: str, sources: Mapping[str, Source], made: Collection[str]) -> str | None:
    """What has to become a source if the file is to stay in the library."""
    folder, name = os.path.split(path)
    if home := enclosing(path, sources):
        options = Options(sources[home].spam_and_trash, sources[home].images)
        return path if home != path and file_rule(name, folder, frozenset(), options) else None
    while os.path.dirname(path) in made:
        path = os.path.dirname(path)
    return path
