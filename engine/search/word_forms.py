"""The forms that a word takes in a library: inflections, compounds and other spellings.

The index holds words as they are written, so that quotes stay exact and stock Whoosh can read it.
Forms are found when a query is asked, among the library's own words.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache, lru_cache, partial
from itertools import filterfalse, islice

import numpy as np
from whoosh.lang.stopwords import stoplists

from docgrove.engine.ontology.wordnet import Part, irregular_forms
from docgrove.engine.search.index.layout import Ints
from docgrove.engine.search.index.reading import Catalogue, Snapshot
from docgrove.engine.search.query import EVERYWHERE, Form
from docgrove.engine.store.corpora import load_corpus
from docgrove.engine.store.names import spellings
from docgrove.engine.store.store import Store
from docgrove.engine.text.corpus import Zone
from docgrove.engine.text.languages import CODES, UNSPACED, stemmer, stop_words
from docgrove.engine.text.words import fold, is_unspaced

# These have a script to themselves, so a word tells its language where a short document cannot.
_SCRIPTS = {
    "ru": re.compile("[Ѐ-ӿ]"),
    "el": re.compile("[Ͱ-Ͽ]"),
    "ar": re.compile("[ؠ-ۿ]"),
    "fa": re.compile("[ؠ-ۿ]"),
    "hi": re.compile("[ऀ-ॿ]"),
}
_HANGUL = re.compile("[가-힣]")
# The plural's mark, a particle of case or the copula, and a particle of topic or limit.
_PARTICLES = re.compile(
    "들?(?:이|가|을|를|의|에|에서|에게|에게서|한테|께|께서|으?로(?:서|써|부터)?|와|과|이?랑|하고|보다|처럼"
    "|부터|까지|마다|이?나|이다|입니다|이?라고)?(?:은|는|도|만|의)?"
)
# These write a compound as one word. Its parts are at least so long.
_COMPOUNDING = frozenset({"de", "nl", "sv", "da", "no", "fi", "hu"})
_SHORTEST_PART = 4
# Their stemmers take off prefixes too.
_PREFIXING = ("ar", "fa")
_ANY_LETTER, _ACCENTED_LETTERS = ("A", "\U0010fffe"), ("À", "ɏ")
_WRITTEN_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "å": "aa", "ø": "oe"})
# A language with this share of the documents is one that the user may well ask in.
_USUAL_SHARE = 0.1
_RARE_DOCUMENTS = 300
_MOST_FORMS = 300
_LONGEST_WORD = 40
_REMEMBERED = 2000


class _Words:
    """One a line in a single string, which is quick to load and to look through."""

    def __init__(self, lines: str) -> None:
        lines = lines.lower()
        accented = "\n".join(filterfalse(str.isascii, lines.split("\n")))
        # Folding drops the accents that stemmers go by, so those spellings are kept.
        self._spellings: dict[str, set[str]] = defaultdict(set)
        for keys in {accented, accented.translate(_WRITTEN_OUT)}:
            for key, spelling in zip(fold(keys).split("\n"), accented.split("\n"), strict=True):
                self._spellings[key].add(spelling)
        self._lines = "\n".join(["", lines, *self._spellings, ""])

    def spellings(self, key: str) -> Collection[str]:
        """The words with accents that a folded word stands for."""
        return self._spellings.get(key, ())

    def containing(self, piece: str) -> set[str]:
        """After a line end, the piece must start the word."""
        lines, found = self._lines, set()
        at = lines.find(piece)
        while at >= 0 and piece.strip():
            end = lines.index("\n", at + 1)
            found.add(lines[lines.rindex("\n", 0, at + 1) + 1 : end])
            at = lines.find(piece, end)
        return found


class _AllWords:
    """A look-up by a plain first letter loads and reads only the words that it needs."""

    def __init__(self, load: Callable[[str | None], str]) -> None:
        self._with_initial = cache(lambda initial: _Words(load(initial)))

    def spellings(self, key: str) -> Collection[str]:
        return self._lines(f"\n{key}").spellings(key)

    def containing(self, piece: str) -> set[str]:
        return self._lines(piece).containing(piece)

    def _lines(self, piece: str) -> _Words:
        is_plain = piece.startswith("\n") and "a" <= piece[1:2] <= "z"
        return self._with_initial(piece[1] if is_plain else None)


_AnyWords = _Words | _AllWords


def _has(words: _AnyWords, word: str) -> bool:
    return bool(words.containing(f"\n{fold(word)}\n"))


def _library_words(store: Store, names: str, initial: str | None) -> str:
    if initial is None:
        return f"{spellings(store.db, *_ANY_LETTER)}\n{names}"
    ranges = (initial, initial), (initial.upper(), initial.upper()), _ACCENTED_LETTERS
    return "\n".join([*(spellings(store.db, *each) for each in ranges), names])


class Lexicon:
    """A library's words, and its languages."""

    def __init__(self, store: Store, catalogue: Catalogue, names: str) -> None:
        """`names` are the words that are in no document, one a line."""
        self._all = _AllWords(partial(_library_words, store, names))
        ids, languages = catalogue.ids[catalogue.live], catalogue.languages[catalogue.live]
        counts = np.bincount(languages)
        self._shares = {CODES[code]: counts[code] / len(ids) for code in np.flatnonzero(counts)}
        # Text in any other script has English words in it.
        others = (*_SCRIPTS, *UNSPACED, "uk", "bg", "he", "ko")
        commonest_first = sorted(self._shares, key=lambda language: -self._shares[language])
        self._main, *rest = dict.fromkeys(
            ["en" if x in others else x for x in commonest_first] or ["en"]
        )
        self._latin: dict[str, _AnyWords] = {self._main: self._all}
        # A few stray documents must not have all the library's words stemmed their way.
        for language in rest:
            own = ids[languages == CODES.index(language)].tolist()
            self._latin[language] = self._all
            if len(own) <= _RARE_DOCUMENTS:
                words = "\n".join(load_corpus(store, own, list(Zone)).words)
                self._latin[language] = _Words(words)
        self.forms = lru_cache(_REMEMBERED)(self._forms)

    def small_words(self, words: Sequence[str]) -> set[str]:
        """Those of a query's words that serve the grammar. "Die" does so only in German."""
        small: set[str] = set()
        for language in {self._main, *self._shares}:
            is_usual = language == self._main or self._shares[language] >= _USUAL_SHARE
            # The other lists are slow to load.
            if is_usual or language in stoplists:
                found = _small_words(language).intersection(words)
                small |= found if is_usual or len(found) > 1 else set()
        return small

    def parts(self, word: str) -> list[str]:
        """The two halves of a compound that the library lacks, where it knows the longer one."""
        known = [words for language, words in self._latin.items() if language in _COMPOUNDING]
        if not known or len(word) > _LONGEST_WORD:
            return []

        def letters_known(halves: list[str]) -> int:
            # An s often joins the two.
            return sum(
                len(half)
                for half in halves
                if any(_has(words, half) or _has(words, half.removesuffix("s")) for words in known)
            )

        cuts = range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1)
        best = max(([word[:cut], word[cut:]] for cut in cuts), key=letters_known, default=[])
        return best if 2 * letters_known(best) >= len(word) else []

    def _forms(self, typed: str) -> tuple[Form, ...]:
        """Of one word, the likeliest first."""
        word = typed.lower()
        if len(word) > _LONGEST_WORD or is_unspaced(word) or any(map(str.isdigit, word)):
            return ()
        if _HANGUL.match(word):
            return tuple(Form((other,)) for other in sorted(_with_particles(word, self._all)))
        ways = {word, word.translate(_WRITTEN_OUT), *self._all.spellings(fold(word))}
        found: dict[tuple[str, str | None], None] = {
            (fold(way), None): None for way in sorted(ways)
        }
        by_script = {name: self._all for name, script in _SCRIPTS.items() if script.match(word)}
        for language, words in (by_script or self._latin).items():
            scope = None if by_script or language == self._main else language
            for other in sorted(_inflected(ways, language, words), key=lambda x: (len(x), x)):
                if (other, None) not in found and other not in stoplists.get(language, ()):
                    found[other, scope] = None
        return tuple(Form((other,), scope) for other, scope in found)[:_MOST_FORMS]


