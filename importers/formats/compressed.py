"""One file packed with gzip, bzip2 or xz."""

import importlib
import os
import re
from collections.abc import Iterator
from typing import BinaryIO

from docgrove.importers import limits
from docgrove.importers.source import Evidence, Format, Member, Source, check_member_size

# Each group is named for the module that unpacks it.
_SIGNATURE = re.compile(rb"(?P<gzip>\x1f\x8b\x08)|(?P<bz2>BZh[1-9]1AY&SY)|(?P<lzma>\xfd7zXZ\0)")


def recognises(source: Source) -> bool:
    return _SIGNATURE.match(source.head) is not None


def unpacking(source: Source, file: BinaryIO) -> BinaryIO:
    """`file`, which is open on `source`, as a stream of what it unpacks to."""
    match = _SIGNATURE.match(source.head)
    return importlib.import_module(str(match.lastgroup)).open(file) if match else file


def read(source: Source) -> Iterator[Member]:
    def load() -> bytes:
        with source.open() as file, unpacking(source, file) as stream:
            # Measured first, so that a file past the limit costs no memory.
            size = 0
            while chunk := stream.read(limits.MB):
                size += len(chunk)
                check_member_size(size)
            stream.seek(0)
            return stream.read(size)

    name, extension = os.path.splitext(os.path.basename(source.name))
    yield Member(name if extension.lower() in (".gz", ".bz2", ".xz") else name + extension, load)


FORMAT = Format(Evidence.SHARED_SIGNATURE, recognises, read)
