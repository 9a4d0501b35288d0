"""Moves messages between the folders of an account: on the server first, then in the mirror.

Each transfer is written down before the server hears of it. Whoever connects next settles one that
was cut short, and takes a message out of its old folder only once it is seen in the new one.
"""

import os
from collections import defaultdict
from collections.abc import Sequence
from urllib.parse import unquote

from docgrove.engine.imap.addresses import MessageName
from docgrove.engine.imap.mirror import Mirror, Transfer, digest_of
from docgrove.engine.imap.server import Refused, Server
from docgrove.engine.runtime.errors import AccountError


def require_safe_moves(server: Server, host: str) -> None:
    if not (server.can("MOVE") or server.can("UIDPLUS")):
        raise AccountError(
            f"{host} has neither MOVE nor UIDPLUS. Filing there would also purge the messages that "
            "you have marked as deleted, so nothing was moved."
        )


def move(
    server: Server, mirror: Mirror, source: str, messages: Sequence[MessageName], target: str
) -> tuple[dict[int, str], Refused | None]:
    """Gives the new path of each that has moved, by its old UID, and any refusal."""
    copyuid = refusal = None
    try:
        if transfer := _prepare(server, mirror, source, messages, target):
            mirror.state.transfer = transfer
            mirror.save()
            copyuid = server.transfer(list(dict(transfer.messages)), mirror.state.names[target])
    except Refused as error:
        # Some may have moved all the same: RFC 6851, 3.3.
        refusal = error
    return settle(server, mirror, copyuid), refusal


def settle(
    server: Server, mirror: Mirror, copyuid: tuple[int, dict[int, int]] | None = None
) -> dict[int, str]:
    """Completes the transfer on record for the messages that reached their target, and ends it."""
    if not (transfer := mirror.state.transfer):
        return {}
    moved = {}
    try:
        uidvalidity, new_uids = copyuid or _arrivals(server, mirror, transfer)
        left = _take_out(server, mirror, transfer, list(new_uids))
    except Refused:
        # The next fetch shows where they are. At worst, that is in both folders.
        new_uids = {}
    mirror.make(transfer.target)
    for old in mirror.messages(transfer.source) if new_uids else ():
        if old.uidvalidity == transfer.uidvalidity and old.uid in new_uids and old.uid not in left:
            new = old._replace(uidvalidity=uidvalidity, uid=new_uids[old.uid])
            moved[old.uid] = mirror.path(transfer.target, new)
            os.replace(mirror.path(transfer.source, old), moved[old.uid])
    mirror.state.transfer = None
    mirror.save()
    return moved


def _prepare(
    server: Server, mirror: Mirror, source: str, messages: Sequence[MessageName], target: str
) -> Transfer | None:
    names = mirror.state.names
    if source not in names:
        return None
    if target not in names:
        names[target] = _find_or_create(server, [unquote(level) for level in target.split("/")])
    status = server.status(names[target])
    uidvalidity = server.select(names[source])
    if any(one.uidvalidity != uidvalidity for one in messages):
        raise Refused(f"The server has numbered {unquote(source)} anew. Sync, and try again")
    digests = {one.uid: one.digest for one in messages}
    uids = server.search("UNDELETED", "UID", ",".join(map(str, digests)))
    there = [(uid, digests[uid]) for uid in uids if uid in digests]
    return Transfer(source, uidvalidity, target, *status[:2], there) if there else None


def _find_or_create(server: Server, levels: list[str]) -> str:
    existing = (one for one in server.folders() if "\\noselect" not in one.attributes)
    return next((one.name for one in existing if one.levels == levels), "") or server.create(levels)


def _arrivals(server: Server, mirror: Mirror, transfer: Transfer) -> tuple[int, dict[int, int]]:
    """What COPYUID would have said, worked out from the content of the target's newest messages."""
    uidvalidity = server.examine(mirror.state.names[transfer.target])
    first = transfer.uidnext if uidvalidity == transfer.target_uidvalidity else 1
    waiting = defaultdict(list)
    for uid, digest in transfer.messages:
        waiting[digest].append(uid)
    new_uids = {}
    for message in server.messages([uid for uid in server.search("UNDELETED") if uid >= first]):
        if same := waiting[digest_of(message.content)]:
            new_uids[same.pop(0)] = message.uid
    return uidvalidity, new_uids


def _take_out(server: Server, mirror: Mirror, transfer: Transfer, uids: list[int]) -> list[int]:
    """Expunges the originals of what was only copied. Gives those that are there all the same."""
    if not uids or server.select(mirror.state.names[transfer.source]) != transfer.uidvalidity:
        return []
    criteria = ("UID", ",".join(map(str, uids)))
    left = server.search(*criteria)
    if left and server.can("UIDPLUS"):
        server.expunge(left)
        return server.search(*criteria)
    return left
