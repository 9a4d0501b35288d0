"""What a file says about itself, which is often what a program filled in for it."""

import contextlib
import datetime
import email.utils
import re
from dataclasses import dataclass

from docgrove.importers.characters import one_line

_JUNK_TITLE = re.compile(
    r"^microsoft (?:office )?(?:word|powerpoint|excel|outlook)\b ?-"
    r"|\.(?:docx?|dot|dvi|e?ps|indd|jpe?g|od[pt]|pdf|pmd|png|pptx?|qx[dp]|rtf|tex|tiff?|txt|xlsx?)$"
    r"|^(?:untitled|no title|none|unknown|title|\(anonymous\)|(?:new |untitled |word )?do[ck]ument"
    r"|(?:powerpoint[ -])?pr[eéä]sentation(?: powerpoint)?|slide|folie|layout|print|scan|main"
    r"|paper|template|draft|unbenannt|sans titre|sin título|no job name|report|(?:work)?book|sheet"
    r"|mappe|image|(?:blank|gescanntes) do[ck]ument|document numérisé|documento escaneado)[\W\d_]*$"
    r"|^scan(?:ned)? (?:do[ck]ument|image|page|file|from|by|with|to)|scanner\b[\W\d_]*$|^adobe scan"
    r"|^arxiv:"
    r"|^(?:doi|pii|https?|file):|^[a-z]:\\|^/|^(?=\S*[\d_])[!-~]+$|^[\W\d]*$",
    re.IGNORECASE,
)
# As in "[2101.00001v2] " and "[hal-00123456, v1] ".
_SERVER_STAMP = re.compile(r"^\[[^\]]{0,20}\d{4}[^\]]{0,20}\d\] (?=.)")
_JUNK_AUTHOR = re.compile(
    r"(?:admin(?:istrator)?|anonymous|author|owner|python-docx|unknown"
    r"|(?:(?:microsoft )?office |windows )?user|[\W_]*)",
    re.IGNORECASE,
)
_BETWEEN_NAMES = re.compile(r",? and |,")
_DAY = re.compile(r"(?:D:)?(\d{4})[-/]?(\d\d)[-/]?(\d\d)")


@dataclass(frozen=True, slots=True)
class Metadata:
    title: str = ""
    authors: tuple[str, ...] = ()
    date: str = ""
    abstract: str = ""
    # What the first page sets as its title, by its size or its style.
    heading: str = ""


def real_title(title: str) -> str:
    """Empty for a file name, an identifier or a program's default."""
    title = _SERVER_STAMP.sub("", one_line(title[:1000])).rstrip("_ ")
    return "" if _JUNK_TITLE.search(title) else title


def real_authors(authors: tuple[str, ...]) -> tuple[str, ...]:
    names = (
        name for field in authors for some in field.split(";") for name in _names(some.strip(" ,"))
    )
    return tuple(dict.fromkeys(name for name in names if not _JUNK_AUTHOR.fullmatch(name)))


def _names(listed: str) -> list[str]:
    """Full names, as in "Ann Lee, Bo Chen", are two people, but "Lee, Ann" is one."""
    names = [one_line(name) for name in _BETWEEN_NAMES.split(listed)]
    return names if all(" " in name for name in names) else [one_line(listed)]


def windows_time(ticks: int) -> datetime.datetime | None:
    """A FILETIME counts tenths of microseconds since 1601."""
    seconds = ticks // 10**7
    start = datetime.datetime(1601, 1, 1, tzinfo=datetime.UTC)
    return start + datetime.timedelta(seconds=seconds) if 0 < seconds < 10**11 else None


def iso_day(date: str) -> str | None:
    """The day of a date in the style of ISO 8601, PDF or RFC 822."""
    with contextlib.suppress(ValueError, OverflowError):
        if match := _DAY.match(date.strip()):
            day = datetime.date(*map(int, match.groups()))
        else:
            day = email.utils.parsedate_to_datetime(date).date()
        # Windows counts from 1601, which is what a date that was never set reads as.
        return day.isoformat() if day.year > 1601 else None
    return None
