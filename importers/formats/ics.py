"""Calendars and the invitations that come with mail: RFC 5545."""

import re
from collections.abc import Iterator

from docgrove.importers import limits
from docgrove.importers.characters import clean, decode
from docgrove.importers.document import Document
from docgrove.importers.metadata import iso_day
from docgrove.importers.source import Evidence, Format, Source
from docgrove.importers.webpage import mail_text

_FOLD = re.compile(r"\n[ \t]")
_NOT_EVENTS = re.compile(r"\nBEGIN:(VTIMEZONE|VALARM)\n.*?(?:\nEND:\1|\Z)", re.DOTALL)
_FIELD = re.compile(
    r"\n(SUMMARY|DESCRIPTION|LOCATION|COMMENT|CONTACT|CATEGORIES|RESOURCES|URL|X-ALT-DESC|ORGANIZER"
    r'|ATTENDEE|DTSTART)(;(?:[^:"\n]|"[^"\n]*")*)?:(?:mailto:)?(.*)',
    re.IGNORECASE,
)
_NAME = re.compile(r';CN="?([^";]*)', re.IGNORECASE)
_ESCAPE = re.compile(r"\\(.)")


def read(source: Source) -> Iterator[Document]:
    yield read_calendar(decode(source.data(limits.TEXT_BYTES)))


def read_calendar(calendar: str) -> Document:
    lines = _NOT_EVENTS.sub("", _FOLD.sub("", calendar))
    fields = [(name.upper(), _text(name.upper(), *rest)) for name, *rest in _FIELD.findall(lines)]
    text = "\n".join(value for name, value in fields if name != "DTSTART")
    event = dict(fields) if lines.count("\nBEGIN:VEVENT") == 1 else {}
    return Document(event.get("SUMMARY", ""), text, "ics", date=iso_day(event.get("DTSTART", "")))


def _text(field: str, parameters: str, value: str) -> str:
    value = _ESCAPE.sub(lambda escape: "\n" if escape[1] in "nN" else escape[1], value)
    if field == "X-ALT-DESC":
        return clean(mail_text(value))
    return " ".join([*_NAME.findall(parameters), value])


FORMAT = Format(
    Evidence.SIGNATURE, lambda source: source.opening.startswith(b"BEGIN:VCALENDAR"), read
)
