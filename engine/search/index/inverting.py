"""Turns the tokens of documents into the places where each term stands."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from docgrove.engine.search.index.fields import Field
from docgrove.engine.search.index.runs import Ints, starts_of
from docgrove.engine.text.corpus import Corpus
from docgrove.engine.text.words import fold
from docgrove.engine.text.zones import BREAK, Zone

_ZONES = {
    Field.AUTHORS: (Zone.AUTHORS,),
    Field.BODY: (Zone.OWN, Zone.ASIDE),
    Field.NAME: (Zone.FILE_NAME,),
    Field.RECIPIENTS: (Zone.RECIPIENTS,),
    Field.TITLE: (Zone.TITLE,),
}
INDEXED_ZONES = tuple(zone for zones in _ZONES.values() for zone in zones)


@dataclass(frozen=True, slots=True)
class Inverted:
    """One field of a segment. Terms are sorted, and each one's postings follow the last one's."""

    field: Field
    # How many words each document has in the field.
    lengths: Ints
    terms: list[str]
    # How many postings each term has.
    frequencies: Ints
    # For each posting, its document and how many positions it has.
    documents: Ints
    counts: Ints
    positions: Ints


def invert(corpus: Corpus) -> Iterator[Inverted]:
    """Each field in turn. Documents are numbered by their rows."""
    terms, term_of_word = _numbered([fold(word) for word in corpus.words])
    is_word = corpus.tokens != BREAK
    for field in Field:
        if field == Field.FORMAT:
            formats, stream = _numbered([details.format for details in corpus.details])
            yield _invert(field, formats, stream, np.ones_like(stream))
        else:
            in_field = np.logical_or.reduce([corpus.zones == zone.value for zone in _ZONES[field]])
            picked = np.flatnonzero(in_field & is_word)
            lengths = np.diff(np.searchsorted(picked, corpus.offsets))
            yield _invert(field, terms, term_of_word[corpus.tokens[picked]], lengths)


def _numbered(words: Sequence[str]) -> tuple[list[str], Ints]:
    """The distinct words in order, and the place of each word among them."""
    # Unlike a set, a dict keeps the long sorted runs that make the sort quick.
    terms = sorted(dict.fromkeys(words))
    numbers = dict(zip(terms, range(len(terms)), strict=True))
    return terms, np.fromiter(map(numbers.__getitem__, words), np.int64, len(words))


def _invert(field: Field, terms: Sequence[str], stream: Ints, lengths: Ints) -> Inverted:
    # Sorting each term with its place packed below it is several times faster than argsort.
    packed = stream << 32 | np.arange(len(stream))
    packed.sort()
    term, place = packed >> 32, packed & 0xFFFFFFFF
    document = np.repeat(np.arange(len(lengths), dtype=np.uint16), lengths)[place]

    opens_posting = np.ones(len(place), np.bool_)
    opens_posting[1:] = (term[1:] != term[:-1]) | (document[1:] != document[:-1])
    postings = np.flatnonzero(opens_posting)
    frequencies = np.bincount(term[postings])
    used = np.flatnonzero(frequencies)
    return Inverted(
        field=field,
        lengths=lengths,
        terms=[terms[number] for number in used.tolist()],
        frequencies=frequencies[used],
        documents=document[postings].astype(np.int64),
        counts=np.diff(postings, append=len(place)),
        positions=place - starts_of(lengths)[document],
    )
