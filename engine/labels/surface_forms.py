"""How a run of stems is written on a folder: its inflection, capitals, hyphens and apostrophes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from docgrove.engine.labels.grammar import (
    ANY_LINK,
    ARTICLES,
    FIRST_NAMES,
    LINKS,
    NEGLIGIBLE,
    PREFIXES,
    is_coined,
    is_proper_name,
    is_town,
    is_unlisted,
    rate_phrase,
    rate_unspaced,
)
from docgrove.engine.labels.phrases import Phrases
from docgrove.engine.labels.sampling import Sample
from docgrove.engine.ontology.wordnet import Kind, wordnet
from docgrove.engine.text.languages import UNSPACED, stop_words
from docgrove.engine.text.terms import Terms
from docgrove.engine.text.words import WORD, fold, is_unspaced

_ADDRESS = re.compile(r"(?<!\S)\S*@\S*")
_RAREST_FORM, _MOST_FORMS = 0.05, 6
_SELDOM, _MOSTLY = 0.2, 0.4
_INCIDENTAL, _LAYOUT = 0.32, 0.5
# These follow another link, and never stand alone between two words.
_SECOND_LINKS = ("the", "la", "l")
# Things that people count are filed in the plural: "Cars", but "Law".
_COUNTED = (Kind.ANIMAL, Kind.ARTIFACT, Kind.PERSON, Kind.PLANT)
_PLURAL_SHARE, _COUNTED_PLURAL_SHARE = 0.25, 0.08


@dataclass(frozen=True, slots=True)
class SurfaceForm:
    text: str
    # Its stems; for an unspaced script, its characters.
    parts: tuple[object, ...]
    # From 0, for what is no phrase at all, to 1 for a noun phrase that could name a subject.
    phraseness: float
    language: str
    # Whether it is a name of its own, as "PostgreSQL" is, rather than a word of the language.
    is_name: bool = False


class Speller:
    """Words the forms of some phrases, each once."""

    def __init__(self, terms: Terms, phrases: Phrases, sample: Sample) -> None:
        self._terms, self._phrases = terms, phrases
        self._known: dict[int, SurfaceForm] = {}
        self._languages, self._users = sample.languages, np.bincount(phrases.uses.indices)
        # For each form, the language that most of its documents are in.
        self._language_of = np.zeros(len(phrases.starts), dtype=np.int64)
        if len(self._languages) > 1:
            speaks = np.eye(len(self._languages), dtype=np.float32)[sample.language_of]
            self._language_of = (phrases.uses.T @ speaks).argmax(axis=1)
        self._foreign_stops = frozenset().union(*map(stop_words, set(self._languages) - {"en"}))
        details = [terms.corpus.details[row] for row in sample.rows.tolist()]
        people = {name for d in details if not d.bulk for name in (d.author, d.recipients)}
        self._people = set(WORD.findall(_ADDRESS.sub("", " ".join(people))))

    def surface_form(self, forms: Sequence[tuple[float, int]]) -> SurfaceForm:
        """From a phrase's forms with their uses, the commonest first."""
        if len(forms) == 1:
            return self._surface_form(forms[0][1])
        by_lemma: dict[str, list[tuple[float, SurfaceForm]]] = {}
        for uses, form in forms[:_MOST_FORMS]:
            if uses >= _RAREST_FORM * forms[0][0]:
                surface = self._surface_form(form)
                lemma = lemma_of(surface.text, surface.language)
                by_lemma.setdefault(lemma, []).append((uses, surface))
        options = [_usual(each) if each[1:] else each[0][1] for each in by_lemma.values()]
        return _uninflected(options) if options[0].language == "de" else options[0]

    def _phraseness(self, form: int, words: list[str], language: str, is_name: bool) -> float:
        context, text = self._phrases.context, " ".join(words)
        # English text quotes other languages. "War" is English, whatever it is in German.
        quoted = (w for w in (words[0], words[-1]) if fold(w) in self._foreign_stops)
        if language == "en" and any(not w.isupper() and is_coined(w) for w in quoted):
            return 0
        phraseness, in_sentences = rate_phrase(words, language), context.after_stop_word[form]
        if language in ARTICLES and not is_name:
            phraseness *= min(1, 0.4 + 2 * float(context.after_article[form]))
        elif language not in ("en", "de") and not is_name:
            # Titles have nouns, in their plain case.
            phraseness *= min(1, 0.6 + 2 * float(context.in_heading[form]))
        # What sentences use as a name is no verb or clipped word: "in React", "with jq".
        if is_name and len(words) == 1 and in_sentences >= _MOSTLY and phraseness > NEGLIGIBLE:
            phraseness = min(1, len(words[0]) / 3)
        # Letters have their people and their towns, and code has words that no sentence has.
        # These are a subject only where headings have them too.
        jargon = (word.islower() and is_unlisted(word) for word in words)
        is_code = any(map(_has_humps, words)) or (language == "en" and any(jargon))
        is_person = words[0].lower() in FIRST_NAMES or (len(words) > 1 and is_unlisted(words[-1]))
        is_incidental = self._people.issuperset(words) or is_town(text)
        is_incidental |= in_sentences < _MOSTLY and (is_code or (is_person and text.istitle()))
        if is_incidental and context.in_heading[form] < _SELDOM:
            return phraseness * _INCIDENTAL
        # Menus, field names and running heads recur, and always outside sentences.
        is_layout = in_sentences < _SELDOM / 2 and self._users[form] > 2
        return phraseness * (_LAYOUT if is_layout and not context.before_legal_form[form] else 1)

    def _surface_form(self, form: int) -> SurfaceForm:
        return self._known.get(form) or self._known.setdefault(form, self._word(form))

    def _word(self, form: int) -> SurfaceForm:
        terms, phrases, context = self._terms, self._phrases, self._phrases.context
        start = int(phrases.starts[form])
        span = slice(start, start + int(phrases.lengths[form]))
        words = [terms.corpus.words[word] for word in terms.corpus.tokens[span].tolist()]
        language = self._languages[self._language_of[form]]
        if is_unspaced(words[0]):
            text = "".join(words)
            return SurfaceForm(text, tuple(words), rate_unspaced(text), language)
        # The words of another script inside Chinese or Japanese text are taken for English.
        language = "en" if language in UNSPACED else language
        stems = terms.token_terms[span].tolist()
        usual = [terms.spellings[stem] if stem >= 0 else "" for stem in stems]
        around = terms.corpus.tokens[max(0, start - 1) : span.stop + 1].tolist()
        capitals = sum(terms.corpus.words[word].isupper() for word in around)
        in_prose, as_name = context.in_prose[form] > _SELDOM, context.as_name[form] > _SELDOM
        cased = _truecased(words, usual, language, in_prose, capitals >= max(2, len(words)))
        is_firm = context.before_legal_form[form] > _MOSTLY
        is_name = bool(is_firm or is_proper_name(cased, language, as_name))
        # Prose spells "Git" and "API" better than code does, which has them more often.
        is_acronym = words[0].isupper() and len(words[0]) < _LONGEST_ACRONYM
        is_kept = is_coined(words[0]) if as_name else is_acronym and is_unlisted(words[0])
        words = words if is_kept and len(words) == 1 else cased
        is_phrase = _is_phrase(words, usual, language)
        phraseness = self._phraseness(form, words, language, is_name) if is_phrase else 0
        text = _punctuated(words, language)
        parts = tuple(stem if stem >= 0 else word for stem, word in zip(stems, words, strict=True))
        return SurfaceForm(text, parts, phraseness, language, is_name)


