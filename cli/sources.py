"""Commands about where the documents come from."""

from collections.abc import Sequence
from dataclasses import asdict

import click

from docgrove.cli import printing
from docgrove.cli.common import command, open_library, progress_bar
from docgrove.engine.records import Source
from docgrove.engine.runtime.errors import WrongCall

commands: list[click.Command] = []


@command(commands)
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option("--leave-out", metavar="PATTERN", multiple=True, help="Do not read what matches.")
@click.option("--spam-and-trash", is_flag=True, help="Read those mail folders too.")
@click.option("--images", is_flag=True, help="Read pictures by OCR too.")
def add(
    paths: Sequence[str],
    leave_out: Sequence[str],
    spam_and_trash: bool,
    images: bool,
    as_json: bool,
) -> None:
    """Read files and folders, and remember them as sources."""
    options = tuple(leave_out), spam_and_trash, images
    sources = [Source(path, *options) if any(options) else path for path in paths]
    with progress_bar() as progress:
        change = open_library().add(sources, progress)
    printing.print_change(change, as_json)


@command(commands)
@click.option("--retry", is_flag=True, help="Try skipped files again.")
def sync(retry: bool, as_json: bool) -> None:
    """Follow what was added, changed, moved or deleted in the sources."""
    library = open_library()
    with progress_bar() as progress:
        change = library.sync(retry, progress)
    for path in library.status().offline:
        printing.say(f"{path} cannot be reached now. Its documents are kept.")
    printing.print_change(change, as_json)


@command(commands)
@click.argument("paths", metavar="[PATH]...", nargs=-1)
@click.option(
    "--id", "ids", type=int, metavar="ID", multiple=True, help="One document, such as a message."
)
def remove(paths: Sequence[str], ids: Sequence[int], as_json: bool) -> None:
    """Forget sources or documents. The files stay."""
    if not (paths or ids):
        raise WrongCall("Say what to remove: a path, or --id.")
    with progress_bar() as progress:
        change = open_library().remove(paths, ids, progress)
    printing.print_change(change, as_json)


@command(commands)
def status(as_json: bool) -> None:
    """Show the number of documents, the sources and the skipped files."""
    library = open_library()
    now = library.status()
    if as_json:
        printing.print_json({**asdict(now), "library": str(library.folder)})
        return
    lines = [f"{printing.counted(now.documents, 'document')} in {library.folder}"]
    for source in now.sources:
        lines.append(f"Source: {source.path}{' (offline)' if source.path in now.offline else ''}")
    lines += printing.skip_lines(now.skipped)
    if now.unfinished:
        lines.append("A change is not finished. `docgrove sync` completes it.")
    printing.print_lines(lines)
