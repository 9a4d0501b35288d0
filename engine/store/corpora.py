"""The library's vocabulary, and its stored tokens loaded as a `Corpus`."""

import json
import os
from collections.abc import Collection, Iterator, Sequence
from functools import cache, partial
from itertools import pairwise, repeat
from pathlib import PurePath
from sys import intern

import numpy as np
from numpy.typing import NDArray

from docgrove.engine.store.database import IN_LIST, Database, decode_path, id_list
from docgrove.engine.store.store import Store
from docgrove.engine.text.corpus import (
    BREAK,
    GROUPING_ZONES,
    WORD_MASK,
    Corpus,
    Details,
    Zone,
    quota,
    unpack,
)
from docgrove.engine.text.file_names import with_names_as_headings
from docgrove.engine.text.footers import find_footers

TOKEN = np.dtype("<u4")
_MOST_REMEMBERED = 500_000
_TOKENS_AT_ONCE, _TOKENS_COPIED = 250_000, 1_500_000
# Grouping reads so many tokens of a text. They say what it is, and the rest blurs that: any two
# contracts, or articles, have much in common.
OPENING, _LATE_FACTOR = 1000, 8
# These bound the time and memory of grouping and teaching in a large library.
_MOST_TOKENS, _LEAST_ALLOWANCE = 8_000_000, 500


class Numberer:
    """Numbers words during one import, which must be the only writer of words."""

    def __init__(self, database: Database) -> None:
        self._db = database
        self._known = {"": BREAK}
        self._last: int = database.value("SELECT coalesce(max(id), 0) FROM words")
        self._knows_all = self._last == 0

    def numbers(self, words: Sequence[str]) -> NDArray[np.uint32]:
        if len(self._known) > _MOST_REMEMBERED:
            self._known, self._knows_all = {"": BREAK}, False
        known = self._known
        numbers = np.fromiter(map(known.get, words, repeat(-1)), np.int64, len(words))
        unknown = np.flatnonzero(numbers < 0)
        strangers = [words[place] for place in unknown.tolist()]
        new = sorted(set(strangers))
        if not self._knows_all:
            asked = json.dumps(new, ensure_ascii=False)
            known.update(self._db.rows(f"SELECT word, id FROM words WHERE word {IN_LIST}", asked))
            new = [word for word in new if word not in known]
        self._db.run(
            "INSERT INTO words SELECT ? + key, value FROM json_each(?)",
            self._last + 1,
            json.dumps(new, ensure_ascii=False),
        )
        known.update(zip(new, range(self._last + 1, self._last + 1 + len(new)), strict=True))
        self._last += len(new)
        numbers[unknown] = [known[word] for word in strangers]
        return numbers.astype(np.uint32)


def _spellings(database: Database, ids: NDArray[np.int64]) -> tuple[list[str], NDArray[np.int64]]:
    """The words with those ids, sorted, and their ids in that order."""
    words, numbers = database.rows(
        "SELECT group_concat(word, char(10)), group_concat(id) FROM "
        f"(SELECT word, id FROM words WHERE id {IN_LIST} ORDER BY word)",
        id_list(ids.tolist()),
    )[0]
    if words is None:
        return [], ids[:0]
    return words.split("\n"), np.array(numbers.split(","), dtype=np.int64)


def purge_unused_words(database: Database) -> set[str]:
    """Deletes the words that no document has any more, and gives them."""
    with database.writing():
        used = np.zeros(database.value("SELECT coalesce(max(id), 0) + 1 FROM words"), dtype=bool)
        for (tokens,) in database.stream("SELECT tokens FROM tokens"):
            used[np.frombuffer(tokens, TOKEN) & WORD_MASK] = True
        unused = id_list(np.flatnonzero(~used).tolist())
        gone = set(database.column(f"SELECT word FROM words WHERE id {IN_LIST}", unused))
        database.run(f"DELETE FROM words WHERE id {IN_LIST}", unused)
        return gone


