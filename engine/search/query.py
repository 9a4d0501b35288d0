"""The query language: its syntax tree, and a parser for whatever a person types.

There is no such thing as a syntax error.
"""

import re
import unicodedata
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cached_property, lru_cache
from typing import NamedTuple

from docgrove.engine.search.filters import FILTERS
from docgrove.engine.search.index.layout import Field
from docgrove.engine.text.words import words_of

# Where a word is looked for unless the query says.
EVERYWHERE = (Field.AUTHORS, Field.BODY, Field.NAME, Field.RECIPIENTS, Field.TITLE)


class Form(NamedTuple):
    """Other folded words that count for a phrase, though for less."""

    words: tuple[str, ...]
    # It counts only in documents of this language.
    language: str | None = None


@dataclass(frozen=True)
class Phrase:
    """One folded word, or several in a row."""

    words: tuple[str, ...]
    fields: tuple[Field, ...] = EVERYWHERE
    # The last word may go on.
    prefix: bool = False
    # In closed quotes, and so never expanded.
    quoted: bool = False
    # As it was typed, if it is a loose word: one that no quote, field or operator holds exact.
    loose: str = ""
    forms: tuple[Form, ...] = ()

    @cached_property
    def ways(self) -> list[tuple[tuple[str, ...], bool]]:
        """The words as typed, then each form's, with whether the last may go on."""
        others = dict.fromkeys(form.words for form in self.forms)
        return [(self.words, self.prefix), *((words, False) for words in others)]

    def with_forms(self, forms: Iterable[Form]) -> "Phrase":
        others = (form for form in (*self.forms, *forms) if form.words != self.words)
        return replace(self, forms=tuple(dict.fromkeys(others)))


@dataclass(frozen=True, slots=True)
class Dated:
    """From one day to another, both included and written as 20240131."""

    first: int
    last: int


@dataclass(frozen=True, slots=True)
class Filter:
    """`group`, or one of `FILTERS`."""

    field: str
    value: str


@dataclass(frozen=True, slots=True)
class Not:
    part: "Node"


@dataclass(frozen=True, slots=True)
class AllOf:
    parts: tuple["Node", ...]


@dataclass(frozen=True, slots=True)
class AnyOf:
    parts: tuple["Node", ...]


Node = Phrase | Dated | Filter | Not | AllOf | AnyOf
NOTHING = AnyOf(())


def sought(node: Node, negated: bool = False) -> Iterator[Phrase]:
    """The phrases that a hit is meant to have, in the order typed."""
    match node:
        case Phrase() if not negated and Field.FORMAT not in node.fields:
            yield node
        case Not(part):
            yield from sought(part, not negated)
        case AllOf(parts) | AnyOf(parts):
            for part in parts:
                yield from sought(part, negated)


def parts_of(node: Node) -> tuple[Node, ...]:
    """All that a hit must fit."""
    return node.parts if isinstance(node, AllOf) else (node,)


def rewritten(node: Node, change: Callable[[Phrase], Node]) -> Node:
    """With each phrase changed, but for those under a NOT."""
    match node:
        case Phrase():
            return change(node)
        case AllOf(parts) | AnyOf(parts):
            return type(node)(tuple(rewritten(part, change) for part in parts))
    return node


# Parsing

