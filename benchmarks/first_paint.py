"""Runs Docgrove's own entry point, and prints the time at which its tree is first painted."""

import time

from docgrove import main
from docgrove.gui import app


def open_remotely(folder, real=app.open_remotely):
    """Qt is first needed here, as it is in an ordinary launch."""
    library = real(folder)

    from PySide6.QtWidgets import QApplication, QTreeWidget

    from docgrove.gui.panes.group_tree import GroupTree

    def paint_and_quit(tree, event):
        QTreeWidget.paintEvent(tree, event)
        print(time.time(), flush=True)
        QApplication.exit()

    # The tree stays hidden until the library has been read.
    GroupTree.paintEvent = paint_and_quit
    return library


if __name__ == "__main__":
    app.open_remotely = open_remotely
    main.main()
