"""The date that a person would give a document, from its text, its name or its metadata.

General parsers such as dateparser take about 150 ms to search one page, and cannot tell the day of
issue from a due date. Here each date is found by its digits and scored by the words before it.
"""

import contextlib
import datetime
import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from docgrove.importers.document import Dated, DateSource, Document

# In the form that follows a day. Any beginning of three letters or more is an abbreviation.
_MONTHS = """
january february march april may june july august september october november december
januar februar märz april mai juni juli august september oktober november dezember
jänner feber maerz april mai juni juli august september oktober november desember
janvier février mars avril mai juin juillet août septembre octobre novembre décembre
enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre
gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre
janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro
januari februari maart april mei juni juli augustus september oktober november december
januari februari mrt april maj juni juli augusti setiembre oktober november december
januari februari mrz april mei juni juli agustus september oktober november desember
stycznia lutego marca kwietnia maja czerwca lipca sierpnia września października listopada grudnia
ledna února března dubna května června července srpna září října listopadu prosince
ocak şubat mart nisan mayıs haziran temmuz ağustos eylül ekim kasım aralık
января февраля марта апреля мая июня июля августа сентября октября ноября декабря
січня лютого березня квітня травня червня липня серпня вересня жовтня листопада грудня
"""
# It starts with a digit, which lets the search skip over words.
_DATE = re.compile(
    r"""(?P<first>[0-9](?<![0-9].)[0-9]{0,3})(?:
      [ ]?(?P<mark>[./-])[ ]?(?P<second>\d\d?)[ ]?(?:(?P=mark)|-(?=\d{4}))[ ]?
      (?P<third>\d{4}|\d\d?)
    | [ ]?[年년][ ]?(?P<month>\d\d?)[ ]?[月월][ ]?(?P<day>\d\d?)[ ]?[日일]?
    | (?i:st|nd|rd|th|er|[º°.])?(?:
        [ /-]{0,2}(?i:de[ ]|(?:day[ ])?of[ ])?(?P<name>[^\W\d_]{3,12})
        [.,]{0,2}(?:[ /'’-]{0,2}|[ ]del?[ ])(?P<year>\d{4}|\d\d(?![:.,]\d))
      | (?:,[ ]{0,2}|[ /-])(?P<lone_year>\d{4})
    ))(?![0-9])""",
    re.VERBOSE,
)
# The year before the first of each of Japan's.
_ERAS = {"令和": 2018, "平成": 1988}
_WORD_BEFORE = re.compile(r"([^\W\d_]{3,12})\.?[ /-]{0,2}$")
_COMPACT = re.compile(r"(?<![0-9])((?:19|20)\d\d)(\d\d)(\d\d)(?:\d{4}|\d{6})?(?![0-9])")
_MONTH_OF_YEAR = re.compile(
    r"(?<![^\W_])(?:(?P<year>(?:19|20)\d\d)[-_. ](?P<month>0[1-9]|1[0-2])"
    r"|(?P<name>[^\W\d_]{3,12})[-_ ]?(?P<its_year>(?:19|20)\d\d))(?![^\W_]|[-.]\d)"
)