LONGEST_QUERY = 5000
_DEEPEST = 30
_TEXT_FIELDS = {
    **dict.fromkeys(["title", "subject"], (Field.TITLE,)),
    **dict.fromkeys(["from", "author"], (Field.AUTHORS,)),
    **dict.fromkeys(["to", "cc"], (Field.RECIPIENTS,)),
    **dict.fromkeys(["name", "filename"], (Field.NAME,)),
    "text": (Field.BODY,),
}
# Fields that stand for a comparison. As in mail programs, `after:` takes in the day itself.
_DATE_FIELDS = {"date": "", "after": ">=", "since": ">=", "before": "<", "until": "<="}
_FORMAT_FIELDS = ("type", "filetype", "ext")
_FILTER_FIELDS = ("group", *FILTERS)
# Most filters are named by everyday words, and "the point is: why" has no field in it.
_FIELD_NAMES = "|".join(
    [*_TEXT_FIELDS, *_DATE_FIELDS, *_FORMAT_FIELDS, "group", *(rf"{f}(?=:\S)" for f in FILTERS)]
)
# Before a query, it holds all of its words exact.
EXACT = "exact:"
# These are read as plain text, so only their names tell them.
_TABLES = ("csv", "tsv")
# What people call a format, where that is not its name.
_FORMATS = {
    **dict.fromkeys(["mail", "eml", "emlx", "msg", "mbox", "message"], ("email",)),
    "word": ("doc", "docx"),
    "excel": ("xls", "xlsx"),
    "spreadsheet": ("xls", "xlsx", "ods", *_TABLES),
    "powerpoint": ("ppt", "pptx"),
    "postscript": ("ps",),
    "htm": ("html",),
    "mht": ("mhtml",),
    "text": ("txt",),
    "markdown": ("md",),
}
_QUOTES = '"“”„‟«»＂「」『』'
_TOKEN = re.compile(
    rf"""
    (?P<open>[(（]) | (?P<close>[)）])
    | (?<![^\s(])(?P<minus>-)(?=[^\W\d]|[({_QUOTES}])
    | (?P<field>(?i:{_FIELD_NAMES})):
    | (?<=:)\s*(?P<range>\[[^\]]*\]?)
    | [{_QUOTES}](?P<quote>[^{_QUOTES}]*)(?P<unquote>[{_QUOTES}]\*?)?
    | (?P<text>(?:[^\s()（）,;、，；。{_QUOTES}]|(?<=\d),(?=\d))+)
    """,
    re.VERBOSE,
)
_OPERATORS = {"AND": "and", "&&": "and", "OR": "or", "|": "or", "||": "or", "NOT": "not"}
_LEADING_STAR = re.compile(r"\*\w")
_ADDRESS = re.compile(r"[^\s<>@]+@[^\s<>@*]+\.[^\s<>@*]+")
_UNKNOWN_FIELD = re.compile(r"([^\W\d_]{2,}):(?=[^\W_]|$)")


@dataclass(frozen=True, slots=True)
class Query:
    root: Node
    # A plain sentence about a part that could not be used.
    message: str | None = None
    # One about a part that may not have been read as it was meant.
    remark: str | None = None


@dataclass(frozen=True, slots=True)
class _Token:
    kind: str
    text: str
    closed: bool = False


def parse(text: str) -> Query:
    return _parsed(text, date.today())


@lru_cache(maxsize=16)
def _parsed(text: str, _day: date) -> Query:
    """Remembered only for that day, since `date:today` depends on it."""
    if len(text) > LONGEST_QUERY:
        return Query(NOTHING, f"That is too long: the limit is {LONGEST_QUERY:,} characters.")
    exact = text.lstrip().lower().startswith(EXACT)
    text = text.lstrip()[len(EXACT) :] if exact else text
    parser = _Parser(text, exact)
    root = parser.alternatives(None)
    if root is None and not parser.message:
        # Nothing but operators or the name of a field: they were meant as words.
        root = _joined(AllOf, [Phrase((word,)) for word in words_of(text)])
    if root is None and text.strip():
        parser.message = parser.message or "Search looks for letters and digits, not for signs."
    return Query(root or NOTHING, parser.message, parser.remark)


def phrases_to_mark(root: Node, widened: Iterable[str] = ()) -> list[Phrase]:
    """What to look for in the text of a hit. A field's words serve only where there is no other."""
    phrases = list(sought(root))
    in_text = [each for each in phrases if Field.BODY in each.fields]
    typed = in_text or [each for each in phrases if each.fields == (Field.TITLE,)]
    return [*typed, *(Phrase(words) for words in map(words_of, widened) if words)]


def _token(found: re.Match[str]) -> _Token:
    if found["quote"] is not None:
        star = (found["unquote"] or "")[1:]
        return _Token("quote", found["quote"] + star, bool(found["unquote"]))
    kind = str(found.lastgroup)
    text = found[kind]
    return _Token("not" if kind == "minus" else _OPERATORS.get(text, kind), text)


