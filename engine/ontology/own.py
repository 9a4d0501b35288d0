"""The user's own ontology: a tree of concepts, each with its synonyms."""

import json
from collections import defaultdict
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from pathlib import Path

from docgrove.engine.ontology.outline import Listed, read_outline
from docgrove.engine.ontology.skos import read_skos, syntax_of
from docgrove.engine.runtime.errors import DocgroveError
from docgrove.importers.characters import decode
from docgrove.importers.source import Unreadable

LARGEST_FILE_MB = 100
MOST_LEVELS = 100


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
    if syntax := syntax_of(text, path.suffix):
        # XML says for itself how it is encoded.
        return read_skos(data if syntax == "xml" else text, syntax)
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
