"""The layout of a Maildir: its three folders, and the flags at the end of a message's name."""

import os
import re

MESSAGE_FOLDERS = ("cur", "new")
FOLDERS = (*MESSAGE_FOLDERS, "tmp")
# What follows the colon changes with the flags. Windows has another mark in its place.
INFO = re.compile(r"[:;!]2,([A-Za-z]*)$")


def is_maildir(folder: str) -> bool:
    cur, *others = (os.path.isdir(os.path.join(folder, name)) for name in FOLDERS)
    return cur and any(others)
