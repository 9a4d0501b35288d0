"""Runs Docgrove's own entry point, and prints the time at which its tree is first painted."""

import time

from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QApplication, QTreeWidget

import main
from gui.panes.group_tree import GroupTree


def paint_and_quit(tree: GroupTree, event: QPaintEvent) -> None:
    QTreeWidget.paintEvent(tree, event)
    print(time.time(), flush=True)
    QApplication.exit()


if __name__ == "__main__":
    # The tree stays hidden until the library has been read.
    GroupTree.paintEvent = paint_and_quit
    main.main()
