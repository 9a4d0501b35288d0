"""Checks what the user asks of the tree, and records it as an edit."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, suppress

from docgrove.engine.ingest.sources import canonical
from docgrove.engine.records import Group, Label, Tree
from docgrove.engine.runtime.errors import DocgroveError, WrongCall
from docgrove.engine.runtime.progress import Progress, Step
from docgrove.engine.runtime.workers import Workers
from docgrove.engine.store import backup
from docgrove.engine.store.database import Pending
from docgrove.engine.store.edits import (
    RULE_MATCHES,
    Confirmation,
    Delete,
    Edit,
    Merge,
    Move,
    Nest,
    Reject,
    Rename,
    Rule,
    SavedSearch,
    Sort,
    Split,
    Tag,
    Teach,
)
from docgrove.engine.store.store import Store
from docgrove.engine.store.topics import Topic
from docgrove.engine.tree import jobs
from docgrove.engine.tree.constraints import read_constraints
from docgrove.engine.tree.overlay import SUBTOPIC_IDS, adopt_broader_groups

# All the documents that match a query exactly. Raises `WrongCall` if part of it makes no sense.
Matching = Callable[[str], list[int]]

_ABOUT_GROUPS = re.compile(r"(?<![^\s(-])group:", re.IGNORECASE)


class Editor:
    """Each method returns once its edit is safely on disk, and has taken effect."""

    def __init__(
        self, store: Store, workers: Workers, tree: Callable[[], Tree], matching: Matching
    ) -> None:
        self._store = store
        self._workers = workers
        self._tree = tree
        self._matching = matching

    def rename(self, group_id: int, name: str) -> None:
        """A subtopic that is given a name becomes a group of the user's own."""
        with self._editing():
            if group_id > SUBTOPIC_IDS:
                members, new = self.group(group_id).members(), self._store.topics.new_ids(1)[0]
                parent = self._owner(group_id).id
                self._record(Teach(new, _tidy(name), members, [], None, None, parent))
            else:
                self.adopt(group_id)
                self._record(Rename(group_id, _tidy(name)))

    def move(self, ids: Collection[int], group_id: int | None) -> None:
        """Nothing is sorted again. The groups have learnt from it when they next sort."""
        with self._editing():
            documents, tree, subtopic = self._with_relatives(ids), self._tree(), None
            if group_id is not None and group_id > SUBTOPIC_IDS:
                group_id, subtopic = self._owner(group_id).id, group_id % SUBTOPIC_IDS
            elif group_id is not None:
                self.adopt(group_id)
            corrects = [
                [document, group.id]
                for group in tree.walk()
                if group.taught and all(inner.id != group_id for inner in group.walk())
                for document in sorted(set(documents).intersection(group.members()))
            ]
            self._record(Move(documents, group_id, corrects, subtopic))

    def merge(self, group_ids: Collection[int], into: int) -> None:
        with self._editing():
            others = [self.adopt(id_) for id_ in group_ids if id_ != into]
            self.adopt(into)
            if not others:
                raise DocgroveError("Choose at least two groups to merge.")
            self._record(Merge([group.id for group in others], into))

    def split(self, group_id: int, progress: Progress) -> None:
        group = self.topic(group_id)
        parts: Sequence[Group] = ()
        if not group.children:
            progress.report(Step("Finding subgroups"))
            above = self._tree().labels_to(group_id)
            job = self._store.job(jobs.divide, group.documents, above)
            parts = self._workers.dedicated(jobs.EDITING).run(job, progress).groups
            if len(parts) < 2:
                raise DocgroveError(f"The documents of “{group.label}” are too alike to be split.")
        with self._editing(progress, places=bool(parts)):
            self._record_split(self.adopt(group_id), parts)

    def prepare_split(self) -> None:
        self._workers.dedicated(jobs.EDITING).submit(jobs.load_ahead, True)

    def teach(
        self,
        name: str,
        examples: Collection[int],
        keywords: Sequence[str],
        folder: str | None,
        label: str | None,
        parent: int | None,
        rule: str | None,
        progress: Progress,
    ) -> None:
        name, words = _tidy(name), [word.strip() for word in keywords if word.strip()]
        folder = folder and canonical(folder)
        parent = None if parent is None else self.taught(parent).id
        if not (examples or words or folder or label or rule is not None):
            if parent and (group := self._called(name, None)):
                self.nest(group.id, parent)
                return
            raise WrongCall("A group needs at least one example, keyword or rule.")
        if folder and not self._store.documents.under(folder):
            raise DocgroveError(f"The library has no document in {folder}. Add that folder first.")
        if label and not self._store.documents.labelled(label):
            raise DocgroveError(f"No message in the library has the label “{label}”.")
        rule = None if rule is None else self._checked_rule(rule)
        with self._editing(progress):
            known = self._called(name, parent)
            id_ = known.id if known else self._store.topics.new_ids(1)[0]
            edit = Teach(
                id_, name, self._with_relatives(examples), words, folder, label, parent, rule
            )
            self._record(edit, sorts=edit.teaches)

    def prepare_teaching(self) -> None:
        self._workers.dedicated(jobs.EDITING).submit(self._store.job(jobs.prepare_teaching))

    def nest(self, group_id: int, parent: int | None) -> None:
        with self._editing():
            group = self.taught(group_id)
            parent = None if parent is None else self.taught(parent).id
            if any(inner.id == parent for inner in group.walk()):
                raise DocgroveError(f"“{group.label}” cannot be put inside itself.")
            self._record(Nest(group.id, parent))

    def rule(self, group_id: int, query: str, remove: bool) -> None:
        query = query.strip() if remove else self._checked_rule(query)
        with self._editing():
            group = self._owner(group_id) if group_id > SUBTOPIC_IDS else self.adopt(group_id)
            if remove and query not in group.rules:
                raise DocgroveError(f"“{group.label}” has no such rule.")
            rules = read_constraints(self._store).rules if remove else {}
            # The rule may have come with a group that was merged into this one.
            owners = [owner for owner, each in rules if each == query]
            owner = group.id if group.id in owners or not remove else owners[-1]
            self._record(Rule(owner, query, remove))

    def tag(self, name: str, ids: Collection[int], remove: bool) -> None:
        name = _tidy(name, "tag")
        if '"' in name:
            raise WrongCall('The name of a tag cannot hold a " sign.')
        if not ids:
            raise WrongCall("Name at least one document.")
        with self._editing():
            self._store.documents.require(ids)
            tags = self._store.edits.tags()
            name = _as_spelt(name, tags)
            tagged = tags.get(name, set())
            if changed := tagged.intersection(ids) if remove else set(ids) - tagged:
                self._record(Tag(name, sorted(changed), remove))
        self.apply_rules()

    def confirm_folders(self, ids: Collection[int]) -> None:
        with self._editing():
            self._store.documents.require(ids)
            if new := set(ids) - self._store.edits.confirmed():
                self._record(Confirmation(sorted(new)))

    def save_search(self, name: str, query: str | None) -> None:
        with self._editing():
            searches = self._store.edits.searches()
            name = _as_spelt(_tidy(name, "search"), searches)
            if query is None and name not in searches:
                raise DocgroveError(f"There is no saved search called “{name}”.")
            if query is not None and not query.strip():
                raise WrongCall("A saved search needs a query.")
            self._record(SavedSearch(name, query and query.strip()))

    def sort(self, everything: bool, method: str, progress: Progress) -> None:
        from docgrove.engine.settings import sort_method

        sort_method(method)
        with self._editing(progress):
            constraints = read_constraints(self._store)
            if not constraints.taught:
                raise DocgroveError(
                    "There are no groups of your own to sort into. Teach one first."
                )
            self._record(Sort(everything, method), sorts=True)

    def reject(self, ids: Collection[int], group_id: int) -> None:
        with self._editing():
            group = self._owner(group_id) if group_id > SUBTOPIC_IDS else self.taught(group_id)
            self._record(Reject(self._with_relatives(ids), group.id), sorts=True)

    def delete_group(self, group_id: int) -> None:
        with self._editing():
            self._record(Delete(self.taught(group_id).id))

    def step(self, *, undo: bool) -> None:
        edits = self._store.edits
        with self._editing():
            found = edits.next_to(undo=undo)
            if not found:
                raise DocgroveError(f"There is nothing to {'undo' if undo else 'redo'}.")
            id_, edit = found
            edits.set_undone(id_, undo)
            if displaced := edits.displaced(id_):
                edits.set_displaced(id_, self._store.topics.sort_into(displaced))
            if not undo:
                self._require_groups()
        if not isinstance(edit, Move):
            self.apply_rules()

    def apply_rules(self) -> None:
        """Runs their queries again, after anything that may change what they match."""
        store = self._store
        matches: dict[str, list[int]] = {}
        if stored := store.settings.get(RULE_MATCHES):
            for query in stored:
                matches[query] = []
                # Such as one for a tag that no document has any more.
                with suppress(WrongCall):
                    matches[query] = self._matching(query)
        if stored and matches != stored:
            with store.db.writing():
                store.settings.set(RULE_MATCHES, store.settings.get(RULE_MATCHES) | matches)

    def group(self, group_id: int) -> Group:
        if group := self._tree().find(group_id):
            return group
        raise DocgroveError(f"The library has no group {group_id}.")

    def topic(self, group_id: int) -> Group:
        """A group that Docgrove found, and so can divide."""
        group = self._standing(group_id)
        if group.taught:
            raise DocgroveError(
                f"“{group.label}” is a group of your own. To divide it, teach another inside it."
            )
        return group

    def adopt(self, group_id: int) -> Group:
        """The group, which from now on exists wherever the broader/finer slider stands."""
        group = self._standing(group_id)
        with self._store.db.writing():
            if any(broader.id == group_id for broader in self._store.topics.broader()):
                adopt_broader_groups(self._store)
        return group

    def finish_sorting(self, progress: Progress) -> None:
        """Does the sort that an edit called for, also if that was cut short before."""
        store = self._store
        if store.settings.get(Pending.SORT) or store.edits.awaiting_sort():
            progress.report(Step("Sorting into your groups"))
            self._workers.dedicated(jobs.EDITING).run(store.job(jobs.finish_sorting), progress)
            backup.save(store.db, store.folder, places=True)

    @contextmanager
    def _editing(self, progress: Progress | None = None, *, places: bool = False) -> Iterator[None]:
        """`places` says that the edit also changes the automatic tree."""
        store = self._store
        store.require_sound()
        store.require_writable()
        with store.db.writing():
            yield
        backup.save(store.db, store.folder, places=places or bool(store.topics.unplaced()))
        if progress and store.edits.awaiting_sort():
            # A new group can be shown with its examples while it is being filled.
            progress.announce()
        self.finish_sorting(progress or Progress())

    def _record(self, edit: Edit, *, sorts: bool = False) -> int:
        return self._store.edits.record(edit, sorts=sorts)

    def _checked_rule(self, query: str) -> str:
        """Its matches are stored before the edit is, so that the rule never stands without them."""
        store, query = self._store, query.strip()
        store.require_writable()
        if not any(map(str.isalnum, query)):
            raise WrongCall("A rule needs a query, such as from:ana@example.org.")
        if _ABOUT_GROUPS.search(query):
            raise WrongCall("A rule cannot use group:, because it changes the groups itself.")
        matches = self._matching(query)
        with store.db.writing():
            wanted, stored = store.edits.rule_queries(), store.settings.get(RULE_MATCHES, {})
            kept = {other: ids for other, ids in stored.items() if other in wanted}
            store.settings.set(RULE_MATCHES, {**kept, query: matches})
        return query

    def _called(self, name: str, parent: int | None) -> Group | None:
        """The taught group of that name inside `parent`. With none, the top level's first."""
        tree = self._tree()
        groups = self.group(parent).children if parent else (*tree.groups, *tree.walk())
        return next((g for g in groups if g.taught and g.label.casefold() == name.casefold()), None)

    def _owner(self, subtopic: int) -> Group:
        """The innermost taught group that it lies in."""
        self.group(subtopic)
        taught = (group for group in self._tree().walk() if group.taught)
        return [g for g in taught if any(inner.id == subtopic for inner in g.walk())][-1]

    def _standing(self, group_id: int) -> Group:
        """Any group but a subtopic, which is only a view of the group that it lies in."""
        group = self.group(group_id)
        if group_id > SUBTOPIC_IDS:
            raise DocgroveError(
                f"“{group.label}” only shows part of “{self._owner(group_id).label}”. "
                "Rename it to make it a group of your own."
            )
        return group

    def _record_split(self, group: Group, parts: Sequence[Group]) -> None:
        topics, pins = self._store.topics, read_constraints(self._store).pins
        placed, ids = topics.placed(), list(topics.new_ids(len(parts)))
        own = {group.id, *(t.id for t in topics.all() if t.parent == group.id and t.edit)}
        # What an earlier edit brought here keeps its own topic, for when that edit is undone.
        native = {i for i in group.documents if i not in pins and placed.get(i) in own}
        guests = [[i for i in part.members() if i not in native] for part in parts]
        edit = self._record(Split(group.id, ids, guests))
        for id_, part in zip(ids, parts, strict=True):
            label = Label(part.label, part.keywords, part.concept)
            topics.save([Topic(id_, group.id, label, edit=edit)])
            topics.place(dict.fromkeys(native.intersection(part.members()), id_), {})

    def _require_groups(self) -> None:
        constraints = read_constraints(self._store)
        edits = self._store.edits.in_force().values()
        taught = (edit.group for edit in edits if isinstance(edit, Teach))
        alive = {None, *taught, *(topic.id for topic in self._store.topics.all())}
        if not constraints.protected <= alive:
            raise DocgroveError(
                "That cannot be redone, because the library has been regrouped since."
            )

    def taught(self, group_id: int) -> Group:
        group = self.group(group_id)
        if not group.taught:
            raise DocgroveError(f"“{group.label}” is not a group of your own.")
        return group

    def _with_relatives(self, ids: Collection[int]) -> list[int]:
        """With their threads and copies, and what is attached to any of those."""
        documents = self._store.documents
        documents.require(ids)
        family = {*ids, *documents.threads_and_copies(ids)}
        attached = documents.attachments(family)
        return sorted({*family, *attached, *documents.threads_and_copies(attached)})


def _as_spelt(name: str, known: Collection[str]) -> str:
    return next((each for each in known if each.casefold() == name.casefold()), name)


def _tidy(name: str, kind: str = "group") -> str:
    tidied = " ".join(unicodedata.normalize("NFC", name).split())
    if not tidied:
        raise WrongCall(f"A {kind}'s name cannot be empty.")
    return tidied
