"""Commands that show or make a tree."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import click

from docgrove.cli import printing
from docgrove.cli.common import command, method_option, open_library, progress_bar
from docgrove.engine.records import Recipe
from docgrove.engine.runtime.errors import WrongCall

commands: list[click.Command] = []

documents_option = click.option("--documents", is_flag=True, help="List each group's documents.")
groups_option = click.option(
    "--groups", type=click.IntRange(1), metavar="N", help="Make exactly N top-level groups."
)
settings_option = click.option(
    "--set", "settings", metavar="KEY=VALUE", multiple=True, help="A setting of the method."
)


@command(commands)
@click.option("--concepts", is_flag=True, help="Browse by concept.")
@documents_option
def tree(concepts: bool, documents: bool, as_json: bool) -> None:
    """Show the tree of groups."""
    library = open_library()
    shown = library.concept_tree() if concepts else library.tree()
    printing.print_tree(library, shown, as_json, documents)


@command(commands)
@groups_option
@method_option
@settings_option
@click.option("--group", type=int, metavar="GROUP_ID", help="Only the inside of this group.")
def regroup(
    groups: int | None, method: str, settings: Sequence[str], group: int | None, as_json: bool
) -> None:
    """Group the library afresh, keeping your edits."""
    recipe, library = _recipe(method, groups, settings), open_library()
    with progress_bar() as progress:
        made = library.regroup(recipe, group, progress)
    printing.print_tree(library, made, as_json)


@command(commands, ignore_unknown_options=True)
@click.argument("notch", type=int)
def breadth(notch: int, as_json: bool) -> None:
    """Make the top level broader (below 0) or finer (above 0), without regrouping."""
    library = open_library()
    printing.print_tree(library, library.set_breadth(notch), as_json)


@command(commands)
@click.argument("file", type=Path, required=False)
@click.option("--clear", is_flag=True, help="Go back to the built-in concepts.")
def ontology(file: Path | None, clear: bool, as_json: bool) -> None:
    """Use your own concepts, from SKOS or an outline, for labels, vectors and search."""
    if clear == bool(file):
        raise WrongCall("Give either a file or --clear.")
    library = open_library()
    with progress_bar() as progress:
        named = library.set_ontology(file, progress)
    printing.print_tree(library, named, as_json)


@command(commands)
@click.argument("paths", metavar="PATH...", type=Path, nargs=-1, required=True)
@groups_option
@method_option
@settings_option
@click.option("--query", metavar="Q", help="Treat them as the results of this search.")
@documents_option
def cluster(
    paths: Sequence[Path],
    groups: int | None,
    method: str,
    settings: Sequence[str],
    query: str | None,
    documents: bool,
    as_json: bool,
) -> None:
    """Group files once, with no library."""
    from docgrove.engine.library.trials import cluster_files

    recipe = _recipe(method, groups, settings)
    with progress_bar() as progress:
        made = cluster_files(paths, recipe, query, progress)
    for line in printing.skip_lines(made.skipped):
        printing.say(line)
    if as_json:
        skipped = printing.skips_json(made.skipped)
        printing.print_json({**printing.tree_json(made.tree, made.entries), "skipped": skipped})
    else:
        printing.print_lines(printing.tree_lines(made.tree, made.entries if documents else ()))


@command(commands)
@click.argument("folder", type=Path)
@groups_option
@click.option("--method", "methods", metavar="M", multiple=True, help="A method to score.")
@settings_option
@click.option("--labels", is_flag=True, help="Label each subfolder from its contents instead.")
def evaluate(
    folder: Path,
    groups: int | None,
    methods: Sequence[str],
    settings: Sequence[str],
    labels: bool,
    as_json: bool,
) -> None:
    """Score methods against a folder's subfolders."""
    from docgrove.engine.library.trials import evaluate_folder

    if labels:
        if groups or methods or settings:
            raise click.UsageError("--labels takes the subfolders as they are, and no method.")
        _print_labels(folder, as_json)
        return
    recipes = [_recipe(method, groups, settings) for method in methods or ["auto"]]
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


def _print_labels(folder: Path, as_json: bool) -> None:
    from docgrove.engine.library.trials import label_subfolders

    with progress_bar() as progress:
        named = label_subfolders(folder, progress)
    if as_json:
        printing.print_json([{"folder": name, "label": label} for name, label in named.items()])
    else:
        width = max(map(len, named))
        printing.print_lines(f"{name:<{width}}  {label}" for name, label in named.items())


@command(commands)
def methods(as_json: bool) -> None:
    """List the methods and their settings."""
    from docgrove.engine.settings import METHODS, SETTINGS, SORT_METHODS

    known = [(method, "regroup") for method in METHODS]
    known += [(method, "sort") for method in SORT_METHODS if method.name != "auto"]
    if as_json:
        printing.print_json([{**asdict(method), "command": use} for method, use in known])
        return
    lines = []
    for method, use in known:
        lines.append(f"{method.name}{' (for sort)' if use == 'sort' else ''}: {method.help}")
        if method.settings:
            lines.append(f"    settings: {', '.join(setting.key for setting in method.settings)}")
    lines.append("")
    for setting in SETTINGS.values():
        default = "automatic" if setting.default is None else setting.default
        lines.append(f"{setting.key}: {setting.help}\n    {setting.accepts} (default: {default})")
    printing.print_lines(lines)


def _recipe(method: str, groups: int | None, pairs: Sequence[str]) -> Recipe:
    from docgrove.engine.settings import make_recipe

    given = {}
    for pair in pairs:
        key, _, value = pair.partition("=")
        if not value.strip():
            raise WrongCall(f"The setting “{key}” needs a value, as in --set {key}=VALUE.")
        given[key.strip()] = value.strip()
    return make_recipe(method, groups, given)
