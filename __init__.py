"""Docgrove: an offline organiser for files and mail. docs/api.md describes these names."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from docgrove.engine.library.library import Library
    from docgrove.engine.records import Login, Recipe, Source
    from docgrove.engine.runtime.errors import DocgroveError
    from docgrove.engine.runtime.progress import Progress

__all__ = ["DocgroveError", "Library", "Login", "Progress", "Recipe", "Source"]


def __getattr__(name: str) -> object:
    """Every worker imports this package, and few of them need a whole library."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = "runtime.errors" if name == "DocgroveError" else "library.library"
    return getattr(import_module(f"{__name__}.engine.{module}"), name)
