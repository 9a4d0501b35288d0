"""XML, parsed without the network or outside entities, and the zips of it that make documents."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING

from docgrove.importers import limits
from docgrove.importers.source import (
    DAMAGED,
    PASSWORD,
    Member,
    Source,
    Unreadable,
    check_member_size,
    check_size,
    unread,
)

if TYPE_CHECKING:
    import zipfile

    from lxml.etree import _Element

_COMMENT = re.compile(r"<!--(.*?)(?:-->|\Z)", re.DOTALL)
_PICTURE = re.compile(r"(?:/media|^Pictures)/[^/]+\.(?:gif|jpe?g|png|tiff?)$", re.IGNORECASE)
_SHORT_TEXT, _LARGER_THAN_A_LOGO = 500, 30_000


def comments(markup: str) -> str:
    """Whoever types Markdown or XML sees them as part of the text."""
    return "".join(f"\n{one.strip()}" for one in _COMMENT.findall(markup))


def row_line(cells: Iterable[str]) -> str:
    """A row of a sheet, with tabs between its cells and nowhere else."""
    return "\t".join(" ".join(cell.split()) for cell in cells).rstrip("\t")


def sheet_text(name: str, lines: Iterable[str]) -> str:
    """Its name, which a tab marks as such, its rows, and a blank line. Empty if it has no cells."""
    rows = "".join(f"{line}\n" for line in lines if line)
    return rows and f"{row_line([name])}\t\n{rows}\n"


def parse_xml(data: bytes) -> "_Element":
    from lxml import etree

    parser = etree.XMLParser(
        recover=True,
        huge_tree=True,
        no_network=True,
        resolve_entities="internal",
        remove_comments=True,
        remove_pis=True,
    )
    root = etree.fromstring(data, parser)
    if any(
        error.type_name in ("ERR_RESOURCE_LIMIT", "ERR_ENTITY_LOOP") for error in parser.error_log
    ):
        raise Unreadable("over the limit on nesting or entities in XML")
    if root is None:
        raise Unreadable(DAMAGED)
    return root


def local_name(element: "_Element") -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def attribute(element: "_Element", name: str) -> str:
    """In whatever namespace."""
    return next((value for key, value in element.items() if key.rpartition("}")[2] == name), "")


def texts(root: "_Element", name: str) -> tuple[str, ...]:
    found = ("".join(element.itertext()).strip() for element in root.iter(f"{{*}}{name}"))
    return tuple(filter(None, found))


def first_text(root: "_Element", *names: str) -> str:
    """The text of the first element of the first of these names that has any."""
    return next((text for name in names for text in texts(root, name)), "")


class Package:
    """A zip that is one document, whose parts share one limit on size."""

    def __init__(self, archive: "zipfile.ZipFile") -> None:
        self._archive = archive
        self._unpacked = 0
        self.names = frozenset(archive.namelist())

    def data(self, name: str) -> bytes:
        entry = self._archive.getinfo(name)
        self._unpacked += entry.file_size
        check_size(self._unpacked, limits.TEXT_BYTES)
        return unzipped(self._archive, entry)

    def size_of(self, names: Iterable[str]) -> int:
        return sum(self._archive.getinfo(name).file_size for name in names)

    def member(self, name: str, is_inline: bool = False) -> Member:
        """An embedded file, which has limits of its own."""
        load = partial(unzipped, self._archive, self._archive.getinfo(name))
        return Member(name.rpartition("/")[2], load, is_inline=is_inline)

    def pasted_scans(self, text: str) -> list[Member]:
        """Large pictures in a document of few words are likely to hold the rest of them."""
        entries = self._archive.infolist() if len(text) < _SHORT_TEXT else []
        if any(
            _PICTURE.search(one.filename) and one.file_size > _LARGER_THAN_A_LOGO for one in entries
        ):
            return [unread("pictures", "no text: pictures inside a document are not read by OCR")]
        return []

    def xml(self, name: str) -> "_Element":
        """The root of a part; of a missing part, an empty element."""
        return parse_xml(self.data(name) if name in self.names else b"<missing/>")


@contextmanager
def open_package(source: Source) -> Iterator[Package]:
    import zipfile

    with source.open() as file, zipfile.ZipFile(file) as archive:
        yield Package(archive)


def unzipped(archive: "zipfile.ZipFile", entry: "zipfile.ZipInfo") -> bytes:
    if entry.flag_bits & 1:
        raise Unreadable(PASSWORD)
    check_member_size(entry.file_size)
    try:
        with archive.open(entry) as file:
            # Asking for a size keeps a member that lies about its own from filling memory.
            return file.read(entry.file_size + 1)
    except NotImplementedError:
        raise Unreadable("unsupported kind of zip compression") from None
