"""What a group might be called: its own phrases, and the concepts that cover its keywords."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from engine.labels.fitness import rate
from engine.labels.keywords import Shares
from engine.labels.wording import Speller, Wording, is_counted, lemma_of
from engine.ontology.broader import broader_concepts, is_subject
from engine.ontology.wordnet import wordnet

# A phrase is a fragment if a longer one accounts for this much of it: "Hat" in "Red Hat".
_FRAGMENT = 0.7
_CONCEPTS = 16
_FEWEST_COVERED = 3


@dataclass(slots=True)
class Candidate:
    text: str
    language: str
    fitness: float
    # How far it stands for each keyword, by the keyword's index.
    covers: dict[int, float] = field(default_factory=dict)
    synset: int | None = None


def wholeness(words: Sequence[Wording], inside: Shares) -> Shares:
    """For each keyword: 1, or less if it is mostly a fragment of another."""
    longer: dict[tuple[object, ...], float] = {}
    for wording, share in zip(words, inside.tolist(), strict=True):
        if len(wording.parts) > 1 and wording.fitness > 0.5:
            for piece in _pieces(wording.parts):
                longer[piece] = max(share, longer.get(piece, 0))
    shares = np.array([longer.get(wording.parts, 0) for wording in words]) / inside
    return np.where(shares >= _FRAGMENT, 0.4, 1).astype(np.float32)


def from_phrases(wordings: Sequence[Sequence[Wording]], whole: Shares) -> dict[str, Candidate]:
    """By lemma."""
    found: dict[str, Candidate] = {}
    for index, (options, factor) in enumerate(zip(wordings, whole.tolist(), strict=True)):
        for each in options:
            if each.fitness:
                candidate = Candidate(each.text, each.language, each.fitness * factor)
                found.setdefault(each.lemma, candidate).covers[index] = 1
    return found


def add_concepts(
    found: dict[str, Candidate], words: Sequence[Wording], weights: Shares, speller: Speller
) -> None:
    """Adds the synsets that cover most. One that is named like a phrase strengthens the phrase."""
    covers: dict[int, dict[int, float]] = defaultdict(dict)
    support: Counter[int] = Counter()
    for index, (word, weight) in enumerate(zip(words, weights.tolist(), strict=True)):
        if word.language == "en" and weight and not word.text.isupper():
            for synset, nearness in broader_concepts(word.text).items():
                covers[synset][index] = nearness
                support[synset] += nearness * weight
    shared = [each for each, _ in support.most_common() if len(covers[each]) >= _FEWEST_COVERED]
    for synset in shared[:_CONCEPTS]:
        names = _everyday_names(synset)
        lemmas = [lemma_of(name, "en") for name in names]
        if names and not found.keys() & lemmas:
            found[lemmas[0]] = _unspoken(names[0], synset, speller)
        for candidate in (found[lemma] for lemma in lemmas if lemma in found):
            if candidate.synset is None:
                candidate.synset = synset
                candidate.covers = covers[synset] | candidate.covers


def _unspoken(name: str, synset: int, speller: Speller) -> Candidate:
    """A concept that is no keyword. WordNet's classes, unlike its subjects, are often jargon."""
    is_known = is_subject(synset) or wordnet().instances[synset]
    fitness = rate(name.split(), "en") * (0.95 if is_known else 0.75)
    return Candidate(speller.plural(name) if is_counted(synset) else name, "en", fitness)


def _everyday_names(synset: int) -> list[str]:
    """Those of its names that usually mean it, the plainest first."""
    net = wordnet()
    names = [name for name in net.names(synset)[:3] if len(name.split()) <= 3]
    names = [name for name in names if net.sense_shares(name).get(synset, 0) >= 0.15]
    return sorted(names, key=lambda name: not names[0].startswith(f"{name} "))


def _pieces(parts: tuple[object, ...]) -> Iterator[tuple[object, ...]]:
    for length in range(1, len(parts)):
        for start in range(len(parts) - length + 1):
            yield parts[start : start + length]
