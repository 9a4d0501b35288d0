"""Query expansion: other words to search for, when those that were typed find little."""

import re
from collections.abc import Callable, Sequence
from itertools import islice

import numpy as np

from docgrove.engine.ontology.own import Ontology
from docgrove.engine.ontology.related import related_words
from docgrove.engine.ontology.wordnet import Part, wordnet
from docgrove.engine.search.index.layout import Field, Ints
from docgrove.engine.search.index.reading import Segment
from docgrove.engine.search.keywords import Keywords
from docgrove.engine.search.query import Form, Phrase, sought
from docgrove.engine.search.scoring import Scorer
from docgrove.engine.search.spelling import is_english
from docgrove.engine.text.words import words_of

# A longer query is a pasted passage, not a choice of words.
_LONGEST_EXPANDED = 6
_MOST_ADDED = 6
_COMPLETIONS_TRIED = 16
# A word that has hits of its own is half-typed only beside one this many times as common, and
# a completion is passed over beside one this many times as common.
_FAR_COMMONER = 10
# Cosines of word vectors: to bear WordNet out, and to stand with no other support.
_RELATED = 0.35
_ALIKE = 0.55
_NEIGHBOURS_TRIED = 5000
# A word is cut in two only up to this length, and with so many letters left at its end.
_LONGEST_COMPOUND = 24
_SHORTEST_END = 3
# American and British. Each needs a stem before it, so that "for" does not find "four".
_OTHER_SPELLINGS = {
    rf"(?<=...){old}(?={endings}$)": new
    for pair, endings in {
        ("or", "our"): "(?:s|ed|ing|ful|able|ite)?",
        ("iz", "is"): "(?:e[sdr]?|ing|ations?)",
        ("yz", "ys"): "(?:e[sdr]?|ing)",
        ("ter", "tre"): "s?",
    }.items()
    for old, new in (pair, pair[::-1])
}

Alternatives = dict[Phrase, list[Phrase]]


