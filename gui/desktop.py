"""The desktop around the window: default programs, the file manager, the applications menu."""

import logging
import re
import shutil
import stat
import sys
import tempfile
from functools import cache
from pathlib import Path

import platformdirs
from PySide6.QtCore import QProcess, QUrl
from PySide6.QtGui import QDesktopServices

from docgrove.engine.library.library import Library
from docgrove.engine.records import Entry
from docgrove.resources import FOLDER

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


def install_entry() -> None:
    """The entry names this very installation, which need not be on the desktop's path."""
    shared = platformdirs.user_data_path()
    entry = shared / "applications" / "docgrove.desktop"
    picture = shared / "icons" / "hicolor" / "scalable" / "apps" / "docgrove.svg"
    for file in (entry, picture):
        file.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(FOLDER / "icon.svg", picture)
    command = " ".join(map(_argument, (sys.executable, str(FOLDER.parent / "main.py"))))
    text = (FOLDER / "docgrove.desktop").read_text(encoding="utf-8")
    entry.write_text(text.replace("Exec=docgrove", f"Exec={command}"), encoding="utf-8")


def _argument(text: str) -> str:
    """Escaped twice, as desktop entries ask: once as an argument, and once as a string."""
    escaped = re.sub(r'["`$\\]', r"\\\g<0>", text).replace("\\", "\\\\").replace("%", "%%")
    return f'"{escaped}"'
