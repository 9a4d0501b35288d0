"""Copies, which say just the same, and near-copies, such as two drafts or two monthly bills.

Someone may delete a copy, so likeness only proposes candidates, and the whole texts decide.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import combinations, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from docgrove.engine.store.database import IN_LIST, id_list
from docgrove.engine.store.links import Sketched
from docgrove.engine.store.store import Store
from docgrove.engine.text.fingerprints import HASH

_SHARED = 0.6
_FEWEST_SHARED = 12
# Runs of words that more texts than this have in common are a form or a disclaimer, and prove
# nothing. Boilerplate is short, so long texts may have many more versions.
_MOST_VERSIONS_SHORT, _MOST_VERSIONS_LONG = 5, 40
_FEWEST_VERSIONS = 3
_LONG_TOKENS = 1500
_HASHES_AT_ONCE = 1_000_000

# What formats set differently, and the numbers, whose signs and separators do matter.
_LAYOUT = b""" \t\n!"#'()*,-./:;=>?[\\]^_`{|}~"""
_OTHER_LAYOUT = re.compile("[‐-‧·«»■-◦]")
_NUMBER = re.compile(r"[-(\d](?:(?<=\d)|\d)\d*(?:(?:[.,:/]|\s+)\d+)*")
_PAGE_NUMBER = re.compile(r"\W*(?:[^\W\d]+\.? )?(\d{1,4})(?: ?(?:/|[^\W\d]{1,4}) ?\d{1,4})?\W*")
# A file with more bytes than these allow is mostly pictures, of which its text says nothing.
_BYTES_WITHOUT_TEXT, _BYTES_PER_CHARACTER = 50_000, 1000


class _Candidate(NamedTuple):
    id: int
    digest: bytes
    format: str
    # Heading, recipients and attachments.
    envelope: str
    partly_read: bool
    file_size: int


def copies_among(store: Store, ids: Sequence[int]) -> Iterator[tuple[int, int]]:
    """Pairs that join those of some like documents which have the same content."""
    rows = store.db.rows(
        "SELECT d.id, digest, format, json_array(heading, recipients, "
        "(SELECT group_concat(hex(digest)) FROM documents WHERE parent = d.id)), "
        "EXISTS (SELECT 1 FROM skips s WHERE s.file = d.file AND s.piece IS d.piece "
        "AND (d.part IS NULL OR instr(s.part, d.part) = 1)), (part IS NULL) * size "
        f"FROM documents d JOIN files f ON f.id = file WHERE d.id {IN_LIST} ORDER BY d.id",
        id_list(ids),
    )
    by_bytes: dict[bytes, _Candidate] = {}
    for one in map(_Candidate._make, rows):
        yield by_bytes.setdefault(one.digest, one).id, one.id
    if len(by_bytes) < 2:
        return
    by_text: dict[Hashable, _Candidate] = {}
    for one in by_bytes.values():
        text = store.documents.text(one.id)
        pictures = one.file_size > _BYTES_WITHOUT_TEXT + _BYTES_PER_CHARACTER * len(text)
        if not (one.partly_read or pictures):
            key = one.format, one.envelope, hash(_wording(text))
            yield by_text.setdefault(key, one).id, one.id
    yield from _across_formats(store, list(by_text.values()))


def _across_formats(store: Store, distinct: Sequence[_Candidate]) -> Iterator[tuple[int, int]]:
    """One document saved in several formats, of which a PDF adds heads and page numbers."""
    if len({one.format for one in distinct}) < 2:
        return
    texts = {one: store.documents.text(one.id) for one in distinct}
    heads = {head for one in texts if one.format == "pdf" for head in _running_heads(texts[one])}
    sets = defaultdict(list)
    for one, text in texts.items():
        bare = _without_page_numbers(text) if one.format == "pdf" else text
        for form in {text, bare, "\n".join(s for s in bare.split("\n") if s not in heads)}:
            sets[hash(_wording(form))].append(one)
    for found in map(set, sets.values()):
        # Two of one format are known to differ, so neither can be what the others hold.
        if len({one.format for one in found}) == len(found):
            yield from combinations((one.id for one in found), 2)


def _wording(text: str) -> tuple[bytes, str]:
    plain = unicodedata.normalize("NFKC", text).casefold().replace("−", "-").replace("–", "-")
    numbers = " ".join(";".join(_NUMBER.findall(plain)).split())
    return _OTHER_LAYOUT.sub("", plain).encode().translate(None, _LAYOUT), numbers


