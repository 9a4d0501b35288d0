"""Where a message goes in a Maildir, and under which name. The window loads this as it starts."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from docgrove.engine.imap.addresses import folder_of, url_of
from docgrove.importers.mail.maildir import FOLDERS, INFO, MESSAGE_FOLDERS, is_maildir

# mbsync's and OfflineIMAP's. In another folder, they would take it for another message.
_SYNC_UID = re.compile(r",U=\d+")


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
        places += [os.path.join(path, part) for part in MESSAGE_FOLDERS] if is_mail else [path]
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


def unique_name(name: str) -> str:
    """What stays of a message's name, whatever its flags and folder."""
    return _SYNC_UID.sub("", INFO.sub("", name))


def is_in_maildir(path: str) -> bool:
    above, last = os.path.split(os.path.dirname(path))
    return last in FOLDERS and os.path.isdir(os.path.join(above, "cur"))
