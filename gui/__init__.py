"""The window. It reaches a library only through `gui.operations`."""
