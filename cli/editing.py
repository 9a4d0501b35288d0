"""Commands that teach groups and edit the tree. Each prints the tree that results."""

from typing import Annotated

import typer

from cli.common import AsJson, DocumentId, GroupId, Method, library_of, progress_bar
from cli.printing import entry_json, entry_lines, print_json, print_lines, print_tree

commands = typer.Typer()

Name = Annotated[str, typer.Argument(metavar="NAME")]


@commands.command()
def teach(
    context: typer.Context,
    name: Name,
    examples: Annotated[
        list[int] | None, typer.Option("--example", metavar="ID", help="A document that belongs.")
    ] = None,
    keywords: Annotated[
        list[str] | None, typer.Option("--keyword", metavar="WORD", help="What it is about.")
    ] = None,
    folder: Annotated[
        str | None, typer.Option(metavar="DIR", help="All in this folder belongs.")
    ] = None,
    label: Annotated[
        str | None, typer.Option(metavar="TEXT", help="All mail with this label belongs.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Make or extend a group of your own, and sort matching documents into it."""
    library = library_of(context)
    with progress_bar() as progress:
        tree = library.teach(name, examples or (), keywords or (), folder, label, progress)
    print_tree(library, tree, as_json)


@commands.command()
def sort(
    context: typer.Context,
    everything: Annotated[
        bool, typer.Option("--all", help="Each document belongs to one of them.")
    ] = False,
    method: Method = "auto",
    as_json: AsJson = False,
) -> None:
    """File documents into your own groups."""
    library = library_of(context)
    with progress_bar() as progress:
        tree = library.sort(everything, method, progress)
    print_tree(library, tree, as_json)


@commands.command()
def review(context: typer.Context, group: GroupId, as_json: AsJson = False) -> None:
    """List a taught group's least certain members. Answer with `move` or `reject`."""
    library = library_of(context)
    entries = library.entries(library.uncertain(group))
    if as_json:
        print_json({"hits": [entry_json(entry) for entry in entries]})
    else:
        print_lines([line for e in entries for line in entry_lines(e)] or ["Nothing to review."])


@commands.command()
def reject(
    context: typer.Context, id_: DocumentId, group: GroupId, as_json: AsJson = False
) -> None:
    """Say that a document does not belong in a taught group."""
    library = library_of(context)
    print_tree(library, library.reject([id_], group), as_json)


@commands.command()
def unteach(context: typer.Context, group: GroupId, as_json: AsJson = False) -> None:
    """Delete a taught group. Its documents go back to their topics."""
    library = library_of(context)
    print_tree(library, library.delete_group(group), as_json)


@commands.command()
def rename(context: typer.Context, group: GroupId, name: Name, as_json: AsJson = False) -> None:
    """Give a group another name."""
    library = library_of(context)
    print_tree(library, library.rename(group, name), as_json)


@commands.command()
def move(context: typer.Context, id_: DocumentId, group: GroupId, as_json: AsJson = False) -> None:
    """Move a document, with its thread, attachments and copies. Group 0 is Unsorted."""
    library = library_of(context)
    print_tree(library, library.move([id_], group or None), as_json)


@commands.command()
def merge(
    context: typer.Context,
    group: GroupId,
    into: Annotated[int, typer.Argument(metavar="INTO_ID")],
    as_json: AsJson = False,
) -> None:
    """Merge one group into another."""
    library = library_of(context)
    print_tree(library, library.merge([group], into), as_json)


@commands.command()
def split(context: typer.Context, group: GroupId, as_json: AsJson = False) -> None:
    """Put a group's subgroups in its place, finding some if it has none."""
    library = library_of(context)
    with progress_bar() as progress:
        tree = library.split(group, progress)
    print_tree(library, tree, as_json)


@commands.command()
def undo(context: typer.Context, as_json: AsJson = False) -> None:
    """Take back the last edit."""
    library = library_of(context)
    print_tree(library, library.undo(), as_json)


@commands.command()
def redo(context: typer.Context, as_json: AsJson = False) -> None:
    """Make the last undone edit again."""
    library = library_of(context)
    print_tree(library, library.redo(), as_json)