def _running_heads(text: str) -> list[str]:
    """Lines that open or close several pages. A blank line parts one page from the next."""
    pages = (page.split("\n") for page in text.split("\n\n"))
    uses = Counter(line for lines in pages for line in {*lines[:2], *lines[-2:]})
    return [line for line, count in uses.items() if count > 1]


def _without_page_numbers(text: str) -> str:
    pages = [page.split("\n") for page in text.split("\n\n")]
    due = {1, 2}
    for lines, edge in product(pages, (0, -1)):
        if (found := _PAGE_NUMBER.fullmatch(lines[edge])) and int(found[1]) in due:
            lines[edge], due = "", {int(found[1]) + 1}
    return "\n".join(line for lines in pages for line in lines)


def near_copies(texts: Sequence[Sketched]) -> list[tuple[int, int]]:
    """Pairs of ids whose sketches mostly agree."""
    if len(texts) < 2:
        return []
    hashes, sizes = _unpacked(texts)
    ends = sizes.cumsum()
    few = min(max(len(texts) // 2, _FEWEST_VERSIONS), _MOST_VERSIONS_SHORT)
    most = np.where([text.tokens > _LONG_TOKENS for text in texts], _MOST_VERSIONS_LONG, few)

    # Equal hashes fall in the same share, so the shares can be sorted one at a time.
    middle_bytes = hashes.view(np.uint8)[HASH.itemsize // 2 :: HASH.itemsize]
    shares = min(len(hashes) // _HASHES_AT_ONCE + 1, 255)
    share_of, found = middle_bytes % shares, []
    for share in range(shares):
        places = np.flatnonzero(share_of == share)
        owners = np.searchsorted(ends, places, side="right")
        found.append(_pairs_sharing(hashes[places], owners, most))
    pairs, shared = np.unique(np.concatenate(found), return_counts=True)

    first, second = np.divmod(pairs[shared >= _FEWEST_SHARED], len(texts))
    alike = shared[shared >= _FEWEST_SHARED] >= _SHARED * np.maximum(sizes[first], sizes[second])
    ids = np.array([text.id for text in texts])
    return list(zip(ids[first[alike]].tolist(), ids[second[alike]].tolist(), strict=True))


def versions_of(own: bytes | None, texts: Sequence[Sketched]) -> list[int]:
    """Those whose sketches mostly agree with that one, however many they are."""
    if not (own and texts):
        return []
    hashes, sizes = _unpacked(texts)
    is_shared = np.isin(hashes, np.frombuffer(own, HASH))
    shared = np.bincount(np.repeat(np.arange(len(texts)), sizes), is_shared, len(texts))
    alike = shared >= _SHARED * np.maximum(sizes, len(own) // HASH.itemsize)
    return [texts[at].id for at in np.flatnonzero(alike).tolist()]


def _unpacked(texts: Sequence[Sketched]) -> tuple[NDArray[np.uint64], NDArray[np.int64]]:
    """The hashes of all their sketches in a row, and how many each has."""
    hashes = np.frombuffer(b"".join(text.sketch for text in texts), HASH)
    return hashes, np.array([len(text.sketch) // HASH.itemsize for text in texts])


def _pairs_sharing(
    hashes: NDArray[np.uint64], owners: NDArray[np.int64], most: NDArray[np.int64]
) -> NDArray[np.int64]:
    """A pair of owners, as one number, for each hash that both have and not too many others."""
    order = np.argsort(hashes)
    hashes, owners = hashes[order], owners[order]
    runs = np.diff(np.flatnonzero(np.concatenate([[True], hashes[1:] != hashes[:-1], [True]])))
    holders = np.repeat(runs, runs)
    telling = (holders > 1) & (holders <= most[owners])
    hashes, owners = hashes[telling], owners[telling]

    pairs = [np.empty(0, np.int64)]
    starts = np.arange(len(hashes))
    for gap in range(1, _MOST_VERSIONS_LONG):
        starts = starts[starts + gap < len(hashes)]
        starts = starts[hashes[starts] == hashes[starts + gap]]
        one, other = owners[starts], owners[starts + gap]
        pairs.append(np.minimum(one, other) * len(most) + np.maximum(one, other))
    return np.concatenate(pairs)
