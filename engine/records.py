"""The records that a library hands to the window and the command line."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

Span = tuple[int, int]
Value = str | int | float | None

EXPORT_KINDS = ("folders", "maildir", "mbox", "html", "csv")
_REASONS_NAMED, _MOVES_NAMED = 5, 3


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


@dataclass(frozen=True, slots=True)
class Skipped:
    path: str
    reason: str
    part: str | None = None


# Without slots it unpickles faster, and the window may get one for every photograph.
@dataclass(frozen=True)
class LeftOut:
    """A file, a part of one or a whole folder that a rule keeps out of the library."""

    path: str
    # One of `importers.clutter.Rule`.
    rule: str
    part: str | None = None


@dataclass(frozen=True, slots=True)
class Change:
    """What an import did to the library's documents."""

    added: int = 0
    updated: int = 0
    removed: int = 0
    skipped: tuple[Skipped, ...] = ()
    # If the library was damaged and has been rebuilt: sentences that say so, and what was lost.
    repair: str | None = None
    # Of what was named, when nothing of it was read.
    left_out: tuple[LeftOut, ...] = ()
    # Sentences about mail accounts, such as that a folder had to be fetched again.
    notices: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Source:
    """A file or folder that the library follows, or a mail account by its URL or its mirror."""

    path: str
    # Glob patterns of files and folders not to read.
    leave_out: tuple[str, ...] = ()
    spam_and_trash: bool = False
    images: bool = False


@dataclass(frozen=True, slots=True)
class Login:
    """The way into a mail account. With neither password nor command, the keyring is asked."""

    password: str | None = field(default=None, repr=False)
    # Run by the system's shell. The first line that it prints is the password.
    password_command: str | None = None
    # Certificates as PEM, to be trusted in place of the system's.
    ca_file: str | None = None


@dataclass(frozen=True, slots=True)
class Recipe:
    """How to group. `settings` holds only those that the user set, already checked."""

    method: str = "auto"
    groups: int | None = None
    settings: Mapping[str, Value] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Status:
    documents: int
    sources: tuple[Source, ...]
    skipped: tuple[Skipped, ...]
    # Sources that cannot be reached now, such as an unplugged drive. Their documents are kept.
    offline: tuple[str, ...] = ()
    # An import was cut short, and `sync` will complete it.
    unfinished: bool = False
    # What undo and redo would do, in a few words.
    undo: str | None = None
    redo: str | None = None
    # How the tree was last made.
    recipe: Recipe = field(default_factory=Recipe)
    left_out: tuple[LeftOut, ...] = ()
    # Each tag with its number of documents, and each saved search with its query.
    tags: tuple[tuple[str, int], ...] = ()
    searches: tuple[tuple[str, str], ...] = ()
    # Files with scans that wait for OCR, which `sync` reads.
    scans: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Entry:
    """A document as a list shows it: all but its text."""

    id: int
    path: str
    part: str | None
    title: str
    format: str
    date: str | None
    authors: tuple[str, ...]
    recipients: tuple[str, ...]
    abstract: str
    # The first few lines of the writer's own text.
    excerpt: str
    # Gmail's labels, or the folder inside an Outlook data file.
    labels: tuple[str, ...]
    # The message that it is attached to.
    parent: int | None
    # The lowest id in its conversation, if that has more than one message.
    thread: int | None
    # The lowest id among its copies, itself included, if it has any.
    copy_of: int | None
    # "user", "text", "name", "metadata", or "file" for the file's own time.
    date_from: str | None = None
    # In bytes: of the file, or of the message, attachment or member.
    size: int = 0
    # The host that a web page was saved from.
    site: str = ""
    # The id of the mailing list that a message came by.
    mailing_list: str = ""
    # Copies that share it are identical, byte for byte.
    digest: bytes = b""
    tags: tuple[str, ...] = ()
    # Of a message: the names of all its folders or labels. `path` is only one of its places.
    folders: tuple[str, ...] = ()
    # Maildir's letters for all that any of its folders says of it. None if they keep no flags.
    flags: str | None = None

    @property
    def unread(self) -> bool:
        return self.flags is not None and "S" not in self.flags

    @property
    def flagged(self) -> bool:
        return "F" in (self.flags or "")


@dataclass(frozen=True, slots=True)
class ListView:
    """How the user has set up the list."""

    # One of `store.listing.COLUMNS`. None keeps the order that the documents came in.
    sort: str | None = None
    descending: bool = False
    fold: bool = True
    formats: tuple[str, ...] = ()
    # ISO days, both included. Either one leaves out the documents that have no date.
    since: str | None = None
    until: str | None = None
    # A name from `Facets.correspondents`: what that person wrote or was sent.
    correspondent: str | None = None

    @property
    def is_filtered(self) -> bool:
        return bool(self.formats or self.since or self.until or self.correspondent)


@dataclass(frozen=True, slots=True)
class Label:
    """What a group is called."""

    text: str
    keywords: tuple[str, ...] = ()
    # The path of the chosen concept, as in "activity > sport > hockey".
    concept: str | None = None


