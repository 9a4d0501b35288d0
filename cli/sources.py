"""Commands about where the documents come from."""

from dataclasses import asdict
from typing import Annotated

import typer

from cli import printing
from cli.common import AsJson, library_of, progress_bar
from engine.errors import WrongCall
from engine.records import Source

commands = typer.Typer()


@commands.command()
def add(
    context: typer.Context,
    paths: Annotated[list[str], typer.Argument(metavar="PATH...", help="Files and folders.")],
    leave_out: Annotated[
        list[str] | None, typer.Option(metavar="PATTERN", help="Do not read what matches.")
    ] = None,
    spam_and_trash: Annotated[
        bool, typer.Option("--spam-and-trash", help="Read those mail folders too.")
    ] = False,
    images: Annotated[bool, typer.Option("--images", help="Read pictures by OCR too.")] = False,
    as_json: AsJson = False,
) -> None:
    """Read files and folders, and remember them as sources."""
    options = tuple(leave_out or ()), spam_and_trash, images
    sources = [Source(path, *options) if any(options) else path for path in paths]
    with progress_bar() as progress:
        change = library_of(context).add(sources, progress)
    printing.print_change(change, as_json)


@commands.command()
def sync(
    context: typer.Context,
    retry: Annotated[bool, typer.Option("--retry", help="Try skipped files again.")] = False,
    as_json: AsJson = False,
) -> None:
    """Follow what was added, changed, moved or deleted in the sources."""
    library = library_of(context)
    with progress_bar() as progress:
        change = library.sync(retry, progress)
    for path in library.status().offline:
        printing.say(f"{path} cannot be reached now. Its documents are kept.")
    printing.print_change(change, as_json)


@commands.command()
def remove(
    context: typer.Context,
    paths: Annotated[list[str] | None, typer.Argument(metavar="PATH...")] = None,
    ids: Annotated[
        list[int] | None,
        typer.Option("--id", metavar="ID", help="One document, such as a message."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Forget sources or documents. The files stay."""
    if not (paths or ids):
        raise WrongCall("Say what to remove: a path, or --id.")
    with progress_bar() as progress:
        change = library_of(context).remove(paths or (), ids or (), progress)
    printing.print_change(change, as_json)


@commands.command()
def status(context: typer.Context, as_json: AsJson = False) -> None:
    """Show the number of documents, the sources and the skipped files."""
    library = library_of(context)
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
