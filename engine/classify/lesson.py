"""What the user has said about one of their groups."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Lesson:
    group: int
    examples: tuple[int, ...] = ()
    keywords: tuple[str, ...] = ()
    # Documents that do not belong in it.
    rejected: tuple[int, ...] = ()