_ISSUE = re.compile(
    r"(?:invoice|issue|statement|bill(?:ing)?|receipt|document|letter|notice|report) date"
    r"|date (?:of (?:issue|invoice)|issued)|issued|published|posted on"
    r"|(?:rechnungs|beleg|ausstellungs|erstell(?:ungs)?|auszugs|factuur|faktura)dat"
    r"|ausgestellt|erstellt am|date (?:de (?:la )?factur|d.[ée]mission)|émise? le"
    r"|fecha (?:de (?:la )?)?(?:emisi|factura|expedici)|data (?:d[ieao] )?(?:emiss|fat+ura)"
    r"|wystawienia|vystavení|开票日期|発行日|請求日|발행일"
)
_PLAIN = re.compile(
    r"(?:(?<![^\W\d_])(?:dated?|datum|fecha|data|dato|tarih|дата|sent)|日期|日付)"
    r"(?:\W+(?:time|zeit|uhrzeit))?\W*$"
    r"|^\W*(?:invoice|\w*rechnung|fact?ur[ea]|fattura)\b.* (?:vom|du|del?|of)\W*$"
)
# Days that are never the document's own, and those that are only near it.
_NEVER = re.compile(
    r"\b(?:due|born|dob|geb|geboren|expir\w+|valid|until|before|by|next|previous|last|since|deadline"
    r"|died|letzte\w*|n[ée]e? le)\b|birth|geburt|fällig|gültig|zahlbar|zahlungsziel|[ée]ch[ée]ance"
    r"|limite|naissance|vencim|nacim|scadenza|nascita|verval|geboorte|płatności|splatnosti|förfall"
    r"|期限|\* ?$"
)
_NEAR = re.compile(
    r"\b(?:order|deliver|ship|value|trade|settle|start|end|period|paid|payment|arriv|depart|check"
    r"|balance|service|livraison|commande|valeur|pedido|entrega|ordine|consegna|lever)"
    r"|liefer|leistung|auftrag|bestell|buchung|valuta|wertstell|zeitraum|saldo|kontostand|tag\b"
    r"|\bihre? (?:schreiben|nachricht)|\byour letter"
)
_PLACE = re.compile(r"[^\W\d_]{3}\)?, *(?:(?:den|am|le|il|lì|a|el|dnia|dne) +)?$|^\W*le $")
_AGREED = re.compile(r"\b(?:dated|made|entered into|effective)(?: (?:as of|on|this|the))* $")
_TO = re.compile(r" *(?:[-–—~]|to|through|bis(?: zum)?|au|al?|tot|t/m)\s*", re.IGNORECASE)
_END_OF_PERIOD = re.compile(rf"\d\.?(?= ){_TO.pattern}$", re.IGNORECASE)
_SMALL_WORD = re.compile(r"(?<!\S)[a-zß-ÿа-я]{2,}")
_LETTER = re.compile(r"[^\W\d_]")
_MORE = re.compile(r"[^\d\s:.,]")
_LAST_LABEL = re.compile(r"(?:[^\d:\s]|\s(?!\s)){0,32}\W*$")
# Where one column's label ends and the next begins.
_BETWEEN_LABELS = re.compile(
    r"(?:(?<=date)(?! d[e'’]| of)|(?<=datum)|(?<=vom))\s+|\s+(?=date d[e'’]|fecha|data )"
)
_DATE_LABEL = re.compile(r"dat[eua]|fecha|vom")
_LINK_OR_CODE = re.compile(r"(?:://|www\.|[a-z]\.[a-z]{2,6}/)\S*$|(?:\bv|version|[\d#][./-])\s?$")

_ENGLISH = re.compile(
    r"\b(?:the|and|of|your?|with|from|due|invoice|receipt|amount|subject|cash|thank)\b"
)
_AMERICAN = re.compile(r"\b[A-Z]{2},? +\d{5}\b(?! [A-Za-z])|\(\d{3}\) ?\d{3}-\d{4}|\bUSD\b")
_NOT_AMERICAN = re.compile(
    r"[£€₹]|\b(?:VAT|GST|IBAN|ABN|EUR|GBP|CHF|AUD|NZD|SGD|INR|ZAR|MYR|(?i:ltd|plc|pty|pte|bhd))\b"
    r"|\bRM ?\d|\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b|(?i:tel|phone|fax)\W{1,5}(?:0|\+[2-9])"
)

# A date is printed at the head of a document, or beside its signature.
_HEAD, _FOOT = 4000, 1000
# These are full of other things' dates, so one that has no label counts only at the very top.
_CROWDED = dict.fromkeys(("html", "mhtml", "md"), 300) | dict.fromkeys(
    ("epub", "xml", "xlsx", "xls", "ods"), 0
)
# In these the writer states the date. Elsewhere the metadata tell when the file was made.
_STATED = frozenset({"html", "mhtml", "md", "xml", "epub", "ics"})
_ISSUED, _LABELLED, _UNLABELLED, _DOUBTFUL = 3, 2, 0, -1
# What a date loses for each plausible one before it.
_LATENESS = 0.7


class _Mention(NamedTuple):
    match: re.Match[str]
    start: int
    # Two if day and month could be either way round, and then the day-first one comes first.
    readings: tuple[str, ...]


def date_of(document: Document, name: str) -> Dated | None:
    """`document.date` is that of its metadata."""
    named = _in_name(name)
    text = document.text
    if len(text) > _HEAD + _FOOT:
        text = f"{text[:_HEAD]}\n\n{text[-_FOOT:]}"
    mentions = [] if document.format == "ics" else list(_mentions(text))
    is_table = name.lower().endswith((".csv", ".tsv"))
    score, best = _best(mentions, 0 if is_table else _CROWDED.get(document.format, len(text)))
    printed = best and _settled(best, mentions, {*named, document.date})
    stated = document.date if document.format in _STATED else None
    # A name that agrees with any date in the text has picked that one out.
    confirmed = next((day for one in mentions for day in one.readings if day in named), None)
    choices = (
        (score >= _ISSUED and printed, DateSource.TEXT),
        (stated, DateSource.METADATA),
        (score >= _LABELLED and printed, DateSource.TEXT),
        (confirmed, DateSource.TEXT),
        (named and named[0], DateSource.NAME),
        (score >= _UNLABELLED and printed, DateSource.TEXT),
        (_month_in(name), DateSource.NAME),
        (document.date, DateSource.METADATA),
        (printed, DateSource.TEXT),
    )
    return next((Dated(day, source) for day, source in choices if day), None)


