"""Commands about where the documents come from."""

from collections.abc import Sequence
from dataclasses import asdict

import click

from docgrove.cli import printing
from docgrove.cli.common import command, open_library, progress_bar
from docgrove.engine.ingest.sources import canonical
from docgrove.engine.records import Source
from docgrove.engine.runtime.errors import WrongCall

commands: list[click.Command] = []


@command(commands)
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option("--leave-out", metavar="PATTERN", multiple=True, help="Do not read what matches.")
@click.option("--spam-and-trash", is_flag=True, help="Read those mail folders too.")
@click.option("--images", is_flag=True, help="Read pictures by OCR too.")
@click.option("--reset", is_flag=True, help="Drop the options that these sources had.")
def add(
    paths: Sequence[str],
    leave_out: Sequence[str],
    spam_and_trash: bool,
    images: bool,
    reset: bool,
    as_json: bool,
) -> None:
    """Read files and folders, and remember them as sources."""
    library = open_library()
    given = leave_out or spam_and_trash or images or reset
    known = {one.path: one for one in library.status().sources} if given and not reset else {}

    def with_options(path: str) -> Source:
        had = known.get(canonical(path), Source(path))
        patterns = tuple(dict.fromkeys((*had.leave_out, *leave_out)))
        return Source(path, patterns, had.spam_and_trash or spam_and_trash, had.images or images)

    with progress_bar() as progress:
        change = library.add(list(map(with_options, paths)) if given else paths, progress)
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
    """Show the number of documents, the sources, and what was skipped or left out."""
    library = open_library()
    now = library.status()
    if as_json:
        printing.print_json({**asdict(now), "library": str(library.folder)})
        return
    lines = [f"{printing.counted(now.documents, 'document')} in {library.folder}"]
    for source in now.sources:
        lines.append(f"Source: {source.path}{' (offline)' if source.path in now.offline else ''}")
    if now.skipped or now.left_out:
        lines.append(f"Not read: {len(now.skipped):,} skipped, {len(now.left_out):,} left out")
    lines += printing.skip_lines(now.skipped)
    if now.left_out:
        lines += [*printing.left_out_lines(now.left_out), printing.TAKE_IN_HINT]
    if now.unfinished:
        lines.append("A change is not finished. `docgrove sync` completes it.")
    printing.print_lines(lines)
