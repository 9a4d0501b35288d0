"""Moves messages between the folders of a Maildir, which a mail program may be using meanwhile."""

import errno
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from string import ascii_lowercase

from docgrove.engine.filing.carrier import Failure, FileCarrier, looks
from docgrove.engine.imap.addresses import folder_of, url_of
from docgrove.engine.store.moves import FileMove

_PARTS = ("cur", "new", "tmp")
# What follows the colon changes with the flags. Windows has another mark in its place.
_INFO = re.compile(r"[:;!]2,[A-Za-z]*$")
# mbsync's and OfflineIMAP's. In another folder, they would take it for another message.
_SYNC_UID = re.compile(r",U=\d+")
_KEYWORDS, _KEYWORDS_LOCK = "dovecot-keywords", "dovecot-uidlist.lock"


def is_maildir(folder: str) -> bool:
    cur, *others = (os.path.isdir(os.path.join(folder, part)) for part in _PARTS)
    return cur and any(others)


def is_maildir_plus_plus(folder: str) -> bool:
    """Whether it is the top of one, where "Work/2020" is ".Work.2020". Others nest plainly."""
    if not is_maildir(folder) or is_maildir(os.path.dirname(folder)):
        return False
    with suppress(OSError):
        if inside := [entry.name for entry in os.scandir(folder) if is_maildir(entry.path)]:
            return any(name.startswith(".") for name in inside)
    # With no folders yet, only its name or Dovecot's own file can tell.
    is_served = os.path.exists(os.path.join(folder, "dovecot-uidvalidity"))
    return is_served or os.path.basename(folder).lower() in ("maildir", ".maildir")


def without_subfolders(inboxes: Iterable[str]) -> list[str]:
    """A mail inbox is only its own messages: the user's folders often lie inside it."""
    places = []
    for path in inboxes:
        is_mail = is_maildir(path) or (url_of(path) and folder_of(path) == "INBOX")
        places += [os.path.join(path, part) for part in ("cur", "new")] if is_mail else [path]
    return places


def maildir_for(folder: str) -> str | None:
    """The Maildir that a chosen folder stands for, which may be new. None for an ordinary one."""
    if is_maildir(folder):
        return folder
    path = Path(folder)
    root = next((above for above in path.parents if is_maildir_plus_plus(str(above))), None)
    if root:
        from imapclient.imap_utf7 import encode

        first, *rest = path.relative_to(root).parts
        levels = [encode(level.replace(".", "_")).decode() for level in (first, *rest)]
        levels[0] = first if first.startswith(".") else f".{levels[0]}"
        return str(root / ".".join(levels))
    holds_files = path.is_dir() and any(not entry.is_dir() for entry in path.iterdir())
    return None if holds_files else folder


def target_of(message: str, maildir: str) -> str:
    part, name = Path(message).parts[-2:]
    return os.path.join(maildir, part, _SYNC_UID.sub("", name))


class MaildirCarrier(FileCarrier):
    """A message is known by its unique name, since reading or flagging it renames its file."""

    def carry(self, moves: Mapping[int, FileMove]) -> Iterator[tuple[int, FileMove | Failure]]:
        files, current = _Files(), {}
        for position, move in moves.items():
            source, maildir = files.find(move.source), _maildir_of(move.target)
            if source and files.find(move.target):
                yield position, Failure(f"The same message is in {maildir} already.")
            elif source:
                try:
                    _make(maildir)
                    target = _with_same_keywords(source, target_of(source, maildir))
                    current[position] = FileMove(move.id, source, target, move.kind, looks(source))
                except OSError as error:
                    reason = f"It cannot be moved to {maildir}: {error.strerror}."
                    yield position, Failure(reason, error.errno in (errno.EBUSY, errno.ENOSPC))
            else:
                yield position, Failure("It is no longer there.")
        yield from super().carry(current)

    def recover(self, moves: Mapping[int, FileMove]) -> dict[int, FileMove]:
        super().recover({})
        files = _Files()
        return {
            position: replace(move, target=target)
            for position, move in moves.items()
            if not files.find(move.source) and (target := files.find(move.target))
        }


class _Files:
    """Lists each Maildir once."""

    def __init__(self) -> None:
        self._paths: dict[str, dict[str, str]] = defaultdict(dict)

    def find(self, path: str) -> str | None:
        """Where in its Maildir that message is now."""
        if os.path.lexists(path):
            return path
        maildir = _maildir_of(path)
        for part in ("new", "cur") if maildir not in self._paths else ():
            with suppress(OSError):
                for entry in os.scandir(os.path.join(maildir, part)):
                    self._paths[maildir][_unique(entry.name)] = entry.path
        return self._paths[maildir].get(_unique(os.path.basename(path)))


def _unique(name: str) -> str:
    return _SYNC_UID.sub("", _INFO.sub("", name))


def _maildir_of(message: str) -> str:
    return os.path.dirname(os.path.dirname(message))


def _make(maildir: str) -> None:
    is_new = not os.path.lexists(maildir)
    for folder in (maildir, *(os.path.join(maildir, part) for part in _PARTS)):
        os.makedirs(folder, mode=0o700, exist_ok=True)
    if is_new and os.path.basename(maildir).startswith("."):
        Path(maildir, "maildirfolder").touch()


def _with_same_keywords(source: str, target: str) -> str:
    """Dovecot writes a keyword as a small letter, whose meaning each folder defines for itself."""
    info = _INFO.search(target)
    if not info or set(info[0]).isdisjoint(ascii_lowercase):
        return target
    meanings, flags = _keywords(_maildir_of(source)), info[0][3:]
    letters = (_letter(_maildir_of(target), meanings[f]) if f in meanings else f for f in flags)
    return target.removesuffix(flags) + "".join(sorted(letters))


def _keywords(maildir: str) -> dict[str, bytes]:
    with suppress(FileNotFoundError):
        lines = re.findall(rb"(?m)^(1?\d|2[0-5]) (\S+)", Path(maildir, _KEYWORDS).read_bytes())
        return {ascii_lowercase[int(number)]: keyword for number, keyword in lines}
    return {}


def _letter(maildir: str, keyword: bytes) -> str:
    """Defines one if need be, under the lock that Dovecot itself takes for that."""
    if known := [letter for letter, meaning in _keywords(maildir).items() if meaning == keyword]:
        return known[0]
    lock = Path(maildir, _KEYWORDS_LOCK)
    try:
        lock.touch(exist_ok=False)
    except FileExistsError as error:
        raise OSError(errno.EBUSY, "Dovecot is changing that folder") from error
    try:
        keywords = _keywords(maildir)
        if not (free := [letter for letter in ascii_lowercase if letter not in keywords]):
            raise OSError(errno.EOVERFLOW, "that folder has no room for another keyword")
        keywords[free[0]] = keyword
        lines = (b"%d %s\n" % (ascii_lowercase.index(one), keywords[one]) for one in keywords)
        lock.write_bytes(b"".join(lines))
        os.replace(lock, Path(maildir, _KEYWORDS))
    except OSError:
        lock.unlink()
        raise
    return free[0]


def is_in_maildir(path: str) -> bool:
    above, last = os.path.split(os.path.dirname(path))
    return last in ("cur", "new", "tmp") and os.path.isdir(os.path.join(above, "cur"))
