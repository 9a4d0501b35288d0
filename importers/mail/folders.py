"""The names by which mail programs show the folders that they keep on disk."""

import os
import re
from urllib.parse import unquote

from docgrove.importers.clutter import imap_name
from docgrove.importers.mail.maildir import MESSAGE_FOLDERS

_NESTING = re.compile(r"(?i)\.(?:sbd|mbox)$")


def folder_name(path: str, part: str | None) -> str:
    """Of the folder that holds a message, with "/" between its levels."""
    *above, name = path.split(os.sep)
    if part is None and name.endswith(".emlx"):
        return "/".join(_NESTING.sub("", step) for step in above if _NESTING.search(step))
    if part is None and len(above) > 1 and above[-1] in MESSAGE_FOLDERS:
        *above, name, _ = above
        if name.startswith("."):  # Maildir++
            return imap_name(name[1:]).replace(".", "/")
        name = "Inbox" if name == "Maildir" else unquote(name)
    elif part is None or name == "mbox":
        *above, name = above
    steps = [name]
    while above and _NESTING.search(above[-1]):
        steps.append(above.pop())
    return "/".join(_NESTING.sub("", step) for step in reversed(steps))
