"""Commands that teach groups and edit the tree, which they print, and those for tags."""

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
from docgrove.engine.library.library import Library

commands: list[click.Command] = []


@command(commands)
@click.argument("name")
@click.option(
    "--example", "examples", type=int, metavar="ID", multiple=True, help="A document that belongs."
)
@click.option("--keyword", "keywords", metavar="WORD", multiple=True, help="What it is about.")
@click.option("--folder", metavar="DIR", help="All in this folder belongs.")
@click.option("--label", metavar="TEXT", help="All mail with this label belongs.")
@click.option("--parent", type=int, metavar="GROUP_ID", help="Your group that it lies in.")
@click.option("--rule", metavar="QUERY", help="All that matches belongs, now and later.")
def teach(
    name: str,
    examples: Sequence[int],
    keywords: Sequence[str],
    folder: str | None,
    label: str | None,
    parent: int | None,
    rule: str | None,
    as_json: bool,
) -> None:
    """Make or extend a group of your own, and sort matching documents into it."""
    library = open_library()
    with progress_bar() as progress:
        tree = library.teach(
            name, examples, keywords, folder, label, progress, parent=parent, rule=rule
        )
    print_tree(library, tree, as_json)


@command(commands)
@group_id
@click.argument("parent", metavar="PARENT_ID", type=int)
def nest(group: int, parent: int, as_json: bool) -> None:
    """Put a group of your own inside another. Parent 0 is the top level."""
    library = open_library()
    print_tree(library, library.nest(group, parent or None), as_json)


@command(commands, ignore_unknown_options=True)
@group_id
@click.argument("query")
@click.option("--remove", is_flag=True, help="Take this rule away.")
def rule(group: int, query: str, remove: bool, as_json: bool) -> None:
    """Always put what matches a query in a group."""
    library = open_library()
    print_tree(library, library.rule(group, query, remove), as_json)


@command(commands)
@click.argument("name")
@click.option("--id", "ids", type=int, metavar="ID", multiple=True, help="A document.")
@click.argument("more", metavar="[ID]...", type=int, nargs=-1)
@click.option("--remove", is_flag=True, help="Take the tag off.")
def tag(name: str, ids: Sequence[int], more: Sequence[int], remove: bool, as_json: bool) -> None:
    """Tag documents. Each can have any number of tags, wherever it is."""
    entries = open_library().tag(name, [*ids, *more], remove)
    if as_json:
        print_json({"documents": [entry_json(entry) for entry in entries]})
    else:
        print_lines(f"[{e.id}] {e.title}: {', '.join(e.tags) or 'no tags'}" for e in entries)


@command(commands, ignore_unknown_options=True)
@click.argument("name")
@click.argument("query", required=False)
@click.option("--remove", is_flag=True, help="Delete the saved search.")
def save_search(name: str, query: str | None, remove: bool, as_json: bool) -> None:
    """Keep a search under a name."""
    library = open_library()
    library.save_search(name, None if remove else query or "")
    _print_tags(library, as_json)


@command(commands)
def tags(as_json: bool) -> None:
    """List your tags and saved searches."""
    _print_tags(open_library(), as_json)


def _print_tags(library: Library, as_json: bool) -> None:
    status = library.status()
    if as_json:
        counts = [{"name": name, "size": size} for name, size in status.tags]
        searches = [{"name": name, "query": query} for name, query in status.searches]
        print_json({"tags": counts, "searches": searches})
    else:
        lines = [f"{name} ({size:,})" for name, size in status.tags]
        lines += (f"{name}: {query}" for name, query in status.searches)
        print_lines(lines or ["There are no tags or saved searches."])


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
@click.argument("name", required=False)
def rename(group: int, name: str | None, as_json: bool) -> None:
    """Give a group another name. Without one, suggest five."""
    library = open_library()
    if name is not None:
        print_tree(library, library.rename(group, name), as_json)
    elif as_json:
        print_json({"names": library.other_names(group)})
    else:
        print_lines(library.other_names(group))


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
