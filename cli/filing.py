"""Commands about the user's own folders, and filing documents into them."""

import os
from collections.abc import Iterator, Sequence

import click

from docgrove.cli.common import command, open_library, progress_bar
from docgrove.cli.printing import (
    Json,
    place_of,
    print_json,
    print_lines,
    skip_lines,
    skips_json,
    tree_json,
)
from docgrove.engine.filing.records import Folders, Plan, Suggestion
from docgrove.engine.imap.addresses import shown
from docgrove.engine.records import Group, counted
from docgrove.engine.runtime.errors import DocgroveError, WrongCall

commands: list[click.Command] = []


@command(commands)
def folders(as_json: bool) -> None:
    """Show the sources' own folders, mailboxes and mail labels."""
    library = open_library()
    found = library.folders()
    if as_json:
        tree = tree_json(found.tree, library.entries(sorted(found.tree.members())))
        _add_places(tree["groups"], found)
        print_json(tree)
    else:
        print_lines(_folder_lines(found.tree.groups, found))


@command(commands)
@click.argument("paths", metavar="[PATH]...", nargs=-1)
@click.option("--remove", is_flag=True, help="They are inboxes no longer.")
def inbox(paths: Sequence[str], remove: bool, as_json: bool) -> None:
    """Mark folders as inboxes, from which nothing is learnt, and list those that are."""
    library = open_library()
    with progress_bar() as progress:
        for path in paths:
            library.mark_inbox(path, not remove, progress)
    marked = list(map(shown, library.incoming().inboxes))
    if as_json:
        print_json({"inboxes": marked})
    else:
        print_lines([f"Inbox: {path}" for path in marked] or ["No folder is marked as an inbox."])


@command(commands)
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option("--into", metavar="DIR", required=True, help="The folder that holds your folders.")
def suggest(paths: Sequence[str], into: str, as_json: bool) -> None:
    """Name the three likeliest folders for each document. Nothing moves."""
    with progress_bar() as progress:
        suggestions = open_library().suggest(paths, into, progress)
    if not as_json and suggestions and not any(one.folders for one in suggestions):
        print_lines([f"{into} has no folders yet. `docgrove file --by topics` makes some."])
    else:
        _print_suggestions(suggestions, as_json, "There are no documents to file there.")


@command(commands)
@click.option(
    "--leave", type=int, metavar="ID", multiple=True, help="This one is right where it is."
)
def misfiled(leave: Sequence[int], as_json: bool) -> None:
    """List the documents that seem to lie in the wrong folder."""
    library = open_library()
    if leave:
        library.confirm_folders(leave)
    _print_suggestions(library.misfiled(), as_json, "No document seems out of place.")


@command(commands)
@click.argument("paths", metavar="[PATH]...", nargs=-1)
@click.option("--into", metavar="DIR", help="The folder that holds your folders.")
@click.option(
    "--by",
    type=click.Choice(["folders", "topics"]),
    default="folders",
    help="Use the folders that are there, or make some from the tree.",
)
@click.option("--all", "everything", is_flag=True, help="Also where Docgrove is not sure.")
@click.option("--id", "ids", type=int, metavar="ID", multiple=True, help="One document.")
@click.option("--to", metavar="FOLDER", help="Where the named files, or those of --id, go.")
@click.option("--apply", is_flag=True, help="Make the moves. Without it, they are only shown.")
def file(
    paths: Sequence[str],
    into: str | None,
    by: str,
    everything: bool,
    ids: Sequence[int],
    to: str | None,
    apply: bool,
    as_json: bool,
) -> None:
    """Move documents into folders. `undo` moves them back."""
    library = open_library()
    with progress_bar() as progress:
        if paths and into and not (ids or to):
            plan = library.plan_filing(paths, into, by == "topics", everything, progress)
        elif (ids or paths) and to and not into:
            # `--id 1 2 3` reads as one option and two arguments.
            named = [int(path) if ids and path.isdecimal() else path for path in paths]
            if odd := [one for one in named if isinstance(one, str) and not os.path.lexists(one)]:
                raise DocgroveError(f"There is no file at {odd[0]}.")
            plan = library.plan_moves(dict.fromkeys((*ids, *named), to))
        else:
            raise WrongCall("Say what goes where: PATH --into DIR, or FILE or --id ID --to FOLDER.")
        if apply:
            plan = library.file(plan, progress)
    if as_json:
        moves = [
            {"id": move.id or None, "from": shown(move.source), "to": shown(move.target)}
            for move in plan.moves
        ]
        print_json({"moves": moves, "skipped": skips_json(plan.skipped), "applied": apply})
    else:
        print_lines(_plan_lines(plan, apply))


def _folder_lines(groups: Sequence[Group], found: Folders, indent: str = "") -> Iterator[str]:
    for group in groups:
        yield f"{indent}{group.label} ({found.size(group):,})"
        yield from _folder_lines(group.children, found, f"{indent}  ")


def _add_places(groups: list[Json], found: Folders) -> None:
    for group in groups:
        group |= {"path": shown(found.paths[group["id"]]), "also": found.also.get(group["id"], ())}
        _add_places(group["children"], found)


def _print_suggestions(suggestions: Sequence[Suggestion], as_json: bool, if_none: str) -> None:
    if as_json:
        print_json({"suggestions": [_suggestion_json(one) for one in suggestions]})
    else:
        print_lines([line for one in suggestions for line in _suggestion_lines(one)] or [if_none])


def _suggestion_json(one: Suggestion) -> Json:
    return {
        "id": one.id,
        "path": shown(one.path),
        "part": one.part,
        "sure": one.sure,
        "fits": one.fits,
        "new_folder": one.new_folder,
        "filed_as": one.filed_as,
        "folders": [
            {"folder": shown(each.folder), "confidence": each.confidence, "words": each.words}
            for each in one.folders
        ],
    }


def _suggestion_lines(one: Suggestion) -> Iterator[str]:
    verdict = " (sure)" if one.sure else "" if one.fits else " (fits nowhere)"
    yield f"[{one.id}] {place_of(one)}{verdict}"
    for each in one.folders:
        folder, words = shown(each.folder), ", ".join(each.words)
        yield f"    {each.confidence:4.0%}  {folder}{os.sep}  {words}".rstrip()
    if one.new_folder:
        yield f"     new  {one.new_folder}{os.sep}"
    if one.filed_as:
        yield f"    Filed already, as {one.filed_as}"


def _plan_lines(plan: Plan, applied: bool) -> Iterator[str]:
    yield from (f"{shown(move.source)} -> {shown(move.target)}" for move in plan.moves)
    yield from skip_lines(plan.skipped)
    files = counted(len(plan.moves), "file")
    if not plan.moves:
        yield "Nothing was moved." if applied else "There is nothing to move."
    elif applied:
        yield f"Moved {files}. `docgrove undo` takes it back."
    else:
        yield f"{files} would move. Add --apply to do it."
