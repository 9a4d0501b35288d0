"""The main window, which shows one library at a time."""

import threading
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QMainWindow

from docgrove.engine.library.library import Library, default_folder, open_remotely
from docgrove.engine.store.folder import DATABASE
from docgrove.gui.commands import Commands
from docgrove.gui.dialogs.files import choose_folder
from docgrove.gui.dialogs.frame import NameDialog
from docgrove.gui.menus import make_menus
from docgrove.gui.operations import plain_sentence
from docgrove.gui.preferences import (
    Preferences,
    libraries_folder,
    library_folder,
    library_name,
    sample_folder,
)
from docgrove.gui.theme import apply_theme
from docgrove.gui.wording import quoted
from docgrove.gui.workspace import Workspace
from docgrove.resources import SAMPLE_LIBRARY

_FIRST_SIZE = QSize(1280, 800)
_TITLE_BAR = 40


class MainWindow(QMainWindow):
    def __init__(self, preferences: Preferences, library: Library) -> None:
        super().__init__()
        self.preferences = preferences
        self._closing: list[threading.Thread] = []
        # Where documents go that are added while the sample is on show.
        self._own_folder = default_folder()
        self._apply_theme()
        self.setAcceptDrops(True)
        if not self.restoreGeometry(preferences.layout("window")):
            room = self.screen().availableGeometry()
            self.resize(_FIRST_SIZE.boundedTo(room.size()))
            if room.height() < _FIRST_SIZE.height() + _TITLE_BAR:
                self.setWindowState(Qt.WindowState.WindowMaximized)
        self._open(library)
        QApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)

    def open_library(self, folder: Path) -> None:
        self.preferences.chosen_library = folder
        if folder.resolve() != self.workspace.folder:
            self._leave()
            self._open(open_remotely(folder))

    def new_library(self) -> None:
        def make(name: str) -> None:
            self.open_library(library_folder(name))

        NameDialog(self.workspace, "Name the new library", "Create", "", make).open()

    def choose_library(self) -> None:
        def open_if_one(folder: Path) -> None:
            # Opening would make one, and a folder of documents is no place for it.
            if (folder / DATABASE).exists():
                self.open_library(folder)
            else:
                self.workspace.failure.say(
                    f"{quoted(folder.name)} is not a Docgrove library.",
                    ("Add its documents to this one", lambda: self.add([folder])),
                )

        choose_folder(self.workspace, "Open a library", open_if_one, libraries_folder())

    def open_sample(self) -> None:
        self.open_library(sample_folder())

    def open_own_library(self) -> None:
        self.open_library(self._own_folder)

    def add(self, paths: Sequence[Path]) -> None:
        if self._shows_sample:
            self.open_own_library()
        self.workspace.sources.add(paths, "No new documents were found there")

    def add_account(self) -> None:
        if self._shows_sample:
            self.open_own_library()
        self.workspace.sources.add_account()

    def set_theme(self, name: str) -> None:
        self.preferences.theme = name
        self._apply_theme()

    def report(self, error: BaseException) -> None:
        self.workspace.show_failure(plain_sentence(error))

    def wait_until_closed(self) -> None:
        for closer in self._closing:
            closer.join()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(_dropped_paths(event)))

    def dropEvent(self, event: QDropEvent) -> None:
        # A plain accept could be taken as a move, after which a file manager deletes the files.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.add(_dropped_paths(event))

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.workspace.operations.closed:
            self.preferences.keep_layout("window", self.saveGeometry())
            self._leave()

    @property
    def _shows_sample(self) -> bool:
        return self.workspace.folder == sample_folder().resolve()

    def _open(self, library: Library) -> None:
        folder = library.folder
        self.workspace = workspace = Workspace(library, self.preferences)
        self.commands = Commands(self)
        self.setMenuBar(make_menus(self, self.commands))
        self.setCentralWidget(workspace)
        self.setWindowTitle(library_name(folder))
        self.preferences.note_library(folder)
        workspace.welcome.folder_wanted.connect(self.commands.add_folder.trigger)
        workspace.welcome.account_wanted.connect(self.add_account)
        workspace.welcome.sample_wanted.connect(self.open_sample)
        if self._shows_sample:
            own = "Go to my library", self.open_own_library
            workspace.status.name_library("Sample library", own)
            workspace.sources.add([SAMPLE_LIBRARY])
        else:
            self._own_folder = folder

    def _leave(self) -> None:
        self._closing.append(self.workspace.leave())

    def _apply_theme(self) -> None:
        apply_theme(self.preferences.theme)


def _dropped_paths(event: QDropEvent) -> list[Path]:
    return [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
