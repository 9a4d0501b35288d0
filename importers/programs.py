"""The outside programs and optional packages that some formats need."""

import ctypes
import glob
import importlib.util
import os
import shutil
import signal
import struct
import subprocess
import sys
import tempfile
from functools import cache

from docgrove.importers.source import DAMAGED, Unreadable

# An installer on Windows, or Homebrew for a program started from the Finder, leaves PATH alone.
_FOLDERS = (
    "/opt/homebrew/bin",
    "/usr/local/bin",
    r"C:\Program Files\Tesseract-OCR",
    r"C:\Program Files\gs\*\bin",
)
_COMMANDS = {"ghostscript": ("gs", "gswin64c", "gswin32c"), "tesseract": ("tesseract",)}
_SET_QUOTA_AND_TERMINATE, _KILL_ON_JOB_CLOSE, _EXTENDED_LIMITS = 0x101, 0x2000, 9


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
        with subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=folder,
            env=os.environ | settings,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            # The alarm ends the program even if this process is killed first.
            preexec_fn=None if sys.platform == "win32" else lambda: signal.alarm(seconds + 5),
        ) as process:
            try:
                _end_with_this_process(process.pid)
                output, _ = process.communicate(given, seconds)
            except subprocess.TimeoutExpired:
                raise Unreadable(f"over the time limit of {seconds} seconds") from None
            finally:
                process.kill()
    if process.returncode:
        raise Unreadable(DAMAGED)
    return output


def _end_with_this_process(pid: int) -> None:
    """Windows leaves a killed worker's children running, unless they are in a job object."""
    if sys.platform == "win32":
        kernel, job = _job_object()
        child = ctypes.c_void_p(kernel.OpenProcess(_SET_QUOTA_AND_TERMINATE, False, pid))
        kernel.AssignProcessToJobObject(job, child)
        kernel.CloseHandle(child)


@cache
def _job_object() -> tuple[ctypes.CDLL, ctypes.c_void_p]:
    """Only this process has its handle, so it closes when this process ends."""
    kernel = ctypes.WinDLL("kernel32")  # type: ignore[attr-defined, unused-ignore]
    kernel.CreateJobObjectW.restype = kernel.OpenProcess.restype = ctypes.c_void_p
    job = ctypes.c_void_p(kernel.CreateJobObjectW(None, None))
    # JOBOBJECT_EXTENDED_LIMIT_INFORMATION has 144 bytes, with its flags after two 64-bit times.
    information = struct.pack("<16xI124x", _KILL_ON_JOB_CLOSE)
    kernel.SetInformationJobObject(job, _EXTENDED_LIMITS, information, len(information))
    return kernel, job
