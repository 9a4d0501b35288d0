"""Turns a choice of folders into the exact moves, and says what has to stay. It moves nothing."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import count

from docgrove.engine.export.names import MOST_NAME_BYTES, folded, folder_name
from docgrove.engine.filing import disk, imap, maildir
from docgrove.engine.filing.carrier import IN_USE, folders_along, is_in_use, size_and_time
from docgrove.engine.filing.folders import Kind, Layout
from docgrove.engine.filing.records import Item, Plan, Suggestion
from docgrove.engine.imap.accounts import is_read, local_path, mirror_at
from docgrove.engine.imap.addresses import account_of, shown
from docgrove.engine.ingest.sources import canonical, is_within
from docgrove.engine.ingest.survey import LeftOutPlaces
from docgrove.engine.records import Group, Skipped, Tree
from docgrove.engine.runtime.errors import DocgroveError
from docgrove.engine.store.moves import FileMove
from docgrove.engine.store.store import Store
from docgrove.importers.clutter import Rule, page_folders


class Stays(Exception):
    """With the reason why a file cannot be moved."""


def plan_moves(
    store: Store, items: Mapping[Item, str] | Mapping[int, str], under: Collection[str] = ()
) -> Plan:
    """Each document or file to its folder. Documents that share a file go where the first goes.

    Of a message that lies in several folders, only the copy `under` those paths moves.
    """
    folders = {item: folder for item, folder in items.items() if isinstance(item, int)}
    files = {_file_at(item): folder for item, folder in items.items() if isinstance(item, str)}
    layout = Layout(store, [*under, *files])
    for path in files.keys() & layout.files.keys():
        folders |= dict.fromkeys((one.id for one in layout.files[path]), files.pop(path))
    store.documents.require(folders)
    kinds = {id_: layout.homes[layout.locations[id_].path].kind for id_ in folders}
    # What is suggested for a message that cannot move may be a mailbox.
    wanted = {folder for id_, folder in folders.items() if kinds[id_] is not Kind.MAILBOX}
    resolved = {folder: destination(store, folder) for folder in {*wanted, *files.values()}}
    planner, moves, skipped = _Planner(layout, LeftOutPlaces(store)), [], []
    for path, held in layout.files.items():
        if chosen := [one for one in held if one.id in folders and layout.locations[one.id] is one]:
            try:
                if move := planner.move(
                    chosen[0].id, path, resolved.get(folders[chosen[0].id], "")
                ):
                    moves.append(move)
            except Stays as why:
                in_mailbox = layout.homes[path].kind is Kind.MAILBOX
                parts = [one.part for one in chosen if not one.parent] if in_mailbox else []
                skipped += [Skipped(path, str(why), part) for part in parts or [None]]
    for path, folder in files.items():
        try:
            if move := planner.move_unread(store, path, resolved[folder]):
                moves.append(move)
        except Stays as why:
            skipped.append(Skipped(path, str(why)))
    # What lies in a saved page's folder goes with the page.
    carried = {folder for move in moves for folder, _ in folders_along(move)}
    moves = [move for move in moves if not is_within(move.source, carried)]
    messages = store.documents.entries([move.id for move in moves if move.kind != "file"])
    targets = {os.path.dirname(move.target) for move in moves if move.kind == "file"}
    new = frozenset(folder for folder in targets if not os.path.isdir(folder))
    return Plan(tuple(moves), tuple(skipped), {one.id: one.title for one in messages}, new)


def destination(store: Store, typed: str) -> str:
    """The folder, which need not exist yet."""
    folder = nearest = canonical(local_path(store, typed))
    if mirror := mirror_at(store, folder):
        folder = mirror.path(mirror.folder_at(folder))
        if not is_read(store, mirror, folder):
            raise DocgroveError(
                f"Docgrove does not read {shown(folder)}, so it could not undo a move there."
            )
        return folder
    while not os.path.lexists(nearest) and nearest != os.path.dirname(nearest):
        nearest = os.path.dirname(nearest)
    if not (typed and os.path.isdir(nearest)):
        raise DocgroveError(f"Nothing can be filed into {typed}, because it is not a folder.")
    if is_within(folder, {str(store.folder)}):
        raise DocgroveError(
            f"{typed} is part of the library itself, so nothing can be filed there."
        )
    return folder


def by_suggestions(
    suggestions: Iterable[Suggestion], everything: bool
) -> tuple[dict[int, str], list[Skipped]]:
    """An archive is sure only if all that is in it surely belongs in one folder."""
    files = defaultdict(list)
    for one in suggestions:
        files[one.path].append(one)
    folders: dict[int, str] = {}
    skipped = []
    for path, held in files.items():
        best = {one.id: one.folders[0].folder for one in held if one.folders}
        if best and (everything or (all(o.sure for o in held) and len({*best.values()}) == 1)):
            folders |= best
        elif not best:
            skipped.append(Skipped(path, "There is no folder to file it into."))
        elif any(one.fits for one in held):
            skipped.append(Skipped(path, "Docgrove is not sure where it belongs."))
        else:
            skipped.append(Skipped(path, "It is like nothing in those folders."))
    return folders, skipped


def by_topics(tree: Tree, ids: Collection[int], into: str, everything: bool) -> dict[int, str]:
    """A folder for each group. With `everything`, one more for what is unsorted."""

    def folders(groups: Sequence[Group], above: str) -> Iterator[tuple[int, str]]:
        there = os.listdir(above) if os.path.isdir(above) else []
        known = {folded(name): name for name in there}
        for group in groups:
            name = folder_name(group.label)
            path = os.path.join(above, known.setdefault(folded(name), name))
            path += " (folder)" * os.path.isfile(path)
            yield from ((id_, path) for id_ in group.documents if id_ in ids)
            yield from folders(group.children, path)

    unsorted = Group(0, "Unsorted", documents=tree.unsorted if everything else ())
    return dict(folders([*tree.groups, unsorted], into))


class _Planner:
    """Remembers the names that it has handed out."""

    def __init__(self, layout: Layout, left_out: LeftOutPlaces) -> None:
        self._layout = layout
        self._left_out = left_out
        self._held = {
            (one.id, layout.homes[path].path)
            for path, held in layout.files.items()
            for one in held
            if layout.locations[one.id] is not one
        }
        self._taken: dict[str, set[str]] = {}
        self._page_folders: dict[str, dict[str, list[str]]] = {}

    def move(self, id_: int, path: str, folder: str) -> FileMove | None:
        """None if it is there already."""
        home = self._layout.homes[path]
        if home.path == folder:
            return None
        if (id_, folder) in self._held:
            raise Stays(f"The same message is in {shown(folder)} already.")
        if home.kind is Kind.MAILDIR:
            return _move_message(id_, path, folder)
        if home.kind is Kind.MAILBOX:
            raise Stays("It is in a mailbox, which only a mail program may change.")
        return self._move_file(id_, path, folder)

    def move_unread(self, store: Store, path: str, folder: str) -> FileMove | None:
        """For a file that holds no document, such as a picture."""
        if os.path.islink(path) or not os.path.isfile(path):
            raise Stays("It is not a file." if os.path.lexists(path) else "It is no longer there.")
        if is_within(path, {str(store.folder)}) or maildir.is_in_maildir(path):
            raise Stays("It belongs to a Maildir, or to the library itself.")
        if os.path.dirname(path) == folder:
            return None
        move = self._move_file(0, path, folder)
        is_renamed = os.path.basename(move.target) != os.path.basename(path)
        if is_renamed and store.files.unread_under(path).get(path) == Rule.SECRET:
            # Some secrets are known by their name, and would be read under another.
            raise Stays(f"A file of this name is in {folder} already.")
        return move

    def _move_file(self, id_: int, path: str, folder: str) -> FileMove:
        if account_of(folder):
            raise Stays("A mail account takes only messages from its own folders.")
        if self._layout.is_maildir(folder):
            raise Stays(f"{folder} is a Maildir, which takes only messages from another.")
        if project := self._layout.project(os.path.dirname(path)):
            raise Stays(f"It is part of the project in {project}.")
        if id_ and (rule := self._left_out.rule_at(os.path.join(folder, os.path.basename(path)))):
            raise Stays(f"In {folder} it would be left out of the library ({rule}).")
        try:
            along = self._along(path)
            details = {**size_and_time(path), "along": along} if along else size_and_time(path)
            if is_in_use(path):
                raise Stays(IN_USE)
            return FileMove(id_, path, self._free_path(path, folder, along), details=details)
        except FileNotFoundError as error:
            raise Stays("It is no longer there.") from error
        except OSError as error:
            raise Stays(f"It cannot be moved to {folder}: {error.strerror}.") from error

    def _along(self, path: str) -> list[str]:
        folder, name = os.path.split(path)
        if not name.lower().endswith((".html", ".htm")):
            return []
        if folder not in self._page_folders:
            self._page_folders[folder] = page_folders(folder)
        return self._page_folders[folder].get(os.path.splitext(name)[0].lower(), [])

    def _free_path(self, path: str, folder: str, along: Sequence[str]) -> str:
        if folder not in self._taken:
            self._taken[folder] = set(
                map(folded, os.listdir(folder) if os.path.isdir(folder) else ())
            )
        taken, name = self._taken[folder], os.path.basename(path)
        there = os.path.join(folder, name)
        if os.path.isfile(there) and disk.is_same(path, there):
            raise Stays(f"The same file is in {folder} already.")
        if along and not taken.isdisjoint(map(folded, (name, *along))):
            # Under another name, the page would no longer find its pictures.
            raise Stays(f"A page of this name is in {folder} already.")
        name = next(one for one in _names_like(name) if folded(one) not in taken)
        taken.update(map(folded, (name, *along)))
        return os.path.join(folder, name)


def _file_at(typed: str) -> str:
    """A link is not followed."""
    folder, name = os.path.split(os.path.abspath(os.path.expanduser(typed)))
    return os.path.join(canonical(folder), name)


def _move_message(id_: int, path: str, folder: str) -> FileMove | None:
    account = account_of(path)
    if account != account_of(folder) or (account and shown(folder) == account.url):
        raise Stays("A message moves only between the folders of its own account.")
    if account:
        return imap.planned(id_, path, folder)
    if not (target := maildir.maildir_for(folder)):
        raise Stays(f"{folder} is not a Maildir, so no mail program would find it there.")
    is_there = os.path.dirname(os.path.dirname(path)) == target
    return None if is_there else FileMove(id_, path, maildir.target_of(path, target), "maildir")


def _names_like(name: str) -> Iterator[str]:
    yield name
    stem, suffix = os.path.splitext(name)
    if stem.lower().endswith(".tar"):
        stem, suffix = stem[:-4], stem[-4:] + suffix
    for number in count(2):
        ending = f" ({number}){suffix}"
        while stem and len(os.fsencode(stem + ending)) > MOST_NAME_BYTES:
            stem = stem[:-1]
        yield stem + ending
