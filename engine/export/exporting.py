"""Exports a tree of documents in one of the `EXPORT_KINDS`."""

import os
from pathlib import Path

from docgrove.engine.export.contents import Contents
from docgrove.engine.export.folders import write_folders, write_maildirs, write_mboxes
from docgrove.engine.export.output import Names, Output
from docgrove.engine.export.reports import page, table
from docgrove.engine.records import EXPORT_KINDS, Exported, Tree
from docgrove.engine.runtime.errors import DocgroveError, WrongCall
from docgrove.engine.runtime.progress import Progress
from docgrove.engine.store.store import Store

_SINGLE_FILES = {"html": (page, (".html", ".htm")), "csv": (table, (".csv",))}


def export(
    store: Store,
    tree: Tree,
    destination: Path,
    kind: str,
    links: bool = False,
    dry_run: bool = False,
    progress: Progress | None = None,
) -> Exported:
    """`destination` is a new or existing folder or, for a page or a table, the file's name."""
    if kind not in EXPORT_KINDS:
        raise WrongCall(f"There is no export as “{kind}”. Choose one of {', '.join(EXPORT_KINDS)}.")
    if links and kind != "folders":
        raise WrongCall("Only an export as folders can be made of links.")
    destination = Path(os.path.abspath(destination.expanduser()))
    contents = Contents(store, tree, progress or Progress())
    output = Output(dry_run=dry_run)
    try:
        if kind in _SINGLE_FILES:
            _write_single_file(contents, destination, kind, output)
        elif destination.is_file():
            raise DocgroveError(f"{destination} is a file. An export as {kind} needs a folder.")
        elif kind == "folders":
            write_folders(contents, destination, output, links)
        elif kind == "maildir":
            write_maildirs(contents, destination, output)
        else:
            write_mboxes(contents, destination, output)
    except OSError as error:
        raise DocgroveError(
            f"The export to {destination} stopped: {error.strerror or error}. "
            "No file was left half written."
        ) from error
    return Exported(tuple(output.files), tuple(contents.skipped), tuple(contents.left_behind()))


def _write_single_file(contents: Contents, destination: Path, kind: str, output: Output) -> None:
    lines, suffixes = _SINGLE_FILES[kind]
    names_file = destination.is_file() or destination.suffix.lower() in suffixes
    if destination.is_dir() or not names_file:
        destination /= f"Docgrove{suffixes[0]}"
    if os.path.lexists(destination):
        destination = Names(destination.parent).file(destination.name)
    output.folder(destination.parent)
    # A path need not be Unicode.
    output.write(destination, (line.encode(errors="replace") for line in lines(contents)))
