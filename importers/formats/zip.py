"""Zip archives."""

import contextlib
from collections.abc import Iterator
from functools import partial

from docgrove.importers.clutter import is_wanted_member
from docgrove.importers.source import UNSUPPORTED, ZIP, Evidence, Format, Member, Source, Unreadable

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


def read(source: Source) -> Iterator[Member]:
    import zipfile

    from docgrove.importers.packages import unzipped

    if source.extension != "zip" and source.entries & _PACKAGE_PARTS:
        raise Unreadable(UNSUPPORTED)
    with source.open() as file, zipfile.ZipFile(file) as archive:
        for entry in archive.infolist():
            name = entry.filename
            if not entry.flag_bits & 0x800:
                # macOS and Linux write names in UTF-8 without setting the flag that says so.
                with contextlib.suppress(UnicodeError):
                    name = name.encode("cp437").decode()
            if not entry.is_dir() and is_wanted_member(name, source.options):
                yield Member(name, partial(unzipped, archive, entry))


FORMAT = Format(Evidence.SHARED_SIGNATURE, lambda source: source.head.startswith(ZIP), read)
