"""Handing a document to its default program, or showing it in its folder."""

import logging
import stat
import sys
import tempfile
from functools import cache
from pathlib import Path

from PySide6.QtCore import QProcess, QUrl
from PySide6.QtGui import QDesktopServices

from docgrove.engine.library.library import Library
from docgrove.engine.records import Entry

# The system runs some files when asked to open them, so only these are ever handed to it.
_DOCUMENT_SUFFIXES = (
    ".txt .md .markdown .pdf .ps .doc .docx .odt .rtf .pptx .epub .html .htm .xhtml .mht .mhtml "
    ".xml .csv .eml .emlx .msg .png .jpg .jpeg .tif .tiff"
)


def file_to_open(library: Library, entry: Entry) -> Path:
    """The user's own file if it is plainly a document, and otherwise a read-only copy that is."""
    from pathvalidate import sanitize_filename

    path = Path(entry.path)
    if entry.part is None and _is_document(path) and _is_document(path.resolve(strict=True)):
        return path
    name, content = library.original(entry.id)
    name = sanitize_filename(name, "_", max_len=120) or "document"
    if not _is_document(Path(name)):
        name += ".eml" if entry.format == "email" else f".{entry.format}"
    if not _is_document(Path(name)):
        name, content = f"{name}.txt", library.text(entry.id).encode()
    copy = Path(tempfile.mkdtemp(dir=_copies_folder().name)) / name
    copy.write_bytes(content)
    # So that nobody saves their changes into a file that is about to be deleted.
    copy.chmod(stat.S_IRUSR)
    return copy


def open_file(path: Path) -> bool:
    return QDesktopServices.openUrl(QUrl.fromLocalFile(path))


def show_in_folder(path: Path) -> None:
    if sys.platform == "darwin":
        QProcess.startDetached("open", ["-R", str(path)])
    elif sys.platform == "win32":
        QProcess.startDetached("explorer", ["/select,", str(path)])
    else:
        open_file(next(folder for folder in path.parents if folder.is_dir()))


def show_log() -> None:
    for handler in logging.getLogger().handlers:
        if isinstance(handler, logging.FileHandler):
            file = Path(handler.baseFilename)
            open_file(file if file.exists() else file.parent)


def _is_document(path: Path) -> bool:
    return path.suffix.lower() in _DOCUMENT_SUFFIXES.split()


@cache
def _copies_folder() -> "tempfile.TemporaryDirectory[str]":
    """Private to the user, and deleted when Docgrove exits."""
    return tempfile.TemporaryDirectory(prefix="docgrove-", ignore_cleanup_errors=True)
