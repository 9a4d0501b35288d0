"""The outside programs and optional packages that some formats need."""

import glob
import importlib.util
import os
import shutil
import signal
import subprocess
import sys
import tempfile

from docgrove.importers.source import DAMAGED, Unreadable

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


def run(command: list[str], given: bytes, seconds: int) -> bytes:
    """What a program prints when it is fed `given`."""
    # Ghostscript lets a document read and write in the temporary folder, so it gets an empty one.
    with tempfile.TemporaryDirectory(prefix="docgrove-", ignore_cleanup_errors=True) as folder:
        settings = {"TMPDIR": folder, "TEMP": folder, "OMP_THREAD_LIMIT": "1", "GS_OPTIONS": ""}
        try:
            done = subprocess.run(
                command,
                input=given,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                cwd=folder,
                env=os.environ | settings,
                timeout=seconds,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
                # The alarm ends the program even if this process is killed first.
                preexec_fn=None if sys.platform == "win32" else lambda: signal.alarm(seconds + 5),
            )
        except subprocess.TimeoutExpired:
            raise Unreadable(f"over the time limit of {seconds} seconds") from None
    if done.returncode:
        raise Unreadable(DAMAGED)
    return done.stdout
