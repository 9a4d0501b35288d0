"""Whether a message is read, flagged or answered, as each mail program writes that down.

Flags are Maildir's letters, in order: F flagged, P passed on, R replied to, S seen. None stands
for a message that says nothing of its state, such as one saved as a file.
"""

import re
from collections.abc import Collection, Mapping

from docgrove.importers.mail.maildir import INFO, MESSAGE_FOLDERS

SEEN, FLAGGED = "S", "F"
# The fields of a header block that hold a message's state.
FIELDS = re.compile(
    rb"(?i)\n(?:(?:x-)?status|x-mozilla-status2?|x-evolution|x-gmail-labels):.*(?:\n[ \t].*)*"
)

# Thunderbird's nsMsgMessageFlags, Evolution's CamelMessageFlags, and the number in an .emlx.
_MOZILLA = {"F": 0x4, "P": 0x1000, "R": 0x2, "S": 0x1}
_EVOLUTION = {"F": 0x8, "R": 0x1, "S": 0x10}
_APPLE = {"F": 0x10, "P": 0x100, "R": 0x4, "S": 0x1}
_HEXADECIMAL = re.compile(r"(?:\w{8}-)?([0-9A-Fa-f]{4})")
_APPLE_NUMBER = re.compile(rb"<key>flags</key>\s*<integer>(\d{1,20})<")


def of_headers(fields: Mapping[str, str], gmail_labels: Collection[str]) -> str | None:
    """The program that keeps the mailbox comes first, since it leaves others' fields stale."""
    for name, bits in (("x-mozilla-status", _MOZILLA), ("x-evolution", _EVOLUTION)):
        if name in fields and (number := _HEXADECIMAL.match(fields[name])):
            return _letters(int(number[1], 16), bits)
    if "status" in fields or "x-status" in fields:
        more = fields.get("x-status", "")
        return "F" * ("F" in more) + "R" * ("A" in more) + "S" * ("R" in fields.get("status", ""))
    if "x-gmail-labels" in fields:
        labels = {label.lower() for label in gmail_labels}
        return "F" * ("starred" in labels) + "S" * ("unread" not in labels)
    return None


def of_maildir(folder: str, name: str) -> str | None:
    if info := INFO.search(name):
        return "".join(letter for letter in "FPRS" if letter in info[1])
    # Thunderbird's own Maildirs hold .eml files, with the flags inside.
    return "" if folder in MESSAGE_FOLDERS and not name.lower().endswith(".eml") else None


def of_emlx(data: bytes) -> str | None:
    number = _APPLE_NUMBER.match(data, max(data.rfind(b"<key>flags</key>"), 0))
    return _letters(int(number[1]), _APPLE) if number else None


def as_headers(flags: str) -> dict[str, str]:
    """As Mutt and Dovecot read them in an mbox."""
    return {
        "Status": "RO" if SEEN in flags else "O",
        "X-Status": "A" * ("R" in flags) + "F" * (FLAGGED in flags),
    }


def as_mozilla_headers(flags: str) -> dict[str, str]:
    number = sum(_MOZILLA[letter] for letter in flags)
    return {"X-Mozilla-Status": f"{number:04x}", "X-Mozilla-Status2": "00000000"}


def _letters(number: int, bits: Mapping[str, int]) -> str:
    return "".join(letter for letter, bit in bits.items() if number & bit)
