"""A folder for each group, holding copies of its documents or links to them."""

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from docgrove.engine.export.contents import Contents
from docgrove.engine.export.naming import Names
from docgrove.engine.export.output import Output
from docgrove.engine.records import Entry, Group

_CHUNK_BYTES = 1 << 20


def write_folders(contents: Contents, destination: Path, output: Output, links: bool) -> None:
    for group, _, names in group_folders(contents, destination, output):
        for entry in contents.entries(group):
            if entry.part is None:
                _write_file(contents, entry, names, output, links)
            # A message in a mailbox, or an attachment, has no file of its own to link to.
            elif found := contents.original(entry):
                name = found[0]
                if entry.format == "email":
                    name = entry.title + (Path(name).suffix or ".eml")
                output.write(names.file(name), [found[1]])


def group_folders(
    contents: Contents, destination: Path, output: Output, reserved: tuple[str, ...] = ()
) -> Iterator[tuple[Group, Path, Names]]:
    """Makes a new folder for each group, parents first, and gives the names that are free in it."""

    def descend(group: Group, folder: Path) -> Iterator[tuple[Group, Path, Names]]:
        names = Names(folder, reserved)
        below = [(child, names.folder(child.label)) for child in group.children if child.size]
        yield group, folder, names
        for child, path in below:
            output.folder(path)
            yield from descend(child, path)

    # A folder that was there before may be a source, so only what is made in it is marked.
    existed = destination.exists()
    top = Names(destination, reserved)
    if not existed:
        output.marked_folder(destination)
    for group in contents.groups:
        folder = top.folder(group.label)
        (output.marked_folder if existed else output.folder)(folder)
        yield from descend(group, folder)


def _write_file(
    contents: Contents, entry: Entry, names: Names, output: Output, links: bool
) -> None:
    source = Path(entry.path)
    if not os.path.isfile(source):
        contents.skip(entry, f"{source} is no longer there.")
        return
    if links:
        output.link(names.file(source.name), entry.path)
        return
    try:
        file = source.open("rb")
    except OSError as error:
        contents.skip(entry, f"{source} cannot be read: {error.strerror}.")
        return
    with file:
        chunks = iter(partial(file.read, _CHUNK_BYTES), b"")
        output.write(names.file(source.name), chunks, os.fstat(file.fileno()).st_mtime)
