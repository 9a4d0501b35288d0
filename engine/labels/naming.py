"""Names every group of a tree."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.ontology.own import Ontology
from engine.records import Label
from engine.text.terms import Terms


@dataclass(frozen=True, slots=True)
class Node:
    """A group to name. `parent` is an index into the nodes, and parents come first."""

    parent: int | None
    # All corpus rows under it, the most typical first.
    rows: NDArray[np.int64]


def name_groups(
    terms: Terms,
    nodes: Sequence[Node],
    ontology: Ontology | None = None,
    above: Sequence[str] = (),
    beside: Sequence[str] = (),
    query: str = "",
) -> list[Label]:
    """One label a node."""
    present = (terms.counts > 0).astype(np.float32)
    overall = (present.sum(axis=0) + 1) / (present.shape[0] + 1)
    used = {text.lower() for text in (*above, *beside, *query.split())}
    labels = []
    for node in nodes:
        share = present[node.rows[:200]].sum(axis=0) / max(1, len(node.rows[:200]))
        best = np.argsort(-share * np.log((share + 1e-9) / overall + 1), kind="stable")[:30]
        words = [terms.spellings[term] for term in best if share[term]]
        text = next((word for word in words if word.lower() not in used), f"Group {len(labels)}")
        used.add(text.lower())
        labels.append(Label(text[0].upper() + text[1:], tuple(words[:8])))
    return labels


def name_unions(
    terms: Terms,
    nodes: Sequence[Node],
    labels: Sequence[Label],
    unions: Sequence[Sequence[int]],
    ontology: Ontology | None = None,
) -> list[Label]:
    """One label for each union of top-level nodes."""
    merged = [Node(None, np.concatenate([nodes[i].rows[:50] for i in union])) for union in unions]
    return name_groups(terms, merged, ontology, beside=[label.text for label in labels])
