"""How well a method did."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Scores:
    method: str
    nmi: float
    ari: float
    accuracy: float
    # Lower is better; for all the others, higher.
    entropy: float
    f_score: float
    # The mean cosine within groups, which needs no classes.
    similarity: float
    seconds: float
