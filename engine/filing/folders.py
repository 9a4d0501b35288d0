"""The folders that the user already has: on disk, in Maildirs, and as mailboxes and labels."""

import os
import re
import tempfile
import zlib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

import platformdirs

from docgrove.engine.filing.inboxes import inboxes
from docgrove.engine.filing.maildir import is_maildir_plus_plus, without_subfolders
from docgrove.engine.filing.records import Folders
from docgrove.engine.imap.accounts import mirrors
from docgrove.engine.imap.addresses import CUR, Account, account_of, url_of
from docgrove.engine.ingest.sources import enclosing, is_within
from docgrove.engine.records import Group, Tree
from docgrove.engine.store.locations import Location
from docgrove.engine.store.store import Store
from docgrove.importers.clutter import imap_name, is_spam_or_trash
from docgrove.importers.mail import maildir

_VERSION_CONTROL = frozenset({".git", ".hg", ".svn", ".jj", ".bzr"})
_MANIFESTS = frozenset(
    {"build.gradle", "cargo.toml", "cmakelists.txt", "composer.json", "gemfile", "go.mod"}
    | {"makefile", "mix.exs", "package.json", "pom.xml", "pyproject.toml", "setup.py", ".idea"}
)
_PROJECT_SUFFIXES = (".sln", ".csproj", ".xcodeproj", ".rproj", ".scrivx")
_MAILBOX_SUFFIXES = (".mbox", ".sbd", ".pst", ".ost")
_ARCHIVE_SUFFIXES = (".zip", ".tar", ".tgz", ".tar.gz", ".tar.xz", ".tar.bz2")
# Mail programs fill these themselves.
_PROGRAM_FOLDER = re.compile(
    r"inbox|outbox|drafts|templates|sent(?: (?:items|mail|messages))?|all mail|gesendete?"
    r"(?: (?:elemente|objekte))?|entwürfe|(?:éléments |messages )?envoyés|brouillons|enviados"
    r"|borradores|posta inviata|bozze|verzonden(?: items)?|concepten",
    re.IGNORECASE,
)


class Kind(Enum):
    FOLDER = auto()
    # Also a folder in the mirror of a mail account.
    MAILDIR = auto()
    # An mbox, a PST or a mail program's own store, which is never written.
    MAILBOX = auto()


class Home(NamedTuple):
    """What a document lies in."""

    path: str
    kind: Kind

    @property
    def realm(self) -> tuple[Kind, Account | None]:
        """A document moves only to a folder with the same."""
        return self.kind, account_of(self.path)


