"""Checks what the user asks of the tree, and records it as an edit."""

import unicodedata
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager

from docgrove.engine.ingest.sources import canonical
from docgrove.engine.records import Group, Label, Tree
from docgrove.engine.runtime.errors import DocgroveError, WrongCall
from docgrove.engine.runtime.progress import Progress, Step
from docgrove.engine.runtime.workers import Workers
from docgrove.engine.store import backup
from docgrove.engine.store.edits import (
    Delete,
    Edit,
    Merge,
    Move,
    Reject,
    Rename,
    Sort,
    Split,
    Teach,
)
from docgrove.engine.store.store import Store
from docgrove.engine.store.topics import Topic
from docgrove.engine.tree import jobs
from docgrove.engine.tree.constraints import read_constraints
from docgrove.engine.tree.overlay import adopt_broader_groups


class Editor:
    """Each method returns once its edit is safely on disk, and has taken effect."""

    def __init__(self, store: Store, workers: Workers, tree: Callable[[], Tree]) -> None:
        self._store = store
        self._workers = workers
        self._tree = tree

    def rename(self, group_id: int, name: str) -> None:
        with self._editing():
            self.adopt(group_id)
            self._record(Rename(group_id, _tidy(name)))

    def move(self, ids: Collection[int], group_id: int | None) -> None:
        with self._editing():
            documents, tree = self._with_relatives(ids), self._tree()
            target = self.adopt(group_id) if group_id is not None else None
            corrects = [
                [document, group.id]
                for group in tree.groups
                if group.taught and all(inner.id != group_id for inner in group.walk())
                for document in sorted(set(documents).intersection(group.members()))
            ]
            edit = Move(documents, group_id, corrects)
            self._record(edit, teaches=bool(corrects or (target and target.taught)))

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
            parts = self._workers.run(job, progress).groups
            if len(parts) < 2:
                raise DocgroveError(f"The documents of “{group.label}” are too alike to be split.")
        with self._editing(progress, places=bool(parts)):
            self._record_split(self.adopt(group_id), parts)

    def teach(
        self,
        name: str,
        examples: Collection[int],
        keywords: Sequence[str],
        folder: str | None,
        label: str | None,
        progress: Progress,
    ) -> None:
        name, words = _tidy(name), [word.strip() for word in keywords if word.strip()]
        folder = folder and canonical(folder)
        if not (examples or words or folder or label):
            raise WrongCall("A group needs at least one example or keyword to learn from.")
        if folder and not self._store.documents.under(folder):
            raise DocgroveError(f"The library has no document in {folder}. Add that folder first.")
        if label and not self._store.documents.labelled(label):
            raise DocgroveError(f"No message in the library has the label “{label}”.")
        with self._editing(progress):
            named = (
                g for g in self._tree().groups if g.taught and g.label.casefold() == name.casefold()
            )
            group = next((g.id for g in named), None) or self._store.topics.new_ids(1)[0]
            edit = Teach(group, name, self._with_relatives(examples), words, folder, label)
            self._record(edit, teaches=True)

    def sort(self, everything: bool, method: str, progress: Progress) -> None:
        from docgrove.engine.settings import sort_method

        sort_method(method)
        with self._editing(progress):
            constraints = read_constraints(self._store)
            if not constraints.taught:
                raise DocgroveError(
                    "There are no groups of your own to sort into. Teach one first."
                )
            if Sort(everything, method) != constraints.sort:
                self._record(Sort(everything, method))
            self._store.settings.set("sort due", True)

    def reject(self, ids: Collection[int], group_id: int) -> None:
        with self._editing():
            self._record(Reject(self._with_relatives(ids), self.taught(group_id).id), teaches=True)

    def delete_group(self, group_id: int) -> None:
        with self._editing():
            self._record(Delete(self.taught(group_id).id), teaches=True)

    def step(self, *, undo: bool) -> None:
        with self._editing():
            found = self._store.edits.next_to(undo=undo)
            if not found:
                raise DocgroveError(f"There is nothing to {'undo' if undo else 'redo'}.")
            id_, edit = found
            taught = set(read_constraints(self._store).taught)
            self._store.edits.set_undone(id_, undo)
            if _may_teach(edit, taught):
                self._store.settings.set("sort due", True)
            if not undo:
                self._require_groups()

    def group(self, group_id: int) -> Group:
        if group := self._tree().find(group_id):
            return group
        raise DocgroveError(f"The library has no group {group_id}.")

    def topic(self, group_id: int) -> Group:
        """A group that Docgrove found, and so can divide."""
        group = self.group(group_id)
        if group.taught:
            raise DocgroveError(
                f"“{group.label}” is a group of your own. To divide it, teach another."
            )
        return group

    def adopt(self, group_id: int) -> Group:
        """The group, which from now on exists wherever the broader/finer slider stands."""
        group = self.group(group_id)
        with self._store.db.writing():
            if any(broader.id == group_id for broader in self._store.topics.broader()):
                adopt_broader_groups(self._store)
        return group

    def finish_sorting(self, progress: Progress) -> None:
        """Does the sort that an edit called for, also if that was cut short before."""
        if self._store.settings.get("sort due"):
            progress.report(Step("Sorting into your groups"))
            self._workers.run(self._store.job(jobs.sort_library), progress)

    @contextmanager
    def _editing(self, progress: Progress | None = None, *, places: bool = False) -> Iterator[None]:
        """`places` says that the edit also changes the automatic tree."""
        store = self._store
        store.require_sound()
        store.require_writable()
        with store.db.writing():
            yield
        backup.save(store.db, store.folder, places=places or bool(store.topics.unplaced()))
        self.finish_sorting(progress or Progress())

    def _record(self, edit: Edit, *, teaches: bool = False) -> int:
        if teaches:
            self._store.settings.set("sort due", True)
        return self._store.edits.record(edit)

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
        family = {*ids, *documents.kin(ids)}
        attached = documents.attachments(family)
        return sorted({*family, *attached, *documents.kin(attached)})


def _may_teach(edit: Edit, taught: Collection[int]) -> bool:
    if isinstance(edit, Move):
        return bool(edit.corrects) or edit.group in taught
    return isinstance(edit, Teach | Reject | Delete | Sort)


def _tidy(name: str) -> str:
    tidied = " ".join(unicodedata.normalize("NFC", name).split())
    if not tidied:
        raise WrongCall("A group's name cannot be empty.")
    return tidied
