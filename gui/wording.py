"""Text as the window writes it: numbers, dates, people and places, made safe for Qt."""

import html
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime
from pathlib import Path
from urllib.parse import unquote

from PySide6.QtCore import QDate, QLocale

from docgrove.engine.imap.addresses import url_of
from docgrove.engine.records import Change, Entry, Span, Status, counted
from docgrove.engine.views.paths import differing_parts
from docgrove.importers.clutter import imap_name
from docgrove.importers.document import AWAITS_OCR
from docgrove.importers.mail.addresses import split_person
from docgrove.importers.mail.maildir import is_maildir

_LONGEST_TOOLTIP = 600
_MESSAGE_KEY = re.compile(r"/?message-[0-9a-f]{20}[^/]*$|message-[0-9a-f]{20}[^/]*/")
_MAILDIR_MESSAGE = re.compile(r"[/\\](?:cur|new)[/\\](?:\d{9,}[._]|[^/\\]*[:;!]2,)[^/\\]*$")
_WIDE = re.compile("[\U00010000-\U0010ffff]")


def noun_for(items: Iterable[int | str]) -> str:
    """What is named by its path is no document."""
    return "document" if all(isinstance(item, int) for item in items) else "file"


def shortened(text: str, length: int = 40) -> str:
    text = " ".join(text[: length * 4].split())
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def quoted(text: str) -> str:
    return f"“{shortened(text)}”"


def as_tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is markup, so the only safe one is markup with text escaped."""
    return f"<p style='white-space:pre-wrap'>{html.escape(text[:_LONGEST_TOOLTIP])}</p>"


def as_caption(text: str) -> str:
    """Buttons and menus read an ampersand as a shortcut, and a tab as a column."""
    return text.replace("&", "&&").replace("\t", " ")


def day(date: str | None) -> str:
    parsed = QDate.fromString((date or "")[:10], "yyyy-MM-dd")
    return QLocale().toString(parsed, "d MMM yyyy") if parsed.isValid() else date or ""


def moment(date: str | None) -> str:
    """With the time on the writer's clock, so that the day is the one that the list shows."""
    if date and "T" in date:
        return f"{day(date)}, {datetime.fromisoformat(date):%H:%M}"
    return day(date)


def period(since: str, until: str | None) -> str:
    year = since[:4]
    if not until:
        return f"Since {day(since)}"
    if (since, until) == (f"{year}-01-01", f"{year}-12-31"):
        return year
    if since == until:
        return day(since)
    return f"{day(since).removesuffix(f' {until[:4]}')} – {day(until)}"


def person(author: str) -> str:
    """The name in "Name <address>", or else the address."""
    name, address = split_person(author)
    return name or address


def kind(format: str) -> str:
    return "Mail" if format == "email" else format.upper()


def location(path: str, part: str | None = None) -> str:
    if url := url_of(path):
        return within(url.removeprefix("imaps://").partition("/;")[0], part)
    file, home = Path(path), Path.home()
    shown = str("~" / file.relative_to(home)) if file.is_relative_to(home) else path
    return within(shown, part)


def file_name(path: str) -> str:
    return (_names(path) or [path])[-1]


def folder_trail(path: str, sources: Iterable[str], most: int = 2) -> str:
    """Its last few names, less that of the outermost source that it is in."""
    whole = Path(path)
    tops = (len(Path(top).parts) for top in sources if whole.parent.is_relative_to(top))
    names = _names(path)
    return " › ".join((names[min(tops, default=0) :] or names[-1:])[-most:])


def _names(path: str) -> list[str]:
    """Mail folders as a mail program shows them. A message there is known by its folder."""
    names = list(Path(path).parts)
    if _MAILDIR_MESSAGE.search(path):
        del names[-2:]
    if url_of(path):
        return [unquote(name) for name in names]
    if names and names[-1].startswith(".") and (_MAILDIR_MESSAGE.search(path) or is_maildir(path)):
        names[-1:] = imap_name(names[-1][1:]).split(".")
    return names


def within(file: str, part: str | None) -> str:
    """Leaves out the key that a message has in its mailbox, which means nothing to a reader."""
    part = _MESSAGE_KEY.sub("", part or "")
    return f"{file} › {part}" if part else file


def telling_title(entry: Entry) -> str:
    """For where a title stands alone. One such as "0042" says nothing, so the opening follows."""
    if any(map(str.isalpha, entry.title)) or not entry.excerpt:
        return entry.title
    return f"{entry.title}: {shortened(entry.excerpt, 80)}"


def byline(entry: Entry) -> str:
    people = ", ".join(person(author) for author in entry.authors[:3])
    date = "File changed " * (entry.date_from == "file") + day(entry.date)
    return " · ".join(filter(None, (people, entry.site, date, kind(entry.format))))


def copy_captions(copies: Sequence[Entry]) -> dict[int, str]:
    """Where each of a set lies, its size, and whether another has just the same bytes."""
    paths = differing_parts(copy.path for copy in copies)
    twins = Counter(copy.digest for copy in copies)
    commonest = max(twins, key=twins.__getitem__, default=b"")

    def caption(copy: Entry) -> str:
        is_identical = copy.digest == commonest and twins[commonest] > 1
        facts = "Identical" if is_identical else "Similar", size(copy.size)
        return " · ".join((*facts, within(paths[copy.path], copy.part)))

    return {copy.id: caption(copy) for copy in copies}


def size(count: int) -> str:
    return QLocale().formattedDataSize(count, 1, QLocale.DataSizeFormat.DataSizeSIFormat)


def time_left(seconds: float) -> str:
    if seconds < 60:
        return f"about {max(1, round(seconds))} s left"
    if seconds < 90 * 60:
        return f"about {round(seconds / 60)} min left"
    return f"about {round(seconds / 3600)} h left"


def overview(status: Status) -> str:
    if not status.sources:
        return ""
    parts = [
        f"{counted(status.documents, 'document')} from {counted(len(status.sources), 'source')}"
    ]
    if status.offline:
        parts.append(f"{', '.join(map(location, status.offline))} cannot be reached now")
    return " · ".join(parts)


def summary(change: Change) -> str:
    """Empty when nothing happened."""
    counts = {"added": change.added, "updated": change.updated, "removed": change.removed}
    parts = [f"{counted(count, 'document')} {verb}" for verb, count in counts.items() if count]
    if scans := sum(skip.reason == AWAITS_OCR for skip in change.skipped):
        parts.append(f"{counted(scans, 'scan')} still to read")
    if skipped := len(change.skipped) - scans:
        parts.append(f"{counted(skipped, 'file')} skipped")
    if change.left_out:
        parts.append(f"{len(change.left_out):,} left out")
    return ", ".join(parts)


def qt_spans(text: str, spans: Iterable[Span]) -> list[Span]:
    """Python counts characters, and Qt UTF-16 units: an emoji is one here and two there."""
    wide = [match.start() for match in _WIDE.finditer(text)]
    return [
        (start + bisect_left(wide, start), end + bisect_left(wide, end)) for start, end in spans
    ]
