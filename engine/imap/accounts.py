"""The mail accounts of a library, as sources: adding, fetching and erasing them."""

import os
import re
import shutil
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote

from docgrove.engine.imap import logins
from docgrove.engine.imap.addresses import Account, file_name, folder_of, is_url, parse_url, url_of
from docgrove.engine.imap.mirror import ACCOUNTS, Mirror, is_left_out
from docgrove.engine.ingest import exclusions
from docgrove.engine.ingest.sources import canonical, is_within, renamed_path
from docgrove.engine.records import Login, Source
from docgrove.engine.runtime.errors import AccountError, DocgroveError, WrongCall
from docgrove.engine.runtime.progress import Progress, Step
from docgrove.engine.store.database import Pending
from docgrove.engine.store.sources import Exclusion
from docgrove.engine.store.store import Store

if TYPE_CHECKING:
    from docgrove.engine.imap.server import Server

Given = str | Path | Source


def mirrors(store: Store) -> list[Mirror]:
    return [Mirror(store, parse_url(url)[0]) for url in store.settings.get(ACCOUNTS, {})]


def mirror_at(store: Store, path: str) -> Mirror | None:
    return next((one for one in mirrors(store) if is_within(path, {one.root})), None)


def local_path(store: Store, typed: str | Path) -> str | Path:
    """The path in a mirror for which a URL stands. Anything else is given back as it is."""
    if not is_url(typed):
        return typed
    account, rest = parse_url(str(typed))
    if account.url not in store.settings.get(ACCOUNTS, {}):
        raise DocgroveError(f"{account.url} is not in the library. Add it first, with no folder.")
    mirror = Mirror(store, account)
    name, *uid = re.split(r"/;UID=(?=\d+$)", rest)
    folder = _folder_called(mirror, name) if name else ""
    for message in mirror.messages(folder) if uid else ():
        if message.uid == int(uid[0]):
            return mirror.path(folder, message)
    if uid:
        raise DocgroveError(f"The library has nothing from {typed}.")
    return mirror.path(folder)


def is_read(store: Store, mirror: Mirror, path: str) -> bool:
    """Whether that folder is fetched, or would be if it existed."""
    kept_out = {*map(mirror.path, mirror.state.unread), *_removed_paths(store, mirror)}
    levels, source = [*map(unquote, folder_of(path).split("/"))], _source(store, mirror)
    return not (is_within(path, kept_out) or (source and is_left_out(levels, source)))


def sign_in(store: Store, url: str, given: Login) -> None:
    """Nothing is remembered unless the server lets the user in. What is not given stays."""
    from docgrove.engine.imap.server import connect

    account, folder = parse_url(url)
    if folder:
        raise WrongCall(f"Add the account with no folder: {account.url}")
    had = logins.saved(store.folder, account) or Login()
    login = Login(
        given.password,
        None if given.password else given.password_command or had.password_command,
        os.path.abspath(os.path.expanduser(given.ca_file)) if given.ca_file else had.ca_file,
    )
    with connect(account, login):
        logins.save(store.folder, account, login)


@contextmanager
def session(store: Store, mirror: Mirror) -> Iterator["Server"]:
    """A connection, on which any move that was cut short has been settled."""
    from docgrove.engine.imap.moving import settle
    from docgrove.engine.imap.server import connect

    if not (login := logins.saved(store.folder, mirror.account)):
        raise AccountError(_not_added(mirror.account))
    with connect(mirror.account, login) as server:
        settle(server, mirror)
        yield server


class Accounts:
    """What one import does with the servers. A failure holds up no other source."""

    def __init__(self, store: Store, progress: Progress) -> None:
        self._store = store
        self._progress = progress
        self.notices: list[str] = []
        self.new_inboxes: list[str] = []
        self._failures: list[AccountError] = []
        self._named: set[Account] = set()
        follow_library(store)

    def add(self, given: Sequence[Given]) -> list[Given]:
        """Adds those that are accounts, or in one, and gives the others."""
        others = []
        for item in given:
            typed = str(item.path if isinstance(item, Source) else item)
            options = item if isinstance(item, Source) else None
            if is_url(typed) and not (parsed := parse_url(typed))[1]:
                self._add_account(Mirror(self._store, parsed[0]), options)
            elif mirror := mirror_at(self._store, path := str(local_path(self._store, typed))):
                self._take_in(mirror, path, options)
            else:
                others.append(item)
        return others

    def fetch(self, *, everything: bool) -> None:
        """From the accounts that were named, or from all."""
        for mirror in mirrors(self._store):
            if everything or mirror.account in self._named:
                self._fetch(mirror)

    def raise_failures(self) -> None:
        if self._failures:
            raise type(self._failures[0])(" ".join([*map(str, self._failures), *self.notices]))

    def _add_account(self, mirror: Mirror, options: Source | None) -> None:
        store = self._store
        if not logins.saved(store.folder, mirror.account):
            sign_in(store, mirror.account.url, Login())
        os.makedirs(mirror.root, mode=0o700, exist_ok=True)
        with store.db.writing():
            if not _source(store, mirror):
                store.sources.add(Source(mirror.root))
                self.new_inboxes.append(mirror.path("INBOX"))
            mirror.save()
        self._take_in(mirror, mirror.root, options)

    def _take_in(self, mirror: Mirror, path: str, options: Source | None) -> None:
        """Changes an account's options, or brings back a removed folder or message."""
        store = self._store
        if not os.path.exists(path):
            raise DocgroveError(
                f"The library has no folder {url_of(path)}. To read Spam and Trash, or what a "
                "pattern leaves out, change the options of the account."
            )
        with store.db.writing():
            if options and path == mirror.root:
                store.sources.add(replace(options, path=path))
            if exclusions.lift(store, {path: False}):
                mirror.state.synced = {}
                mirror.save()
        self._named.add(mirror.account)

    def _fetch(self, mirror: Mirror) -> None:
        from docgrove.engine.imap.fetching import Fetch

        store, source = self._store, _source(self._store, mirror)
        if not (source and logins.saved(store.folder, mirror.account)):
            self.notices += [_not_added(mirror.account)] if source else []
            return
        removed = _removed_paths(store, mirror)
        self._progress.report(Step(f"Connecting to {mirror.account.host}"))
        try:
            with session(store, mirror) as server:
                self.notices += Fetch(server, mirror, removed, self._progress).run(source)
        except AccountError as error:
            self._failures.append(error)


