"""What a group might be called: its phrases, the WordNet concepts above them, and subjects."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from docgrove.engine.labels.grammar import rate_phrase
from docgrove.engine.labels.keywords import Sample, Shares
from docgrove.engine.labels.phrases import Phrases
from docgrove.engine.labels.surface_forms import Speller, SurfaceForm, is_counted, lemma_of
from docgrove.engine.ontology.own import Ontology, arrange, read_outline
from docgrove.engine.ontology.senses import broader_concepts, senses_as_spelt
from docgrove.engine.ontology.wordnet import Kind, wordnet
from docgrove.engine.text.languages import stemmer
from docgrove.engine.text.terms import Terms
from docgrove.engine.text.vectors import unit_rows, word_vectors

# A phrase is a fragment if a longer one accounts for this much of it: "Hat" in "Red Hat".
_FRAGMENT = 0.7
# A text gives a person's full name once, and then the surname.
_SURNAME = 0.35
AS_FRAGMENT = 0.4
_CONCEPTS = 8
_FEWEST_COVERED = 3
_USUAL_SENSE = 0.15
# The prior of a name that is no keyword, and of one such as "self-propelled vehicle".
_CONCEPT_PRIOR, _COMPOUND_CONCEPT_PRIOR = 0.85, 0.55


@dataclass(slots=True)
class Candidate:
    text: str
    language: str
    prior: float
    # Whether the word vectors can be trusted with it. They know English words alone.
    is_known: bool = True
    # The keywords that it is a form of, by index.
    spells: list[int] = field(default_factory=list)
    # As one of WordNet's concepts: how surely each keyword lies under it.
    synset: int | None = None
    below: Mapping[int, float] = field(default_factory=dict)
    # As an everyday subject: how far it covers each keyword.
    covers: Shares | None = None


def find_fragments(words: Sequence[SurfaceForm], inside: Shares) -> dict[int, list[int]]:
    """The keywords that are mostly part of longer ones, each with those, all by index."""
    shares = inside.tolist()
    index_of = {word.parts: index for index, word in enumerate(words)}
    fragments = defaultdict(list)
    for longer, word in enumerate(words):
        if len(word.parts) > 1 and word.phraseness > 0.5:
            for piece in map(index_of.get, _pieces(word.parts)):
                if piece is not None:
                    least = _SURNAME if _is_surname(words[piece], word) else _FRAGMENT
                    if shares[longer] >= least * shares[piece]:
                        fragments[piece].append(longer)
    return dict(fragments)


def from_phrases(
    surface_forms: Sequence[Sequence[SurfaceForm]], fragments: Mapping[int, Sequence[int]]
) -> dict[str, Candidate]:
    """By lemma. A phrase stands for its fragments too."""
    found: dict[str, Candidate] = {}
    for index, options in enumerate(surface_forms):
        for each in options:
            if each.phraseness and each.lemma not in found:
                prior = each.phraseness * (AS_FRAGMENT if index in fragments else 1)
                found[each.lemma] = Candidate(each.text, each.language, prior, each.is_known)
            if each.phraseness:
                found[each.lemma].spells.append(index)
    for fragment, wholes in fragments.items():
        for whole in wholes:
            found[surface_forms[whole][0].lemma].spells.append(fragment)
    return found


def add_concepts(
    found: dict[str, Candidate], words: Sequence[SurfaceForm], weights: Shares, speller: Speller
) -> None:
    """Adds the synsets that cover most. One that is named like a phrase strengthens the phrase."""
    below: dict[int, dict[int, float]] = defaultdict(dict)
    support: Counter[int] = Counter()
    for index, (word, weight) in enumerate(zip(words, weights.tolist(), strict=True)):
        if word.is_known and weight and not word.text.isupper():
            for synset, confidence in broader_concepts(word.text).items():
                below[synset][index] = confidence
                support[synset] += confidence * weight
    shared = [each for each, _ in support.most_common() if len(below[each]) >= _FEWEST_COVERED]
    for synset in shared[:_CONCEPTS]:
        names = _everyday_names(synset)
        if names and not found.keys() & names:
            lemma, name = next(iter(names.items()))
            found[lemma] = _concept_candidate(name, synset, speller)
        for candidate in (found[lemma] for lemma in names if lemma in found):
            if candidate.synset is None:
                candidate.synset, candidate.below = synset, below[synset]


def _concept_candidate(name: str, synset: int, speller: Speller) -> Candidate:
    is_plain = " " not in name or wordnet().instances[synset]
    prior = _CONCEPT_PRIOR if is_plain else _COMPOUND_CONCEPT_PRIOR
    text = speller.plural(name) if is_counted(synset) else name
    return Candidate(text, "en", prior * rate_phrase(name.split(), "en"))


@lru_cache(maxsize=20_000)
def _everyday_names(synset: int) -> dict[str, str]:
    """By lemma, those of its names that usually mean it, the plainest first."""
    net = wordnet()
    names = [name for name in net.names(synset)[:3] if len(name.split()) <= 3]
    names = [name for name in names if net.sense_shares(name).get(synset, 0) >= _USUAL_SENSE]
    # "Metallic element" is also "metal".
    short = [name for name in names[1:] if " " in names[0] and names[0].startswith(name)]
    return {lemma_of(name, "en"): name for name in short + names}


def _is_surname(word: SurfaceForm, longer: SurfaceForm) -> bool:
    is_name = len(longer.parts) == 2 and longer.text.istitle() and longer.text.endswith(word.text)
    if not is_name or not word.is_known:
        return is_name
    return all(wordnet().kinds[sense] == Kind.PERSON for sense in [*senses_as_spelt(word.text)][:1])


def _pieces(parts: tuple[object, ...]) -> Iterator[tuple[object, ...]]:
    for length in range(1, len(parts)):
        for start in range(len(parts) - length + 1):
            yield parts[start : start + length]


# The everyday subjects that a group could be filed under: "Gardening" for compost and seeds

# A subject must be named in this share of a group, and so much more often than outside it.
_LEAST_SHARE, _LEAST_LIFT = 0.015, 1.3
_AMPLE_SHARE = 0.25
_MIN_SIMILARITY = 0.27
_MOST_SUBJECTS = 8
# A subject starts to cover a keyword at the first cosine, and does so fully at the second.
_FAR, _NEAR = 0.22, 0.55


@dataclass(frozen=True, slots=True)
class Catalogue:
    ontology: Ontology
    by_lemma: dict[str, int]
    vectors: Shares
    # Subjects by subjects: whether the column's lies under the row's, at any depth.
    beneath: NDArray[np.bool_]

    def name(self, subject: int) -> str:
        return self.ontology.concepts[subject].name


@cache
def catalogue() -> Catalogue:
    outline = (files("docgrove.resources") / "subjects.txt").read_text(encoding="utf-8")
    ontology = arrange(read_outline(outline, markdown=False))
    names = [concept.name for concept in ontology.concepts]
    beneath = np.zeros((len(names), len(names)), dtype=np.bool_)
    for subject in range(len(names)):
        beneath[ontology.path(subject)[:-1], subject] = True
    by_lemma = {lemma_of(name, "en"): index for index, name in enumerate(names)}
    texts = [" ".join([each.name, each.name, *each.synonyms]) for each in ontology.concepts]
    return Catalogue(ontology, by_lemma, unit_rows(word_vectors(texts)), beneath)


@lru_cache(maxsize=20_000)
def find_subject(text: str) -> int | None:
    return catalogue().by_lemma.get(lemma_of(text, "en"))


def broader_subjects(text: str) -> list[int]:
    subject = find_subject(text)
    return [] if subject is None else catalogue().ontology.path(subject)[:-1]


class Subjects:
    """Word vectors confuse words that are spelt alike, so the text must bear them out."""

    def __init__(self, terms: Terms, phrases: Phrases, sample: Sample) -> None:
        is_english = np.isin(sample.languages, "en")[sample.language_of]
        named = (phrases.uses @ _forms_of_subjects(terms, phrases) > 0).multiply(
            is_english[:, None]
        )
        uses, sizes = (sample.weights @ named).toarray(), sample.weights.sum(axis=1)[:, None]
        inside = uses / np.maximum(sizes, 1)
        outside = (uses[-1] - uses) / np.maximum(sizes[-1] - sizes, 1)
        # Nodes by subjects: the share of the group that names it, where that is telling.
        self._named = inside * ((inside >= _LEAST_SHARE) & (inside >= _LEAST_LIFT * outside))

    def add_to(
        self, found: dict[str, Candidate], node: int, centroid: Shares, keywords: Shares
    ) -> None:
        """Adds those that suit a group, given its centroid and its keywords' vectors."""
        known = catalogue()
        similarity = known.vectors @ centroid
        is_close = similarity >= _MIN_SIMILARITY
        is_named = (self._named[node] > 0) & is_close
        narrower = np.flatnonzero(is_named)
        # Articles on films and on music seldom say "entertainment".
        suited = np.flatnonzero(is_named | is_close & (known.beneath[:, narrower].sum(axis=1) > 1))
        suited = suited[np.argsort(-similarity[suited], kind="stable")[:_MOST_SUBJECTS]]

        def covers(subjects: NDArray[np.int64]) -> Shares:
            return ramp(known.vectors[subjects] @ keywords.T, _FAR, _NEAR)

        beneath = known.beneath[suited][:, narrower]
        inherited = (beneath[:, :, None] * covers(narrower)).max(axis=1, initial=0)
        rows = np.maximum(covers(suited), inherited)
        named = self._named[node, suited] + beneath @ self._named[node, narrower] / 2
        priors = np.minimum(named / _AMPLE_SHARE, 1) ** 0.25
        names = map(known.name, suited.tolist())
        for name, prior, row in zip(names, priors.tolist(), rows, strict=True):
            candidate = found.setdefault(lemma_of(name, "en"), Candidate(name, "en", 0))
            # A subject lends its spelling to a phrase like it, unless that is a name: "Bill".
            if candidate.text.islower() or candidate.text.lower() == name.lower():
                candidate.text, candidate.prior, candidate.covers = name, prior, row


