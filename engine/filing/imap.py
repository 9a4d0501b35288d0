"""Carries messages between the folders of a mail account. Their paths are those of its mirror."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from docgrove.engine.filing.carrier import Failure
from docgrove.engine.imap.accounts import mirrors, session
from docgrove.engine.imap.addresses import CUR, MessageName, account_of, folder_of
from docgrove.engine.imap.mirror import Mirror
from docgrove.engine.store.moves import FileMove
from docgrove.engine.store.store import Store
from docgrove.importers.walk import stamp

if TYPE_CHECKING:
    from docgrove.engine.imap.server import Server

# Between two reports of progress, and well inside what one command may carry.
_AT_ONCE = 200
_GONE = Failure("It is no longer in that folder, or is marked as deleted.")

Outcomes = Iterator[tuple[int, FileMove | Failure]]


def planned(id_: int, path: str, folder: str) -> FileMove:
    """Only the server can say what its UID will be."""
    name = _name(path)._replace(uidvalidity=0, uid=0)
    return FileMove(
        id_, path, os.path.join(folder, CUR, str(name)), "imap", {"home": folder_of(path)}
    )


class ImapCarrier:
    def __init__(self, store: Store) -> None:
        self._store = store

    def carry(self, moves: Mapping[int, FileMove]) -> Outcomes:
        from docgrove.engine.imap.moving import require_safe_moves

        for mirror, own in self._by_account(moves):
            if not mirror:
                yield from dict.fromkeys(own, Failure("Its account has been removed.")).items()
                continue
            with session(self._store, mirror) as server:
                require_safe_moves(server, mirror.account.host)
                for route, along in _by_route(own).items():
                    yield from _carry(server, mirror, route, along)

    def recover(self, moves: Mapping[int, FileMove]) -> dict[int, FileMove]:
        """Asks no server. A move in doubt is left to be undone, whichever way it was going."""
        made: dict[int, FileMove] = {}
        for mirror, own in self._by_account(moves):
            if mirror:
                for route, along in _by_route(own).items():
                    made.update(_made(mirror, route, along))
        return made

    def follow(self, moves: Sequence[FileMove], made: Collection[str]) -> None:
        files = self._store.files
        entries = self._store.documents.entries([move.id for move in moves])
        paths = {entry.id: entry.path for entry in entries}
        for move in moves:
            # The journal may have an older name, from a move that was settled later.
            old = move.source if files.has(move.source) else paths.get(move.id)
            with suppress(OSError):
                if old and not (files.has(move.target) or os.path.exists(old)):
                    files.follow(old, move.target, stamp(os.lstat(move.target)))

    def _by_account(
        self, moves: Mapping[int, FileMove]
    ) -> Iterator[tuple[Mirror | None, dict[int, FileMove]]]:
        known = {mirror.account: mirror for mirror in mirrors(self._store)}
        accounts: dict[Mirror | None, dict[int, FileMove]] = defaultdict(dict)
        for position, move in moves.items():
            account = account_of(move.source)
            accounts[known.get(account) if account else None][position] = move
        return iter(accounts.items())


class _Folder:
    """Hands out each of its messages once, under the name that it has now."""

    def __init__(self, mirror: Mirror, folder: str) -> None:
        self._by_digest = defaultdict(list)
        for message in sorted(mirror.messages(folder)):
            self._by_digest[message.digest].append(message)

    def take(self, path: str, exactly: bool = False) -> MessageName | None:
        """By its UID or, unless `exactly`, as the last to arrive with the same content."""
        wanted = _name(path)
        alike = self._by_digest[wanted.digest]
        same = [one for one in alike if one._replace(flags=wanted.flags) == wanted]
        for found in same or ([] if exactly else alike[-1:]):
            alike.remove(found)
            return found
        return None


def _carry(
    server: "Server", mirror: Mirror, route: tuple[str, str], moves: Mapping[int, FileMove]
) -> Outcomes:
    from docgrove.engine.imap import moving

    source, target = route
    old, new, due = _Folder(mirror, source), _Folder(mirror, target), []
    for position, move in moves.items():
        there = new.take(move.target, exactly=True)
        if not there and (message := old.take(move.source)):
            due.append((position, message))
        elif there := there or new.take(move.target):
            yield position, replace(move, target=mirror.path(target, there))
        else:
            yield position, _GONE
    for start in range(0, len(due), _AT_ONCE):
        batch = dict(due[start : start + _AT_ONCE])
        paths, refusal = moving.move(server, mirror, source, list(batch.values()), target)
        failure = Failure(f"{refusal}.", passing=True) if refusal else _GONE
        for position, message in batch.items():
            move = replace(moves[position], source=mirror.path(source, message))
            path = paths.get(message.uid)
            yield position, replace(move, target=path) if path else failure


def _made(
    mirror: Mirror, route: tuple[str, str], moves: Mapping[int, FileMove]
) -> Iterator[tuple[int, FileMove]]:
    source, target = route
    old, new, transfer = _Folder(mirror, source), _Folder(mirror, target), mirror.state.transfer
    in_doubt = dict(transfer.messages) if transfer and transfer.source == source else {}
    for position, move in moves.items():
        message = old.take(move.source, exactly=True)
        if not message and (arrived := new.take(move.target)):
            yield position, replace(move, target=mirror.path(target, arrived))
            continue
        message = message or old.take(move.source)
        if message and message.uid in in_doubt and move.details["home"] == source:
            yield position, move


def _by_route(moves: Mapping[int, FileMove]) -> dict[tuple[str, str], dict[int, FileMove]]:
    routes: dict[tuple[str, str], dict[int, FileMove]] = defaultdict(dict)
    for position, move in moves.items():
        routes[folder_of(move.source), folder_of(move.target)][position] = move
    return routes


def _name(path: str) -> MessageName:
    if not (name := MessageName.parse(os.path.basename(path))):
        raise ValueError(f"{path} is no mirrored message")
    return name