class QueryExpander:
    def __init__(self, scorer: Scorer, ontology: Callable[[], Ontology | None]) -> None:
        self._snapshot = scorer.snapshot
        self._scorer = scorer
        self._ontology = ontology

    def expand(
        self, text: str, keywords: Keywords, typing: bool
    ) -> tuple[Keywords, tuple[str, ...]]:
        """With more forms, and the words that were added. Each of them brings a hit."""
        scorer, phrases = self._scorer, list(sought(keywords.root))
        if keywords.is_sentence:
            # It has other words to go by, so only those that the library lacks need help.
            phrases = [phrase for phrase in phrases if scorer.is_absent(phrase)]
        if len(phrases) > _LONGEST_EXPANDED:
            return keywords, ()
        alternatives = {
            phrase: self._by_form(phrase) or self._by_meaning(phrase, keywords.is_sentence)
            for phrase in phrases
            if phrase.loose
        }
        exact = scorer.matches(keywords.root)
        if typing and phrases and _may_go_on(last := phrases[-1], text):
            has_hits = bool(exact.any() or alternatives.get(last))
            alternatives.setdefault(last, []).extend(self._completions(last, has_hits))
        if not any(alternatives.values()):
            return keywords, ()

        gained = scorer.matches(_with(keywords, alternatives).root) & ~exact
        for phrase, others in alternatives.items():
            # A word with no hits of its own gains by any, if only for a partial match.
            is_absent = len(keywords.loose) > 1 and scorer.is_absent(phrase)
            wanted = True if is_absent and not gained.any() else gained
            known = {phrase.words, *(form.words for form in phrase.forms)}
            useful = (each for each in dict.fromkeys(others) if each.words not in known)
            useful = (each for each in useful if (scorer.matches(each) & wanted).any())
            alternatives[phrase] = list(islice(useful, _MOST_ADDED))
        added = (" ".join(each.words) for others in alternatives.values() for each in others)
        return _with(keywords, alternatives), tuple(dict.fromkeys(added))

    def _completions(self, phrase: Phrase, has_hits: bool) -> list[Phrase]:
        """What the last word may be on its way to. A number or a code is never guessed at."""
        *before, word = phrase.words
        if not word.isalpha() or (has_hits and is_english(word)):
            return []
        found = self._snapshot.vocabulary(phrase.fields, word, _commonest(_COMPLETIONS_TRIED))
        least = _FAR_COMMONER * self._snapshot.frequency(phrase.fields, word) if has_hits else 0
        others = [
            (Phrase((*before, other), phrase.fields), frequency)
            for other, frequency in found.most_common(_COMPLETIONS_TRIED)
            if other != word and other.isalpha() and frequency >= least
        ]
        return [other for other, frequency in others if frequency * _FAR_COMMONER >= others[0][1]]

    def _by_form(self, phrase: Phrase) -> list[Phrase]:
        """The same, written another way: "U.S." and "US", "hiphop" and "hip-hop", "colour"."""
        word = "".join(phrase.words)
        if not word.isalpha() or len(word) > _LONGEST_COMPOUND:
            return []
        forms: list[tuple[str, ...]]
        if len(phrase.words) > 1:
            forms = [(word,)]
        elif is_english(word):
            spellings = (re.sub(old, new, word) for old, new in _OTHER_SPELLINGS.items())
            forms = [(other,) for other in spellings if other != word and is_english(other)]
        elif self._snapshot.frequency(phrase.fields, word):
            return []
        else:
            forms = [(word[:cut], word[cut:]) for cut in range(1, len(word) - _SHORTEST_END + 1)]
        others = (Phrase(words, phrase.fields) for words in forms)
        return [other for other in others if self._scorer.matches(other).any()]

    def _by_meaning(self, phrase: Phrase, only_sure: bool) -> list[Phrase]:
        """Its synonyms. Failing them and itself, what comes closest."""
        name = " ".join(phrase.words)
        ontology = self._ontology()
        concepts = ontology.concepts if ontology else ()
        own = {each for concept in concepts for each in (concept.name, *concept.synonyms)}
        related = related_words(name, ontology)
        sure = [other for other in related if other in own or _are_synonyms(name, other)]
        found = self._held(phrase, sure)
        if found or only_sure or not self._scorer.is_absent(phrase):
            return found
        held = [other for other in related if self._held(phrase, [other])]
        found = self._held(phrase, _closest(name, held, _RELATED))
        return found or (self._held(phrase, self._neighbours(name)) if is_english(name) else [])

    def _held(self, phrase: Phrase, names: Sequence[str]) -> list[Phrase]:
        """Those names that the library has, as they are or in their other number."""
        forms = (words_of(form) for name in names for form in _numbers(name))
        return [
            Phrase(words, phrase.fields)
            for words in dict.fromkeys(forms)
            if words and all(self._snapshot.frequency(phrase.fields, word) for word in words)
        ]

    def _neighbours(self, name: str) -> list[str]:
        common = self._snapshot.vocabulary([Field.BODY], "", _commonest(_NEIGHBOURS_TRIED))
        words = [word for word, _ in common.most_common(_NEIGHBOURS_TRIED) if word.isalpha()]
        # A rare word's vector is made from its pieces, so it is near all that is spelled alike.
        near = (word for word in _closest(name, words, _ALIKE) if not _shares_a_piece(name, word))
        # One surname is near another, and is no other word for it.
        return list(filter(is_english, near))


def _with(keywords: Keywords, alternatives: Alternatives) -> Keywords:
    return keywords.changed(
        lambda phrase: phrase.with_forms(Form(each.words) for each in alternatives.get(phrase, ()))
    )


def _may_go_on(phrase: Phrase, text: str) -> bool:
    is_last = text[-1].isalpha() and phrase.words[-1:] == words_of(text)[-1:]
    return is_last and not (phrase.quoted or phrase.prefix)


def _commonest(count: int) -> Callable[[Segment, Ints], Ints]:
    return lambda segment, terms: terms[
        np.argsort(-segment.frequencies(terms), kind="stable")[:count]
    ]


def _are_synonyms(word: str, other: str) -> bool:
    """Whether both are mostly nouns, and mostly mean the same."""
    net = wordnet()
    nouns = all(uses[Part.NOUN] == max(uses) > 0 for uses in map(net.uses, (word, other)))
    return nouns and net.senses(word)[0] == net.senses(other)[0]


def _numbers(name: str) -> list[str]:
    """The name, with its singular and plural if it is an English noun."""
    net, name = wordnet(), name.lower()
    if not net.senses(name):
        return [name]
    return [name, net.lemma(name), *net.plurals(net.lemma(name))]


def _closest(name: str, others: Sequence[str], least: float) -> list[str]:
    """Those whose meaning is at least that close, the closest first."""
    if not others:
        return []
    # Slow to load, and most searches do without.
    from docgrove.engine.text.vectors import word_vectors

    vectors = word_vectors([name, *others])
    lengths = np.linalg.norm(vectors, axis=1)
    cosines = vectors[1:] @ vectors[0] / (lengths[1:] * lengths[0])
    return [others[at] for at in np.argsort(-cosines, kind="stable") if cosines[at] >= least]


def _shares_a_piece(word: str, other: str) -> bool:
    return word[:3] == other[:3] or word[-3:] == other[-3:] or other in word
