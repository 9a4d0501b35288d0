"""What the journal of edits comes to, when it is read from first to last."""

from collections import defaultdict
from dataclasses import dataclass, field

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

_PLAIN_SORT = Sort(everything=False, method="auto")


@dataclass(slots=True)
class Wishes:
    edit_ids: set[int] = field(default_factory=set)
    names: dict[int, str] = field(default_factory=dict)
    # The taught groups, each with all that it was taught.
    taught: dict[int, list[Teach]] = field(default_factory=dict)
    # Documents that stay in a group whatever Docgrove thinks. None is Unsorted.
    pins: dict[int, int | None] = field(default_factory=dict)
    rejected: dict[int, set[int]] = field(default_factory=lambda: defaultdict(set))
    reshapes: list[Merge | Split] = field(default_factory=list)
    # Groups that an edit names, and that must therefore outlive any regrouping.
    mentioned: set[int | None] = field(default_factory=set)
    sort: Sort = _PLAIN_SORT

    def apply(self, edit: Edit) -> None:
        match edit:
            case Rename(group, name):
                self.names[group] = name
                self.mentioned.add(group)
            case Move(documents, group, corrects):
                for document, left in corrects:
                    self.rejected[left].add(document)
                self._pin(documents, group)
            case Merge(groups, into):
                self.reshapes.append(edit)
                self.mentioned.update([*groups, into])
            case Split(group, parts, guests):
                self.reshapes.append(edit)
                self.mentioned.add(group)
                for part, documents in zip(parts, guests, strict=True):
                    self._pin(documents, part)
            case Teach(group, name, examples):
                self.taught.setdefault(group, []).append(edit)
                self.names.setdefault(group, name)
                self._pin(examples, group)
                self.sort = _PLAIN_SORT
            case Reject(documents, group):
                self.rejected[group].update(documents)
                self._unpin(documents, group)
            case Delete(group):
                self.taught.pop(group, None)
                self._unpin(list(self.pins), group)
                self.reshapes = [r for r in self.reshapes if getattr(r, "into", None) != group]
            case Sort():
                self.sort = edit

    def _pin(self, documents: list[int], group: int | None) -> None:
        self.pins.update(dict.fromkeys(documents, group))
        self.mentioned.add(group)
        if group in self.rejected:
            self.rejected[group].difference_update(documents)

    def _unpin(self, documents: list[int], group: int) -> None:
        for document in documents:
            if self.pins.get(document) == group:
                del self.pins[document]


def read_wishes(store: Store) -> Wishes:
    """With the pins extended to what has arrived since: replies, copies, a folder's new files."""
    wishes = Wishes()
    for id_, edit in store.edits.in_force().items():
        wishes.edit_ids.add(id_)
        wishes.apply(edit)
    pins, documents = wishes.pins, store.documents
    for group, lessons in wishes.taught.items():
        for lesson in lessons:
            members = documents.under(lesson.folder) if lesson.folder else []
            members += documents.labelled(lesson.label) if lesson.label else []
            for member in set(members) - wishes.rejected[group]:
                pins.setdefault(member, group)
    if pins:
        # Edits made before two threads became one may disagree, and then one of them wins.
        pins.update({other: pins[leader] for other, leader in documents.kin(pins).items()})
        for attachment, message in documents.attachments(pins).items():
            pins.setdefault(attachment, pins[message])
    return wishes
