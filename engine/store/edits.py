"""The journal of what the user has changed by hand."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, replace

from docgrove.engine.records import Entry
from docgrove.engine.store.database import IN_LIST, Database, id_list
from docgrove.engine.store.topics import Sorted

# The setting that holds, by a rule's query, the documents that it matched when it was last run.
RULE_MATCHES = "rule matches"


@dataclass(frozen=True, slots=True)
class Rename:
    group: int
    name: str


@dataclass(frozen=True, slots=True)
class Move:
    documents: list[int]
    # None is Unsorted.
    group: int | None
    # Pairs of a document and the taught group that it was taken out of, which learns from that.
    corrects: list[list[int]]
    # In a taught group: the topic whose subtopic they were put in.
    subtopic: int | None = None


@dataclass(frozen=True, slots=True)
class Merge:
    groups: list[int]
    into: int


@dataclass(frozen=True, slots=True)
class Split:
    """The group's subgroups take its place."""

    group: int
    # The subgroups that were made for this, if it had none.
    parts: list[int]
    # For each of those, its documents that had come into the group by an earlier edit.
    guests: list[list[int]]


@dataclass(frozen=True, slots=True)
class Teach:
    group: int
    name: str
    examples: list[int]
    keywords: list[str]
    # Whatever is in this folder, or has this mail label, is an example, now and later.
    folder: str | None
    label: str | None
    # The taught group that a new one lies in.
    parent: int | None = None
    rule: str | None = None

    @property
    def teaches(self) -> bool:
        """Whether there is anything to learn from, besides a rule."""
        return bool(self.examples or self.keywords or self.folder or self.label)


@dataclass(frozen=True, slots=True)
class Nest:
    group: int
    # None is the top level.
    parent: int | None


@dataclass(frozen=True, slots=True)
class Rule:
    """Whatever matches the query is in the group, now and later."""

    group: int
    query: str
    remove: bool = False


@dataclass(frozen=True, slots=True)
class Tag:
    name: str
    documents: list[int]
    remove: bool


@dataclass(frozen=True, slots=True)
class SavedSearch:
    name: str
    # None deletes it.
    query: str | None


@dataclass(frozen=True, slots=True)
class Reject:
    documents: list[int]
    group: int


@dataclass(frozen=True, slots=True)
class Delete:
    group: int


@dataclass(frozen=True, slots=True)
class Sort:
    everything: bool
    method: str


@dataclass(frozen=True, slots=True)
class Filing:
    """Files were moved. `Moves` holds which, under this edit's id."""

    # The folders that had to be made, parents first.
    made: list[str]


@dataclass(frozen=True, slots=True)
class Confirmation:
    """They lie in the right folder, whatever they resemble."""

    documents: list[int]


@dataclass(frozen=True, slots=True)
class Correction:
    documents: list[int]
    # None leaves it as it is.
    title: str | None
    date: str | None


Edit = (
    Confirmation
    | Correction
    | Filing
    | Rename
    | Move
    | Merge
    | Split
    | Teach
    | Nest
    | Rule
    | Tag
    | SavedSearch
    | Reject
    | Delete
    | Sort
)

# These names, and those of the fields, are part of the stored format.
_KINDS = {kind.__name__.lower(): kind for kind in Edit.__args__}


def kind_of(edit: Edit) -> str:
    return type(edit).__name__.lower()


def _documents_of(edit: Edit) -> list[int]:
    match edit:
        case (
            Correction(documents) | Move(documents) | Reject(documents) | Teach(examples=documents)
        ):
            return documents
        case Tag(documents=documents) | Confirmation(documents):
            return documents
        case Split(guests=guests):
            return [id_ for ids in guests for id_ in ids]
    return []


def _matters(edit: Edit) -> set[str]:
    """What it says about the content of its documents, and so about their copies too."""
    match edit:
        case Tag(name):
            return {f"tag {name}"}
        case Correction():
            return {field for field in ("title", "date") if getattr(edit, field)}
        case Move() | Teach():
            return {"group"}
        case Reject(group=group):
            return {f"not in {group}"}
    return set()


