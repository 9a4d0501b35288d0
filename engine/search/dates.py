"""The dates and ranges of dates that a query can name."""

import re
from datetime import date, timedelta

from docgrove.engine.search.query import Dated

_FIRST, _LAST = 1, 99991231
_PERIOD = re.compile(r"(\d{4})(?:[-/.]?(\d\d?)(?:[-/.]?(\d\d?))?)?", re.ASCII)
_YEAR_LAST = re.compile(r"(?P<first>\d\d?)(?P<sign>[-/.])(?P<second>\d\d?)[-/.](?P<year>\d{4})")
_NAMED_MONTH = re.compile(
    r"(?P<before>\d\d?)?\W*(?P<month>[a-z]{3,})\W*(?:(?P<after>\d\d?)\W+)?(?P<year>\d{4})"
)
# Not `calendar`'s, which follow the locale.
_MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july"),
    *("august", "september", "october", "november", "december"),
)
_DAYS_AGO = {"today": 0, "yesterday": 1}
_RANGE = re.compile(r"\.\.+|\bto\b|(?<=\d{4})[-–](?=\d{4})", re.IGNORECASE)
_COMPARISON = re.compile(r"[<>]=?")
# Fields that stand for a comparison. As in mail programs, `after:` takes in the day itself.
DATE_FIELDS = {"date": "", "after": ">=", "since": ">=", "before": "<", "until": "<="}


def read_dates(field: str, value: str) -> Dated | None:
    """None if the value names no day, month, year or range of them."""
    value = DATE_FIELDS[field] + value.strip("[]{} ")
    try:
        if comparison := _COMPARISON.match(value):
            period = _period(value[comparison.end() :])
            return {
                ">": Dated(period.last + 1, _LAST),
                ">=": Dated(period.first, _LAST),
                "<": Dated(_FIRST, period.first - 1),
                "<=": Dated(_FIRST, period.last),
            }[comparison.group()]
        ends = [end.strip(" *") for end in _RANGE.split(value, maxsplit=1)]
        if not any(ends):
            return None
        periods = [_period(end) if end else None for end in ends]
    except ValueError:
        return None
    if all(periods):
        known = [period for period in periods if period]
        return Dated(min(each.first for each in known), max(each.last for each in known))
    start, end = periods
    return Dated(start.first if start else _FIRST, end.last if end else _LAST)


def _period(text: str) -> Dated:
    found = _PERIOD.fullmatch(_year_first(text.strip().lower()))
    if not found:
        raise ValueError(text)
    year, month, day = found.groups()
    first = date(int(year), int(month or 1), int(day or 1))
    number = first.year * 10000 + first.month * 100 + first.day
    return Dated(number, number + (0 if day else 30 if month else 1130))


def _year_first(text: str) -> str:
    """Rewrites 31 March 2024, 31/03/2024 or today as 2024-3-31, if the day is beyond doubt."""
    if text in _DAYS_AGO:
        return str(date.today() - timedelta(_DAYS_AGO[text]))
    if found := _NAMED_MONTH.fullmatch(text):
        day = found["before"] or found["after"]
        for number, month in enumerate(_MONTHS, 1):
            if month.startswith(found["month"]):
                return f"{found['year']}-{number}" + (f"-{day}" if day else "")
    if found := _YEAR_LAST.fullmatch(text):
        month_number, day_number = sorted((int(found["first"]), int(found["second"])))
        if found["sign"] == ".":
            return f"{found['year']}-{found['second']}-{found['first']}"
        if day_number > len(_MONTHS) or day_number == month_number:
            return f"{found['year']}-{month_number}-{day_number}"
    return text