def _joined(kind: type[AllOf | AnyOf], parts: list[Node | None]) -> Node | None:
    kept = tuple(part for part in parts if part)
    if kind is AllOf:
        kept = tuple(each for part in kept for each in parts_of(part))
    return kind(kept) if len(kept) > 1 else kept[0] if kept else None


def _of_format(name: str) -> Node:
    return Filter("extension", name) if name in _TABLES else Phrase((name,), (Field.FORMAT,))


class _Parser:
    """NOT binds tightest, then AND, then OR. A part with nothing in it is None, and drops out."""

    def __init__(self, text: str, exact: bool) -> None:
        self._tokens = deque(map(_token, _TOKEN.finditer(text)))
        self._exact = exact
        self._has_operators = any(
            token.text in _OPERATORS for token in self._tokens if token.kind != "quote"
        )
        self._depth = 0
        self.message: str | None = None
        self.remark: str | None = None

    def _next_is(self, *kinds: str) -> bool:
        return bool(self._tokens) and self._tokens[0].kind in kinds

    def _take(self, kind: str) -> bool:
        return self._next_is(kind) and bool(self._tokens.popleft())

    def alternatives(self, field: str | None) -> Node | None:
        """Up to the bracket that closes them. One that closes nothing is passed over."""
        branches: list[list[Node | None]] = [[]]
        while self._tokens:
            if self._take("close"):
                if self._depth:
                    break
            elif self._take("or"):
                branches.append([])
            elif not self._take("and"):
                branches[-1].append(self._part(field))
        return _joined(AnyOf, [_joined(AllOf, parts) for parts in branches])

    def _part(self, field: str | None) -> Node | None:
        negated = False
        while self._next_is("not", "field"):
            token = self._tokens.popleft()
            if token.kind == "field":
                field = token.text.lower()
            else:
                negated = not negated
        node = None
        if self._next_is("text", "quote", "range"):
            node = self._value(field, self._tokens.popleft())
        elif self._take("open") and self._depth < _DEEPEST:
            self._depth += 1
            node = self.alternatives(field)
            self._depth -= 1
        return Not(node) if node and negated else node

    def _value(self, field: str | None, token: _Token) -> Node | None:
        if field in _FILTER_FIELDS:
            return Filter(field, token.text.strip()) if token.text.strip() else None
        if field == "from" and token.closed and _ADDRESS.fullmatch(token.text):
            # As a phrase, ana@example.org would take in jo.ana@example.org.uk.
            return Filter("sender", token.text)
        if field in _DATE_FIELDS:
            if not (dates := _read_dates(field, token.text)):
                self.message = (
                    f'"{token.text}" was left out: write a date as 2024, 2024-03 or 2024-03-31, '
                    "and a range as 2023..2024-06."
                )
            return dates
        if not (words := words_of(token.text)):
            return None
        if field in _FORMAT_FIELDS:
            names = _FORMATS.get(words[-1], words[-1:])
            return _joined(AnyOf, [_of_format(name) for name in names])
        prefix = token.text.rstrip().endswith("*")
        if _LEADING_STAR.search(token.text):
            self.message = "A * works only at the end of a word, as in comp*."
        if not field and token.kind == "text" and (name := self._unknown_field(token.text)):
            self.remark = f'Search has no field "{name}:", so it looked for that as text.'
        fields = _TEXT_FIELDS[field] if field else EVERYWHERE
        is_held = field or prefix or token.kind != "text" or self._exact or self._has_operators
        loose = "" if is_held else unicodedata.normalize("NFKC", token.text)
        return Phrase(words, fields, prefix, token.closed or self._exact, loose)

    def _unknown_field(self, text: str) -> str | None:
        """Neither a web address nor "Re: budget" looks like one."""
        found = _UNKNOWN_FIELD.match(text)
        return found[1] if found and (found.end() < len(text) or self._next_is("quote")) else None


# Dates and ranges of dates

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


def _read_dates(field: str, value: str) -> Dated | None:
    """None if the value names no day, month, year or range of them."""
    value = _DATE_FIELDS[field] + value.strip("[]{} ")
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
    known = [period for period in periods if period]
    return Dated(
        min(each.first for each in known) if periods[0] else _FIRST,
        max(each.last for each in known) if periods[-1] else _LAST,
    )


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