def first_day(text: str) -> str | None:
    """Of a field that holds a date in any language or spelling."""
    mentions = list(_mentions(text[:200]))
    return _settled(mentions[0], mentions, set()) if mentions else None


def typed_day(typed: str) -> str:
    """Raises ValueError, with a sentence for the user, unless all of it is one clear date."""
    typed = " ".join(typed.split())
    with contextlib.suppress(ValueError):
        return datetime.datetime.fromisoformat(typed).date().isoformat()
    for match, start, (day, *other) in _mentions(typed):
        if (start, match.end()) == (0, len(typed)):
            if other and match["mark"] != ".":
                raise ValueError(f"“{typed}” could be {day} or {other[0]}. Write one of those.")
            return day
    raise ValueError(f"“{typed}” is not a date. Write it as 2024-03-31.")


def _mentions(text: str) -> Iterator[_Mention]:
    position = 0
    while match := _DATE.search(text, position):
        start, first = match.start(), match["first"]
        if match["name"]:
            readings = _days((match["year"], _month(match["name"]), first))
        elif match["lone_year"]:
            word = _WORD_BEFORE.search(text, max(0, start - 15), start)
            readings = _days((match["lone_year"], _month(word[1]), first)) if word else ()
            start = word.start() if word else start
        elif era := match["month"] and _ERAS.get(text[max(0, start - 2) : start]):
            readings = _days((str(era + int(first)), match["month"], match["day"]))
        elif len(first) == 4:
            month, day = match["month"] or match["second"], match["day"] or match["third"]
            readings = _days((first, month, day))
        elif match["mark"] and not _is_other_number(match):
            second, year = match["second"], match["third"]
            readings = _days((year, second, first), (year, first, second))
        else:
            readings = ()
        if readings:
            yield _Mention(match, start, readings)
        position = match.end() if readings else match.end("first")


def _is_other_number(match: re.Match[str]) -> bool:
    """With a short year it may be a version, a section or part of a telephone number."""
    if len(match["third"]) == 4:
        return False
    text, (start, end) = match.string, match.span()
    goes_on = text[end : end + 1] == match["mark"] and text[end + 1 : end + 2].isdigit()
    is_short = match["mark"] == "." and len(match[0]) < len("01.02.03")
    return goes_on or is_short or " " in match[0] or text[start - 1 : start] == match["mark"]


def _days(*readings: tuple[str, str | int, str]) -> tuple[str, ...]:
    """Those that exist, and are neither before 1900 nor after next year."""
    days, latest = [], datetime.date.today().year + 1
    for written, month, day in readings:
        year = int(written)
        if len(written) == 2:
            year += 2000 if 2000 + year <= latest else 1900
        if (1960 if len(written) == 2 else 1900) <= year <= latest:
            try:
                days.append(datetime.date(year, int(month), int(day)).isoformat())
            except ValueError:
                continue
    return tuple(dict.fromkeys(days))


def _month(word: str) -> int:
    """0 if it is none."""
    return _month_numbers().get(_unaccented(word.lower()), 0)


@cache
def _month_numbers() -> dict[str, int]:
    numbers: dict[str, int] = {}
    for place, name in enumerate(_unaccented(_MONTHS).split()):
        for length in range(3, len(name) + 1):
            numbers.setdefault(name[:length], place % 12 + 1)
    return numbers


def _unaccented(text: str) -> str:
    letters = unicodedata.normalize("NFD", text.replace("ı", "i"))
    return text if text.isascii() else "".join(c for c in letters if not unicodedata.combining(c))


def _best(mentions: list[_Mention], reach: int) -> tuple[int, _Mention | None]:
    """With its score. Past `reach`, only a label on its own line makes a date count."""
    ranked, plausible = [], set[tuple[str, ...]]()
    for at, mention in enumerate(mentions):
        is_within_reach = mention.start < reach
        column = (
            _column_label(mention, mentions[max(0, at - 4) : at + 5]) if is_within_reach else ""
        )
        score = _score(mention, column, is_within_reach)
        text, following = mention.match.string, mentions[at + 1 : at + 2]
        if score is None or (
            following and _TO.fullmatch(text, mention.match.end(), following[0].start)
        ):
            continue
        # A statement is dated at the end of its period, if nowhere else.
        if _END_OF_PERIOD.search(text, max(0, mention.start - 12), mention.start):
            score = _DOUBTFUL
        ranked.append((score - _LATENESS * len(plausible - {mention.readings}), -at, score))
        if score >= _UNLABELLED:
            plausible.add(mention.readings)
        if score == _ISSUED or len(plausible) * _LATENESS > _ISSUED:
            break
    if not ranked:
        return _DOUBTFUL, None
    _, at, score = max(ranked)
    return score, mentions[-at]


