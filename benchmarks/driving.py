"""Works the real window as a user would. The tests and the screenshots use it too."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import PySide6
from PySide6.QtCore import QEvent, QEventLoop, QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDragMoveEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QWidget

from docgrove.gui.scope import Place
from docgrove.gui.window import MainWindow

PATIENCE_SECONDS = 1800


def pause(milliseconds: int) -> None:
    """Runs the event loop. QTest.qWait would hold Python's lock, and starve the other threads."""
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError("The window did not get there.")
        pause(10)


def settle(window: MainWindow) -> None:
    """Until every request has been answered, and showing the answers has led to no more."""

    def idle() -> bool:
        return window.workspace.operations.idle and not window.workspace.search.typing

    while True:
        wait_until(idle)
        pause(10)
        window.repaint()
        pause(1)
        if idle():
            return


def drop(target: QWidget, load: QMimeData, at: QPoint) -> None:
    actions = Qt.DropAction.CopyAction | Qt.DropAction.MoveAction
    details = actions, load, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    # Older Qt takes only a whole point, which newer Qt deprecates.
    point = QPointF(at) if PySide6.__version_info__ >= (6, 12) else at
    for kind in (QDragEnterEvent, QDragMoveEvent, QDropEvent):
        QApplication.sendEvent(target, kind(point, *details))


def drop_files(window: MainWindow, *paths: Path) -> None:
    load = QMimeData()
    load.setUrls([QUrl.fromLocalFile(path) for path in paths])
    drop(window, load, window.rect().center())


def click_place(window: MainWindow, place: Place) -> None:
    tree = window.workspace.sidebar.tree
    tree.scrollToItem(tree.item_of(place))
    at = tree.visualItemRect(tree.item_of(place)).center()
    QTest.mouseClick(tree.viewport(), Qt.MouseButton.LeftButton, pos=at)
    settle(window)


def search(window: MainWindow, query: str) -> None:
    box = window.workspace.search
    box.begin()
    QTest.keyClicks(box, query)
    settle(window)


def dialog(window: MainWindow) -> Any:
    """The one that was opened last."""
    settle(window)
    return [each for each in window.findChildren(QDialog) if each.isVisible()][-1]
