"""What the commands share: their options, the library, and a progress bar."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated

import typer

from engine.errors import WrongCall
from engine.library import Library, default_folder
from engine.progress import Progress, Step
from engine.records import Recipe

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON value.")]
DocumentId = Annotated[int, typer.Argument(metavar="ID", help="A document's id.")]
GroupId = Annotated[int, typer.Argument(metavar="GROUP_ID", help="A group's id.")]
Groups = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="Make exactly N top-level groups.")
]
Method = Annotated[str, typer.Option(metavar="M", help="A method that `methods` lists.")]
Settings = Annotated[
    list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="A setting of the method.")
]


def library_of(context: typer.Context) -> Library:
    """Opens it until the command ends."""
    return context.with_resource(Library(context.obj or default_folder()))


def recipe_of(method: str, groups: int | None, pairs: Sequence[str] | None) -> Recipe:
    from engine.settings import make_recipe

    given = {}
    for pair in pairs or ():
        key, _, value = pair.partition("=")
        if not value.strip():
            raise WrongCall(f"The setting “{key}” needs a value, as in --set {key}=VALUE.")
        given[key.strip()] = value.strip()
    return make_recipe(method, groups, given)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """On standard error, and only if a person is watching it."""
    if not sys.stderr.isatty():
        yield Progress()
        return
    from rich import console, progress

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
    )
    with progress.Progress(*columns, console=console.Console(stderr=True), transient=True) as bar:

        def show(step: Step) -> None:
            if not bar.tasks or bar.tasks[0].description != step.stage:
                for task in bar.task_ids:
                    bar.remove_task(task)
                bar.add_task(step.stage, total=None)
            bar.update(bar.task_ids[0], completed=step.done, total=step.total or None)

        yield Progress(show)