def all_words(database: Database) -> list[str]:
    return database.column("SELECT word FROM words")


def load_corpus(
    store: Store,
    ids: Collection[int] | None = None,
    zones: Collection[Zone] = GROUPING_ZONES,
    longest: int | None = None,
    late_starters: Collection[int] = (),
) -> Corpus:
    """Those documents, or all, with only the words that they use in those zones.

    Each text ends after `longest` of them, and those of `late_starters` after several times that.
    """
    database = store.db
    where, parameters = _among(ids)
    # Only search may see a date that changes when a file is touched or renamed.
    date = "date" if Zone.TITLE in zones else "iif(date_from IN ('name', 'file'), NULL, date)"
    with database.reading():
        rows = database.rows(
            "SELECT id, coalesce(thread, copy_of, id), coalesce(copy_of, id), format, authors, "
            f"mailing_list, bulk, {date}, (SELECT path FROM files WHERE files.id = file), "
            f"recipients FROM documents {where} ORDER BY text_digest, digest, id",
            *parameters,
        )
        links = np.array([row[:3] for row in rows], dtype=np.int64).reshape(-1, 3)
        factors = np.where(np.isin(links[:, 0], list(late_starters)), _LATE_FACTOR, 1)
        limits = factors * (longest or np.iinfo(np.int32).max)
        tokens, token_zones, offsets = _load_tokens(database, links[:, 0].tolist(), zones, limits)
        words = _renumber(database, tokens)
        sources = {source.path for source in store.sources.all()}
    folders = cache(partial(_folders, sources))
    details = [
        Details(
            intern(format_),
            intern(authors.partition("\n")[0]),
            intern(mailing_list),
            bool(bulk),
            date,
            folders(os.path.dirname(path)),
            intern(recipients),
            intern(decode_path(os.path.splitext(path.removesuffix(b".gz"))[1][1:]).lower()),
        )
        for *_, format_, authors, mailing_list, bulk, date, path, recipients in rows
    ]
    families = np.unique(_first_rows(links[:, 1]), return_inverse=True)[1]
    repeats = _first_rows(links[:, 2]) != np.arange(len(rows))
    ordered_ids = links[:, 0].copy()
    return Corpus(ordered_ids, words, tokens, token_zones, offsets, families, repeats, details)


def load_named_corpus(store: Store, ids: Collection[int] | None = None) -> Corpus:
    """What a library's tree is made from: meaningful file names too, as headings."""
    return with_names_as_headings(load_openings(store, ids, (*GROUPING_ZONES, Zone.FILE_NAME)))


def load_openings(
    store: Store, ids: Collection[int] | None = None, zones: Collection[Zone] = GROUPING_ZONES
) -> Corpus:
    longest = min(allowance(store, ids), OPENING)
    corpus = load_corpus(store, ids, zones, longest)
    late = _late_starters(corpus, longest)
    return load_corpus(store, ids, zones, longest, late) if late else corpus


def _late_starters(corpus: Corpus, longest: int) -> list[int]:
    """The documents whose opening is mostly a licence or a menu that others have too."""
    rows = np.flatnonzero(np.diff(corpus.offsets) > longest)
    if not len(rows):
        return []
    # Looking at them alone is quicker, but a copy of very many would take too much memory.
    part = corpus.take(rows) if len(rows) * longest < _TOKENS_COPIED else corpus
    covered = find_footers(part, own_words=0).covered
    spans = zip(part.ids.tolist(), pairwise(part.offsets.tolist()), strict=True)
    return [
        id_
        for id_, (start, end) in spans
        if end - start > longest and np.count_nonzero(covered[start:end]) > longest / 2
    ]


def allowance(store: Store, ids: Collection[int] | None) -> int:
    """How many tokens each of those documents may give, so that together they are not too many."""
    where, parameters = _among(ids)
    sizes = store.db.column(f"SELECT length(tokens) / 4 FROM tokens {where}", *parameters)
    return max(quota(sizes, _MOST_TOKENS), _LEAST_ALLOWANCE)


