"""What the window remembers between launches."""

from pathlib import Path

import platformdirs
from PySide6.QtCore import QByteArray, QSettings

from docgrove.engine.library.library import default_folder

_RECENT_LIBRARIES = 8


class Preferences:
    def __init__(self) -> None:
        file = platformdirs.user_config_path("docgrove", appauthor=False) / "window.ini"
        self._settings = QSettings(str(file), QSettings.Format.IniFormat)

    @property
    def theme(self) -> str:
        return str(self._settings.value("theme", "system"))

    @theme.setter
    def theme(self, name: str) -> None:
        self._settings.setValue("theme", name)

    @property
    def shows_folders(self) -> bool:
        """Whether the left pane was left on Folders."""
        return bool(self._settings.value("folders", False, bool))

    @shows_folders.setter
    def shows_folders(self, shown: bool) -> None:
        self._settings.setValue("folders", shown)

    @property
    def chosen_library(self) -> Path | None:
        """The one that was last chosen in the window, if it is still there."""
        name = self._settings.value("library")
        return Path(name) if isinstance(name, str) and Path(name).is_dir() else None

    @chosen_library.setter
    def chosen_library(self, folder: Path) -> None:
        self._settings.setValue("library", str(folder))

    def layout(self, part: str) -> QByteArray:
        state = self._settings.value(f"layout/{part}")
        return state if isinstance(state, QByteArray) else QByteArray()

    def keep_layout(self, part: str, state: QByteArray) -> None:
        self._settings.setValue(f"layout/{part}", state)
        self._settings.sync()

    def recent_libraries(self) -> list[Path]:
        """The latest first, without those that have been deleted or unplugged."""
        return [folder for folder in self._recent() if folder.is_dir()]

    def note_library(self, folder: Path) -> None:
        folders = [folder, *(other for other in self._recent() if other != folder)]
        self._settings.setValue("recent", [str(each) for each in folders[:_RECENT_LIBRARIES]])

    def _recent(self) -> list[Path]:
        names = self._settings.value("recent", [], list)
        return [Path(name) for name in names] if isinstance(names, list) else []


def library_name(folder: Path) -> str:
    return "My library" if folder == default_folder().resolve() else folder.name


def libraries_folder() -> Path:
    return platformdirs.user_data_path("docgrove", appauthor=False)


def library_folder(name: str) -> Path:
    from pathvalidate import sanitize_filename

    return libraries_folder() / (sanitize_filename(name, "_", max_len=80).strip(". ") or "Untitled")


def sample_folder() -> Path:
    """The sample has a library to itself, so that it never mixes with the user's documents."""
    return libraries_folder() / "Sample library"
