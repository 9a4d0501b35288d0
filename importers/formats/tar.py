"""Tar archives, packed or not, read as a stream."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from docgrove.importers import limits
from docgrove.importers.clutter import is_wanted_member
from docgrove.importers.formats import compressed
from docgrove.importers.source import (
    Evidence,
    Format,
    Member,
    Source,
    check_member_size,
    check_size,
)

if TYPE_CHECKING:
    from tarfile import TarFile, TarInfo


def recognises(source: Source) -> bool:
    head = source.head
    if compressed.recognises(source):
        with source.open() as file, compressed.unpacking(source, file) as stream:
            head = stream.read(512)
    return head.startswith((b"ustar\0", b"ustar  \0"), 257) or (
        source.extension == "tar" and b"\0" in head
    )


def read(source: Source) -> Iterator[Member]:
    import tarfile

    with (
        source.open() as file,
        compressed.unpacking(source, file) as stream,
        tarfile.open(fileobj=stream, mode="r:", encoding="utf-8", errors="replace") as archive,
    ):
        for entry in archive:
            # Even passing over a member means unpacking it.
            check_size(entry.offset_data + entry.size, limits.unpacked_bytes(source.size))
            if entry.isfile() and is_wanted_member(entry.name, source.options):
                yield Member(entry.name.removeprefix("./"), partial(_load, archive, entry))


def _load(archive: "TarFile", entry: "TarInfo") -> bytes:
    check_member_size(entry.size)
    file = archive.extractfile(entry)
    return file.read() if file else b""


FORMAT = Format(Evidence.SIGNATURE, recognises, read)
