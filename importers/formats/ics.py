"""Calendars and the invitations that come with mail: RFC 5545."""

import re
from collections.abc import Iterator

from docgrove.importers import limits
from docgrove.importers.characters import decode
from docgrove.importers.document import Document
from docgrove.importers.metadata import iso_day
from docgrove.importers.source import Evidence, Format, Source

_FOLD = re.compile(r"\n[ \t]")
_NOT_EVENTS = re.compile(r"\nBEGIN:(VTIMEZONE|VALARM)\n.*?(?:\nEND:\1|\Z)", re.DOTALL)
_FIELD = re.compile(r'\n(SUMMARY|DESCRIPTION|LOCATION|DTSTART)(?:[^:"\n]|"[^"\n]*")*+:(.*)')
_ESCAPE = re.compile(r"\\(.)")


def read(source: Source) -> Iterator[Document]:
    lines = _FOLD.sub("", decode(source.data(limits.TEXT_BYTES)))
    fields = [
        (name, _ESCAPE.sub(lambda escape: "\n" if escape[1] in "nN" else escape[1], value))
        for name, value in _FIELD.findall(_NOT_EVENTS.sub("", lines))
    ]
    text = "\n".join(value for name, value in fields if name != "DTSTART")
    if lines.count("\nBEGIN:VEVENT") != 1:
        yield Document("", text, "ics")
    else:
        event = dict(fields)
        yield Document(
            event.get("SUMMARY", ""), text, "ics", date=iso_day(event.get("DTSTART", ""))
        )


FORMAT = Format(
    Evidence.SIGNATURE, lambda source: source.opening.startswith(b"BEGIN:VCALENDAR"), read
)
