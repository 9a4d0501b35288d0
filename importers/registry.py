"""Finds the format of a source."""

import importlib
import pkgutil
from functools import cache

from docgrove.importers import formats
from docgrove.importers.source import Format, Source


def format_of(source: Source) -> Format:
    # Plain text comes last, and takes whatever is left.
    for candidate in _formats():
        if candidate.recognises(source):
            break
    return candidate


@cache
def _formats() -> list[Format]:
    names = sorted(module.name for module in pkgutil.iter_modules(formats.__path__))
    found = [importlib.import_module(f"{formats.__name__}.{name}").FORMAT for name in names]
    return sorted(found, key=lambda candidate: candidate.evidence)
