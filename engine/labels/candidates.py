"""What a group might be called: its own phrases, and the concepts that cover its keywords."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from docgrove.engine.labels.fitness import rate
from docgrove.engine.labels.keywords import Shares
from docgrove.engine.labels.subjects import Suited
from docgrove.engine.labels.wording import Speller, Wording, is_counted, lemma_of
from docgrove.engine.ontology.senses import broader_concepts, senses_as_spelt
from docgrove.engine.ontology.wordnet import Kind, wordnet

# A phrase is a fragment if a longer one accounts for this much of it: "Hat" in "Red Hat".
_FRAGMENT = 0.7
# A text gives a person's full name once, and then the surname.
_SURNAME = 0.35
AS_FRAGMENT = 0.4
_CONCEPTS = 8
_FEWEST_COVERED = 3
_USUAL_SENSE = 0.15
# The fitness of a name that is no keyword, and of one such as "self-propelled vehicle".
_UNSPOKEN, _UNSPOKEN_JARGON = 0.85, 0.55


@dataclass(slots=True)
class Candidate:
    text: str
    language: str
    fitness: float
    # Whether the word vectors can be trusted with it. They know English words alone.
    is_known: bool = True
    # The keywords that it is a form of, by index.
    spells: list[int] = field(default_factory=list)
    # As one of WordNet's concepts: how surely each keyword lies under it.
    synset: int | None = None
    below: Mapping[int, float] = field(default_factory=dict)
    # As an everyday subject: how far it covers each keyword.
    reach: Shares | None = None


def find_fragments(words: Sequence[Wording], inside: Shares) -> dict[int, list[int]]:
    """The keywords that are mostly part of longer ones, each with those, all by index."""
    shares = inside.tolist()
    index_of = {word.parts: index for index, word in enumerate(words)}
    fragments = defaultdict(list)
    for longer, word in enumerate(words):
        if len(word.parts) > 1 and word.fitness > 0.5:
            for piece in map(index_of.get, _pieces(word.parts)):
                if piece is not None:
                    least = _SURNAME if _is_surname(words[piece], word) else _FRAGMENT
                    if shares[longer] >= least * shares[piece]:
                        fragments[piece].append(longer)
    return dict(fragments)


def from_phrases(
    wordings: Sequence[Sequence[Wording]], fragments: Mapping[int, Sequence[int]]
) -> dict[str, Candidate]:
    """By lemma. A phrase stands for its fragments too."""
    found: dict[str, Candidate] = {}
    for index, options in enumerate(wordings):
        for each in options:
            if each.fitness and each.lemma not in found:
                fitness = each.fitness * (AS_FRAGMENT if index in fragments else 1)
                found[each.lemma] = Candidate(each.text, each.language, fitness, each.is_known)
            if each.fitness:
                found[each.lemma].spells.append(index)
    for fragment, wholes in fragments.items():
        for whole in wholes:
            found[wordings[whole][0].lemma].spells.append(fragment)
    return found


def add_concepts(
    found: dict[str, Candidate], words: Sequence[Wording], weights: Shares, speller: Speller
) -> None:
    """Adds the synsets that cover most. One that is named like a phrase strengthens the phrase."""
    below: dict[int, dict[int, float]] = defaultdict(dict)
    support: Counter[int] = Counter()
    for index, (word, weight) in enumerate(zip(words, weights.tolist(), strict=True)):
        if word.is_known and weight and not word.text.isupper():
            for synset, nearness in broader_concepts(word.text).items():
                below[synset][index] = nearness
                support[synset] += nearness * weight
    shared = [each for each, _ in support.most_common() if len(below[each]) >= _FEWEST_COVERED]
    for synset in shared[:_CONCEPTS]:
        names = _everyday_names(synset)
        if names and not found.keys() & names:
            lemma, name = next(iter(names.items()))
            found[lemma] = _unspoken(name, synset, speller)
        for candidate in (found[lemma] for lemma in names if lemma in found):
            if candidate.synset is None:
                candidate.synset, candidate.below = synset, below[synset]


def add_subjects(found: dict[str, Candidate], subjects: Sequence[Suited]) -> None:
    """A subject lends its spelling to a phrase like it, unless that is a name: "Bill"."""
    for subject in subjects:
        candidate = found.setdefault(lemma_of(subject.name, "en"), Candidate(subject.name, "en", 0))
        if candidate.text.islower() or candidate.text.lower() == subject.name.lower():
            candidate.text, candidate.fitness = subject.name, subject.fitness
            candidate.reach = subject.reach


def _unspoken(name: str, synset: int, speller: Speller) -> Candidate:
    usual = _UNSPOKEN if " " not in name or wordnet().instances[synset] else _UNSPOKEN_JARGON
    text = speller.plural(name) if is_counted(synset) else name
    return Candidate(text, "en", usual * rate(name.split(), "en"))


@lru_cache(maxsize=20_000)
def _everyday_names(synset: int) -> dict[str, str]:
    """By lemma, those of its names that usually mean it, the plainest first."""
    net = wordnet()
    names = [name for name in net.names(synset)[:3] if len(name.split()) <= 3]
    names = [name for name in names if net.sense_shares(name).get(synset, 0) >= _USUAL_SENSE]
    # "Metallic element" is also "metal".
    short = [name for name in names[1:] if " " in names[0] and names[0].startswith(name)]
    return {lemma_of(name, "en"): name for name in short + names}


def _is_surname(word: Wording, longer: Wording) -> bool:
    is_name = len(longer.parts) == 2 and longer.text.istitle() and longer.text.endswith(word.text)
    if not is_name or not word.is_known:
        return is_name
    return all(wordnet().kinds[sense] == Kind.PERSON for sense in [*senses_as_spelt(word.text)][:1])


def _pieces(parts: tuple[object, ...]) -> Iterator[tuple[object, ...]]:
    for length in range(1, len(parts)):
        for start in range(len(parts) - length + 1):
            yield parts[start : start + length]
