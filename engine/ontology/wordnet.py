"""WordNet 3.0's nouns, from the table that scripts/build_wordnet.py makes.

A synset is a number. Words are looked up in lower case, with spaces between the words of a phrase.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, cached_property, lru_cache
from importlib.resources import files
from typing import Any

import numpy as np
from numpy.typing import NDArray


class Part(IntEnum):
    NOUN = 0
    VERB = 1
    ADJECTIVE = 2
    ADVERB = 3


class Kind(IntEnum):
    """Some of the files into which WordNet's lexicographers sorted the nouns."""

    ANIMAL = 5
    ARTIFACT = 6
    LOCATION = 15
    PERSON = 18
    PLANT = 20
    QUANTITY = 23
    SUBSTANCE = 27
    TIME = 28


# A sense that a word has less often than this would mislead: a "machine" is seldom a car.
_LIKELY_SENSE = 0.25
_REMEMBERED = 20_000
# An inflected ending and what it stands for, as in WordNet's own `morphy`.
_ENDINGS = {
    Part.NOUN: "s: ses:s xes:x zes:z ches:ch shes:sh men:man ies:y",
    Part.VERB: "s: ies:y es: ed:e ed: ing:e ing:",
    Part.ADJECTIVE: "er: est: er:e est:e",
    Part.ADVERB: "",
}
_RULES = {part: [rule.split(":") for rule in rules.split()] for part, rules in _ENDINGS.items()}
_INFLECTED = tuple({ending for rules in _RULES.values() for ending, _ in rules})


@dataclass(frozen=True, slots=True)
class Links:
    """For each word or synset, the synsets that it points to."""

    starts: NDArray[np.int64]
    targets: NDArray[np.int32]

    def of(self, source: int) -> list[int]:
        return self.targets[self.starts[source] : self.starts[source + 1]].tolist()

    def reversed(self) -> "Links":
        sizes = np.diff(self.starts)
        sources = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
        arrivals = np.bincount(self.targets, minlength=len(sizes))
        return Links(_starts(arrivals), sources[np.argsort(self.targets, kind="stable")])


