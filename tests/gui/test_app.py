import os
import subprocess
import sys
from pathlib import Path

import pytest

from docgrove.gui.desktop import install_entry
from docgrove.gui.diagnosis import libraries_wanted

ROOT = Path(__file__).parents[2]


def test_the_entry_point_shows_a_stored_tree_and_quits_cleanly(open_library, papers):
    library = open_library()
    library.add([papers])
    call = [sys.executable, "-m", "benchmarks.first_paint", "--library", library.folder]
    done = subprocess.run(call, cwd=ROOT, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_without_a_display_it_says_so_in_plain_words():
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM", "XDG_SESSION_TYPE")
    bare = {name: value for name, value in os.environ.items() if name not in hidden}
    call = [sys.executable, ROOT / "main.py"]
    done = subprocess.run(call, env=bare, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith("There is no display")


def test_missing_libraries_are_named_with_their_packages():
    message = libraries_wanted(["libEGL.so.1", "libxcb-cursor.so.0", "libxkbcommon-x11.so.0"])
    assert "apt install libegl1 libxcb-cursor0 libxkbcommon-x11-0\n" in message


@pytest.mark.skipif(sys.platform != "linux", reason="desktop entries are for Linux")
def test_the_desktop_entry_starts_this_installation(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.setattr(sys, "executable", "/opt/100% $mine/python")
    install_entry()
    entry = (tmp_path / "applications" / "docgrove.desktop").read_text()
    assert f'Exec="/opt/100%% \\\\$mine/python" "{ROOT / "main.py"}"\n' in entry
    assert list(tmp_path.glob("icons/**/docgrove.svg"))


def test_the_window_loads_neither_numpy_nor_the_readers_as_it_starts():
    code = "import sys, docgrove.gui.window; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "docgrove.importers.reading"}.intersection(loaded)
