"""Encrypted files: a DOCX or PPTX with a password, which Office wraps in an OLE file, and PGP."""

from typing import NoReturn

from docgrove.importers.source import PASSWORD, Evidence, Format, Source, Unreadable

_PGP = b"-----BEGIN PGP MESSAGE-----"


def recognises(source: Source) -> bool:
    return "encryptedpackage" in source.entries or source.opening.startswith(_PGP)


def read(source: Source) -> NoReturn:
    raise Unreadable(PASSWORD)


FORMAT = Format(Evidence.SIGNATURE, recognises, read)
