"""A file's name counts like a title where a person chose it, and not at all where a program did."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from docgrove.engine.text.corpus import BREAK, Corpus, Zone
from docgrove.engine.text.words import fold, is_unspaced

# What programs call a file, and what people add to tell versions apart.
_GENERIC = """attachment backup bild copia copie copy data datei doc document documento dokument
download draft export fichier file final image img index kopie neu new nouveau nuevo old output
page photo readme sans scan scanned screen screenshot shot temp text titre tmp unbenannt untitled
version"""
_HEXADECIMAL = re.compile("[a-f]+")
# So many numbered names with the same words are a series. The texts of a few of them are looked at.
_SERIES, _LOOKED_AT = 3, 10


def with_names_as_headings(corpus: Corpus) -> Corpus:
    """The FILE_NAME zone gives way to a heading of the meaningful words of each name."""
    in_name = corpus.zones == Zone.FILE_NAME
    bounds = np.searchsorted(np.flatnonzero(in_name), corpus.offsets)
    names = [name.tolist() for name in np.split(corpus.tokens[in_name], bounds[1:-1])]
    tokens, zones, offsets = (
        corpus.tokens[~in_name],
        corpus.zones[~in_name],
        corpus.offsets - bounds,
    )
    headings = _headings(replace(corpus, tokens=tokens, zones=zones, offsets=offsets), names)
    sizes = np.array([len(heading) for heading in headings], dtype=np.int64)
    places = np.repeat(offsets[:-1], sizes)
    return replace(
        corpus,
        tokens=np.insert(tokens, places, [token for heading in headings for token in heading]),
        zones=np.insert(zones, places, Zone.HEADING),
        offsets=offsets + np.append(0, sizes.cumsum()),
    )


def _headings(corpus: Corpus, names: Sequence[list[int]]) -> list[list[int]]:
    """A lone word must occur in some text, and the words of a series in most of its own."""
    words, is_telling = corpus.words, cache(_is_telling)
    headings: list[list[int]] = [[] for _ in range(len(corpus))]
    alike: dict[tuple[bool, tuple[str, ...]], list[int]] = defaultdict(list)
    for row, details in enumerate(corpus.details):
        stem = _without_extension(names[row]) if details.format != "email" else []
        if kept := [token for token in dict.fromkeys(stem) if is_telling(words[token])]:
            headings[row] = [token if token in kept else BREAK for token in stem]
            numbered = not all(words[token].isalpha() for token in stem if token != BREAK)
            alike[numbered, tuple(words[token].casefold() for token in kept)].append(row)

    @cache
    def said(row: int | None) -> set[str]:
        if row is None:
            is_used = np.zeros(len(words), dtype=bool)
            is_used[corpus.tokens] = True
            used = np.flatnonzero(is_used)
        else:
            used = np.unique(corpus.tokens[slice(*corpus.offsets[row : row + 2])])
        return {words[token].casefold() for token in used.tolist()}

    for (numbered, name), rows in alike.items():
        if numbered and (len(name) == 1 or len(rows) >= _SERIES):
            found = [not said(row).isdisjoint(name) for row in rows[:_LOOKED_AT]]
            meant = 2 * sum(found) > len(found)
        else:
            meant = len(name) > 1 or name[0] in said(None)
        for row in () if meant else rows:
            headings[row] = []
    return headings


def _without_extension(name: list[int]) -> list[int]:
    """A name ends in a pause. It may be there twice, the second time with "camelCase" parted."""
    return [token for token in name if token != name[-2]] if name[-3:-2] == [BREAK] else name


def _is_telling(word: str) -> bool:
    plain = fold(word)
    is_word = word.isalpha() and len(word) > 2 and not _HEXADECIMAL.fullmatch(plain)
    return is_unspaced(word) or (is_word and plain not in _GENERIC.split())
