"""Makes a document of running text, finding the parts that a paper or a report has."""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import unquote

from docgrove.importers.characters import clean
from docgrove.importers.document import Document, Span, merged, outside
from docgrove.importers.metadata import Metadata, iso_day, real_authors
from docgrove.importers.titles import choose_title

_FRONT = 6000
_ADDRESS = re.compile(
    r"""(?:(?:https?|ftp)://(?:[^\s/]{1,200}@)?|mailto:)([^\s"'<>?#\x00-\x1f]+)"""
)
_ABSTRACT = re.compile(
    r"\n[ \t]*(?=\S)(?:a ?b ?s ?t ?r ?a ?c ?t|summary|zusammenfassung|kurzfassung|résumé|resumen"
    r"|resumo|riassunto|samenvatting|аннотация|摘 ?要|要旨)[ \t]*(?:[.:：—–-]|\n)\s*",
    re.IGNORECASE,
)
_AFTER_ABSTRACT = re.compile(
    r"\n[ \t]*(?:\n|(?:[1I]\.? +)?(?:introduc|einleitung|引言|はじめに)|[1I]\.? +[^\W\d].{0,40}\n"
    r"|key ?words|index terms|categories and|ccs concepts|contents\n|schlüsselwörter|mots.clés"
    r"|palabras clave|关键词|キーワード)",
    re.IGNORECASE,
)
_LONGEST_ABSTRACT = 2500
_REFERENCES = re.compile(
    r"\n[ \t]*(?=\S)(?:[\dIVX]{1,4}\.? +)?(?:references?(?: and notes| list| cited)?"
    r"|bibliograph(?:y|ie)"
    r"|(?:works|literature) cited|literatur(?:verzeichnis)?|références(?: bibliographiques)?"
    r"|refer[eê]ncias|bibliograf[ií]a|literatuur|(?:список )?литератур[аы]"
    r"|参考文献):?[ \t]*(?=\n)",
    re.IGNORECASE,
)
# Entries cite years or addresses; the list ends where a long stretch cites none.
_CITED = re.compile(r"(?<!\d)(?:1[6-9]|20)\d\d(?!\d)|https?://")
_LONGEST_ENTRY = 700
_AFTER_REFERENCES = re.compile(r"\n(?:Appendix|APPENDIX|Anhang|Annexe?|Chapter|CHAPTER)\b")
_PUBLISHER_LINE = re.compile(
    r"©|Copyright (?:\(c\) )?\d{4}|All rights reserved|Creative Commons|Downloaded from"
    r"|Permission to make digital|Authorized licensed use|Contents lists available|journal homepage"
)
# PDFium joins the lines itself, and leaves U+FFFE or U+0002 in place of the hyphen.
_SPLIT = re.compile(r"[-\xad\u2010\ufffe\x02](?:(?<=[\ufffe\x02])| ?\r?\n[ \t]*)")
_WORD_BEFORE = re.compile(r"(?<![^\W\d_])[^\W\d_]+\Z")
_LETTERS = re.compile(r"[^\W\d_]+")
_HYPHEN = re.compile(r"-(?=[^\W\d_])")
_LONGEST_WORD = 40
_KEEP_THEIR_HYPHEN = frozenset({"half", "self", "well"})
# As in "pre- and post-war".
_CONJUNCTIONS = frozenset({"and", "und", "oder", "och"})


def prose(
    format: str,
    body: str,
    metadata: Metadata | None = None,
    *,
    margins: str = "",
    asides: Iterable[Span] = (),
) -> Document:
    """`margins` is text from outside the body, such as page headers and the addresses of links.

    `body` must be clean if `asides` point into it.
    """
    metadata = metadata or Metadata()
    text = clean(body).rstrip()
    found = merged([*asides, *_reference_lists(text), *_publisher_lines(text)])
    front = outside(text[:_FRONT], found)
    if margins := clean(margins).strip():
        found += ((len(text) + 1, len(text) + 2 + len(margins)),)
        text = f"{text}\n\n{margins}"
    return Document(
        title=choose_title(metadata.title, metadata.heading, front),
        text=text,
        format=format,
        abstract=_abstract(front) or metadata.abstract,
        authors=real_authors(metadata.authors),
        date=iso_day(metadata.date) if metadata.date else None,
        asides=merged((start, min(end, len(text))) for start, end in found),
    )


def link_targets(text: str) -> str:
    """The web and mail addresses in it, without the queries that hold tokens and trackers."""
    return "".join(f"{unquote(address)}\n" for address in dict.fromkeys(_ADDRESS.findall(text)))


def _abstract(front: str) -> str:
    start = _ABSTRACT.search(f"\n{front}")
    if start is None:
        return ""
    rest = front[start.end() - 1 :][:_LONGEST_ABSTRACT]
    if end := _AFTER_ABSTRACT.search(rest):
        return rest[: end.start()]
    return rest[: rest.rfind(".\n") + 1] or rest


def _reference_lists(text: str) -> Iterator[Span]:
    end = 0
    for heading in _REFERENCES.finditer(text):
        if heading.start() < end:
            continue
        end = heading.end()
        while cited := _CITED.search(text, end, end + _LONGEST_ENTRY):
            if _AFTER_REFERENCES.search(text, end, cited.start()):
                break
            end = _line(text, cited.start())[1]
        if end > heading.end():
            yield heading.start(), end


def _publisher_lines(text: str) -> Iterator[Span]:
    for match in _PUBLISHER_LINE.finditer(text, 0, _FRONT):
        start, end = _line(text, match.start())
        if end - start < 200:
            yield start, end


def _line(text: str, position: int) -> Span:
    end = text.find("\n", position)
    return text.rfind("\n", 0, position) + 1, len(text) if end < 0 else end


def compounds(texts: Iterable[str]) -> set[str]:
    """The words that have a hyphen even in the middle of a line."""
    pairs = (_halves(text, hyphen) for text in texts for hyphen in _HYPHEN.finditer(text))
    return {"-".join(pair).lower() for pair in pairs if pair}


def dehyphenate(text: str, known: set[str] | None = None) -> str:
    """Joins the words that were split at the end of a line.

    The hyphen stays in a name, and in the `known` compounds: by default, those of `text`.
    """
    if not _SPLIT.search(text):
        return text
    hyphenated = compounds([text]) if known is None else known

    def join(hyphen: re.Match[str]) -> str:
        halves = _halves(text, hyphen)
        if halves is None:
            return hyphen[0] if "\n" in hyphen[0] else "-"
        first, second = halves
        if second in _CONJUNCTIONS:
            return "- "
        is_name = second[0].isupper() != first[-1].isupper()
        is_compound = first.lower() in _KEEP_THEIR_HYPHEN or "-".join(halves).lower() in hyphenated
        return "-" if is_name or is_compound else ""

    return _SPLIT.sub(join, text)


def _halves(text: str, hyphen: re.Match[str]) -> tuple[str, str] | None:
    after = _LETTERS.match(text, hyphen.end())
    start = max(0, hyphen.start() - _LONGEST_WORD)
    before = after and _WORD_BEFORE.search(text, start, hyphen.start())
    return (before[0], after[0]) if before and after else None
