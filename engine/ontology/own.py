"""The user's own ontology, read from a SKOS file or an indented outline."""

import json
from dataclasses import dataclass

LARGEST_FILE_MB = 200


@dataclass(frozen=True, slots=True)
class Concept:
    name: str
    synonyms: tuple[str, ...] = ()
    # The index of the broader concept, which always comes earlier.
    parent: int | None = None


@dataclass(frozen=True)
class Ontology:
    concepts: tuple[Concept, ...]

    def to_json(self) -> str:
        return json.dumps([[each.name, each.synonyms, each.parent] for each in self.concepts])

    @classmethod
    def from_json(cls, text: str) -> "Ontology":
        rows = json.loads(text)
        return cls(tuple(Concept(name, tuple(others), parent) for name, others, parent in rows))