class WordNet:
    def __init__(self, table: Mapping[str, NDArray[Any]]) -> None:
        def links(name: str) -> Links:
            return Links(_starts(table[f"{name}_sizes"]), table[name])

        def lines(name: str) -> list[str]:
            return table[name].tobytes().decode().split("\n")

        self._words, self._names = lines("words"), lines("names")
        self._irregular: dict[str, dict[int, str]] = {}
        for part, form, base in irregular_forms():
            self._irregular.setdefault(form, {})[part] = base
        self._uses, self._sense_uses = table["uses"], table["sense_uses"]
        self._senses = links("senses")
        self.hypernym_links = links("hypernyms")
        self.kinds: NDArray[np.uint8] = table["kinds"]
        # Whether a synset is one person, place or thing rather than a class of them.
        self.instances: NDArray[np.bool_] = table["instances"]
        self._entries = lru_cache(_REMEMBERED)(self._look_up)
        self._shares = lru_cache(_REMEMBERED)(self._weigh_senses)

    def __len__(self) -> int:
        return len(self._names)

    def lemma(self, word: str) -> str:
        """Its dictionary form, as a noun if it is one: "mice" gives "mouse". Else the word."""
        for entries in self._entries(word):
            if entries:
                return self._words[max(entries, key=entries.__getitem__)]
        return word

    def plurals(self, lemma: str) -> list[str]:
        """The regular plurals that would lead back to it. Only a text can show which is in use."""
        forms = (f"{lemma}s", f"{lemma}es", f"{lemma[:-1]}ies")
        return [form for form in forms if self.lemma(form) == lemma]

    def uses(self, word: str) -> list[int]:
        """How often it is each `Part` of speech in tagged text. All 0 for an unknown word."""
        return [max(entries.values()) if entries else 0 for entries in self._entries(word)]

    def senses(self, word: str) -> list[int]:
        """Its noun synsets, the commonest first. It may be a plural."""
        return list(self.sense_shares(word))

    def likely_senses(self, word: str) -> list[int]:
        """Its commonest sense, and any other that it often has."""
        shares = enumerate(self.sense_shares(word).items())
        return [sense for rank, (sense, share) in shares if not rank or share >= _LIKELY_SENSE]

    def sense_shares(self, word: str) -> Mapping[int, float]:
        """The chance of each noun sense, the likeliest first."""
        return self._shares(word)

    def names(self, synset: int) -> list[str]:
        """Its synonyms in their own spelling, the most usual first."""
        return self._names[synset].split("\t")

    def hypernyms(self, synset: int) -> list[int]:
        return self.hypernym_links.of(synset)

    def hyponyms(self, synset: int) -> list[int]:
        return self._hyponym_links.of(synset)

    def ancestors(self, synset: int) -> dict[int, int]:
        """Itself and all its hypernyms, each with the fewest steps up to it."""
        steps, queue = {synset: 0}, [synset]
        for below in queue:
            for above in self.hypernyms(below):
                if above not in steps:
                    steps[above] = steps[below] + 1
                    queue.append(above)
        return steps

    def wu_palmer(self, a: int, b: int) -> float:
        """2 depth(common ancestor) / (depth a + depth b) (Wu and Palmer 1994), as NLTK has it."""
        common = sorted(self.ancestors(a).keys() & self.ancestors(b).keys())
        lowest = max(common, key=lambda synset: (self._depth(synset, min), synset == a))
        depth = self._depth(lowest, max)
        return 2 * depth / (self._distance(a, lowest) + self._distance(b, lowest) + 2 * depth)

    @cached_property
    def _hyponym_links(self) -> Links:
        return self.hypernym_links.reversed()

    def _depth(self, synset: int, choose: Callable[[list[int]], int]) -> int:
        return 1 + choose([self._depth(above, choose) for above in self.hypernyms(synset)] or [0])

    def _distance(self, a: int, b: int) -> int:
        from_a, from_b = self.ancestors(a), self.ancestors(b)
        return min(from_a[synset] + from_b[synset] for synset in from_a.keys() & from_b.keys())

    def _weigh_senses(self, word: str) -> dict[int, float]:
        weights: dict[int, float] = {}
        for entry in self._entries(word)[Part.NOUN]:
            span = slice(*self._senses.starts[entry : entry + 2].tolist())
            counted = zip(self._senses.of(entry), self._sense_uses[span].tolist(), strict=True)
            for rank, (synset, uses) in enumerate(counted, start=1):
                weights.setdefault(synset, uses + 1 / rank)
        total = sum(weights.values())
        ranked = sorted(weights.items(), key=lambda item: -item[1])
        return {synset: weight / total for synset, weight in ranked}

    def _look_up(self, word: str) -> list[dict[int, int]]:
        """For each `Part`: the entries of the word and its base forms, with their uses."""
        word = word.lower()
        bases = self._irregular.get(word, {})
        is_inflected = len(word) > 3 and word.endswith(_INFLECTED) and not word.endswith("ss")
        entry, uses = self._listed(word)
        found = [{entry: count} if count else {} for count in uses]
        for part, rules in _RULES.items() if bases or is_inflected else ():
            regular = (word[: -len(end)] + new for end, new in rules if word.endswith(end))
            for form in [bases[part]] if part in bases else regular if is_inflected else ():
                entry, uses = self._listed(form)
                if uses[part]:
                    found[part][entry] = uses[part]
        return found

    def _listed(self, form: str) -> tuple[int, list[int]]:
        entry = bisect_left(self._words, form)
        is_listed = self._words[entry : entry + 1] == [form]
        return entry, self._uses[entry].tolist() if is_listed else [0, 0, 0, 0]


def _starts(sizes: NDArray[Any]) -> NDArray[np.int64]:
    return np.concatenate([[0], np.cumsum(sizes, dtype=np.int64)])


@contextmanager
def _table() -> Iterator[Mapping[str, NDArray[Any]]]:
    with (files("docgrove.resources") / "wordnet.npz").open("rb") as file, np.load(file) as table:
        yield table


@cache
def wordnet() -> WordNet:
    with _table() as table:
        return WordNet(table)


@cache
def irregular_forms() -> list[tuple[int, str, str]]:
    """Each as its `Part`, the form and its base. Far quicker to load than all of WordNet."""
    with _table() as table:
        lines = table["irregular"].tobytes().decode().split("\n")
    pairs = (line.split("\t") for line in lines)
    return [(int(form[0]), form[1:], base) for form, base in pairs]
