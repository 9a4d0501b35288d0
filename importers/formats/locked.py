"""A DOCX or PPTX with a password, which Office wraps in an OLE file."""

from typing import NoReturn

from importers.source import PASSWORD, Evidence, Format, Source, Unreadable


def read(source: Source) -> NoReturn:
    raise Unreadable(PASSWORD)


FORMAT = Format(Evidence.SIGNATURE, lambda source: "EncryptedPackage" in source.entries, read)