def _inflected(ways: set[str], language: str, words: _AnyWords) -> set[str]:
    """The words with the same stem, and the compounds that have it as a part."""
    stem = stemmer(language)
    found: set[str] = set()
    if language == "en":
        found = {x for word in {*ways, *map(stem, ways)} for x in _irregular().get(word, ())}
        ways = ways | (found & _irregular_bases().keys())
        found = {word for word in found if _has(words, word)}
    for word in ways:
        # A stem is not always a prefix of its forms: "happi" and "happy".
        wanted = stem(word)
        root = wanted[:-1] if len(wanted) > 3 or wanted.endswith("i") else wanted
        while language not in _PREFIXING and root[1:] and root not in fold(word):
            root = root[:-1]
        is_part = language in _COMPOUNDING and len(root) + 1 >= _SHORTEST_PART
        for key in words.containing(root if is_part or language in _PREFIXING else f"\n{root}"):
            for other in (key, *words.spellings(key)):
                if stem(other) == wanted or (is_part and _has_part(key, root, wanted, stem)):
                    found.add(fold(other))
    return found


def _with_particles(word: str, words: _AnyWords) -> set[str]:
    """A Korean noun on its own and with any particle. One syllable is too little to leave."""
    cuts = [cut for cut in range(2, len(word)) if _PARTICLES.fullmatch(word, cut)]
    return {
        other
        for noun in {word, *(word[:cut] for cut in cuts)}
        for other in words.containing(f"\n{noun}")
        if _PARTICLES.fullmatch(other, len(noun))
    }


