"""The user's own ontology: a tree of concepts with their synonyms, read from an outline or SKOS."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import Any

from docgrove.engine.runtime.errors import DocgroveError
from docgrove.engine.text.words import WORD
from docgrove.importers.characters import decode
from docgrove.importers.source import Unreadable

LARGEST_FILE_MB = 100
MOST_LEVELS = 100

# What a file says of one concept: its names, the preferred one first, and the key of its parent.
Listed = tuple[list[str], Hashable | None]


@dataclass(frozen=True, slots=True)
class Concept:
    name: str
    synonyms: tuple[str, ...] = ()
    # The index of the broader concept, which always comes earlier.
    parent: int | None = None


@dataclass(frozen=True, slots=True)
class Ontology:
    concepts: tuple[Concept, ...]

    def path(self, index: int) -> list[int]:
        """The concepts from the top down to this one."""
        parent = self.concepts[index].parent
        return [index] if parent is None else [*self.path(parent), index]

    def names_to(self, index: int) -> tuple[str, ...]:
        return tuple(self.concepts[step].name for step in self.path(index))

    def to_json(self) -> str:
        return json.dumps([[each.name, each.synonyms, each.parent] for each in self.concepts])

    @classmethod
    def from_json(cls, text: str) -> "Ontology":
        rows = json.loads(text)
        return cls(tuple(Concept(name, tuple(others), parent) for name, others, parent in rows))


def read_ontology(path: Path) -> Ontology:
    """Reads SKOS (RDF/XML or Turtle) or an indented outline, whatever the file is called."""
    try:
        if path.stat().st_size > LARGEST_FILE_MB * 2**20:
            raise DocgroveError(f"it is over the limit of {LARGEST_FILE_MB} MB")
        return arrange(_read(path))
    except OSError as error:
        raise DocgroveError(f"{path.name} cannot be read: {error.strerror}.") from error
    except DocgroveError as error:
        raise DocgroveError(f"{path.name} cannot be used as an ontology: {error}.") from error


def _read(path: Path) -> Mapping[Hashable, Listed]:
    data = path.read_bytes()
    try:
        text = decode(data)
    except Unreadable as error:
        raise DocgroveError("it is neither SKOS nor an outline in plain text") from error
    if syntax := _rdf_syntax(text, path.suffix):
        # XML says for itself how it is encoded.
        return _read_skos(data if syntax == "xml" else text, syntax)
    return read_outline(text, markdown=path.suffix.lower() in (".md", ".markdown"))


def arrange(listed: Mapping[Hashable, Listed]) -> Ontology:
    """Puts parents first. A circle of broader concepts is cut at its first member."""
    if not listed:
        raise DocgroveError("it holds no concepts")
    children = defaultdict(list)
    for key, (_, parent) in listed.items():
        children[parent].append(key)
    concepts: list[Concept] = []
    placed: set[Hashable] = set()

    def place(key: Hashable, parent: int | None, level: int) -> None:
        if key in placed:
            return
        if level > MOST_LEVELS:
            raise DocgroveError(f"it is nested deeper than the limit of {MOST_LEVELS} levels")
        placed.add(key)
        name, *synonyms = dict.fromkeys(listed[key][0])
        index = len(concepts)
        concepts.append(Concept(name, tuple(synonyms), parent))
        for child in children[key]:
            place(child, index, level + 1)

    for key in [*children[None], *(key for key in listed if children[key])]:
        place(key, None, 1)
    return Ontology(tuple(concepts))


# An outline: one concept a line, as "Taxes: tax return, VAT", indented under the broader one


_BULLET = re.compile(r"(?:[-*+•◦▪–—]|\d+(?:\.\d+)*[.)]|\d+(?:\.\d+)+)\s+|[•◦▪]")
_HEADING = re.compile(r"(#+)\s+")
_AFTER_NAME = re.compile(r"[:：=|]")
_BRACKETS = re.compile(r"[()\[\]（）]")
_BETWEEN_NAMES = re.compile(r"[,;|=，、；]")
# Markdown has six levels of heading, and all of them stand above any indented line.
_HEADING_LEVELS = 7


def read_outline(text: str, markdown: bool) -> dict[Hashable, Listed]:
    """The concepts by line number. "#" starts a comment, or in Markdown a heading."""
    listed: dict[Hashable, Listed] = {}
    open_levels: list[tuple[int, int]] = []
    for number, line in enumerate(text.expandtabs(4).splitlines()):
        content = line.lstrip()
        indent = len(line) - len(content)
        if markdown and (heading := _HEADING.match(content)):
            indent, content = len(heading[1]) - _HEADING_LEVELS, content[heading.end() :]
        if content.startswith("#") or not (names := _names_in_line(content)):
            continue
        while open_levels and open_levels[-1][0] >= indent:
            open_levels.pop()
        listed[number] = (names, open_levels[-1][1] if open_levels else None)
        open_levels.append((indent, number))
    return listed


def _names_in_line(line: str) -> list[str]:
    """Takes "Car: auto, motorcar", "Car = auto", "Car (auto)" and "Car, auto" alike."""
    if bullet := _BULLET.match(line):
        line = line[bullet.end() :]
    if mark := _AFTER_NAME.search(line):
        names = [line[: mark.start()], *_BETWEEN_NAMES.split(line[mark.end() :])]
    else:
        names = _BETWEEN_NAMES.split(_BRACKETS.sub(",", line))
    return [" ".join(name.split()).strip('"“”*') for name in names if WORD.search(name)]


# The W3C's Simple Knowledge Organization System

_XML = re.compile(r"\s*<(?:[?!]|[\w:-]+[\s>])")
_TURTLE = re.compile(r"^(?:@prefix|@base|prefix\s+[\w-]*:\s*<|<\w+:\S+>\s)", re.I | re.M)
_SKOS_XL = "http://www.w3.org/2008/05/skos-xl#"


def _rdf_syntax(text: str, suffix: str) -> str | None:
    """The RDF syntax, under rdflib's name for it, or None for other text."""
    if _XML.match(text):
        return "xml"
    return "turtle" if suffix.lower() == ".ttl" or _TURTLE.search(text) else None


