"""Puts the commands together, and turns every failure into a message and an exit status."""

import gc
import io
import logging
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import click

from docgrove.cli import documents, editing, filing, grouping, sources
from docgrove.cli.printing import say
from docgrove.engine.runtime.errors import DocgroveError, WrongCall
from docgrove.engine.runtime.log import start_logging
from docgrove.engine.runtime.processes import spare_a_core

_DONE, _FAILED, _WRONG_CALL = 0, 1, 2

OpenWindow = Callable[[Path | None], int]


def build(open_window: OpenWindow) -> click.Group:
    @click.group(
        commands=[
            *sources.commands,
            *grouping.commands,
            *documents.commands,
            *editing.commands,
            *filing.commands,
        ],
        invoke_without_command=True,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    @click.option(
        "--library",
        type=Path,
        envvar="DOCGROVE_LIBRARY",
        metavar="DIR",
        help="The library's folder.",
    )
    @click.version_option(package_name="docgrove", message="Docgrove %(version)s")
    @click.pass_context
    def docgrove(context: click.Context, library: Path | None) -> None:
        """Turns files and mail into a named, searchable tree. With no command, opens the window."""
        context.obj = library
        if context.invoked_subcommand is None:
            context.exit(open_window(library))

    return docgrove


def run(open_window: OpenWindow, arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A file name that is not valid Unicode then comes out as a valid JSON escape.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # A large tree is very many small records and no cycles.
    gc.set_threshold(100_000)
    spare_a_core()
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
