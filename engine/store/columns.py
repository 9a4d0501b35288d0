"""How paths and lists are written in a column, and the conditions that queries share."""

import os
from collections.abc import Iterable

# Follows WHERE, and takes `*subtree(path)` as its parameters.
AT_OR_UNDER = "(path = ? OR (path >= ? AND path < ?))"
# Follows WHERE, for the documents that have no place in the tree yet.
UNPLACED = "documents.id NOT IN (SELECT document FROM places)"


def encode_path(path: str) -> bytes:
    return path.encode("utf-8", "surrogatepass")


def decode_path(stored: bytes) -> str:
    return stored.decode("utf-8", "surrogatepass")


def subtree(path: str) -> tuple[bytes, bytes, bytes]:
    prefix = encode_path(os.path.join(path, ""))
    return encode_path(path), prefix, prefix + b"\xff"


def join_list(items: Iterable[str]) -> str:
    return "\n".join(item.replace("\n", " ") for item in items)


def split_list(stored: str) -> tuple[str, ...]:
    return tuple(stored.split("\n")) if stored else ()