def _read_skos(content: bytes | str, syntax: str) -> dict[Hashable, Listed]:
    """The concepts in order of name. Of several broader concepts, the first by name is kept."""
    from rdflib import RDF, SKOS

    graph = _parse_rdf(content, syntax)
    preferred = _skos_labels(graph, "prefLabel")
    for scheme in graph.subjects(RDF.type, SKOS.ConceptScheme):
        preferred.pop(scheme, None)
    others = _skos_labels(graph, "altLabel", "hiddenLabel")
    languages = Counter(language for labels in preferred.values() for language, _ in labels)
    names = {}
    for concept, labels in preferred.items():
        # The file's main language names a concept, and its other languages give synonyms.
        labels.sort(key=lambda label: (-languages[label[0]], label[0] != "en", label))
        names[concept] = [text for _, text in labels + sorted(others[concept])]

    def by_name(concept: Any) -> tuple[list[str], str]:
        return names[concept], str(concept)

    def parent(concept: Any) -> Hashable | None:
        broader = graph.objects(concept, SKOS.broader | ~SKOS.narrower)
        known = (each for each in broader if each in names and each != concept)
        return min(known, key=by_name, default=None)

    return {concept: (names[concept], parent(concept)) for concept in sorted(names, key=by_name)}


def _parse_rdf(content: bytes | str, syntax: str) -> Any:
    from rdflib import Graph

    try:
        if isinstance(content, bytes):
            return Graph().parse(BytesIO(content), format=syntax)
        return Graph().parse(data=content, format=syntax)
    # rdflib's parsers report bad input with many unrelated kinds of exception.
    except Exception as error:
        name = "RDF/XML" if syntax == "xml" else "Turtle"
        line = re.search(r"(?:at line |:)(\d+)(?: of|:\d+:)", str(error))
        raise DocgroveError(
            f"it is not valid {name}" + (f" at line {line[1]}" if line else "")
        ) from error


def _skos_labels(graph: Any, *kinds: str) -> dict[Any, list[tuple[str, str]]]:
    """Each concept's labels of those kinds, plain or SKOS-XL, as (language, text)."""
    from rdflib import SKOS, Literal, Namespace

    extended = Namespace(_SKOS_XL)
    found = defaultdict(list)
    for kind in kinds:
        link = SKOS[kind] | extended[kind] / extended.literalForm
        for concept, label in graph.subject_objects(link):
            if isinstance(label, Literal) and label.strip():
                language = (label.language or "").lower().partition("-")[0]
                found[concept].append((language, " ".join(label.split())))
    return found
