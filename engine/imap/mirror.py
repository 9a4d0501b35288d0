"""The copy of one account inside a library: a folder for each folder, a file for each message.

The names of the files are the record of what has been fetched. An empty file stands for a message
that the user removed from the library, so that it is not fetched again.
"""

import hashlib
import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from datetime import datetime
from pathlib import PurePath
from typing import NamedTuple
from urllib.parse import unquote

from docgrove.engine.imap.addresses import CUR, Account, MessageName, file_name, folder_of
from docgrove.engine.records import Source
from docgrove.engine.store.store import Store
from docgrove.importers.clutter import is_spam_or_trash, matches

# The `State` of each account, by its URL.
ACCOUNTS = "accounts"


class Transfer(NamedTuple):
    """Messages on their way between two folders."""

    source: str
    uidvalidity: int
    target: str
    # The target's, just before. What arrives there gets this UID or a higher one.
    target_uidvalidity: int
    uidnext: int
    # The UID and the digest of each.
    messages: list[tuple[int, str]]


@dataclass(slots=True)
class State:
    """All by a folder's path in the mirror, which is written with "/" on every system."""

    # What the server calls it.
    names: dict[str, str] = field(default_factory=dict)
    # Its status on the server, and its number of files, when they last agreed.
    synced: dict[str, list[int]] = field(default_factory=dict)
    # Those such as Sent and All Mail, which nobody files into.
    special: list[str] = field(default_factory=list)
    # Those that are not fetched, such as Trash.
    unread: list[str] = field(default_factory=list)
    # As in `Server`.
    prefix: str = ""
    separator: str = ""
    # A move that the server may have begun.
    transfer: Transfer | None = None


class Mirror:
    def __init__(self, store: Store, account: Account) -> None:
        self._store = store
        self.account = account
        self.root = account.mirror(store.folder)
        self.state = State(**store.settings.get(ACCOUNTS, {}).get(account.url, {}))
        self.state.transfer = self.state.transfer and Transfer(*self.state.transfer)

    def save(self) -> None:
        settings = self._store.settings
        with self._store.db.writing():
            before = settings.get(ACCOUNTS, {})
            if (now := before | {self.account.url: asdict(self.state)}) != before:
                settings.set(ACCOUNTS, now)

    def path(self, folder: str, message: MessageName | None = None) -> str:
        inside = (CUR, str(message)) if message else ()
        return os.path.join(self.root, *filter(None, folder.split("/")), *inside)

    def folders(self) -> Iterator[str]:
        """Those on the disk, each after the ones inside it."""
        return reversed(list(self._folders_in(self.root)))

    def folder_named(self, name: str, levels: Iterable[str]) -> str:
        """The path for a folder of the server, which differs in more than case from any other."""
        names = self.state.names
        if known := next((folder for folder in names if names[folder] == name), None):
            return known
        *above, own = map(file_name, levels)
        while "/".join((*above, own)).casefold() in map(str.casefold, names):
            escaped = "".join(f"%{byte:02X}" for byte in unquote(own).encode())
            own = escaped if escaped != own else f"{own}_"
        folder = "/".join((*above, own))
        names[folder] = name
        return folder

    def folder_at(self, path: str) -> str:
        """The folder for a path whose last levels may be new, and so not yet safely spelt."""
        folder = ""
        for level in PurePath(path).relative_to(self.root).parts:
            above = f"{folder}/" if folder else ""
            exists = level != CUR and os.path.isdir(self.path(above + level))
            folder = above + (level if exists else file_name(unquote(level)))
        return folder

    def make(self, folder: str) -> None:
        os.makedirs(os.path.join(self.path(folder), CUR), exist_ok=True)

    def files(self, folder: str) -> list[str]:
        with suppress(FileNotFoundError):
            return os.listdir(os.path.join(self.path(folder), CUR))
        return []

    def messages(self, folder: str) -> list[MessageName]:
        return list(filter(None, map(MessageName.parse, self.files(folder))))

    def write(self, path: str, content: bytes, received: datetime | None = None) -> None:
        """A file appears whole, or not at all."""
        # In a library from elsewhere, the draft could be a link to a file of the user's.
        with suppress(FileNotFoundError):
            os.unlink(self.draft)
        with open(self.draft, "xb") as file:
            file.write(content)
        if received:
            with suppress(OSError, OverflowError):
                os.utime(self.draft, (received.timestamp(),) * 2)
        os.replace(self.draft, path)

    def delete(self, folder: str, messages: Collection[MessageName]) -> None:
        for message in messages:
            os.unlink(self.path(folder, message))

    @property
    def draft(self) -> str:
        return f"{self.root}.part"

    def _folders_in(self, path: str) -> Iterator[str]:
        with suppress(FileNotFoundError):
            for entry in list(os.scandir(path)):
                if entry.name != CUR and entry.is_dir(follow_symlinks=False):
                    yield folder_of(entry.path)
                    yield from self._folders_in(entry.path)


def is_left_out(levels: Sequence[str], source: Source) -> bool:
    """Whether the options of an account leave out the folder with these names."""
    is_trash = not source.spam_and_trash and any(map(is_spam_or_trash, levels))
    return is_trash or matches("/".join(levels), source.leave_out)


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:20]