def remove(store: Store, typed: Sequence[str | Path], ids: Collection[int]) -> int:
    """As `exclusions.remove`, also by URL. A folder around the library takes no account along."""
    follow_library(store)
    paths = [local_path(store, path) for path in typed]
    holds_library = is_within(str(store.folder), set(map(canonical, paths)))
    named = {mirror.root for path in paths if (mirror := mirror_at(store, str(path)))}
    with store.db.writing():
        for mirror in mirrors(store) if holds_library else ():
            if mirror.root not in named and (source := _source(store, mirror)):
                # No absolute path takes in a relative one.
                _rebase(store, source, mirror.account.mirror(Path()))
        count = exclusions.remove(store, paths, ids)
        follow_library(store)
    return count


def erase_removed(store: Store) -> None:
    """Takes out of the mirrors whatever has been removed from the library."""
    for mirror in mirrors(store):
        if _source(store, mirror):
            _erase_messages(store, mirror)
        else:
            _erase_account(store, mirror)


def _erase_messages(store: Store, mirror: Mirror) -> None:
    removed = _removed(store, mirror)
    paths = {one.fingerprint.path for one in removed}
    for folder in mirror.folders() if paths else ():
        whole = is_within(mirror.path(folder), paths)
        for message in mirror.messages(folder):
            path = mirror.path(folder, message)
            if (whole or path in paths) and os.path.getsize(path):
                if not whole and Exclusion.rule(path) not in removed:
                    store.sources.add_exclusions([Exclusion.rule(path)])
                mirror.write(path, b"")


def _erase_account(store: Store, mirror: Mirror) -> None:
    logins.forget(store.folder, mirror.account)
    if os.path.isdir(mirror.root):
        shutil.rmtree(mirror.root)
    Path(mirror.draft).unlink(missing_ok=True)
    with store.db.writing():
        known = store.sources.exclusions().items()
        store.sources.set_exclusions(
            {one: gone for one, gone in known if not is_within(one.fingerprint.path, {mirror.root})}
        )
        others = store.settings.get(ACCOUNTS)
        del others[mirror.account.url]
        store.settings.set(ACCOUNTS, others)
        store.settings.set(Pending.SCRUB, True)


def follow_library(store: Store) -> None:
    """After the library was moved or copied, points each account's source at the mirror it has."""
    for mirror in mirrors(store):
        for source in store.sources.all():
            if source.path != mirror.root and url_of(source.path) == mirror.account.url:
                _rebase(store, source, mirror.root)


def _rebase(store: Store, source: Source, root: str) -> None:
    renames = {source.path: root}
    with store.db.writing():
        store.sources.drop_under(source.path)
        store.sources.add(replace(source, path=root))
        store.files.relocate(
            {old: new for old in store.files.all() if (new := renamed_path(old, renames)) != old}
        )
        known = store.sources.exclusions()
        store.sources.set_exclusions(
            {exclusions.renamed(one, renames): gone for one, gone in known.items()}
        )


def _source(store: Store, mirror: Mirror) -> Source | None:
    return next((one for one in store.sources.all() if one.path == mirror.root), None)


def _removed(store: Store, mirror: Mirror) -> set[Exclusion]:
    """Whole messages and folders, where they still lie."""
    known = store.sources.exclusions().items()
    whole = (one for one, gone in known if not (gone or one.fingerprint.part))
    return {one for one in whole if is_within(one.fingerprint.path, {mirror.root})}


def _removed_paths(store: Store, mirror: Mirror) -> set[str]:
    return {one.fingerprint.path for one in _removed(store, mirror) if one.is_rule}


def _folder_called(mirror: Mirror, typed: str) -> str:
    """By the server's own name for it, or with "/" between its levels. It may be a new one."""
    levels = [unquote(level) for level in typed.split("/") if level]
    if levels[0].upper() == "INBOX":
        levels[0] = "INBOX"
    for folder, name in mirror.state.names.items():
        if name in (typed, unquote(typed)) or levels == list(map(unquote, folder.split("/"))):
            return folder
    if len(levels) == 1 and (separator := mirror.state.separator):
        levels = [*filter(None, levels[0].removeprefix(mirror.state.prefix).split(separator))]
    return "/".join(map(file_name, levels))


def _not_added(account: Account) -> str:
    return (
        f"{account.url} was not contacted, since you have not added it to this library yourself. "
        "What was fetched is kept. Add the account to fetch its mail again."
    )
