"""Finds the format of a source."""

import importlib
import pkgutil
from functools import cache

from docgrove.importers import formats, mail
from docgrove.importers.source import Format, Source


def format_of(source: Source) -> Format:
    # Plain text comes last, and takes whatever is left.
    for candidate in _formats():
        if candidate.recognises(source):
            break
    return candidate


@cache
def _formats() -> list[Format]:
    modules = [
        importlib.import_module(f"{package.__name__}.{module.name}")
        for package in (mail, formats)
        for module in pkgutil.iter_modules(package.__path__)
    ]
    found = [module.FORMAT for module in modules if hasattr(module, "FORMAT")]
    return sorted(found, key=lambda candidate: candidate.evidence)
