"""Applies the ontology's text settings, and the user's own concepts, to a corpus's counts."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array, hstack

from docgrove.engine.ontology.concepts import count_concepts
from docgrove.engine.ontology.mentions import count_mentions, with_broader
from docgrove.engine.ontology.own import Ontology
from docgrove.engine.ontology.similarity import spread_to_similar
from docgrove.engine.ontology.wordnet import wordnet
from docgrove.engine.records import Value
from docgrove.engine.settings import value
from docgrove.engine.text.terms import Terms

# Starts a concept's name among the terms. It sorts after every stem.
_MARK = "\U0010ffff"
# A concept that the user took the trouble to list says more than any one word.
_OWN_WEIGHT = 4


def enrich(terms: Terms, settings: Mapping[str, Value], ontology: Ontology | None = None) -> Terms:
    """The words keep their columns, though these may be emptied, and concepts follow them.

    A concept's name is the same in every corpus, so late arrivals can be enriched by themselves.
    """
    if not terms.names:
        return terms
    words = terms
    if (similarity := value(settings, "term_similarity")) != "none":
        terms = replace(terms, counts=_compact(spread_to_similar(words, str(similarity))))
    if (strategy := value(settings, "concepts")) != "none":
        levels = value(settings, "hypernyms")
        found = count_concepts(
            words, str(value(settings, "senses")), levels if isinstance(levels, int) else None
        )
        if strategy != "add":
            kept = found.other_words if strategy == "replace" else csr_array(words.counts.shape)
            terms = replace(terms, counts=terms.counts.multiply(kept > 0))
        names = [wordnet().names(synset)[0] for synset in found.synsets]
        terms = _extended(terms, found.counts, [f"a{each:06}" for each in found.synsets], names)
    if ontology:
        mentions = with_broader(count_mentions(words, ontology), ontology)
        used = np.unique(mentions.indices).tolist()
        names = [ontology.concepts[index].name for index in used]
        keys = [f"b{index:08} {name}" for index, name in zip(used, names, strict=True)]
        terms = _extended(terms, _OWN_WEIGHT * mentions[:, used], keys, names)
    return terms


def _extended(
    terms: Terms, counts: csr_array, keys: Sequence[str], spellings: Sequence[str]
) -> Terms:
    return replace(
        terms,
        names=[*terms.names, *(_MARK + key for key in keys)],
        spellings=[*terms.spellings, *spellings],
        counts=_compact(hstack([terms.counts, counts], format="csr")),
    )


def _compact(counts: csr_array) -> csr_array:
    """scikit-learn takes 32-bit indexes only."""
    counts.sort_indices()
    cells = (counts.data, counts.indices.astype(np.int32), counts.indptr.astype(np.int32))
    return csr_array(cells, counts.shape, dtype=np.float32)