class Layout:
    """Where the library's documents lie, at one moment."""

    def __init__(self, store: Store, first: Collection[str] = ()) -> None:
        with store.db.reading():
            every, others = store.locations.all(), set(store.locations.others())
            self._sources = [source.path for source in store.sources.all()]
            self.inboxes = inboxes(store)
        self._store = store
        self.files: dict[str, list[Location]] = defaultdict(list)
        for one in every:
            self.files[one.path].append(one)
        # Of a message that lies in several folders, the copy to file: one under `first`, or else
        # in an inbox, or else its own.
        self.locations = {one.id: one for one in every if one not in others}
        for places in (self.inboxes, first) if others else ():
            wanted = set(without_subfolders(list(places)))
            self.locations |= {one.id: one for one in every if is_within(one.path, wanted)}
        self._listings: dict[str, dict[str, bool]] = {}
        self._projects: dict[str, str | None] = {}

    @cached_property
    def homes(self) -> dict[str, Home]:
        """By file."""
        return {path: self._home(path, held) for path, held in self.files.items()}

    @cached_property
    def roots(self) -> list[str]:
        """The outermost sources that are folders, and the mail accounts."""
        roots: dict[str, None] = {}
        for path in self._sources:
            is_outermost = url_of(path) or not enclosing(path, roots)
            if is_outermost and path not in self.files and not os.path.isfile(path):
                roots[path] = None
        return list(roots)

    @cached_property
    def empty_folders(self) -> list[str]:
        """Those in the sources that hold no document at any depth, and that no rule leaves out."""
        occupied = set(self.roots)
        for folder in {os.path.dirname(path) for path in self.files}:
            while folder not in occupied and enclosing(folder, self.roots):
                occupied.add(folder)
                folder = os.path.dirname(folder)
        unwanted = {item.path for item in self._store.files.left_out()}
        stores = {home.path for home in self.homes.values() if home.kind is Kind.MAILBOX}
        empty, waiting = [], [folder for folder in occupied if not enclosing(folder, stores)]
        while waiting:
            folder = waiting.pop()
            for name, is_folder in self._listing(folder).items():
                path = os.path.join(folder, name) if is_folder else ""
                if not path or path in occupied or path in unwanted:
                    continue
                is_hidden = name.startswith(".") and not self.is_maildir(path)
                if not (is_hidden or self._is_of_maildir(folder, name)):
                    empty.append(path)
                    waiting.append(path)
        return sorted(empty)

    def is_maildir(self, folder: str) -> bool:
        """An account's mirror has no folder but "cur"."""
        return CUR in self._listing(folder) and bool(url_of(folder) or maildir.is_maildir(folder))

    def kind(self, folder: str) -> Kind:
        return Kind.MAILDIR if self.is_maildir(folder) or url_of(folder) else Kind.FOLDER

    def is_kept_by_program(self, home: Home) -> bool:
        """Whether it is a mail folder such as Inbox or Sent, into which nobody files."""
        if home.kind is Kind.FOLDER:
            return False
        name = self.steps(home)[-1][0]
        is_top = home.kind is Kind.MAILDIR and is_maildir_plus_plus(home.path)
        is_special = is_top or home.path in self._special_use
        return is_special or is_spam_or_trash(name) or bool(_PROGRAM_FOLDER.fullmatch(name))

    def project(self, folder: str) -> str | None:
        """The nearest working copy or software project that it is in, if any."""
        if folder not in self._projects:
            parent = os.path.dirname(folder)
            if parent == folder or folder == self._home_folder:
                # Many keep their settings in a repository that takes in their whole home.
                self._projects[folder] = None
            else:
                self._projects[folder] = (
                    folder if self._is_project(folder) else self.project(parent)
                )
        return self._projects[folder]

    def steps(self, home: Home) -> list[tuple[str, str]]:
        """The name and path of each folder, from the source down to this one."""
        top = enclosing(home.path, self.roots) or home.path
        is_account = url_of(top)
        title = unquote(os.path.basename(top)) if is_account else os.path.basename(top) or top
        steps, path = [(title, top)], top
        for name in home.path[len(top) :].split(os.sep):
            if not name:
                continue
            above, path = path, os.path.join(path, name)
            if is_account:
                steps.append((unquote(name), path))
            elif name.startswith(".") and home.kind is Kind.MAILDIR:
                # Maildir++ writes "Work/2020" as ".Work.2020".
                names = name[1:].split(".")
                dotted = (".".join(["", *names[: depth + 1]]) for depth in range(len(names)))
                paths = (os.path.join(above, one) for one in dotted)
                steps += zip(map(imap_name, names), paths, strict=True)
            elif home.kind is Kind.MAILBOX and name.lower().endswith(_MAILBOX_SUFFIXES):
                # Thunderbird keeps the subfolders of the mailbox "Work" in "Work.sbd".
                steps.append((os.path.splitext(name)[0], path.removesuffix(".sbd")))
            else:
                steps.append((name, path))
        return steps

    def _home(self, path: str, held: list[Location]) -> Home:
        folder, name = os.path.split(path)
        if name.endswith(".emlx"):
            for parent in Path(path).parents:
                if parent.suffix == ".mbox":
                    return Home(str(parent), Kind.MAILBOX)
        if held[0].part is None:
            above, last = os.path.split(folder)
            if last in maildir.MESSAGE_FOLDERS and self.is_maildir(above):
                return Home(above, Kind.MAILDIR)
        elif any(one.is_mail for one in held) and not name.lower().endswith(_ARCHIVE_SUFFIXES):
            return Home(folder if name == "mbox" else path, Kind.MAILBOX)
        return Home(folder, Kind.FOLDER)

    def _is_of_maildir(self, folder: str, name: str) -> bool:
        return name in maildir.FOLDERS and self.is_maildir(folder)

    def _is_project(self, folder: str) -> bool:
        names = {name.lower() for name in self._listing(folder)}
        if not names.isdisjoint(_VERSION_CONTROL):
            return True
        built = not names.isdisjoint(_MANIFESTS) or any(
            n.endswith(_PROJECT_SUFFIXES) for n in names
        )
        return built and folder not in self.catch_alls

    @cached_property
    def _special_use(self) -> set[str]:
        return {one.path(folder) for one in mirrors(self._store) for folder in one.state.special}

    @cached_property
    def _home_folder(self) -> str:
        return os.path.realpath(Path.home())

    @cached_property
    def catch_alls(self) -> set[str]:
        """Where anything may land, so that what lies there says nothing about the folder."""
        usual = (
            platformdirs.user_downloads_dir(),
            platformdirs.user_desktop_dir(),
            platformdirs.user_documents_dir(),
            tempfile.gettempdir(),
        )
        return {*self.inboxes, *map(os.path.realpath, usual)}

    def _listing(self, folder: str) -> dict[str, bool]:
        """Each name in it, with whether it is a folder's."""
        if folder not in self._listings:
            try:
                with os.scandir(folder) as entries:
                    names = {entry.name: entry.is_dir(follow_symlinks=False) for entry in entries}
            except OSError:
                names = {}
            self._listings[folder] = names
        return self._listings[folder]


