"""Cuts documents into tokens, once, for vectors, phrases and postings alike."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress, count

import numpy as np
from numpy.typing import NDArray

from docgrove.engine.text.corpus import BREAK, WORD_MASK, ZONE_SHIFT, Zone, spread
from docgrove.engine.text.words import WORD
from docgrove.importers.document import Document

# Raise it when the same text would give other tokens: `sync` then reads everything again.
VERSION = 1

_PAUSES = '.,;:!?()[]{}"|=<>«»“”„…–—•。、，；：！？（）「」『』【】'
_TOKEN = re.compile(f"[ {re.escape(_PAUSES)}]|{WORD.pattern}")
# Of the ASCII signs, a pause becomes a full stop. Any other that no word depends on is a space.
_SIGNS = bytes(code for code in range(128) if not re.match(r"[\w+#]", chr(code)))
_PLAIN = bytes.maketrans(_SIGNS, bytes(b" ."[chr(code) in f"{_PAUSES}\t"] for code in _SIGNS))
_GAP = -1
_ADDRESS_END = re.compile(r"(?:@\w|://|www\.)[!-~]*")
_ADDRESS_START = re.compile(r"[A-Za-z0-9_.+%-]*")
_LONGEST_ADDRESS_START = 64
_SPACE = re.compile(r"\s")
# A huge text is cut in stretches, so that its tokens never all exist as strings at once.
_STRETCH = 1_000_000


@dataclass(frozen=True, slots=True)
class Tokens:
    """The tokens of some documents, as indexes into `words` with their zones above."""

    words: list[str]
    packed: NDArray[np.uint32]
    # Document i is packed[offsets[i]:offsets[i + 1]].
    offsets: NDArray[np.int64]


def tokenise(documents: Sequence[Document], file_names: Sequence[str]) -> Tokens:
    """Words keep their spelling, so that a label can show it."""
    # Splitting at spaces is far quicker than the pattern, which then sees each distinct run once.
    # As bytes, the runs are made and looked up in a quarter less time.
    runs: dict[bytes, int] = defaultdict(count().__next__)
    pause = runs[b"."]
    stream: list[int] = []
    zones, ends, offsets = [], [0], [0]
    for document, file_name in zip(documents, file_names, strict=True):
        for zone, text in _stretches(document, file_name):
            encoded = text.encode(errors="surrogatepass")
            spaced = encoded.replace(b"\n\n", b"..").translate(_PLAIN).replace(b".", b" . ")
            stream.extend(map(runs.__getitem__, spaced.split()))
            stream.append(pause)
            zones.append(zone)
            ends.append(len(stream))
        offsets.append(len(stream))
    words, packed, bounds = _cut(list(runs), np.fromiter(stream, np.intp, len(stream)))
    packed |= np.repeat(np.array(zones, dtype=np.uint32) << ZONE_SHIFT, np.diff(bounds[ends]))
    # One pause says as much as several.
    kept = np.flatnonzero((packed & WORD_MASK != BREAK) | (np.diff(packed, prepend=-1) != 0))
    return Tokens(words, packed[kept], np.searchsorted(kept, bounds[offsets]))


def _cut(
    runs: Sequence[bytes], stream: NDArray[np.intp]
) -> tuple[list[str], NDArray[np.uint32], NDArray[np.int64]]:
    """The words, the stream of runs as tokens, and where each of its runs starts among those."""
    # Most runs are a word as they stand. The pattern cuts up the others.
    is_word = np.fromiter(map(bytes.isalnum, runs), bool, len(runs))
    plain = b" ".join(compress(runs, is_word.tolist())).decode().split()
    text = b" ".join([b"", *compress(runs, (~is_word).tolist()), b""])
    ids: dict[str, int] = defaultdict(count(BREAK + 1).__next__)
    ids.update({**dict.fromkeys(_PAUSES, BREAK), " ": _GAP})
    pieces = _TOKEN.findall(text.decode(errors="surrogatepass"))
    cut = np.fromiter(map(ids.__getitem__, pieces), np.int32, len(pieces))
    words = ["", *(unicodedata.normalize("NFKC", word) for word, id_ in ids.items() if id_ > BREAK)]
    gaps = np.flatnonzero(cut == _GAP)
    found = np.append(cut, len(words) + np.arange(len(plain), dtype=np.int32))
    starts, sizes = len(cut) - 1 + is_word.cumsum(), np.ones(len(runs), np.int64)
    starts[~is_word], sizes[~is_word] = gaps[:-1] + 1, np.diff(gaps) - 1
    sizes = sizes[stream]
    picks = spread(starts[stream], sizes)
    return words + plain, found[picks].view(np.uint32), np.append(0, sizes.cumsum())


def _stretches(document: Document, file_name: str) -> Iterator[tuple[Zone, str]]:
    yield from ((Zone.HEADING, text) for zone, text in _own(document.heading) if zone == Zone.OWN)
    position = 0
    for start, end in document.asides:
        yield from _own(document.text[position:start])
        yield from ((Zone.ASIDE, text) for text in _bounded(document.text[start:end]))
        position = end
    yield from _own(document.text[position:])
    yield Zone.TITLE, document.title
    yield Zone.AUTHORS, "; ".join(document.authors)
    if document.mail:
        yield Zone.RECIPIENTS, "; ".join(document.mail.recipients)
    yield Zone.FILE_NAME, file_name


def _own(whole: str) -> Iterator[tuple[Zone, str]]:
    """The writer's own text, with mail and web addresses set aside: they are not words."""
    for text in _bounded(whole):
        position = 0
        if "@" in text or "://" in text or "www." in text:
            for address in _ADDRESS_END.finditer(text):
                before = text[
                    max(position, address.start() - _LONGEST_ADDRESS_START) : address.start()
                ]
                lead = _ADDRESS_START.match(before[::-1])
                start = address.start() - (lead.end() if lead else 0)
                yield Zone.OWN, text[position:start]
                yield Zone.ASIDE, text[start : address.end()]
                position = address.end()
        yield Zone.OWN, text[position:]


def _bounded(text: str) -> Iterator[str]:
    position = 0
    while position < len(text):
        space = _SPACE.search(text, position + _STRETCH)
        end = space.end() if space else len(text)
        yield text[position:end]
        position = end
