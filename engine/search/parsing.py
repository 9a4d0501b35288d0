"""Reads whatever a person types as a query. There is no such thing as a syntax error."""

import re
import unicodedata
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from docgrove.engine.search.dates import DATE_FIELDS, read_dates
from docgrove.engine.search.index.fields import Field
from docgrove.engine.search.query import (
    EVERYWHERE,
    NOTHING,
    AllOf,
    AnyOf,
    InGroup,
    Node,
    Not,
    Phrase,
    sought,
)
from docgrove.engine.text.words import WORD, fold

LONGEST_QUERY = 5000
_DEEPEST = 30
_TEXT_FIELDS = {
    **dict.fromkeys(["title", "subject"], (Field.TITLE,)),
    **dict.fromkeys(["from", "author"], (Field.AUTHORS,)),
    **dict.fromkeys(["to", "cc"], (Field.RECIPIENTS,)),
    **dict.fromkeys(["name", "filename"], (Field.NAME,)),
    "text": (Field.BODY,),
}
_FORMAT_FIELDS = ("type", "filetype", "ext")
_FIELD_NAMES = "|".join([*_TEXT_FIELDS, *DATE_FIELDS, *_FORMAT_FIELDS, "group"])
# What people call a format, where that is not its name.
_FORMATS = {
    **dict.fromkeys(["mail", "eml", "emlx", "msg", "mbox", "message"], ("email",)),
    "word": ("doc", "docx"),
    "powerpoint": ("pptx",),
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


@dataclass(frozen=True, slots=True)
class Query:
    root: Node
    # A plain sentence about a part that could not be used.
    message: str | None = None


@dataclass(frozen=True, slots=True)
class _Token:
    kind: str
    text: str
    closed: bool = False


@lru_cache(maxsize=16)
def parse(text: str) -> Query:
    if len(text) > LONGEST_QUERY:
        return Query(NOTHING, f"That is too long: the limit is {LONGEST_QUERY:,} characters.")
    parser = _Parser(text)
    root = parser.whole()
    if root is None and not parser.message:
        # Nothing but operators or the name of a field: they were meant as words.
        root = _joined(AllOf, [Phrase((word,)) for word in words_of(text)])
    if root is None and text.strip():
        parser.message = parser.message or "Search looks for letters and digits, not for signs."
    return Query(root or NOTHING, parser.message)


def phrases_to_mark(text: str, widened: Iterable[str]) -> list[Phrase]:
    """What to look for in the text of a hit."""
    typed = [each for each in sought(parse(text).root) if each.fields != (Field.NAME,)]
    return [*typed, *(Phrase(words) for words in map(words_of, widened) if words)]


def words_of(text: str) -> tuple[str, ...]:
    """As the index has them."""
    words = WORD.findall(unicodedata.normalize("NFC", text))
    return tuple(fold(unicodedata.normalize("NFKC", word)) for word in words)


def _token(found: re.Match[str]) -> _Token:
    if found["quote"] is not None:
        star = (found["unquote"] or "")[1:]
        return _Token("quote", found["quote"] + star, bool(found["unquote"]))
    kind = str(found.lastgroup)
    text = found[kind]
    return _Token("not" if kind == "minus" else _OPERATORS.get(text, kind), text)


def _joined(kind: type[AllOf | AnyOf], parts: list[Node | None]) -> Node | None:
    kept = tuple(part for part in parts if part)
    return kind(kept) if len(kept) > 1 else kept[0] if kept else None


class _Parser:
    """NOT binds tightest, then AND, then OR. A part with nothing in it is None, and drops out."""

    def __init__(self, text: str) -> None:
        self._tokens = deque(map(_token, _TOKEN.finditer(text)))
        self._depth = 0
        self.message: str | None = None

    def whole(self) -> Node | None:
        return self._alternatives(None)

    def _next_is(self, *kinds: str) -> bool:
        return bool(self._tokens) and self._tokens[0].kind in kinds

    def _take(self, kind: str) -> bool:
        return self._next_is(kind) and bool(self._tokens.popleft())

    def _alternatives(self, field: str | None) -> Node | None:
        """Up to the bracket that closes them. One that closes nothing is passed over."""
        alternatives: list[list[Node | None]] = [[]]
        while self._tokens:
            if self._take("close"):
                if self._depth:
                    break
            elif self._take("or"):
                alternatives.append([])
            elif not self._take("and"):
                alternatives[-1].append(self._part(field))
        return _joined(AnyOf, [_joined(AllOf, parts) for parts in alternatives])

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
            node = self._alternatives(field)
            self._depth -= 1
        return Not(node) if node and negated else node

    def _value(self, field: str | None, token: _Token) -> Node | None:
        if field == "group":
            return InGroup(token.text.strip()) if token.text.strip() else None
        if field in DATE_FIELDS:
            if not (dates := read_dates(field, token.text)):
                self.message = (
                    f'"{token.text}" was left out: write a date as 2024, 2024-03 or 2024-03-31, '
                    "and a range as 2023..2024-06."
                )
            return dates
        if not (words := words_of(token.text)):
            return None
        if field in _FORMAT_FIELDS:
            names = _FORMATS.get(words[-1], words[-1:])
            return _joined(AnyOf, [Phrase((name,), (Field.FORMAT,)) for name in names])
        prefix = token.text.rstrip().endswith("*")
        if _LEADING_STAR.search(token.text):
            self.message = "A * works only at the end of a word, as in comp*."
        fields = _TEXT_FIELDS[field] if field else EVERYWHERE
        return Phrase(words, fields, prefix, token.closed)
