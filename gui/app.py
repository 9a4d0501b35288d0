"""Opens the window. Qt is imported late, so that a failure to load it can be explained."""

import signal
import sys
from pathlib import Path

from docgrove.engine.library.library import default_folder, open_remotely
from docgrove.engine.runtime.errors import DocgroveError
from docgrove.gui.diagnosis import why_no_window


def run(folder: Path | None) -> int:
    """With no folder, it opens the library that was last chosen in the window."""
    try:
        from docgrove.gui.preferences import Preferences

        preferences = Preferences()
        library = open_remotely(folder or preferences.chosen_library or default_folder())

        from docgrove.gui.application import start_application
    except ImportError as error:
        raise DocgroveError(why_no_window(str(error))) from error
    application = start_application()

    from docgrove.gui.window import MainWindow

    window = MainWindow(preferences, library)
    sys.excepthook = lambda kind, error, trace: window.report(error)
    for ending in (signal.SIGINT, signal.SIGTERM):
        signal.signal(ending, lambda *_: application.exit())
    window.show()
    application.exec()
    window.close()
    window.wait_until_closed()
    return 0
