"""Builds resources/wordllama.npz, the compact table that engine/text/vectors.py reads.

    pip install --no-deps --target /tmp/wordllama wordllama==0.4.0.post1
    uv run --with safetensors scripts/build_word_vectors.py /tmp/wordllama/wordllama

The folder is the `wordllama` package, of which the l2_supercat model's two data files are read.
Libraries store vectors made from this table, so another model would need a migration.
"""

import json
import sys
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

RESOURCES = Path(__file__).parents[1] / "resources"
# Of a row's root mean square. Rounding to it costs about 4 bits a value once it is compressed.
STEP = 1 / 4


def byte_pair_encoding(model: dict) -> dict[str, np.ndarray]:
    """The pieces that a text starts as, and the merges (left, right, both) in order of rank."""
    ids = model["vocab"]
    characters = [(ord(piece), number) for piece, number in ids.items() if len(piece) == 1]
    pairs = [merge.split(" ") for merge in model["merges"]]
    merges = [(ids[left], ids[right], ids[left + right]) for left, right in pairs]
    return {
        "characters": np.array(characters, np.uint32),
        "bytes": np.array([ids[f"<0x{byte:02X}>"] for byte in range(256)], np.uint16),
        "merges": np.array(merges, np.uint16).T.copy(),
    }


def quantise(vectors: np.ndarray) -> dict[str, np.ndarray]:
    """Whole numbers, and a scale for each row that gives it its length back."""
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    levels = np.rint(vectors / (STEP * lengths / np.sqrt(vectors.shape[1])))
    scales = lengths / np.linalg.norm(levels, axis=1, keepdims=True)
    return {"levels": levels.astype(np.int8), "scales": scales.astype(np.float32)}


def main(package: Path) -> None:
    tokenizer = json.loads((package / "tokenizers/l2_supercat_tokenizer_config.json").read_bytes())
    vectors = load_file(package / "weights/l2_supercat_256.safetensors")["embedding.weight"]
    table = byte_pair_encoding(tokenizer["model"]) | quantise(vectors.astype(np.float32))
    np.savez_compressed(RESOURCES / "wordllama.npz", **table)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
