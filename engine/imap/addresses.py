"""The URL of an account, a folder or a message, and the path that mirrors it in a library.

imaps://ana@example.org:143/Work/2024/;UID=7
imap-mirrors/ana@example.org%3A143/Work/2024/cur/DIGEST,V=1700000000,U=7!2,FS
"""

import os
import re
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import NamedTuple, Self
from urllib.parse import quote, unquote

from docgrove.engine.runtime.errors import WrongCall

MIRRORS = "imap-mirrors"
# The messages of a folder lie in this one, as in a Maildir.
CUR = "cur"

_PORT = 993
# A `Path` keeps only one of the two slashes.
_SCHEME = re.compile(r"imaps?:[/\\]", re.IGNORECASE)
_URL = re.compile(
    r"imaps:[/\\]+(?P<user>[^/]+)@(?P<host>[\w.-]+|\[[0-9a-f:.]+\])(?::(?P<port>\d{1,5}))?"
    r"(?:[/\\](?P<rest>.*))?",
    re.IGNORECASE | re.DOTALL,
)
_FILE_NAME = re.compile(r"([0-9a-f]+),V=(\d+),U=(\d+)!2,([A-Z]*)")
# What some system forbids in a name, or the walk would take for something other than a folder.
_UNSAFE = re.compile(
    r'[\x00-\x1f\x7f%/\\:*?"<>|]|^[. ]|[. ]$'
    r"|^(?=(?:cur|new|tmp)$|(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)).",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Account:
    user: str
    host: str
    port: int = _PORT

    @property
    def url(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        port = "" if self.port == _PORT else f":{self.port}"
        return f"imaps://{quote(self.user, safe='@+')}@{host}{port}"

    def mirror(self, library: Path) -> str:
        return os.path.join(library, MIRRORS, file_name(self.url.removeprefix("imaps://")))


class MessageName(NamedTuple):
    """The name of a mirrored message. Only its digest outlasts a move."""

    digest: str
    uidvalidity: int
    uid: int
    # Maildir's letters.
    flags: str

    def __str__(self) -> str:
        return f"{self.digest},V={self.uidvalidity},U={self.uid}!2,{self.flags}"

    @classmethod
    def parse(cls, name: str) -> Self | None:
        found = _FILE_NAME.fullmatch(name)
        return cls(found[1], int(found[2]), int(found[3]), found[4]) if found else None


def is_url(typed: object) -> bool:
    return bool(_SCHEME.match(str(typed)))


def parse_url(url: str) -> tuple[Account, str]:
    """The account, and what follows it. No message repeats the URL, which may hold a password."""
    found = _URL.fullmatch(url)
    if url.lower().startswith("imap:"):
        raise WrongCall("Docgrove connects only over TLS: begin the address with imaps://.")
    if found and ":" in found["user"]:
        raise WrongCall("Leave the password out of the address, where others could see it.")
    port = int((found and found["port"]) or _PORT)
    if not (found and unquote(found["user"]).isprintable() and 0 < port < 1 << 16):
        raise WrongCall("A mail account is written imaps://USER@HOST, or imaps://USER@HOST:PORT.")
    account = Account(unquote(found["user"]), found["host"].strip("[]").lower(), port)
    return account, (found["rest"] or "").strip("/")


def url_of(path: str) -> str | None:
    """What a path in a mirror stands for. A message that has yet to move there has no UID."""
    parts = PurePath(path).parts if MIRRORS in path else ()
    if MIRRORS not in parts[:-1]:
        return None
    account, message = parts[parts.index(MIRRORS) + 1], MessageName.parse(parts[-1])
    uid = [f";UID={message.uid}"] if message and message.uid else []
    folders = (
        re.sub("[%/]", _escape, unquote(name)) for name in folder_of(path).split("/") if name
    )
    return "/".join((f"imaps://{unquote(account)}", *folders, *uid)) if "@" in account else None


def account_of(path: str) -> Account | None:
    url = url_of(path)
    return parse_url(url)[0] if url else None


def folder_of(path: str) -> str:
    """The folder of a mirror that it is or lies in, with "/" between its levels."""
    parts = PurePath(path).parts
    levels = parts[parts.index(MIRRORS) + 2 :]
    return "/".join(levels[: levels.index(CUR)] if CUR in levels else levels)


def shown(path: str) -> str:
    """The path as its user knows it."""
    return url_of(path) or path


def file_name(name: str) -> str:
    """Safe on every system. `unquote` gives the name back."""
    return _UNSAFE.sub(_escape, name)


def _escape(found: re.Match[str]) -> str:
    return f"%{ord(found[0]):02X}"
