"""Zip and tar archives, and single files packed with gzip, bzip2 or xz."""

import importlib
import os
import re
import struct
from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, BinaryIO

from docgrove.importers import limits
from docgrove.importers.clutter import ArchiveListing
from docgrove.importers.document import Dated, DateSource
from docgrove.importers.markup import unzipped
from docgrove.importers.metadata import iso_day
from docgrove.importers.source import (
    UNSUPPORTED,
    ZIP,
    Evidence,
    Format,
    Member,
    Source,
    Unreadable,
    check_member_size,
    check_size,
)

if TYPE_CHECKING:
    from tarfile import TarFile, TarInfo
    from zipfile import ZipInfo

# Each group is named for the module that unpacks it.
_COMPRESSED = re.compile(rb"(?P<gzip>\x1f\x8b\x08)|(?P<bz2>BZh[1-9]1AY&SY)|(?P<lzma>\xfd7zXZ\0)")
# Spreadsheets, programs and other files that happen to be zips hold no documents.
_PACKAGE_PARTS = frozenset(
    {
        "[Content_Types].xml",
        "mimetype",
        "META-INF/MANIFEST.MF",
        "AndroidManifest.xml",
        "Index/Document.iwa",
    }
)
_UTF8_FLAG, _UNICODE_PATH = 0x800, 0x7075
# The code pages in which Windows writes a zip's names.
_NAME_ENCODINGS = (
    *("utf-8", "cp737", "cp850", "cp852", "cp857", "cp866", "cp874"),
    *("big5", "cp932", "cp949", "euc_jp", "gb18030"),
)


def read_zip(source: Source) -> Iterator[Member]:
    import zipfile

    if source.extension != "zip" and source.entries & _PACKAGE_PARTS:
        raise Unreadable(UNSUPPORTED)
    with source.open() as file, zipfile.ZipFile(file) as archive:
        entries = archive.infolist()
        names = _decode_names([*map(_zip_name, entries)])
        listing = ArchiveListing(source.options, names)
        for entry, name in zip(entries, names, strict=True):
            if not name.endswith("/"):
                load = partial(unzipped, archive, entry)
                date = partial(_changed_on, entry.date_time)
                yield Member(name, load, left_out=listing.left_out(name), date=date)


def _changed_on(time: Sequence[int]) -> Dated | None:
    """A zip that keeps no times says 1980."""
    day = iso_day("{}-{:02}-{:02}".format(*time)) if time[0] > 1980 else None
    return Dated(day, DateSource.FILE) if day else None


def _zip_name(entry: "ZipInfo") -> bytes:
    extra = entry.extra
    while len(extra) >= 4:
        kind, size = struct.unpack_from("<HH", extra)
        if kind == _UNICODE_PATH and size > 5:  # After a version and a checksum.
            return extra[9 : 4 + size]
        extra = extra[4 + size :]
    return entry.orig_filename.encode("utf-8" if entry.flag_bits & _UTF8_FLAG else "cp437")


def _decode_names(
    names: Sequence[bytes], encodings: Sequence[str] | None = _NAME_ENCODINGS
) -> list[str]:
    """An archive does not say in which code page its names are, so all are judged together."""
    legacy = {name for name in names if name.decode(errors="ignore").encode() != name}
    codec = "utf-8"
    if legacy:
        import chardet

        sample = b"\n".join(os.path.splitext(name)[0] for name in sorted(legacy))
        found = chardet.detect(sample, include_encodings=encodings, no_match_encoding="cp850")
        codec = found["encoding"] or "cp850"
    return [name.decode(codec if name in legacy else "utf-8", "replace") for name in names]


def is_tar(source: Source) -> bool:
    head = source.head
    if _COMPRESSED.match(head):
        with source.open() as file, _unpacking(source, file) as stream:
            head = stream.read(512)
    return head.startswith((b"ustar\0", b"ustar  \0"), 257) or (
        source.extension == "tar" and b"\0" in head
    )


def read_tar(source: Source) -> Iterator[Member]:
    import tarfile

    listing = ArchiveListing(source.options)
    with (
        source.open() as file,
        _unpacking(source, file) as stream,
        tarfile.open(fileobj=stream, mode="r:", encoding="utf-8") as archive,
    ):
        for entry in archive:
            # Even passing over a member means unpacking it.
            check_size(entry.offset_data + entry.size, limits.unpacked_bytes(source.size))
            [name] = _decode_names([entry.name.encode(errors="surrogateescape")], None)
            if entry.isfile():
                load = partial(_untarred, archive, entry)
                yield Member(name.removeprefix("./"), load, left_out=listing.left_out(name))


def _untarred(archive: "TarFile", entry: "TarInfo") -> bytes:
    check_member_size(entry.size)
    file = archive.extractfile(entry)
    return file.read() if file else b""


def _unpacking(source: Source, file: BinaryIO) -> BinaryIO:
    """`file`, which is open on `source`, as a stream of what it unpacks to."""
    match = _COMPRESSED.match(source.head)
    return importlib.import_module(str(match.lastgroup)).open(file) if match else file


def read_compressed(source: Source) -> Iterator[Member]:
    def load() -> bytes:
        with source.open() as file, _unpacking(source, file) as stream:
            # Measured first, so that a file past the limit costs no memory.
            size = 0
            while chunk := stream.read(limits.MB):
                size += len(chunk)
                check_member_size(size)
            stream.seek(0)
            return stream.read(size)

    name, extension = os.path.splitext(os.path.basename(source.name))
    yield Member(name if extension.lower() in (".gz", ".bz2", ".xz") else name + extension, load)


TAR = Format(Evidence.SIGNATURE, is_tar, read_tar)
ZIPPED = Format(Evidence.SHARED_SIGNATURE, lambda source: source.head.startswith(ZIP), read_zip)
COMPRESSED = Format(
    Evidence.SHARED_SIGNATURE, lambda source: _COMPRESSED.match(source.head), read_compressed
)