def _column_label(mention: _Mention, neighbours: list[_Mention]) -> str:
    """The label above it, if that line labels as many dates as its own line has."""
    text = mention.match.string
    start = text.rfind("\n", 0, mention.start) + 1
    above = text[max(0, start - 200) : start].rstrip().rpartition("\n")[2].lower()
    if any(map(str.isdigit, above)) or len(above.split()) > 12:
        return ""
    row = [one for one in neighbours if text.rfind("\n", 0, one.start) + 1 == start]
    labels = list(filter(_DATE_LABEL.search, _BETWEEN_LABELS.split(above)))
    if len(labels) == len(row) and not _DATE_LABEL.search(text[start : mention.start].lower()):
        return labels[row.index(mention)]
    is_alone = len(above) < 25 and not _LETTER.search(text, start, mention.start)
    return above if is_alone and mention == row[0] else ""


def _score(mention: _Mention, column: str, is_within_reach: bool) -> int | None:
    """How much its surroundings say that it is the document's own date. None if it cannot be."""
    text, start, end = mention.match.string, mention.start, mention.match.end()
    before = text[max(0, start - 100) : start].rpartition("\n")[2].lower()
    after = text[end : end + 100].partition("\n")[0]
    if _LINK_OR_CODE.search(before):
        return None
    is_prose = len(_SMALL_WORD.findall(text, start - len(before), end + len(after))) > 4
    for label in filter(None, (_label(before), _label(column))):
        if _NEVER.search(label):
            return None
        if _ISSUE.search(label) and not is_prose:
            return _ISSUED
        if _NEAR.search(label):
            return _DOUBTFUL if is_within_reach and not is_prose else None
    if _PLAIN.search(before) and (not is_prose or ":" in before[-4:]):
        return _LABELLED
    if not is_within_reach:
        return None
    stands_out = not _LETTER.search(before) or _PLACE.search(before[-40:])
    if stands_out and not _MORE.search(after):
        return _LABELLED
    if start < _FOOT and _AGREED.search(before):
        return _UNLABELLED
    # A long text spells out the dates of the events that it tells of.
    is_long, is_numeric = len(text) > _HEAD + _FOOT, bool(mention.match["mark"])
    if is_long and not (is_numeric and start < _FOOT):
        return None
    return (_DOUBTFUL if is_numeric else None) if is_prose else _UNLABELLED


def _label(before: str) -> str:
    """The last few words, back to the field before."""
    match = _LAST_LABEL.search(before.rstrip()[-40:])
    return match[0] if match else ""


def _settled(mention: _Mention, all_: list[_Mention], known: set[str | None]) -> str:
    """Day or month first: as in its other dates, its name or metadata, or else its language."""
    if len(mention.readings) == 1:
        return mention.readings[0]
    day_first, month_first = mention.readings
    alike = [
        (int(one.match["first"]), int(one.match["second"]))
        for one in all_
        if one.match["mark"] == mention.match["mark"] and len(one.match["first"]) < 3
    ]
    if votes := sum((first > 12) - (second > 12) for first, second in alike):
        return day_first if votes > 0 else month_first
    certain = known.union(one.readings[0] for one in all_ if len(one.readings) == 1)
    if agreed := certain.intersection(mention.readings):
        return day_first if day_first in agreed else month_first
    text = mention.match.string
    if mention.match["mark"] == "." or not _ENGLISH.search(text.lower()):
        return month_first if _AMERICAN.search(text) and mention.match["mark"] != "." else day_first
    votes = len(_NOT_AMERICAN.findall(text)) - len(_AMERICAN.findall(text))
    votes += sum(bool(one.match["name"]) - bool(one.match["lone_year"]) for one in all_)
    return day_first if votes > 0 else month_first


def _in_name(name: str) -> tuple[str, ...]:
    for spelling in dict.fromkeys((name, name.replace("_", "-"), name.replace(" ", "-"))):
        for mention in _mentions(spelling):
            return mention.readings
    return next(filter(None, map(_days, _COMPACT.findall(name))), ())


def _month_in(name: str) -> str | None:
    """The first day of a month that is named with its year."""
    for match in _MONTH_OF_YEAR.finditer(name):
        month = match["month"] or _month(match["name"])
        if days := _days((match["year"] or match["its_year"], month, "1")):
            return days[0]
    return None