def _among(ids: Collection[int] | None) -> tuple[str, list[str]]:
    return ("", []) if ids is None else (f"WHERE id {IN_LIST}", [id_list(ids)])


def _folders(sources: Collection[str], stored: bytes) -> tuple[str, ...]:
    folder = PurePath(decode_path(stored))
    source = next((each for each in (folder, *folder.parents) if str(each) in sources), None)
    return () if source is None else (source.name, *folder.relative_to(source).parts)


def _first_rows(values: NDArray[np.int64]) -> NDArray[np.int64]:
    """For each row, the first row with the same value: a name that owes nothing to ids."""
    _, first, inverse = np.unique(values, return_index=True, return_inverse=True)
    return first[inverse]


def _load_tokens(
    database: Database, ids: Sequence[int], zones: Collection[Zone], limits: NDArray[np.int64]
) -> tuple[NDArray[np.uint32], NDArray[np.uint8], NDArray[np.int64]]:
    wanted = np.isin(np.arange(len(Zone)), list(zones))
    stored = f"SELECT total(length(tokens)) FROM tokens WHERE id {IN_LIST}"
    # Room for every zone. The system gives no memory to the end that stays unused.
    room = int(database.value(stored, id_list(ids))) // TOKEN.itemsize
    tokens, token_zones = np.empty(room, np.uint32), np.empty(room, np.uint8)
    ends, size = [np.zeros(1, np.int64)], 0
    for blobs in _blobs(database, ids):
        words, word_zones = unpack(np.frombuffer(b"".join(blobs), TOKEN))
        kept = np.flatnonzero(wanted[word_zones])
        stored_ends = np.cumsum([0, *(len(blob) // TOKEN.itemsize for blob in blobs)])
        bounds = np.searchsorted(kept, stored_ends)
        own, limits = np.split(limits, [len(blobs)])
        if (np.diff(bounds) > own).any():
            longest = np.repeat(own, np.diff(bounds))
            depths = np.arange(len(kept)) - np.repeat(bounds[:-1], np.diff(bounds))
            # The fields, which follow the text, stay.
            in_text = word_zones[kept] < Zone.TITLE
            words[kept[in_text & (depths == longest)]] = BREAK
            kept = kept[~in_text | (depths <= longest)]
            bounds = np.searchsorted(kept, stored_ends)
        tokens[size : size + len(kept)] = words[kept]
        token_zones[size : size + len(kept)] = word_zones[kept]
        ends.append(size + bounds[1:])
        size += len(kept)
    return tokens[:size], token_zones[:size], np.concatenate(ends)


def _blobs(database: Database, ids: Sequence[int]) -> Iterator[list[bytes]]:
    blobs: list[bytes] = []
    size = 0
    for (blob,) in database.stream(
        "SELECT tokens FROM json_each(?) wanted CROSS JOIN tokens t ON t.id = wanted.value",
        id_list(ids),
    ):
        blobs.append(blob)
        size += len(blob)
        if size > _TOKENS_AT_ONCE * TOKEN.itemsize:
            yield blobs
            blobs, size = [], 0
    if blobs:
        yield blobs


def _renumber(database: Database, tokens: NDArray[np.uint32]) -> list[str]:
    """Turns stored numbers, which follow the order of arrival, into places in a sorted list."""
    stretches = np.array_split(tokens, len(tokens) // _TOKENS_AT_ONCE + 1)
    used = np.zeros(int(tokens.max(initial=BREAK)) + 1, dtype=bool)
    for stretch in stretches:
        used[stretch] = True
    words, numbers = _spellings(database, np.flatnonzero(used))
    places = np.full(len(used), BREAK, dtype=np.uint32)
    places[numbers] = np.arange(1, len(words) + 1)
    for stretch in stretches:
        stretch[:] = places[stretch]
    return ["", *words]
