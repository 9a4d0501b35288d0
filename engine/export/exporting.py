"""Exports a tree of documents in one of the `EXPORT_KINDS`."""

import os
from dataclasses import replace
from pathlib import Path

from docgrove.engine.export.contents import Contents
from docgrove.engine.export.folders import write_folders
from docgrove.engine.export.history import LastExport, note_export
from docgrove.engine.export.mailboxes import write_maildirs, write_mboxes
from docgrove.engine.export.names import Names
from docgrove.engine.export.output import Output, size_and_time
from docgrove.engine.export.reports import page, table
from docgrove.engine.ingest.sources import canonical, enclosing, is_offline
from docgrove.engine.records import EXPORT_KINDS, Exported, Group, Tree
from docgrove.engine.runtime.errors import DocgroveError, WrongCall
from docgrove.engine.runtime.progress import Progress
from docgrove.engine.store.store import Store
from docgrove.importers.clutter import Rule

_SINGLE_FILES = {"html": (page, (".html", ".htm")), "csv": (table, (".csv",))}
# For each page or table that was asked for: the file that was written, with its size and time.
_WRITTEN = "exported files"
# A mail program's profile has dozens of these, and they hold no mail that could be missed.
_NO_MAIL = (Rule.MAIL_PROGRAM, Rule.EMPTY, Rule.EXPORT)


def export(
    store: Store,
    tree: Tree,
    destination: Path,
    kind: str,
    links: bool = False,
    dry_run: bool = False,
    progress: Progress | None = None,
    depth: int | None = None,
) -> Exported:
    """`destination` is a new or existing folder or, for a page or a table, the file's name."""
    if kind not in EXPORT_KINDS:
        raise WrongCall(f"There is no export as “{kind}”. Choose one of {', '.join(EXPORT_KINDS)}.")
    if links and kind != "folders":
        raise WrongCall("Only an export as folders can be made of links.")
    if depth is not None:
        if depth < 1:
            raise WrongCall("The depth of an export is at least 1.")
        tree = replace(tree, groups=tuple(_cut(group, depth) for group in tree.groups))
    destination = Path(os.path.abspath(destination.expanduser()))
    contents = Contents(store, tree, progress or Progress())
    # Whatever is written in an unplugged source's place makes its documents count as deleted.
    if (source := enclosing(canonical(destination), contents.sources)) and is_offline(
        store, source
    ):
        raise DocgroveError(f"{source} cannot be reached now, so nothing can be exported there.")
    output = Output(dry_run=dry_run, kind=kind, library=str(store.folder))
    try:
        if kind in _SINGLE_FILES:
            _write_single_file(store, contents, destination, kind, output)
        elif destination.is_file() and not (kind == "mbox" and Path(f"{destination}.sbd").is_dir()):
            raise DocgroveError(f"{destination} is a file. An export as {kind} needs a folder.")
        elif kind == "folders":
            write_folders(contents, destination, output, links)
        elif kind == "maildir":
            write_maildirs(contents, destination, output)
        else:
            write_mboxes(contents, destination, output)
        output.finish()
    except OSError as error:
        raise DocgroveError(
            f"The export to {destination} stopped: {error.strerror or error}. "
            "No file was left half written."
        ) from error
    if contents.is_whole_library and not (dry_run or store.db.read_only):
        note_export(store, LastExport(destination, kind, links, depth))
    unmissed = _NO_MAIL if kind in ("mbox", "maildir") else ()
    left = tuple(item for item in contents.left_behind() if item.reason not in unmissed)
    written = tuple(output.files)
    return Exported(written, tuple(contents.skipped), left, tuple(output.removed), output.unchanged)


def _cut(group: Group, depth: int) -> Group:
    if depth == 1:
        return replace(group, documents=tuple(group.members()), children=())
    return replace(group, children=tuple(_cut(child, depth - 1) for child in group.children))


def _write_single_file(
    store: Store, contents: Contents, destination: Path, kind: str, output: Output
) -> None:
    lines, suffixes = _SINGLE_FILES[kind]
    names_file = destination.is_file() or destination.suffix.lower() in suffixes
    if destination.is_dir() or not names_file:
        destination /= f"Docgrove{suffixes[0]}"
    written = store.settings.get(_WRITTEN, {})
    last, *was = written.get(str(destination), [destination])
    replacing = size_and_time(Path(last)) == tuple(was)
    path = Path(last) if replacing else destination
    if not replacing and os.path.lexists(path):
        path = Names(path.parent).file(path.name)
    output.folder(path.parent)
    # A path need not be Unicode.
    chunks = (line.encode(errors="replace") for line in lines(contents))
    output.write(path, chunks, replacing=replacing)
    if not (output.dry_run or store.db.read_only):
        written[str(destination)] = [str(path), *(size_and_time(path) or ())]
        store.settings.set(_WRITTEN, written)