def _has_humps(word: str) -> bool:
    return not (word.isupper() or word[1:] == word[1:].lower())


def lemma_of(text: str, language: str) -> str:
    *before, last = text.lower().split()
    if language == "en" and last.endswith(("s", "en", "a", "i", "ice")):
        last = wordnet().lemma(last)
    return " ".join([*before, last])


def _usual(variants: list[tuple[float, SurfaceForm]]) -> SurfaceForm:
    """The commonest of one word's variants, or its plural if that is common enough."""
    commonest = variants[0][1]
    if commonest.is_name or (commonest.text.isalpha() and is_unlisted(commonest.text)):
        # "MySQL", though its commands have "mysql".
        texts = (each.text for _, each in variants)
        best = min(texts, key=lambda t: (t.islower(), t.isupper() and len(t) >= _LONGEST_ACRONYM))
        return replace(commonest, text=best)
    lemma = lemma_of(commonest.text, commonest.language)
    plurals = [(share, each) for share, each in variants if each.text.lower() != lemma]
    if not plurals or plurals[0][1] is commonest or not commonest.text.split()[-1].islower():
        return commonest
    senses = wordnet().senses(commonest.text.split()[-1])
    # "Wool" is a cloth first, but also a stuff.
    is_stuff = any(wordnet().kinds[sense] == Kind.SUBSTANCE for sense in senses[:2])
    counted = senses and int(wordnet().kinds[senses[0]]) in _COUNTED and not is_stuff
    enough = _COUNTED_PLURAL_SHARE if counted else _PLURAL_SHARE
    if sum(share for share, _ in plurals) < enough * sum(share for share, _ in variants):
        return commonest
    return replace(commonest, text=plurals[0][1].text)


