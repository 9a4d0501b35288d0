"""Puts the commands together, and turns every failure into a message and an exit status."""

import io
import logging
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated

import typer

from cli import documents, editing, grouping, sources
from cli.printing import say
from engine.errors import DocgroveError, WrongCall
from engine.log import start_logging

_DONE, _FAILED, _WRONG_CALL = 0, 1, 2

OpenWindow = Callable[[Path | None], int]
LibraryOption = Annotated[
    Path | None,
    typer.Option(envvar="DOCGROVE_LIBRARY", metavar="DIR", help="The library's folder."),
]
VersionOption = Annotated[bool, typer.Option("--version", help="Print the version.")]


def build(open_window: OpenWindow) -> typer.Typer:
    app = typer.Typer(
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )

    @app.callback(invoke_without_command=True)
    def docgrove(
        context: typer.Context, library: LibraryOption = None, version: VersionOption = False
    ) -> None:
        """Turns files and mail into a named, searchable tree. With no command, opens the window."""
        if version:
            from importlib import metadata

            print(f"Docgrove {metadata.version('docgrove')}")
            raise typer.Exit
        context.obj = library
        if context.invoked_subcommand is None:
            raise typer.Exit(open_window(library))

    for module in (sources, grouping, documents, editing):
        app.add_typer(module.commands)
    return app


def run(open_window: OpenWindow, arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A file name that is not valid Unicode then comes out as a valid JSON escape.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    log = start_logging()
    try:
        build(open_window)(arguments, prog_name="docgrove", windows_expand_args=False)
    except SystemExit as ending:
        return int(ending.code or _DONE)
    except DocgroveError as error:
        say(str(error))
        return _WRONG_CALL if isinstance(error, WrongCall) else _FAILED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _FAILED
    except Exception as error:
        logging.getLogger(__name__).exception("A command failed")
        cause = getattr(error, "strerror", None) or "Something went wrong"
        say(f"{cause}. The details are in {log}.")
        return _FAILED
    return _DONE
