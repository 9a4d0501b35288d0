"""Puts Docgrove in a Linux desktop's applications menu."""

import re
import shutil
import sys

import platformdirs

from docgrove.resources import FOLDER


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
