"""Says in plain words why no window could be opened. It must not import Qt."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

_WITHOUT_A_WINDOW = "The commands work without a window: see `docgrove --help`."
_ODD_PACKAGES = {"libglib-2.0.so.0": "libglib2.0-0", "libgthread-2.0.so.0": "libglib2.0-0"}


def why_no_window(complaint: str) -> str:
    """`complaint` is what Qt or the system's loader said."""
    if sys.platform == "linux":
        if not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
            return f"There is no display to open the window on. {_WITHOUT_A_WINDOW}"
        if missing := _missing_libraries():
            return libraries_wanted(missing)
        if display := re.search(r"could not connect to display (\S+)", complaint):
            return f"The display {display[1]} does not answer. {_WITHOUT_A_WINDOW}"
    return f"The window could not be opened: {complaint.strip()}\n{_WITHOUT_A_WINDOW}"


def libraries_wanted(names: Sequence[str]) -> str:
    packages = dict.fromkeys(map(_debian_package, names))
    return (
        f"The window needs system libraries that this computer lacks: {', '.join(names)}.\n"
        f"On Debian or Ubuntu: sudo apt install {' '.join(packages)}\n{_WITHOUT_A_WINDOW}"
    )


def _missing_libraries() -> list[str]:
    """All of them, where the loader itself would name only the first."""
    qt, ldd = find_spec("PySide6"), shutil.which("ldd")
    if not (qt and qt.origin and ldd):
        return []
    plugin = Path(qt.origin).parent / "Qt" / "plugins" / "platforms" / "libqxcb.so"
    english = {**os.environ, "LC_ALL": "C"}
    listed = subprocess.run([ldd, plugin], capture_output=True, text=True, env=english).stdout
    return sorted(set(re.findall(r"(\S+) => not found", listed)))


def _debian_package(library: str) -> str:
    name, _, version = library.lower().partition(".so.")
    return _ODD_PACKAGES.get(library) or name + "-" * name[-1].isdigit() + version
