"""What filing hands to the window and the command line."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from docgrove.engine.records import Entry, Group, Skipped, Tree
from docgrove.engine.store.moves import FileMove

# What can be filed: a document by its id, or a file by its path.
Item = int | str


@dataclass(frozen=True, slots=True)
class Folders:
    """The sources' own folders. A group keeps its id for as long as it keeps its path."""

    tree: Tree = field(default_factory=Tree)
    # By group: its path. That of a mail label is its mailbox's.
    paths: Mapping[int, str] = field(default_factory=dict)
    # By group: messages that lie in it too, at any depth, but that the tree lists elsewhere.
    also: Mapping[int, tuple[int, ...]] = field(default_factory=dict)
    # The groups that documents can be filed into.
    writable: frozenset[int] = frozenset()

    def size(self, group: Group) -> int:
        return group.size + len(self.also.get(group.id, ()))


@dataclass(frozen=True, slots=True)
class Incoming:
    """What is new to the library, or not yet filed."""

    inboxes: tuple[str, ...] = ()
    # The documents in the inboxes, less attachments, and the unread files.
    waiting: int = 0
    # Those that arrived in the last week, the newest first.
    recent: tuple[int, ...] = ()
    # Pictures and other files in the inboxes that gave no document.
    unread: tuple[Skipped, ...] = ()


@dataclass(frozen=True, slots=True)
class Candidate:
    folder: str
    confidence: float
    # Words of the document, or its sender, that speak for this folder.
    words: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Suggestion:
    id: int
    path: str
    part: str | None
    title: str
    # The message that it is attached to, and goes with.
    parent: int | None
    # The likeliest first.
    folders: tuple[Candidate, ...]
    sure: bool
    # False if it is like nothing that has been filed.
    fits: bool
    # A folder that does not exist yet, for this document and others like it.
    new_folder: str | None = None
    # A file with the same bytes that lies in one of the folders already.
    filed_as: str | None = None
    # For a file that gave no document, the reason. Its id is 0, and no folder is suggested.
    unread: str | None = None

    @property
    def item(self) -> Item:
        return self.id or self.path


@dataclass(frozen=True, slots=True)
class Copy:
    """A document beside the one that the user would keep."""

    entry: Entry
    # Byte for byte. If not, `difference` is a sentence about what differs.
    identical: bool
    difference: str
    # Why it can never go to the trash.
    stays: str | None


@dataclass(frozen=True, slots=True)
class Plan:
    """The moves to make or, once it has been carried out, those that were made."""

    moves: tuple[FileMove, ...] = ()
    # What stays where it is, and why.
    skipped: tuple[Skipped, ...] = ()
    # By id, for the messages of mail folders, whose files have no name that says anything.
    subjects: Mapping[int, str] = field(default_factory=dict)
    # The folders on disk that files go to, and that do not exist yet.
    new_folders: frozenset[str] = frozenset()
