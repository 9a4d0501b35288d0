"""Word vectors, from the files inside wordllama's wheel."""

from collections.abc import Sequence
from functools import cache
from importlib.metadata import distribution
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file
from scipy.sparse import csr_array
from tokenizers import CompiledTokenizer, Tokenizer


def word_vectors(words: Sequence[str]) -> NDArray[np.float32]:
    """A row for each word or phrase: the mean of its pieces. Telling words have longer rows."""
    tokenizer, table = _model()
    pieces = [found.ids for found in tokenizer.encode_batch(list(words), add_special_tokens=False)]
    lengths = np.array([len(ids) for ids in pieces], dtype=np.int64)
    used, columns = np.unique(np.fromiter(chain(*pieces), np.int64), return_inverse=True)
    shares = 1 / np.repeat(lengths, lengths).astype(np.float32)
    means = csr_array((shares, columns, np.append(0, lengths.cumsum())), (len(words), len(used)))
    return means @ table[used].astype(np.float32)


@cache
def _model() -> tuple[CompiledTokenizer, NDArray[np.float16]]:
    # The package itself is slow to import, and its loader goes online.
    locate = distribution("wordllama").locate_file
    pieces = locate("wordllama/tokenizers/l2_supercat_tokenizer_config.json")
    weights = locate("wordllama/weights/l2_supercat_256.safetensors")
    return Tokenizer.from_file(str(pieces)).compile(), load_file(str(weights))["embedding.weight"]
