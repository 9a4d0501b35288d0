"""Near-copies: one paper in two formats, or two drafts of it."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from docgrove.engine.store.links import Sketched
from docgrove.engine.text.fingerprints import HASH

_SHARED = 0.6
_FEWEST_SHARED = 12
# Runs of words that more texts than this have in common are a form or a disclaimer, and prove
# nothing. Boilerplate is short, so long texts may have many more versions.
_MOST_VERSIONS_SHORT, _MOST_VERSIONS_LONG = 5, 40
_FEWEST_VERSIONS = 3
_LONG_TOKENS = 1500
_HASHES_AT_ONCE = 1_000_000


def near_copies(texts: Sequence[Sketched]) -> list[tuple[int, int]]:
    """Pairs of ids whose sketches mostly agree."""
    if len(texts) < 2:
        return []
    hashes = np.frombuffer(b"".join(text.sketch for text in texts), HASH)
    sizes = np.array([len(text.sketch) // HASH.itemsize for text in texts])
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
