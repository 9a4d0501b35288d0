"""How a phrase is written on a folder."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from docgrove.engine.labels.casing import recased, written
from docgrove.engine.labels.fitness import rate, rate_unspaced
from docgrove.engine.labels.grammar import LINKS, PREFIXES, SECOND_LINKS, WITH_ARTICLES
from docgrove.engine.labels.phrases import Phrases
from docgrove.engine.labels.sample import Sample
from docgrove.engine.ontology.wordnet import Kind, wordnet
from docgrove.engine.text.languages import UNSPACED, stop_words
from docgrove.engine.text.terms import Terms
from docgrove.engine.text.words import WORD, fold, is_unspaced

_RAREST_FORM = 0.05
_MOST_FORMS = 4
_SELDOM = 0.2
# Things that people count are filed in the plural: "Cars", but "Law".
_COUNTED = (Kind.ANIMAL, Kind.ARTIFACT, Kind.PERSON, Kind.PLANT)
_PLURAL_SHARE, _COUNTED_PLURAL_SHARE = 0.4, 0.08


@dataclass(frozen=True, slots=True)
class Wording:
    text: str
    # Its stems; for an unspaced script, its characters.
    parts: tuple[object, ...]
    # From 0, for what is no phrase at all, to 1 for a noun phrase that could name a subject.
    fitness: float
    # The text in lower case and in the singular.
    lemma: str
    language: str
    # Whether it is made of English words, which WordNet and the word vectors know.
    is_known: bool = False


class Speller:
    """Words the forms of some phrases, each once."""

    def __init__(self, terms: Terms, phrases: Phrases, sample: Sample) -> None:
        self._terms, self._phrases = terms, phrases
        self._known: dict[int, Wording] = {}
        self._languages = sample.languages
        # For each form, the language that most of its documents are in.
        self._language_of = np.zeros(len(phrases.starts), dtype=np.int64)
        if len(self._languages) > 1:
            speaks = np.eye(len(self._languages), dtype=np.float32)[sample.language_of]
            self._language_of = (phrases.uses.T @ speaks).argmax(axis=1)
        self._foreign_stops = frozenset().union(*map(stop_words, set(self._languages) - {"en"}))
        details = (terms.corpus.details[row] for row in sample.rows.tolist())
        writers = {each.author.partition("<")[0] for each in details if not each.bulk}
        self._writers = set(WORD.findall(" ".join(writers)))

    def wordings(self, forms: Sequence[tuple[float, int]]) -> list[Wording]:
        """The different words among its forms, the commonest first: "political", "politics"."""
        if len(forms) == 1:
            return [self._wording(forms[0][1])]
        by_lemma: dict[str, list[tuple[float, Wording]]] = {}
        for share, form in forms[:_MOST_FORMS]:
            if share >= _RAREST_FORM or not by_lemma:
                wording = self._wording(form)
                by_lemma.setdefault(wording.lemma, []).append((share, wording))
        options = [_usual(variants) for variants in by_lemma.values()]
        if options[0].language == "en":
            return options
        return [_uninflected(options) if options[0].language == "de" else options[0]]

    def plural(self, name: str) -> str:
        """The name in the plural, if the library writes its last word so."""
        words = self._terms.corpus.words
        *before, last = name.split()
        for form in (last + "s", last + "es", last[:-1] + "ies"):
            at = bisect_left(words, form)
            if form in words[at : at + 1] and wordnet().lemma(form) == last:
                return " ".join([*before, form])
        return name

    def _fitness(self, form: int, words: list[str], language: str) -> float:
        if language == "en" and any(map(self._is_foreign_stop, (words[0], words[-1]))):
            return 0
        fitness = rate(words, language)
        if language in WITH_ARTICLES and words[0].islower():
            fitness *= min(1, 0.4 + 2 * float(self._phrases.after_article[form]))
        # People sign and greet each other: a writer's name is a subject only in a heading.
        if self._writers.issuperset(words) and self._phrases.in_heading[form] < _SELDOM:
            fitness *= 0.4
        return fitness

    def _is_foreign_stop(self, word: str) -> bool:
        """English text quotes other languages. "War" is English, whatever it is in German."""
        if word.isupper() or fold(word) not in self._foreign_stops:
            return False
        return sum(wordnet().uses(word)) < (5 if len(word) < 4 else 1)

    def _wording(self, form: int) -> Wording:
        return self._known.get(form) or self._known.setdefault(form, self._word(form))

    def _word(self, form: int) -> Wording:
        terms, phrases = self._terms, self._phrases
        start = int(phrases.starts[form])
        span = slice(start, start + int(phrases.lengths[form]))
        words = [terms.corpus.words[word] for word in terms.corpus.tokens[span].tolist()]
        language = self._languages[self._language_of[form]]
        if is_unspaced(words[0]):
            text = "".join(words)
            return Wording(text, tuple(words), rate_unspaced(text), text, language)
        # The words of another script inside Chinese or Japanese text are taken for English.
        language = "en" if language in UNSPACED else language
        stems = terms.token_terms[span].tolist()
        usual = [terms.spellings[stem] if stem >= 0 else "" for stem in stems]
        around = terms.corpus.tokens[max(0, start - 1) : span.stop + 1].tolist()
        capitals = sum(terms.corpus.words[word].isupper() for word in around)
        in_prose = phrases.in_prose[form] > _SELDOM
        words = recased(words, usual, language, in_prose, capitals >= max(2, len(words)))
        fitness = self._fitness(form, words, language) if _is_phrase(words, usual, language) else 0
        # Capitals that only shouted headlines use are no acronym, but a clipped word: "QTR".
        if capitals > len(words) and not in_prose and any(map(str.isupper, words)):
            fitness *= 0.5
        text = written(words, language)
        is_known = language == "en" and any(any(wordnet().uses(word)) for word in words)
        parts = tuple(stem if stem >= 0 else word for stem, word in zip(stems, words, strict=True))
        return Wording(text, parts, fitness, lemma_of(text, language), language, is_known)


def lemma_of(text: str, language: str) -> str:
    *before, last = text.lower().split()
    if language == "en" and last.endswith(("s", "en", "a", "i", "ice")):
        last = wordnet().lemma(last)
    return " ".join([*before, last])


@cache
def is_counted(synset: int) -> bool:
    return wordnet().kinds[synset] in _COUNTED


def _usual(variants: list[tuple[float, Wording]]) -> Wording:
    """The commonest of one word's variants, or its plural if that is common enough."""
    commonest = variants[0][1]
    plurals = [(share, each) for share, each in variants if each.text.lower() != each.lemma]
    if not plurals or plurals[0][1] is commonest or not commonest.text.split()[-1].islower():
        return commonest
    senses = wordnet().senses(commonest.text.split()[-1])
    # "Wool" is a cloth first, but also a stuff.
    is_stuff = any(wordnet().kinds[sense] == Kind.SUBSTANCE for sense in senses[:2])
    counted = senses and is_counted(senses[0]) and not is_stuff
    enough = _COUNTED_PLURAL_SHARE if counted else _PLURAL_SHARE
    if sum(share for share, _ in plurals) < enough * sum(share for share, _ in variants):
        return commonest
    return replace(commonest, text=plurals[0][1].text)


def _uninflected(options: list[Wording]) -> Wording:
    """Of German's cases, the plain one: "Flüchtlinge" rather than "Flüchtlingen"."""
    commonest = options[0]
    plain = (each for each in options if commonest.text in (each.text + "n", each.text + "s"))
    return next((each for each in plain if each.text.endswith(("e", "er"))), commonest)


def _is_phrase(words: list[str], usual: list[str], language: str) -> bool:
    """Whether each stop word links two words ("Bank of England") or is part of a name."""
    if len(words) == 1:
        return True
    links = LINKS.get(language, frozenset())
    for index, (word, spelling) in enumerate(zip(words, usual, strict=True)):
        is_prefix = word.lower() in PREFIXES and index + 1 < len(words)
        if spelling or (language == "en" and (word[0].isupper() or is_prefix)):
            continue
        if word not in links or (word in SECOND_LINKS and words[index - 1] not in links):
            return False
    return len({fold(word) for word in words}) == len(words)
