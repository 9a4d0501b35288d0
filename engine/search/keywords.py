"""Reads a query as keywords or as a sentence: which words count, and in which forms."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby, pairwise

from docgrove.engine.search.index.reading import Snapshot
from docgrove.engine.search.query import AllOf, Form, Node, Phrase, parts_of, rewritten
from docgrove.engine.search.word_forms import Lexicon, groupings
from docgrove.engine.text.words import WORD, is_unspaced, words_of

# A sentence has so many words with a small one among them, or more.
_SENTENCE = 5
# A pasted page is searched by its first words.
_MOST_WORDS = 60
_APOSTROPHE = re.compile(r"\w['’]\w")


@dataclass(frozen=True)
class Keywords:
    # As they were typed, small words included.
    parts: tuple[Node, ...]
    small: frozenset[Node] = frozenset()
    is_sentence: bool = False

    @cached_property
    def root(self) -> AllOf:
        """What a document must fit to have everything."""
        return AllOf(tuple(dict.fromkeys(part for part in self.parts if part not in self.small)))

    @cached_property
    def phrases(self) -> list[Phrase]:
        return [part for part in self.root.parts if isinstance(part, Phrase)]

    @property
    def loose(self) -> list[Phrase]:
        """The phrases that a partial match may lack."""
        return [phrase for phrase in self.phrases if phrase.loose]

    @property
    def conditions(self) -> tuple[Node, ...]:
        return tuple(part for part in self.root.parts if part not in self.loose)

    @cached_property
    def in_order(self) -> list[Phrase]:
        """Whose order counts. Among keywords a small word's does too, as in "vitamin A"."""
        parts = self.root.parts if self.is_sentence else self.parts
        return [part for part in parts if isinstance(part, Phrase)]

    def changed(self, change: Callable[[Phrase], Node]) -> "Keywords":
        parts = (part if part in self.small else rewritten(part, change) for part in self.parts)
        return replace(self, parts=tuple(each for part in parts for each in parts_of(part)))


def read_keywords(root: Node, lexicon: Lexicon, snapshot: Snapshot) -> Keywords:
    parts = list(_numbers_joined(parts_of(root), snapshot))
    loose = [part for part in parts if isinstance(part, Phrase) and part.loose]
    small = lexicon.small_words([word for phrase in loose for word in phrase.words])

    def is_small(part: Node) -> bool:
        if not (isinstance(part, Phrase) and part.loose and small.issuperset(part.words)):
            return False
        # Unless all is in capitals, "IT" and "WHO" are names.
        return not (part.loose[1:].isupper() and any(not each.loose.isupper() for each in loose))

    # "Ana's" and "l'assurance" are a word and a small word.
    clipped = [x for x in loose if _APOSTROPHE.search(x.loose) and small.intersection(x.words)]
    parts = [each for x in parts for each in (_cut(x, False) if x in clipped else [x])]
    if all(map(is_small, loose)):
        return Keywords(tuple(parts))
    is_sentence = len(loose) + any(map(is_small, loose)) > _SENTENCE
    # Chinese and Japanese show no words to count, but a sentence is not found as it was typed.
    unspaced = [
        phrase
        for phrase in loose
        if sum(map(is_unspaced, phrase.words)) >= _SENTENCE - 1
        and not len(snapshot.phrase(phrase.fields, phrase.words).places)
    ]
    if is_sentence := is_sentence or bool(unspaced):
        parts = [each for part in parts for each in _cut(part, part in unspaced)]
        surplus = [part for part in parts if isinstance(part, Phrase) and part.loose][_MOST_WORDS:]
        parts = [part for part in parts if not any(part is other for other in surplus)]

    def with_forms(phrase: Phrase) -> Node:
        if not phrase.loose:
            return phrase
        *before, _ = phrase.words
        forms = [
            Form((*before, *form.words), form.language)
            for word in WORD.findall(phrase.loose)[-1:]
            for form in lexicon.forms(word)
        ]
        return phrase.with_forms([*forms, *groupings(phrase.words, snapshot)])

    keywords = Keywords(tuple(parts), frozenset(filter(is_small, parts)), is_sentence)
    return keywords.changed(with_forms).changed(lambda each: _halved(each, lexicon, snapshot))


def _loose(text: str) -> Phrase:
    return Phrase(words_of(text), loose=text)


def _numbers_joined(parts: Sequence[Node], snapshot: Snapshot) -> Iterator[Node]:
    """A number that was typed in groups is one phrase, if the library has it undivided."""

    def is_group(part: Node) -> bool:
        return isinstance(part, Phrase) and any(map(str.isdigit, part.loose))

    for are_groups, run in groupby(parts, is_group):
        some = list(run)
        if are_groups and len(some) > 1:
            whole = _loose(" ".join(part.loose for part in some if isinstance(part, Phrase)))
            others = (
                form for form in groupings(whole.words, snapshot) if form.words != whole.words
            )
            if any(len(snapshot.phrase(whole.fields, form.words).places) for form in others):
                some = [whole]
        yield from some


def _cut(part: Node, is_unspaced_text: bool) -> list[Node]:
    """In a sentence, words that a sign joins count one by one, and unspaced text in pairs."""
    if not (isinstance(part, Phrase) and part.loose):
        return [part]
    words = WORD.findall(part.loose)
    if not is_unspaced_text:
        is_code = any(map(str.isdigit, part.loose)) or any(map(is_unspaced, words))
        whole = is_code or "@" in part.loose or max(map(len, words)) == 1
        return [replace(part, loose=part.loose.strip(".?!:"))] if whole else [*map(_loose, words)]
    pieces: list[str] = []
    for unspaced, run in groupby(words, is_unspaced):
        some = list(run)
        pieces += [*map("".join, pairwise(some))] if unspaced and some[1:] else some
    return [*map(_loose, pieces)]


def _halved(phrase: Phrase, lexicon: Lexicon, snapshot: Snapshot) -> Node:
    """A compound that the library has in no form is sought by its parts."""
    if not phrase.loose.isalpha() or phrase.forms:
        return phrase
    halves = lexicon.parts(phrase.loose)
    if not halves or snapshot.frequency(phrase.fields, phrase.words[0]):
        return phrase
    return AllOf(tuple(_loose(half).with_forms(lexicon.forms(half)) for half in halves))
