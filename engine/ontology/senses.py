"""Which sense of a word is meant, judged by the words around it."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from docgrove.engine.ontology.wordnet import Kind, Part, wordnet
from docgrove.engine.text.vectors import unit_rows, word_vectors

_MOST_SENSES = 8
_MOST_JARGON = 30
# How much a sense's usual frequency counts beside its fit to the context.
_HABIT = 0.2


def choose_senses(
    words: Sequence[str], contexts: NDArray[np.float32]
) -> list[tuple[int, float] | None]:
    """For each word, the sense whose neighbours are closest to its context, and how close.

    A context is a unit vector among the word vectors. A word that is no noun gives None.
    """
    options = [list(senses_as_spelt(word).items())[:_MOST_SENSES] for word in words]
    neighbours = [
        _neighbours(word, sense)
        for word, senses in zip(words, options, strict=True)
        for sense, _ in senses
    ]
    owners = np.repeat(np.arange(len(words)), [len(senses) for senses in options])
    fits = iter(np.sum(unit_rows(word_vectors(neighbours)) * contexts[owners], axis=1).tolist())
    chosen: list[tuple[int, float] | None] = []
    for word, senses in zip(words, options, strict=True):
        scored = [(next(fits), _habit(word, sense, share), sense) for sense, share in senses]
        best = max(scored, key=lambda each: each[0] + each[1], default=None)
        chosen.append((best[2], best[0]) if best else None)
    return chosen


def senses_as_spelt(word: str) -> Mapping[int, float]:
    """Its senses' shares. A word that keeps its capital is a name: "Apple" is no fruit."""
    net = wordnet()
    shares = net.sense_shares(word)
    if word.islower():
        return shares
    forms = (word.lower(), net.lemma(word))
    return {
        sense: share
        for sense, share in shares.items()
        if any(name.lower() in forms and not name.islower() for name in net.names(sense))
    }


def concept_path(synset: int) -> tuple[str, ...]:
    """The names from general to specific, starting at the last of WordNet's top levels."""
    net = wordnet()
    path = net.path(synset)
    start = max(step for step, each in enumerate(path) if net.kinds[each] == Kind.TOP)
    return tuple(dict.fromkeys(net.names(each)[0] for each in path[start:]))


def noun_share(word: str) -> float:
    """How often the word is a noun, from 0 to 1. 0 also when WordNet does not know it."""
    uses = wordnet().uses(word)
    return uses[Part.NOUN] / max(1, sum(uses))


def _habit(word: str, sense: int, share: float) -> float:
    """A sense that usually goes by another name is unlikely: a "gun" is seldom a gunman."""
    net = wordnet()
    is_usual_name = net.lemma(word) in net.names(sense)[0].lower().split()
    return _HABIT * (share**0.5 + 0.5 * is_usual_name)


def _neighbours(word: str, sense: int) -> str:
    net = wordnet()
    around = net.hypernyms(sense) + net.subject_links.of(sense) + net.region_links.of(sense)
    around += [above for each in net.hypernyms(sense) for above in net.hypernyms(each)]
    jargon = net.jargon(sense)
    around += jargon[:: len(jargon) // _MOST_JARGON + 1]
    names = net.names(sense)[:4] + [net.names(each)[0] for each in around]
    # The word itself would fit its context in every sense.
    lemma = net.lemma(word).lower()
    return " ".join(name for name in names if not name.lower().startswith(lemma)).replace(
        f" {lemma}", ""
    )
