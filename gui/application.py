"""Starts Qt, and sets Python up so that background threads cannot hold up the window."""

import gc
import logging
import os
import sys

from PySide6.QtCore import Qt, QTimer, QtMsgType, qInstallMessageHandler
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from docgrove.gui.diagnosis import why_no_window
from docgrove.resources import FOLDER

# Each call from Qt into Python waits this long for a busy thread, and one frame makes hundreds.
_SWITCH_SECONDS = 0.0002
_COLLECTION_MS = 250

log = logging.getLogger("qt")


def start_application() -> QApplication:
    gc.disable()
    sys.setswitchinterval(_SWITCH_SECONDS)
    application = _connect_to_display()
    application.setApplicationName("docgrove")
    application.setApplicationDisplayName("Docgrove")
    application.setDesktopFileName("docgrove")
    application.setWindowIcon(QIcon(str(FOLDER / "icon.svg")))
    _collect_garbage_here(application)
    return application


def _connect_to_display() -> QApplication:
    complaints: list[str] = []

    def listen(kind: QtMsgType, context: object, message: str) -> None:
        complaints.append(message)
        if kind == QtMsgType.QtFatalMsg:
            # Qt aborts as soon as this returns.
            print(why_no_window("\n".join(complaints)), file=sys.stderr, flush=True)
            os._exit(1)

    qInstallMessageHandler(listen)
    application = QApplication(["docgrove"])
    qInstallMessageHandler(lambda kind, context, message: log.warning(message))
    return application


def _collect_garbage_here(application: QApplication) -> None:
    """Left to itself, Python would delete widgets on any thread, and pause at any moment.

    Young objects are collected often. A full collection waits until the user looks away.
    """

    def collect_all(state: Qt.ApplicationState) -> None:
        if state != Qt.ApplicationState.ApplicationActive:
            gc.collect()

    gc.freeze()
    timer = QTimer(application, interval=_COLLECTION_MS)
    timer.timeout.connect(lambda: gc.collect(1))
    timer.start()
    application.applicationStateChanged.connect(collect_all)
