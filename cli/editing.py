"""Commands that teach groups and edit the tree. Each prints the tree that results."""

from collections.abc import Sequence

import click

from docgrove.cli.common import (
    command,
    document_id,
    group_id,
    method_option,
    open_library,
    progress_bar,
)
from docgrove.cli.printing import (
    entry_json,
    entry_lines,
    print_json,
    print_lines,
    print_tree,
    say,
    skips_json,
    tree_json,
)

commands: list[click.Command] = []


@command(commands)
@click.argument("name")
@click.option(
    "--example", "examples", type=int, metavar="ID", multiple=True, help="A document that belongs."
)
@click.option("--keyword", "keywords", metavar="WORD", multiple=True, help="What it is about.")
@click.option("--folder", metavar="DIR", help="All in this folder belongs.")
@click.option("--label", metavar="TEXT", help="All mail with this label belongs.")
def teach(
    name: str,
    examples: Sequence[int],
    keywords: Sequence[str],
    folder: str | None,
    label: str | None,
    as_json: bool,
) -> None:
    """Make or extend a group of your own, and sort matching documents into it."""
    library = open_library()
    with progress_bar() as progress:
        tree = library.teach(name, examples, keywords, folder, label, progress)
    print_tree(library, tree, as_json)


@command(commands)
@click.option("--all", "everything", is_flag=True, help="Each document belongs to one of them.")
@method_option
def sort(everything: bool, method: str, as_json: bool) -> None:
    """File documents into your own groups."""
    library = open_library()
    with progress_bar() as progress:
        tree = library.sort(everything, method, progress)
    print_tree(library, tree, as_json)


@command(commands)
@group_id
def review(group: int, as_json: bool) -> None:
    """List a taught group's least certain members. Answer with `move` or `reject`."""
    library = open_library()
    entries = library.entries(library.uncertain(group))
    if as_json:
        print_json({"hits": [entry_json(entry) for entry in entries]})
    else:
        print_lines([line for e in entries for line in entry_lines(e)] or ["Nothing to review."])


@command(commands)
@document_id
@group_id
def reject(id_: int, group: int, as_json: bool) -> None:
    """Say that a document does not belong in a taught group."""
    library = open_library()
    print_tree(library, library.reject([id_], group), as_json)


@command(commands)
@group_id
def unteach(group: int, as_json: bool) -> None:
    """Delete a taught group. Its documents go back to their topics."""
    library = open_library()
    print_tree(library, library.delete_group(group), as_json)


@command(commands)
@group_id
@click.argument("name")
def rename(group: int, name: str, as_json: bool) -> None:
    """Give a group another name."""
    library = open_library()
    print_tree(library, library.rename(group, name), as_json)


@command(commands)
@document_id
@group_id
def move(id_: int, group: int, as_json: bool) -> None:
    """Move a document, with its thread, attachments and copies. Group 0 is Unsorted."""
    library = open_library()
    print_tree(library, library.move([id_], group or None), as_json)


@command(commands)
@group_id
@click.argument("into", metavar="INTO_ID", type=int)
def merge(group: int, into: int, as_json: bool) -> None:
    """Merge one group into another."""
    library = open_library()
    print_tree(library, library.merge([group], into), as_json)


@command(commands)
@group_id
def split(group: int, as_json: bool) -> None:
    """Put a group's subgroups in its place, finding some if it has none."""
    library = open_library()
    with progress_bar() as progress:
        tree = library.split(group, progress)
    print_tree(library, tree, as_json)


@command(commands)
def undo(as_json: bool) -> None:
    """Take back the last edit or filing."""
    _step(True, as_json)


@command(commands)
def redo(as_json: bool) -> None:
    """Make the last undone edit or filing again."""
    _step(False, as_json)


def _step(back: bool, as_json: bool) -> None:
    library = open_library()
    with progress_bar() as progress:
        stayed = library.step(back, progress)
    tree = library.tree()
    if as_json:
        entries = library.entries(sorted(tree.members()))
        print_json({**tree_json(tree, entries), "skipped": skips_json(stayed)})
    else:
        print_tree(library, tree, as_json)
    for skip in stayed:
        say(f"{skip.path} was not moved{' back' * back}. {skip.reason}")