class Edits:
    def __init__(self, database: Database) -> None:
        self._db = database

    def in_force(self) -> dict[int, Edit]:
        """By id, oldest first."""
        return self._where("NOT undone ORDER BY id")

    def documents(self) -> set[int]:
        """Those that an edit names, also one that is undone."""
        return {id_ for edit in self._where("true").values() for id_ in _documents_of(edit)}

    def folders(self) -> set[str]:
        """Those that a group was taught from."""
        return {e.folder for e in self._where("true").values() if isinstance(e, Teach) and e.folder}

    def rename_folders(self, paths: Mapping[str, str]) -> None:
        for id_, edit in self._where("true").items():
            if isinstance(edit, Teach) and edit.folder and edit.folder in paths:
                self._rewrite(id_, asdict(replace(edit, folder=paths[edit.folder])))

    def replace_queries(self, queries: Mapping[str, str]) -> None:
        """Those of rules and of saved searches."""
        for id_, edit in self._where("kind IN ('teach', 'rule', 'savedsearch')").items():
            details, field = asdict(edit), "rule" if isinstance(edit, Teach) else "query"
            if details[field] in queries:
                self._rewrite(id_, details | {field: queries[details[field]]})

    def forget_titles(self) -> None:
        """Those typed for documents that are gone for good. The edit stays, and does nothing."""
        known = set(self._db.column("SELECT id FROM documents UNION SELECT id FROM departed"))
        for id_, edit in self._where("kind = 'correction'").items():
            if known.isdisjoint(_documents_of(edit)):
                self._rewrite(id_, asdict(Correction([], None, None)))

    def rule_queries(self) -> set[str]:
        """Also of rules that were undone or removed."""
        edits = self._where("kind IN ('teach', 'rule')").values()
        queries = (e.query if isinstance(e, Rule) else getattr(e, "rule", None) for e in edits)
        return set(filter(None, queries))

    def tags(self) -> dict[str, set[int]]:
        """Each tag's documents, among them any that have left the library and may come back."""
        tags: dict[str, set[int]] = {}
        for edit in self._where("kind = 'tag' AND NOT undone ORDER BY id").values():
            if isinstance(edit, Tag):
                tagged = tags.setdefault(edit.name, set())
                (tagged.difference_update if edit.remove else tagged.update)(edit.documents)
        return {name: tags[name] for name in sorted(tags, key=str.casefold) if tags[name]}

    def with_tags(self, entries: Iterable[Entry]) -> list[Entry]:
        tags = self.tags()
        tagged = set().union(*tags.values())
        return [
            replace(e, tags=tuple(n for n in tags if e.id in tags[n])) if e.id in tagged else e
            for e in entries
        ]

    def searches(self) -> dict[str, str]:
        """The query of each saved search, in the order in which they were first saved."""
        edits = self._where("kind = 'savedsearch' AND NOT undone ORDER BY id").values()
        queries = {edit.name: edit.query for edit in edits if isinstance(edit, SavedSearch)}
        return {name: query for name, query in queries.items() if query}

    def confirmed(self) -> set[int]:
        edits = self._where("kind = 'confirmation' AND NOT undone").values()
        return {id_ for edit in edits for id_ in _documents_of(edit)}

    def awaiting_sort(self) -> dict[int, Edit]:
        return self._where("displaced IS NULL AND NOT undone ORDER BY id")

    def displaced(self, id_: int) -> dict[int, Sorted]:
        stored = self._db.value("SELECT displaced FROM edits WHERE id = ?", id_) or "[]"
        return {document: (group, certainty) for document, group, certainty in json.loads(stored)}

    def set_displaced(self, id_: int, places: Mapping[int, Sorted]) -> None:
        stored = json.dumps([(document, *place) for document, place in places.items()])
        self._db.run("UPDATE edits SET displaced = ? WHERE id = ?", stored, id_)

    def replace_documents(self, ids: Mapping[int, int]) -> None:
        """Makes every edit that names one of those documents name the other instead."""

        def now(documents: list[int]) -> list[int]:
            return list(dict.fromkeys(ids.get(id_, id_) for id_ in documents))

        for id_, edit in self._where("true").items():
            if not ids.keys().isdisjoint(_documents_of(edit)):
                details = asdict(edit)
                for name, value in details.items():
                    match name:
                        case "documents" | "examples":
                            details[name] = now(value)
                        case "guests":
                            details[name] = list(map(now, value))
                        case "corrects":
                            details[name] = [[ids.get(one, one), group] for one, group in value]
                self._rewrite(id_, details)

    def bequests(self, document: int, heir: int) -> list[int]:
        """The edits that name that document, and that a copy of it lacks and could take over."""
        edits = self.in_force()
        # What the user has said of the heir itself holds.
        own = (edit for edit in edits.values() if heir in _documents_of(edit))
        settled = {matter for edit in own for matter in _matters(edit)}
        named = {id_: _matters(e) for id_, e in edits.items() if document in _documents_of(e)}
        return [id_ for id_, matters in named.items() if matters and settled.isdisjoint(matters)]

    def set_named(self, edits: Iterable[int], document: int, named: bool) -> None:
        """Makes those edits name that document too, or no longer."""
        for id_, edit in self._where(f"id {IN_LIST}", id_list(edits)).items():
            ids = [one for one in _documents_of(edit) if one != document] + [document] * named
            details = asdict(edit) | {"examples" if isinstance(edit, Teach) else "documents": ids}
            self._rewrite(id_, details)

    def record(self, edit: Edit, *, sorts: bool = False) -> int:
        """A new edit ends the chance to redo older ones. One that `sorts` awaits its sort."""
        with self._db.writing():
            self._db.run("DELETE FROM edits WHERE undone")
            details = json.dumps(asdict(edit))
            self._db.run(
                "INSERT INTO edits (kind, details, displaced) VALUES (?, ?, ?)",
                *(kind_of(edit), details, None if sorts else "[]"),
            )
            return self._db.value("SELECT last_insert_rowid()")

    def next_to(self, *, undo: bool) -> tuple[int, Edit] | None:
        """The edit that undo, or else redo, would act on."""
        which = "NOT undone ORDER BY id DESC" if undo else "undone ORDER BY id"
        return next(iter(self._where(f"{which} LIMIT 1").items()), None)

    def set_undone(self, id_: int, undone: bool) -> None:
        self._db.run("UPDATE edits SET undone = ? WHERE id = ?", undone, id_)

    def _rewrite(self, id_: int, details: Mapping[str, object]) -> None:
        self._db.run("UPDATE edits SET details = ? WHERE id = ?", json.dumps(details), id_)

    def _where(self, clause: str, *parameters: object) -> dict[int, Edit]:
        rows = self._db.rows(f"SELECT id, kind, details FROM edits WHERE {clause}", *parameters)
        return {id_: _KINDS[kind](**json.loads(details)) for id_, kind, details in rows}
