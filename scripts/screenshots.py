"""Makes the pictures in docs/images, from the sample library.

    xvfb-run -s "-screen 0 1920x1080x24" python -m scripts.screenshots [FOLDER]

Given a folder, it fills that instead with every view and dialog, in both themes and at two sizes.
"""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from benchmarks.driving import click_place, dialog, drop_files, pause, search, settle
from docgrove.engine.library.library import default_folder, open_remotely
from docgrove.gui.application import start_application
from docgrove.gui.preferences import Preferences
from docgrove.gui.scope import Shelf
from docgrove.gui.window import MainWindow
from docgrove.resources import SAMPLE_LIBRARY

IMAGES = Path(__file__).parents[1] / "docs" / "images"
IN_THE_DOCS = {
    "light": {"window", "search", "teach", "export", "mail", "inbox", "moves"},
    "dark": {"map"},
}
SIZES = (1280, 720), (1920, 1080)
# The search box's clear button takes a moment to go.
_FADING_MS = 250
# The sample in the folders of someone who keeps some, by words of the files' names.
_FOLDERS = {
    "Home/Baking": "loaf buns Focaccia crust sourdough Pizza bread",
    "Home/Garden": "rotation tomatoes allotment compost swap Slugs sowing",
    "Money/Tax": "tax penalty expenses",
    "Car": "XJ6 clutch car wheel owners E-Type Service",
    "Computer": "computer panic iMac Linux Mac Software",
    "Walking": "path hiking ridge compass",
    "Wildlife": "jaguars Leopard lynx cat",
}
_DOWNLOADED = "Seeded Slugs Checklist Service Linux Watching choir singers concert voice"

Scene = tuple[str, QWidget]


def views(window: MainWindow) -> Iterator[Scene]:
    space = window.workspace
    show_document(window, "A plain white loaf")
    yield "window", window
    show_document(window, "Your draft tax return")
    yield "mail", window
    click_place(window, Shelf.ALL)
    for index, name in enumerate(("overview", "map", "time"), start=1):
        space.centre.views.setCurrentIndex(index)
        yield name, window
    space.centre.views.setCurrentIndex(0)
    for name, query in (("search", "jaguar"), ("misspelt", "sourdouhg"), ("nothing", "qqzz")):
        search(window, query)
        yield name, window
    space.search.clear()
    space.sidebar.lenses.setCurrentIndex(2)
    yield "concepts", window
    space.sidebar.lenses.setCurrentIndex(0)
    click_place(window, Shelf.COPIES)
    yield "copies", window


def dialogs(window: MainWindow) -> Iterator[Scene]:
    do = window.commands
    show_document(window, "Focaccia for a crowd")
    do.group_like.trigger()
    dialog(window).name.setText("Baking")
    yield "teach", dialog(window)
    dialog(window).accept()
    settle(window)
    for name in ("review", "rename", "move", "sort", "remove", "manage_sources", "export"):
        getattr(do, name).trigger()
        yield name, dialog(window)
        dialog(window).reject()
    do.regroup.trigger()
    yield "regroup", dialog(window)
    dialog(window).more.click()
    yield "settings", dialog(window)
    dialog(window).compare.click()
    yield "compare", dialog(window)
    dialog(window).reject()
    dialog(window).reject()


def tour(window: MainWindow, documents: Path) -> Iterator[Scene]:
    yield "welcome", window
    drop_files(window, documents)
    settle(window)
    yield from views(window)
    yield from dialogs(window)
    damaged = documents / "Damaged.pdf"
    damaged.write_bytes(b"%PDF-1.7\n")
    window.commands.sync.trigger()
    settle(window)
    click_place(window, Shelf.SKIPPED)
    yield "skipped", window
    damaged.unlink()
    yield from filing(window, Path.home())


def filing(window: MainWindow, home: Path) -> Iterator[Scene]:
    for path in SAMPLE_LIBRARY.iterdir():
        words = set(path.stem.split())
        places = {"../Downloads": _DOWNLOADED, **_FOLDERS}
        if place := next(
            (name for name, signs in places.items() if words & {*signs.split()}), None
        ):
            folder = Path(os.path.normpath(home / "Archive" / place))
            folder.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, folder)
    window.open_library(Path(tempfile.mkdtemp(dir=home)) / "Library")
    drop_files(window, home / "Archive")
    settle(window)
    window.workspace.sidebar.lenses.setCurrentIndex(1)
    window.workspace.filer.mark_inbox(str(home / "Downloads"))
    settle(window)
    yield "inbox", window
    window.workspace.centre.filing.inbox.file.click()
    yield "moves", dialog(window)
    dialog(window).reject()


def show_document(window: MainWindow, title: str) -> None:
    """Goes to its top-level group, and selects it there."""
    space = window.workspace
    search(window, f'title:"{title}"')
    found = set(space.browser.scope.documents() or ())
    space.search.clear()
    group = next(g for g in space.browser.snapshot.outline.tree.groups if found & {*g.members()})
    click_place(window, group.id)
    documents = space.centre.documents
    documents.view.selectRow(next(at for at, id_ in enumerate(documents.rows.ids) if id_ in found))
    settle(window)


def with_few_colours(image: QImage) -> QImage:
    """Keeps 256, which makes the file far smaller. Flat colours go before the edges of letters."""
    image = image.convertToFormat(QImage.Format.Format_ARGB32)
    pixels = np.frombuffer(image.constBits(), np.uint32)
    flat = (pixels == np.roll(pixels, 1)) & (pixels == np.roll(pixels, image.width()))
    colours, which = np.unique(pixels, return_inverse=True)
    commonest = colours[np.argsort(-np.bincount(which, 1 + 100 * flat))[:256]].tolist()
    return image.convertToFormat(QImage.Format.Format_Indexed8, commonest)


def main(everything: Path | None, home: Path) -> None:
    for name in [name for name in os.environ if name.startswith(("XDG_", "DOCGROVE_"))]:
        del os.environ[name]
    os.environ["HOME"] = str(home)
    documents = Path(shutil.copytree(SAMPLE_LIBRARY, home / "Documents" / "Papers"))
    _application = start_application()
    folder = everything or IMAGES
    folder.mkdir(parents=True, exist_ok=True)
    for theme, wanted in IN_THE_DOCS.items():
        preferences = Preferences()
        preferences.shows_folders = False
        window = MainWindow(preferences, open_remotely(default_folder()))
        window.set_theme(theme)
        window.show()
        for name, widget in tour(window, documents):
            for width, height in SIZES if everything and widget is window else SIZES[:1]:
                window.resize(width, height)
                settle(window)
                pause(_FADING_MS)
                image = widget.grab().toImage()
                if everything:
                    image.save(str(folder / f"{name}-{theme}-{width}.png"))
                elif name in wanted:
                    with_few_colours(image).save(str(folder / f"{name}.png"), quality=0)
        window.close()
        window.wait_until_closed()
        shutil.rmtree(default_folder())


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]).absolute() if sys.argv[1:] else None, Path(scratch))
