"""Splits words into the pieces that have vectors."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

# SentencePiece's mark for the start of a word.
_SPACE = "▁"


class BytePairEncoding:
    """Sennrich, Haddow and Birch (2016), with every text making one merge in each pass."""

    def __init__(self, characters: np.ndarray, bytes_: np.ndarray, merges: np.ndarray) -> None:
        # A piece is spelled as the character with its number, so that `translate` finds it.
        self._characters = {code: chr(piece) for code, piece in characters.tolist()}
        self._bytes = [chr(piece) for piece in bytes_.tolist()]
        # The first merge gets the highest priority, which leaves 0 for pairs that never merge.
        left, right, self._merged = merges[:, ::-1]
        size = int(max(merges.max(), characters[:, 1].max())) + 1
        self._priority = csr_array((np.arange(1, len(left) + 1), (left, right)), (size, size))

    def encode(self, texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """For each piece, the index of its text and its number. A text's pieces are in order."""
        rows, pieces = self._spell(texts)
        finished = [(rows[:0], pieces[:0])]
        priority, changed = np.zeros(len(rows), dtype=np.int64), np.arange(len(rows))
        while len(rows):
            starts = np.flatnonzero(np.diff(rows, prepend=-1))
            priority[changed] = self._priority[pieces[changed], pieces[(changed + 1) % len(rows)]]
            priority[starts - 1] = 0
            best = np.maximum.reduceat(priority, starts).repeat(np.diff(starts, append=len(rows)))
            going = best > 0
            finished.append((rows[~going], pieces[~going]))
            tied = np.flatnonzero(going & (priority == best))
            leftmost = tied[np.diff(rows[tied], prepend=-1) > 0]
            pieces[leftmost] = self._merged[priority[leftmost] - 1]
            going[leftmost + 1] = False
            kept = np.flatnonzero(going)
            rows, pieces, priority = rows[kept], pieces[kept], priority[kept]
            # Only the pairs that have a new piece are looked up again.
            merged = np.searchsorted(kept, leftmost)
            changed = np.append(merged - 1, merged)
        rows, pieces = np.concatenate(finished, axis=1)
        return rows, pieces

    def _spell(self, texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """The same before any merge: a piece for each character, or else for each of its bytes."""
        marked = [text and _SPACE + text.replace(" ", _SPACE) for text in texts]
        table = {
            ord(character): self._characters.get(ord(character))
            or "".join(self._bytes[byte] for byte in character.encode(errors="replace"))
            for character in set("".join(marked))
        }
        spelled = [text.translate(table) for text in marked]
        rows = np.arange(len(texts), dtype=np.int32).repeat([len(text) for text in spelled])
        return rows, np.frombuffer("".join(spelled).encode("utf-32-le"), "<i4").copy()