def ramp(values: Shares, low: float, high: float) -> Shares:
    """0 up to `low`, rising to 1 at `high`."""
    return np.clip((values - low) / (high - low), 0, 1)


def _forms_of_subjects(terms: Terms, phrases: Phrases) -> csr_array:
    """Forms by subjects: 1 where the form is one of the subject's names, in either number."""
    stem, concepts = stemmer("en"), catalogue().ontology.concepts

    def column(word: str) -> int:
        at = bisect_left(terms.names, stem(word))
        return at if terms.names[at : at + 1] == [stem(word)] else len(terms.names)

    def key(first: NDArray[Any], last: NDArray[Any], length: NDArray[Any]) -> NDArray[np.int64]:
        return (first.astype(np.int64) * (len(terms.names) + 1) + last) * 2 + length

    names = [(i, name) for i, each in enumerate(concepts) for name in (each.name, *each.synonyms)]
    owners, words = np.array([i for i, _ in names]), [name.split() for _, name in names]
    wanted = key(*np.array([(column(each[0]), column(each[-1]), len(each)) for each in words]).T)
    short = np.flatnonzero(phrases.lengths <= 2)
    starts, lengths = phrases.starts[short], phrases.lengths[short]
    first, last = terms.token_terms[starts], terms.token_terms[starts + lengths - 1]
    keys = np.where((first >= 0) & (last >= 0), key(first, last, lengths), -1)
    hits = np.flatnonzero(np.isin(keys, wanted))
    forms, matched = np.nonzero(keys[hits, None] == wanted)
    # One stem serves boxes and boxing, and animals and animation.
    ends = terms.corpus.tokens[(starts + lengths - 1)[hits[forms]]].tolist()
    same = [
        lemma_of(terms.corpus.words[end], "en") == lemma_of(words[name][-1], "en")
        for end, name in zip(ends, matched.tolist(), strict=True)
    ]
    cells = (np.array(same, np.float32), (short[hits[forms]], owners[matched]))
    return csr_array(cells, (len(phrases.starts), len(concepts)))