@dataclass(slots=True)
class _Node:
    path: str
    writable: bool = False
    documents: list[int] = field(default_factory=list)
    also: list[int] = field(default_factory=list)
    # By name and path.
    children: dict[tuple[str, str], "_Node"] = field(default_factory=dict)

    def descend(self, steps: Iterable[tuple[str, str]]) -> Iterator["_Node"]:
        node = self
        for step in steps:
            node = node.children.setdefault(step, _Node(step[1]))
            yield node


def folder_tree(layout: Layout) -> Folders:
    top, nodes = _Node(""), {}
    empty = (*layout.roots, *layout.empty_folders)
    for home in {*layout.homes.values(), *(Home(p, layout.kind(p)) for p in empty)}:
        *above, nodes[home] = top.descend(layout.steps(home))
        is_account = home.path in layout.roots and url_of(home.path)
        if home.kind is not Kind.MAILBOX and not is_account:
            for node in (*(above if home.kind is Kind.FOLDER else ()), nodes[home]):
                node.writable = True
    uses = Counter(label for one in layout.locations.values() for label in one.labels)
    for path, held in layout.files.items():
        home, labels = layout.homes[path], dict[int, tuple[str, ...]]()
        for one in held:
            # An attachment has its message's.
            labels[one.id] = labels.get(one.parent or 0, one.labels)
            ordered = sorted(labels[one.id], key=lambda label: (uses[label], label))
            first, *others = _labelled(nodes[home], ordered if home.kind is Kind.MAILBOX else ())
            # It is listed under its rarest label, which says the most about it.
            (first.documents if layout.locations[one.id] is one else first.also).append(one.id)
            for other in others:
                other.also.append(one.id)
    return _as_folders(top)


def _labelled(mailbox: _Node, labels: Iterable[str]) -> list[_Node]:
    steps = ([(name, mailbox.path) for name in label.split("/")] for label in labels)
    return [[*mailbox.descend(each)][-1] for each in steps] or [mailbox]


def _as_folders(top: _Node) -> Folders:
    nodes: dict[int, _Node] = {}

    def groups(parent: _Node, seed: int) -> Iterator[Group]:
        for (name, path), node in sorted(parent.children.items(), key=lambda i: i[0][0].casefold()):
            id_ = zlib.crc32(ascii((name, path)).encode(), seed) >> 1
            while id_ in nodes or not id_:
                id_ += 1
            nodes[id_] = node
            group = Group(
                id_, name, documents=tuple(node.documents), children=(*groups(node, id_),)
            )
            also = set(node.also).union(*(child.also for child in node.children.values()))
            node.also = sorted(also.difference(group.members())) if also else []
            yield group

    return Folders(
        Tree(tuple(groups(top, 0))),
        {id_: node.path for id_, node in nodes.items()},
        {id_: tuple(node.also) for id_, node in nodes.items() if node.also},
        frozenset(id_ for id_, node in nodes.items() if node.writable),
    )
