"""Commands about where the documents come from."""

import sys
from collections.abc import Sequence
from dataclasses import asdict, replace

import click

from docgrove.cli import printing
from docgrove.cli.common import command, open_library, progress_bar
from docgrove.engine.imap.addresses import is_url, parse_url, shown
from docgrove.engine.imap.logins import advice
from docgrove.engine.ingest.sources import canonical
from docgrove.engine.library.library import Library
from docgrove.engine.records import Login, Source, counted
from docgrove.engine.runtime.errors import PasswordWanted, WrongCall

commands: list[click.Command] = []
_scans_later = click.option(
    "--scans-later", is_flag=True, help="Do not wait for OCR. The next sync reads the scans."
)


@command(commands)
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option("--leave-out", metavar="PATTERN", multiple=True, help="Do not read what matches.")
@click.option("--spam-and-trash", is_flag=True, help="Read those mail folders too.")
@click.option("--images", is_flag=True, help="Read pictures by OCR too.")
@_scans_later
@click.option("--reset", is_flag=True, help="Drop the options that these sources had.")
@click.option("--password-command", metavar="CMD", help="Prints a mail account's password.")
@click.option("--ca-file", metavar="FILE", help="Trust these certificates for a mail account.")
def add(
    paths: Sequence[str],
    leave_out: Sequence[str],
    spam_and_trash: bool,
    images: bool,
    scans_later: bool,
    reset: bool,
    password_command: str | None,
    ca_file: str | None,
    as_json: bool,
) -> None:
    """Read files, folders and mail accounts, and remember them as sources.

    A mail account is written imaps://USER@HOST[:PORT].
    """
    urls = {path: parse_url(path) for path in paths if is_url(path)}
    accounts = {path: account.url for path, (account, folder) in urls.items() if not folder}
    if (password_command or ca_file) and not accounts:
        raise WrongCall("--password-command and --ca-file are for an account: imaps://USER@HOST.")
    library = open_library()
    for url in accounts.values():
        _sign_in(library, url, Login(None, password_command, ca_file))
    given = leave_out or spam_and_trash or images or reset
    had_options = library.status().sources if given and not reset else ()
    known = {shown(one.path): one for one in had_options}

    def with_options(path: str) -> Source:
        had = known.get(accounts.get(path) or canonical(path), Source(path))
        patterns = tuple(dict.fromkeys((*had.leave_out, *leave_out)))
        return Source(path, patterns, had.spam_and_trash or spam_and_trash, had.images or images)

    sources = list(map(with_options, paths)) if given else paths
    with progress_bar() as progress:
        change = library.add(sources, progress, scans=not scans_later)
    printing.print_change(change, as_json)


def _sign_in(library: Library, url: str, login: Login) -> None:
    try:
        library.sign_in(url, login)
    except PasswordWanted:
        if login.password_command or not sys.stdin.isatty():
            raise
        printing.say(advice(parse_url(url)[0].host) or "It will be kept in the system's keyring.")
        password = click.prompt(f"Password for {url}", hide_input=True, err=True)
        library.sign_in(url, replace(login, password=password))


@command(commands)
@click.option("--retry", is_flag=True, help="Try skipped files again.")
@_scans_later
def sync(retry: bool, scans_later: bool, as_json: bool) -> None:
    """Follow what was added, changed, moved or deleted in the sources."""
    library = open_library()
    with progress_bar() as progress:
        change = library.sync(retry, progress, scans=not scans_later)
    for path in library.status().offline:
        printing.say(f"{path} cannot be reached now. Its documents are kept.")
    printing.print_change(change, as_json)


@command(commands)
@click.argument("paths", metavar="[PATH]...", nargs=-1)
@click.option(
    "--id", "ids", type=int, metavar="ID", multiple=True, help="One document, such as a message."
)
def remove(paths: Sequence[str], ids: Sequence[int], as_json: bool) -> None:
    """Forget sources or documents. The files stay."""
    if not (paths or ids):
        raise WrongCall("Say what to remove: a path, or --id.")
    with progress_bar() as progress:
        change = open_library().remove(paths, ids, progress)
    printing.print_change(change, as_json)


@command(commands)
def status(as_json: bool) -> None:
    """Show the number of documents, the sources, and what was skipped or left out."""
    library = open_library()
    now = library.status()
    now = replace(now, unfinished=now.unfinished or bool(now.scans))
    if as_json:
        lists = ("sources", "skipped", "left_out")
        placed = {name: printing.with_shown_paths(getattr(now, name)) for name in lists}
        printing.print_json({**asdict(now), **placed, "library": str(library.folder)})
        return
    lines = [f"{counted(now.documents, 'document')} in {library.folder}"]
    for source in now.sources:
        lines.append(f"Source: {shown(source.path)}{' (offline)' * (source.path in now.offline)}")
    if now.skipped or now.left_out:
        lines.append(f"Not read: {len(now.skipped):,} skipped, {len(now.left_out):,} left out")
    lines += printing.skip_lines(now.skipped)
    if now.left_out:
        lines += [*printing.left_out_lines(now.left_out), printing.TAKE_IN_HINT]
    if now.unfinished:
        lines.append("A change is not finished. `docgrove sync` completes it.")
    printing.print_lines(lines)