@dataclass(frozen=True, slots=True)
class Group:
    id: int
    label: str
    keywords: tuple[str, ...] = ()
    concept: str | None = None
    # Those directly in it, the most typical first.
    documents: tuple[int, ...] = ()
    children: tuple["Group", ...] = ()
    taught: bool = False
    # A topic that has turned up since the tree was last fitted.
    new: bool = False
    # Queries whose matches are in it.
    rules: tuple[str, ...] = ()
    # The number of its colour, if it is at the top of the library's own tree.
    hue: int | None = field(default=None, compare=False)

    @property
    def size(self) -> int:
        return len(self.documents) + sum(child.size for child in self.children)

    def walk(self) -> Iterator["Group"]:
        """This group and all below it, parents first."""
        yield self
        for child in self.children:
            yield from child.walk()

    def members(self) -> list[int]:
        """Its documents and those of all groups below it."""
        return [document for group in self.walk() for document in group.documents]


@dataclass(frozen=True, slots=True)
class Moved:
    """Documents that went from one group to another, each known by its label."""

    source: str
    target: str
    documents: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Tree:
    """Each document is in exactly one group, or unsorted."""

    groups: tuple[Group, ...] = ()
    unsorted: tuple[int, ...] = ()
    # In the tree that an edit gives back: what it moved, besides the documents that it named.
    moved: tuple[Moved, ...] = field(default=(), compare=False)

    def what_else_moved(self) -> str:
        """A sentence, or nothing."""
        targets = {each.target for each in self.moved}
        shared = f" to “{targets.pop()}”" if len(targets) == 1 < len(self.moved) else ""
        named = [
            f"{len(each.documents):,} from “{each.source}”"
            + ("" if shared else f" to “{each.target}”")
            for each in self.moved[:_MOVES_NAMED]
        ]
        if more := sum(len(each.documents) for each in self.moved[_MOVES_NAMED:]):
            named.append(f"and {more:,} more")
        return f"Also moved{shared}: {', '.join(named)}." if named else ""

    def walk(self) -> Iterator[Group]:
        for group in self.groups:
            yield from group.walk()

    def members(self) -> list[int]:
        grouped = [document for group in self.walk() for document in group.documents]
        return [*grouped, *self.unsorted]

    def labels_to(self, group_id: int) -> tuple[str, ...]:
        """From the top-level group down to this one."""
        return tuple(g.label for g in self.walk() if any(b.id == group_id for b in g.walk()))

    def find(self, group_id: int) -> Group | None:
        return next((group for group in self.walk() if group.id == group_id), None)


@dataclass(frozen=True, slots=True)
class Breadth:
    """The notches of the broader/finer slider: 0 is the tree as fitted, less is broader."""

    notch: int
    broadest: int
    finest: int


@dataclass(frozen=True, slots=True)
class Snippet:
    """A passage of a document. `marks` are the hits, as offsets into `text`."""

    text: str
    marks: tuple[Span, ...] = ()


@dataclass(frozen=True, slots=True)
class Results:
    """The answer to a search."""

    total: int
    # The best hits, best first.
    ids: tuple[int, ...]
    # "Did you mean": a whole query.
    suggestion: str | None = None
    # Words that were searched for as well, because the query itself found little.
    widened: tuple[str, ...] = ()
    # A plain sentence about the query, when part of it could not be used.
    message: str | None = None
    # The query that was answered, which is the one to mark and to find topics by.
    query: str = ""
    # When the hits are those of the suggestion: a query that finds what was typed.
    as_typed: str | None = None
    # For each of `ids` that is a partial match, the words that it lacks.
    lacking: Mapping[int, tuple[str, ...]] = field(default_factory=dict, hash=False)
    # Files that are no documents, because they were not read, but whose names fit.
    unread: tuple[Skipped, ...] = ()


@dataclass(frozen=True, slots=True)
class Explanation:
    """Why a document is where it is."""

    # From the top-level group down to its own. Empty when it is unsorted.
    labels: tuple[str, ...]
    sentence: str


@dataclass(frozen=True, slots=True)
class Relatives:
    """The documents that belong with one, itself included in `thread` and `copies`."""

    thread: tuple[int, ...]
    attachments: tuple[int, ...]
    copies: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Scores:
    """How well a method found known classes."""

    method: str
    nmi: float
    ari: float
    accuracy: float
    # Lower is better; for all the others, higher.
    entropy: float
    f_score: float
    # The mean cosine within groups, which needs no classes.
    similarity: float
    seconds: float


@dataclass(frozen=True, slots=True)
class Exported:
    # Absolute paths of the files that were written or, in a dry run, would be.
    files: tuple[str, ...] = ()
    # Documents that could not be exported.
    skipped: tuple[Skipped, ...] = ()
    # In an export of the whole library, whatever else the sources hold that did not go along.
    left_behind: tuple[Skipped, ...] = ()
    # Files of an earlier export to that place that are out of date, or have moved.
    removed: tuple[str, ...] = ()
    # The number of documents that it already holds.
    unchanged: int = 0

    def what_stays(self) -> str:
        """A sentence that counts the commonest reasons, or nothing."""
        reasons = Counter(item.reason for item in self.left_behind)
        named = [f"{count:,} × {reason}" for reason, count in reasons.most_common(_REASONS_NAMED)]
        more = "; and others" if len(reasons) > _REASONS_NAMED else ""
        return f"Left behind: {'; '.join(named)}{more}." if named else ""