def _has_part(compound: str, root: str, wanted: str, stem: Callable[[str], str]) -> bool:
    """Whether it ends in a form of that stem, or has the stem before what could be a word."""
    at = compound.find(root)
    if len(wanted) < _SHORTEST_PART or 0 < at < _SHORTEST_PART - 1:
        return False
    rest = compound[at:]
    return stem(rest) == wanted or (
        rest.startswith(wanted) and len(rest) >= len(wanted) + _SHORTEST_PART
    )


@cache
def _small_words(language: str) -> frozenset[str]:
    """Snowball's short lists. Those for grouping hold "new" and "second", which people seek."""
    if language in stoplists or language in UNSPACED:
        return frozenset(map(fold, stoplists.get(language, stoplists["en"])))
    return frozenset(word for word in stop_words(language) if len(word) <= 3)


@cache
def _irregular_bases() -> dict[str, set[str]]:
    forms = defaultdict(set)
    for part, form, base in irregular_forms():
        if part <= Part.VERB:
            forms[base].add(form)
    return dict(forms)


@cache
def _irregular() -> dict[str, set[str]]:
    """An English noun or verb with all its irregular forms, under each of them."""
    families: dict[str, set[str]] = defaultdict(set)
    for base, forms in _irregular_bases().items():
        for word in (base, *forms):
            families[word] |= {base, *forms}
    return dict(families)


# Numbers, with and without their separators

_NUMBER = re.compile(r"(?=(?:[a-z]*\d){4})[a-z\d]{4,40}", re.ASCII)
# A shorter number is written in groups only by its thousands: 2024 is not 20:24.
_FREELY_GROUPED = 7


def groupings(words: Sequence[str], snapshot: Snapshot) -> list[Form]:
    """The ways in which the library divides that number or code."""
    whole = "".join(words)
    if not _NUMBER.fullmatch(whole):
        return []
    if len(whole) < _FREELY_GROUPED:
        if not whole.isdigit():
            return [Form((whole,)), Form(tuple(re.findall(r"\d+|\D+", whole)))]
        first, *rest = words
        if len(first) > 3:
            return [Form((first[:-3], first[-3:], *rest))]
        return [Form((first + rest[0], *rest[1:]))] if len(rest[0]) == 3 else []

    everywhere = np.ones(snapshot.places, np.bool_)

    @cache
    def positions(group: str) -> Ints:
        return snapshot.any_of(EVERYWHERE, [group]).positions(everywhere)

    def divided(rest: str, expected: Ints | None) -> Iterator[tuple[str, ...]]:
        """Only as far as some document bears the groups out."""
        for size in range(1, len(rest) + 1):
            found = positions(rest[:size])
            if expected is not None:
                found = np.intersect1d(found, expected, assume_unique=True)
            if len(found):
                tails = divided(rest[size:], found + 1) if rest[size:] else [()]
                yield from ((rest[:size], *tail) for tail in tails)

    return [Form(groups) for groups in islice(divided(whole, None), _MOST_FORMS)]
