"""Commands that show or make a tree."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from cli import printing
from cli.common import AsJson, Groups, Method, Settings, library_of, progress_bar, recipe_of
from engine.errors import WrongCall

commands = typer.Typer()

Documents = Annotated[bool, typer.Option("--documents", help="List each group's documents.")]


@commands.command()
def tree(
    context: typer.Context,
    concepts: Annotated[bool, typer.Option("--concepts", help="Browse by concept.")] = False,
    documents: Documents = False,
    as_json: AsJson = False,
) -> None:
    """Show the tree of groups."""
    library = library_of(context)
    shown = library.concept_tree() if concepts else library.tree()
    printing.print_tree(library, shown, as_json, documents)


@commands.command()
def regroup(
    context: typer.Context,
    groups: Groups = None,
    method: Method = "auto",
    settings: Settings = None,
    group: Annotated[
        int | None, typer.Option(metavar="GROUP_ID", help="Only the inside of this group.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Group the library afresh, keeping your edits."""
    recipe, library = recipe_of(method, groups, settings), library_of(context)
    with progress_bar() as progress:
        made = library.regroup(recipe, group, progress)
    printing.print_tree(library, made, as_json)


@commands.command(context_settings={"ignore_unknown_options": True})
def breadth(
    context: typer.Context,
    notch: Annotated[int, typer.Argument(help="0 is as fitted, less is broader, more is finer.")],
    as_json: AsJson = False,
) -> None:
    """Make the top level broader or finer, without regrouping."""
    library = library_of(context)
    printing.print_tree(library, library.set_breadth(notch), as_json)


@commands.command()
def ontology(
    context: typer.Context,
    file: Annotated[Path | None, typer.Argument(help="SKOS, or an indented outline.")] = None,
    clear: Annotated[bool, typer.Option("--clear", help="Go back to WordNet alone.")] = False,
    as_json: AsJson = False,
) -> None:
    """Use concepts of your own for labels, vectors and search."""
    if clear == bool(file):
        raise WrongCall("Give either a file or --clear.")
    library = library_of(context)
    with progress_bar() as progress:
        named = library.set_ontology(file, progress)
    printing.print_tree(library, named, as_json)


@commands.command()
def cluster(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files and folders.")],
    groups: Groups = None,
    method: Method = "auto",
    settings: Settings = None,
    query: Annotated[
        str | None, typer.Option(metavar="Q", help="Treat them as the results of this search.")
    ] = None,
    documents: Documents = False,
    as_json: AsJson = False,
) -> None:
    """Group files once, with no library."""
    from engine.trials import cluster_files

    recipe = recipe_of(method, groups, settings)
    with progress_bar() as progress:
        made = cluster_files(paths, recipe, query, progress)
    for line in printing.skip_lines(made.skipped):
        printing.say(line)
    if as_json:
        skipped = printing.skips_json(made.skipped)
        printing.print_json({**printing.tree_json(made.tree, made.entries), "skipped": skipped})
    else:
        printing.print_lines(printing.tree_lines(made.tree, made.entries if documents else ()))


@commands.command()
def evaluate(
    folder: Annotated[Path, typer.Argument(help="Each of its subfolders is one true group.")],
    groups: Groups = None,
    methods: Annotated[
        list[str] | None, typer.Option("--method", metavar="M", help="A method to score.")
    ] = None,
    settings: Settings = None,
    as_json: AsJson = False,
) -> None:
    """Score methods against a folder's subfolders."""
    from engine.trials import evaluate_folder

    recipes = [recipe_of(method, groups, settings) for method in methods or ["auto"]]
    with progress_bar() as progress:
        rows = [asdict(scores) for scores in evaluate_folder(folder, recipes, progress)]
    if as_json:
        printing.print_json(rows)
        return
    table = [list(rows[0])]
    table += [
        [f"{v:.3f}" if isinstance(v, float) else str(v) for v in row.values()] for row in rows
    ]
    printing.print_lines(f"{row[0]:<15}" + "".join(f"{c:>11}" for c in row[1:]) for row in table)


@commands.command()
def methods(as_json: AsJson = False) -> None:
    """List the methods and their settings."""
    from engine.settings import METHODS, SETTINGS, SORT_METHODS

    known = [(method, "regroup") for method in METHODS]
    known += [(method, "sort") for method in SORT_METHODS if method.name != "auto"]
    if as_json:
        printing.print_json([{**asdict(method), "command": command} for method, command in known])
        return
    lines = []
    for method, command in known:
        lines.append(f"{method.name}{' (for sort)' if command == 'sort' else ''}: {method.help}")
        if method.settings:
            lines.append(f"    settings: {', '.join(setting.key for setting in method.settings)}")
    lines.append("")
    for setting in SETTINGS.values():
        default = "automatic" if setting.default is None else setting.default
        lines.append(f"{setting.key}: {setting.help}\n    {setting.accepts} (default: {default})")
    printing.print_lines(lines)
