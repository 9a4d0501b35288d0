"""Documents that are zip files."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from docgrove.importers import limits
from docgrove.importers.markup import parse_xml
from docgrove.importers.source import PASSWORD, Source, Unreadable, check_member_size, check_size

if TYPE_CHECKING:
    from lxml.etree import _Element


class Package:
    """A zip that is one document, whose parts share one limit on size."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._unpacked = 0
        self.names = frozenset(archive.namelist())

    def data(self, name: str) -> bytes:
        entry = self._archive.getinfo(name)
        self._unpacked += entry.file_size
        check_size(self._unpacked, limits.TEXT_BYTES)
        return unzipped(self._archive, entry)

    def xml(self, name: str) -> "_Element":
        """The root of a part; of a missing part, an empty element."""
        return parse_xml(self.data(name) if name in self.names else b"<missing/>")


@contextmanager
def open_package(source: Source) -> Iterator[Package]:
    with source.open() as file, zipfile.ZipFile(file) as archive:
        yield Package(archive)


def unzipped(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    if entry.flag_bits & 1:
        raise Unreadable(PASSWORD)
    check_member_size(entry.file_size)
    try:
        with archive.open(entry) as file:
            # Asking for a size keeps a member that lies about its own from filling memory.
            return file.read(entry.file_size + 1)
    except NotImplementedError:
        raise Unreadable("unsupported kind of zip compression") from None
