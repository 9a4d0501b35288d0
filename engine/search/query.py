"""A query, once it is understood."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from docgrove.engine.search.index.fields import Field

# Where a word is looked for unless the query says.
EVERYWHERE = (Field.AUTHORS, Field.BODY, Field.NAME, Field.RECIPIENTS, Field.TITLE)


@dataclass(frozen=True, slots=True)
class Phrase:
    """One folded word, or several in a row."""

    words: tuple[str, ...]
    fields: tuple[Field, ...] = EVERYWHERE
    # The last word may go on.
    prefix: bool = False
    # In closed quotes, and so never widened.
    quoted: bool = False


@dataclass(frozen=True, slots=True)
class Dated:
    """From one day to another, both included and written as 20240131."""

    first: int
    last: int


@dataclass(frozen=True, slots=True)
class InGroup:
    name: str


@dataclass(frozen=True, slots=True)
class Not:
    part: "Node"


@dataclass(frozen=True, slots=True)
class AllOf:
    parts: tuple["Node", ...]


@dataclass(frozen=True, slots=True)
class AnyOf:
    parts: tuple["Node", ...]


Node = Phrase | Dated | InGroup | Not | AllOf | AnyOf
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


def rewritten(node: Node, change: Callable[[Phrase], Node]) -> Node:
    """With each phrase changed, but for those under a NOT."""
    match node:
        case Phrase():
            return change(node)
        case AllOf(parts) | AnyOf(parts):
            return type(node)(tuple(rewritten(part, change) for part in parts))
    return node
