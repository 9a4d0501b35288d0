"""What the commands share: their options, the library, and a progress bar."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click

from docgrove.engine.library.library import Library, default_folder
from docgrove.engine.runtime.progress import READING_SCANS, Progress, Step

_READY = (
    "The tree and search are ready, and other commands work meanwhile. "
    "If you press Ctrl-C, the next sync reads the remaining scans."
)

document_id = click.argument("id_", metavar="ID", type=int)
group_id = click.argument("group", metavar="GROUP_ID", type=int)
method_option = click.option(
    "--method", default="auto", metavar="M", help="A method that `methods` lists."
)


def command(
    commands: list[click.Command], **parsing: object
) -> Callable[[Callable[..., None]], None]:
    """Adds the function to `commands`, with the --json that every command takes."""

    def add(function: Callable[..., None]) -> None:
        # A function is called `set_` so as not to hide the builtin.
        name = function.__name__.rstrip("_").replace("_", "-")
        made = click.command(name, context_settings=parsing)(function)
        made.params.append(
            click.Option(["--json", "as_json"], is_flag=True, help="Print one JSON value.")
        )
        commands.append(made)

    return add


def open_library() -> Library:
    """Opens it until the command ends."""
    context = click.get_current_context()
    return context.with_resource(Library(context.obj or default_folder()))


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
            if step.stage == READING_SCANS and not step.done:
                bar.console.print(_READY, highlight=False)
            if not bar.tasks or bar.tasks[0].description != step.stage:
                for task in bar.task_ids:
                    bar.remove_task(task)
                bar.add_task(step.stage, total=None)
            bar.update(bar.task_ids[0], completed=step.done, total=step.total or None)

        yield Progress(show)
