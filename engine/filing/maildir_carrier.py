"""Moves messages between the folders of a Maildir, which a mail program may be using meanwhile."""

import errno
import os
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from string import ascii_lowercase

from docgrove.engine.filing.carrier import Failure, FileCarrier, size_and_time
from docgrove.engine.filing.maildir import target_of, unique_name
from docgrove.engine.store.moves import FileMove
from docgrove.importers.mail.maildir import FOLDERS, INFO

_KEYWORDS, _KEYWORDS_LOCK = "dovecot-keywords", "dovecot-uidlist.lock"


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
                    current[position] = FileMove(
                        move.id, source, target, move.kind, size_and_time(source)
                    )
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
                    self._paths[maildir][unique_name(entry.name)] = entry.path
        return self._paths[maildir].get(unique_name(os.path.basename(path)))


def _maildir_of(message: str) -> str:
    return os.path.dirname(os.path.dirname(message))


def _make(maildir: str) -> None:
    is_new = not os.path.lexists(maildir)
    for folder in (maildir, *(os.path.join(maildir, part) for part in FOLDERS)):
        os.makedirs(folder, mode=0o700, exist_ok=True)
    if is_new and os.path.basename(maildir).startswith("."):
        Path(maildir, "maildirfolder").touch()


def _with_same_keywords(source: str, target: str) -> str:
    """Dovecot writes a keyword as a small letter, whose meaning each folder defines for itself."""
    info = INFO.search(target)
    if not info or set(info[0]).isdisjoint(ascii_lowercase):
        return target
    meanings, flags = _keywords(_maildir_of(source)), info[1]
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
