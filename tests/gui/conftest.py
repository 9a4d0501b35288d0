import gc

import pytest

from benchmarks import driving
from docgrove.engine.library.library import Library, open_remotely
from docgrove.gui.preferences import Preferences
from docgrove.gui.window import MainWindow
from tests.writing import write_library


@pytest.fixture
def launch(qtbot, tmp_path, monkeypatch, open_library):
    """Opens the real window, as a user who has never run it."""
    monkeypatch.setattr("platformdirs.user_config_path", lambda *_, **__: tmp_path / "settings")
    monkeypatch.setattr("platformdirs.user_data_path", lambda *_, **__: tmp_path / "data")
    monkeypatch.setattr(driving, "PATIENCE_SECONDS", 120)
    windows = []

    def launched(folder=tmp_path / "library", remote=False):
        """Unless `remote`, the library stays in this process, and shares its warm workers."""
        library = open_remotely(folder) if remote else Library(folder)
        windows.append(window := MainWindow(Preferences(), library))
        with qtbot.waitActive(window):
            window.show()
            window.activateWindow()
        driving.settle(window)
        return window

    # As in the application: a collection on another thread would delete widgets there.
    gc.disable()
    yield launched
    for window in windows:
        window.close()
        window.wait_until_closed()
        window.deleteLater()
    driving.pause(1)
    gc.collect(0)
    gc.enable()


@pytest.fixture
def papers(tmp_path):
    """Eight documents each on baking, astronomy and football."""
    return write_library(tmp_path / "papers")


@pytest.fixture
def window(launch, papers):
    window = launch()
    driving.drop_files(window, papers)
    driving.settle(window)
    return window


@pytest.fixture
def handed_over(monkeypatch):
    """The files that the system was asked to open."""
    files = []
    monkeypatch.setattr("docgrove.gui.desktop.open_file", lambda path: files.append(path) or True)
    return files
