"""What the journal of edits comes to, when it is read from first to last."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from docgrove.engine.store import edits
from docgrove.engine.store.store import Store

_PLAIN_SORT = edits.Sort(everything=False, method="auto")


@dataclass(slots=True)
class Constraints:
    edit_ids: set[int] = field(default_factory=set)
    names: dict[int, str] = field(default_factory=dict)
    # The taught groups, each with all that it was taught.
    taught: dict[int, list[edits.Teach]] = field(default_factory=dict)
    # Documents that stay in a group whatever Docgrove thinks. None is Unsorted.
    pins: dict[int, int | None] = field(default_factory=dict)
    # The id of the edit that pinned a document, and by group, of the one that rejected it.
    pinned_by: dict[int, int] = field(default_factory=dict)
    rejected: dict[int, dict[int, int]] = field(default_factory=lambda: defaultdict(dict))
    reshapes: list[edits.Merge | edits.Split] = field(default_factory=list)
    # Groups that an edit refers to, and that must therefore outlive any regrouping.
    protected: set[int | None] = field(default_factory=set)
    # Those of them that the user has made their own, by a name or a merge.
    named: set[int] = field(default_factory=set)
    sort: edits.Sort = _PLAIN_SORT

    def apply(self, id_: int, edit: edits.Edit) -> None:
        self.edit_ids.add(id_)
        match edit:
            case edits.Rename(group, name):
                self.names[group] = name
                self.named.add(group)
            case edits.Move(documents, group, corrects):
                for document, left in corrects:
                    self.rejected[left][document] = id_
                self._pin(documents, group, id_)
            case edits.Merge(groups, into):
                self.reshapes.append(edit)
                self.named.update([*groups, into])
            case edits.Split(group, parts, guests):
                self.reshapes.append(edit)
                self.protected.add(group)
                self.named.discard(group)
                for part, documents in zip(parts, guests, strict=True):
                    self._pin(documents, part, id_)
            case edits.Teach(group, name, examples):
                self.taught.setdefault(group, []).append(edit)
                self.names.setdefault(group, name)
                self._pin(examples, group, id_)
                self.sort = _PLAIN_SORT
            case edits.Reject(documents, group):
                self.rejected[group].update(dict.fromkeys(documents, id_))
                self._unpin(documents, group)
            case edits.Delete(group):
                self.taught.pop(group, None)
                self._unpin(list(self.pins), group)
                self.reshapes = [r for r in self.reshapes if getattr(r, "into", None) != group]
            case edits.Sort():
                self.sort = edit
        self.protected |= self.named

    def bars(self, document: int, group: int, *, pinned: bool) -> bool:
        """Whether a rejection keeps it out. A pin outweighs the rejections made before it."""
        since = self.pinned_by.get(document, 0) if pinned else 0
        return self.rejected[group].get(document, 0) > since

    def _pin(self, documents: list[int], group: int | None, edit: int) -> None:
        self.pins.update(dict.fromkeys(documents, group))
        self.pinned_by.update(dict.fromkeys(documents, edit))
        self.protected.add(group)
        if group in self.taught:
            for document in documents:
                self.rejected[group].pop(document, None)

    def _unpin(self, documents: list[int], group: int) -> None:
        for document in documents:
            if self.pins.get(document) == group:
                del self.pins[document], self.pinned_by[document]


def read_constraints(store: Store) -> Constraints:
    """Extended to what has arrived since the edits: replies, copies, a folder's new files."""
    constraints, documents = Constraints(), store.documents
    for id_, edit in store.edits.in_force().items():
        constraints.apply(id_, edit)
    for rejected in constraints.rejected.values():
        _extend_to_relatives(store, rejected)
    for group, teachings in constraints.taught.items():
        for edit in teachings:
            members = documents.under(edit.folder) if edit.folder else []
            members += documents.labelled(edit.label) if edit.label else []
            for member in set(members).difference(constraints.rejected[group]):
                constraints.pins.setdefault(member, group)
    _extend_to_relatives(store, constraints.pins)
    _extend_to_relatives(store, constraints.pinned_by)
    return constraints


def _extend_to_relatives(store: Store, values: dict[int, Any]) -> None:
    if values:
        # Edits made before two threads became one may disagree, and then one of them wins.
        for other, leader in store.documents.kin(values).items():
            values[other] = values[leader]
        for attachment, message in store.documents.attachments(values).items():
            values.setdefault(attachment, values[message])
