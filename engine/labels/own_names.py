"""The user's own concepts as labels. One that suits a group comes before any other name."""

from collections.abc import Sequence

import numpy as np

from docgrove.engine.labels.keywords import Keywords, Usage
from docgrove.engine.labels.ranking import Choice
from docgrove.engine.labels.sample import Node, Sample
from docgrove.engine.ontology.mentions import count_mentions, with_broader
from docgrove.engine.ontology.own import Ontology
from docgrove.engine.text.terms import Terms

# A concept suits a group if it is this salient beside the best keyword, and twice as common inside.
_LEAST_SALIENCE, _LEAST_LIFT = 0.4, 2
# Of two concepts, the narrower wins if it accounts for this much of the broader.
_NARROWER = 0.8
# Far above what any other name can score.
_PRECEDENCE = 1e6


class OwnNames:
    def __init__(self, terms: Terms, ontology: Ontology, sample: Sample) -> None:
        self._ontology = ontology
        uses = with_broader(count_mentions(terms, ontology, sample.rows), ontology)
        uses.data = 1 - 0.5**uses.data
        self._usage = Usage(uses, np.arange(len(ontology.concepts)), sample)

    def choices(self, nodes: Sequence[Node], index: int, keywords: Keywords) -> list[Choice]:
        """The best first."""
        own = self._usage.keywords(nodes, index)
        is_salient = own.salience >= _LEAST_SALIENCE * keywords.salience.max(initial=0)
        choices = []
        for suited in np.flatnonzero(is_salient & (own.inside > _LEAST_LIFT * own.outside)):
            path = self._ontology.names_to(own.forms[suited][0][1])
            score = _PRECEDENCE * float(own.salience[suited]) / _NARROWER ** len(path)
            choices.append(Choice(path[-1], "", score, concept=" > ".join(path)))
        return sorted(choices, key=lambda choice: -choice.score)
