"""The outside programs and optional packages that some formats need."""

import glob
import importlib.util
import os
import shutil

# An installer on Windows, or Homebrew for a program started from the Finder, leaves PATH alone.
_FOLDERS = (
    "/opt/homebrew/bin",
    "/usr/local/bin",
    r"C:\Program Files\Tesseract-OCR",
    r"C:\Program Files\gs\*\bin",
)
_COMMANDS = {"ghostscript": ("gs", "gswin64c", "gswin32c"), "tesseract": ("tesseract",)}


def find(program: str) -> str | None:
    usual = [folder for pattern in _FOLDERS for folder in glob.glob(pattern)]
    path = os.pathsep.join([os.environ.get("PATH", ""), *usual])
    return next(filter(None, (shutil.which(name, path=path) for name in _COMMANDS[program])), None)


def present() -> frozenset[str]:
    extras = ["pst"] if importlib.util.find_spec("pypff") else []
    return frozenset([*filter(find, _COMMANDS), *extras])
