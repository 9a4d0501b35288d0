"""The system's own dialogs for choosing files and folders."""

import os
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QLineEdit, QWidget

from docgrove.gui.widgets import button, named, row

Chosen = Callable[[Path], object]


class FolderField(QWidget):
    """A folder that can be typed or chosen."""

    def __init__(self, caption: str, text: str = "", placeholder: str = "") -> None:
        super().__init__()
        self.line = named(QLineEdit(text, placeholderText=placeholder), caption)
        browse = button(
            "Choose…", lambda: choose_folder(self, caption, lambda to: self.line.setText(str(to)))
        )
        self.setLayout(row(self.line, browse))
        self.setFocusProxy(self.line)

    @property
    def path(self) -> Path | None:
        """A window has no current folder that its user knows of, so paths start from home."""
        text = self.line.text().strip()
        return Path.home() / os.path.expanduser(text) if text else None


def choose_folder(parent: QWidget, caption: str, chosen: Chosen, start: Path | None = None) -> None:
    dialog = _dialog(parent, caption, QFileDialog.FileMode.Directory, lambda got: chosen(got[0]))
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    if start:
        dialog.setDirectory(str(start))
    dialog.open()


def choose_files(parent: QWidget, caption: str, chosen: Callable[[list[Path]], object]) -> None:
    _dialog(parent, caption, QFileDialog.FileMode.ExistingFiles, chosen).open()


def choose_file(parent: QWidget, caption: str, kinds: str, chosen: Chosen) -> None:
    dialog = _dialog(parent, caption, QFileDialog.FileMode.ExistingFile, lambda got: chosen(got[0]))
    dialog.setNameFilter(kinds)
    dialog.open()


def choose_new_file(parent: QWidget, caption: str, name: str, chosen: Chosen) -> None:
    dialog = _dialog(parent, caption, QFileDialog.FileMode.AnyFile, lambda got: chosen(got[0]))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(Path(name).suffix)
    dialog.selectFile(name)
    dialog.open()


def _dialog(
    parent: QWidget, caption: str, mode: QFileDialog.FileMode, then: Callable[[list[Path]], object]
) -> QFileDialog:
    dialog = QFileDialog(parent, caption, str(Path.home()))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setFileMode(mode)
    dialog.accepted.connect(lambda: then([Path(name) for name in dialog.selectedFiles()]))
    return dialog
