"""The dates and ranges of dates that a query can name."""

import re
from datetime import date

from engine.search.query import Dated

_FIRST, _LAST = 1, 99991231
_PERIOD = re.compile(r"(\d{4})(?:[-/.]?(\d\d?)(?:[-/.]?(\d\d?))?)?", re.ASCII)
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
    found = _PERIOD.fullmatch(text.strip())
    if not found:
        raise ValueError(text)
    year, month, day = found.groups()
    first = date(int(year), int(month or 1), int(day or 1))
    number = first.year * 10000 + first.month * 100 + first.day
    return Dated(number, number + (0 if day else 30 if month else 1130))
