"""Near-copies: one paper in two formats, or two drafts of it."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from engine.store.links import Sketched
from engine.text.fingerprints import HASH

_SHARED = 0.6
_FEWEST_SHARED = 12
# Runs of words that more texts than this have in common are a form or a disclaimer, and prove
# nothing. Boilerplate is short, so long texts may have many more versions.
_MOST_VERSIONS_SHORT, _MOST_VERSIONS_LONG = 5, 40
_FEWEST_VERSIONS = 3
_LONG_TOKENS = 1500


def near_copies(texts: Sequence[Sketched]) -> list[tuple[int, int]]:
    """Pairs of ids whose sketches mostly agree."""
    if len(texts) < 2:
        return []
    hashes = np.frombuffer(b"".join(text.sketch for text in texts), HASH)
    sizes = np.array([len(text.sketch) // HASH.itemsize for text in texts])
    order = np.argsort(hashes)
    hashes, owners = hashes[order], np.repeat(np.arange(len(texts)), sizes)[order]

    runs = np.diff(np.flatnonzero(np.concatenate([[True], hashes[1:] != hashes[:-1], [True]])))
    holders = np.repeat(runs, runs)
    few = min(max(len(texts) // 2, _FEWEST_VERSIONS), _MOST_VERSIONS_SHORT)
    most = np.where([text.tokens > _LONG_TOKENS for text in texts], _MOST_VERSIONS_LONG, few)
    telling = (holders > 1) & (holders <= most[owners])

    first, second, shared = _count_shared(hashes[telling], owners[telling], len(texts))
    alike = shared >= np.maximum(_SHARED * np.maximum(sizes[first], sizes[second]), _FEWEST_SHARED)
    ids = np.array([text.id for text in texts])
    return list(zip(ids[first[alike]].tolist(), ids[second[alike]].tolist(), strict=True))


def _count_shared(
    hashes: NDArray[np.uint64], owners: NDArray[np.int64], count: int
) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.int64]]:
    """Each pair of owners with a hash in common, and how many. Equal hashes are adjacent."""
    pairs = [np.empty(0, np.int64)]
    starts = np.arange(len(hashes))
    for gap in range(1, _MOST_VERSIONS_LONG):
        starts = starts[starts + gap < len(hashes)]
        starts = starts[hashes[starts] == hashes[starts + gap]]
        one, other = owners[starts], owners[starts + gap]
        pairs.append(np.minimum(one, other) * count + np.maximum(one, other))
    distinct, shared = np.unique(np.concatenate(pairs), return_counts=True)
    return distinct // count, distinct % count, shared
