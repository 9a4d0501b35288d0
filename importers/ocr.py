"""Reads pictures of text with Tesseract."""

from collections.abc import Iterable

from docgrove.importers import limits, programs
from docgrove.importers.document import AWAITS_OCR, Options
from docgrove.importers.source import Unreadable

_NOT_INSTALLED = "no text: this is a scan. To read it by OCR, install Tesseract and sync again"
# Each language makes Tesseract slower, and some systems install over a hundred.
_MOST_LANGUAGES = 5
_COMMON = ("eng", "deu", "fra", "spa", "ita", "por", "nld", "rus", "jpn", "chi_sim")


def is_installed() -> bool:
    return programs.find("tesseract") is not None


def read(pictures: Iterable[bytes], options: Options) -> list[str]:
    """Each must really be a picture: Tesseract takes anything else for a list of files to open."""
    tesseract = programs.find("tesseract")
    if tesseract is None:
        raise Unreadable(_NOT_INSTALLED)
    if not options.ocr:
        raise Unreadable(AWAITS_OCR)
    command = [tesseract, "stdin", "stdout", "-l", _languages(tesseract), "--dpi", "300"]
    return [
        programs.run(command, picture, limits.SECONDS_PER_SCANNED_PAGE).decode(errors="replace")
        for picture in pictures
    ]


def _languages(tesseract: str) -> str:
    listing = programs.run([tesseract, "--list-langs"], b"", limits.SECONDS_PER_SCANNED_PAGE)
    names = [
        name for name in listing.decode().splitlines()[1:] if name not in ("equ", "osd", "snum")
    ]
    ordered = [name for name in _COMMON if name in names] + [
        name for name in names if name not in _COMMON
    ]
    return "+".join(ordered[:_MOST_LANGUAGES])
