"""The log file, which holds the detail behind an error's plain sentence."""

import logging
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

import platformdirs

_BYTES = 1_000_000


def start_logging() -> Path:
    """Gives the file. If it cannot be written, Docgrove goes on without."""
    path = platformdirs.user_log_path("docgrove", False) / "docgrove.log"
    handler: logging.Handler = logging.NullHandler()
    with suppress(OSError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        handler = RotatingFileHandler(
            path, "a", _BYTES, 1, encoding="utf-8", delay=True, errors="backslashreplace"
        )
    logging.raiseExceptions = False
    logging.basicConfig(handlers=[handler], format="%(asctime)s %(name)s: %(message)s")
    logging.captureWarnings(True)
    return path
