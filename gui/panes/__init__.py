"""The parts of the main window, but for the preview and the charts."""