def _uninflected(options: list[SurfaceForm]) -> SurfaceForm:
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
        if word not in links or (word in _SECOND_LINKS and words[index - 1] not in links):
            return False
    return len({fold(word) for word in words}) == len(words)


# Truecasing and punctuation, which the tokens do not settle

# Links that an apostrophe follows.
_ELIDED = ("d", "l", "dell")
_LONGEST_ACRONYM = 5
_UNSPEAKABLE = re.compile("[b-df-hj-np-tv-xz]{2,4}")


def _truecased(
    words: Sequence[str], usual: Sequence[str], language: str, in_prose: bool, shouted: bool
) -> list[str]:
    """Takes off the capitals that come only from a title, from shouting or from a full stop.

    `usual` is the library's commonest spelling of each word's stem, or "" for a stop word.
    """
    is_name = len(words) > 1 and words[-1][0].isupper() and in_prose
    return [
        word if is_name and word.istitle() and spelling
        else _stop_word(word, is_name or usual[0][:1].isupper()) if not spelling
        else _term(word, spelling, language, shouted)
        for word, spelling in zip(words, usual, strict=True)
    ]  # fmt: skip


def _punctuated(words: Sequence[str], language: str) -> str:
    """The words joined: "anti-virus software", "Crohn's disease", "CD-ROM"."""
    if len(words) == 1:
        return words[0]
    if language == "en" and (known := _dictionary_spelling(words)):
        return known
    if language == "en" and (start := _dictionary_spelling(words[:2])):
        words = [start, *words[2:]]
    text = words[0]
    for before, word in pairwise(words):
        is_elided = word == "s" if language == "en" else before in _ELIDED
        # German joins an acronym to a noun: "EU-Kommission".
        is_compound = language == "de" and before.isupper() and word.istitle()
        text += "'" if is_elided else "-" if is_compound or before.lower() in PREFIXES else " "
        text += word
    return text


def capitalised(text: str) -> str:
    """With a capital, unless the first word has its own way: "iPod". "ftp" is an acronym."""
    first = re.split("[ -]", text)[0]
    if _UNSPEAKABLE.fullmatch(first):
        return first.upper() + text[len(first) :]
    return text[0].upper() + text[1:] if first.islower() else text


def _stop_word(word: str, in_name: bool) -> str:
    if word.lower() in PREFIXES:
        return word.capitalize() if in_name else word.lower()
    return word if (in_name or len(word) == 1) and word.lower() not in ANY_LINK else word.lower()


def _term(word: str, spelling: str, language: str, shouted: bool) -> str:
    if _has_humps(word) and not _has_humps(spelling) and is_unlisted(word):
        return word
    if language != "de" and fold(word) == fold(spelling):
        word = spelling
    elif language != "de" and word.istitle() and spelling.islower():
        return word.lower()
    is_long = len(word) > (3 if shouted else _LONGEST_ACRONYM)
    if (
        is_long
        and word.isupper()
        and word.isalpha()
        and not (spelling.isupper() and is_unlisted(word))
    ):
        return word.capitalize() if spelling.istitle() else word.lower()
    return word


def _dictionary_spelling(words: Sequence[str]) -> str | None:
    net = wordnet()
    for text in (" ".join(words).lower(), "-".join(words).lower()):
        names = [name for sense in net.senses(text) for name in net.names(sense)]
        if same := [name for name in names if name.lower() == text]:
            return " ".join(words) if " ".join(words) in same else same[0]
    return None
