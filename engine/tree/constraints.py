"""What the journal of edits comes to, when it is read from first to last."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from docgrove.engine.store import edits
from docgrove.engine.store.store import Store

_PLAIN_SORT = edits.Sort(everything=False, method="auto")
# So many examples were picked one by one. More were a whole topic, or the results of a search.
_PICKED = 10


@dataclass(slots=True)
class Constraints:
    edit_ids: set[int] = field(default_factory=set)
    names: dict[int, str] = field(default_factory=dict)
    # The taught groups, each with all that it was taught.
    taught: dict[int, list[edits.Teach]] = field(default_factory=dict)
    # Of each taught group that lies in another, that one.
    parents: dict[int, int] = field(default_factory=dict)
    # Every group that was ever taught, oldest first. The documents of a deleted one go to its heir.
    heirs: dict[int, int | None] = field(default_factory=dict)
    # By group and query, the id of the edit that made the rule. Oldest first.
    rules: dict[tuple[int, str], int] = field(default_factory=dict)
    # Documents that stay in a group whatever Docgrove thinks. None is Unsorted.
    pins: dict[int, int | None] = field(default_factory=dict)
    # Of those, the ones that were put in by hand, each with the subtopic that was chosen, if any.
    by_hand: dict[int, int | None] = field(default_factory=dict)
    # And the ones that a rule pins, with its query. They teach nothing.
    by_rule: dict[int, str] = field(default_factory=dict)
    # By group, the documents that it learns from.
    examples: dict[int | None, list[int]] = field(default_factory=lambda: defaultdict(list))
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
            case edits.Move(documents, group, corrects, subtopic):
                for document, left in corrects:
                    self.rejected[left][document] = id_
                self._pin(documents, group, id_)
                self.by_hand.update(dict.fromkeys(documents, subtopic))
            case edits.Merge(groups, into):
                self.reshapes.append(edit)
                self.named.update([*groups, into])
                for group in groups:
                    if group in self.lineage(into):
                        self._nest(into, self.parents.get(group))
                    self._hand_down(group, into if into in self.taught else None)
            case edits.Split(group, parts, guests):
                self.reshapes.append(edit)
                self.protected.add(group)
                self.named.discard(group)
                for part, documents in zip(parts, guests, strict=True):
                    self._pin(documents, part, id_)
            case edits.Teach():
                self._teach(id_, edit)
            case edits.Nest(group, parent):
                self._nest(group, parent)
            case edits.Rule(group, query, remove):
                self.rules.pop((group, query), None)
                if not remove:
                    self.rules[group, query] = id_
                    self.protected.add(group)
            case edits.Reject(documents, group):
                self.rejected[group].update(dict.fromkeys(documents, id_))
                self._unpin(documents, group)
            case edits.Delete(group):
                self._delete(group)
            case edits.Sort():
                self.sort = edit
        self.protected |= self.named

    def lineage(self, group: int | None) -> list[int]:
        """The group, then those that it lies in."""
        return [group, *self.lineage(self.parents.get(group))] if group else []

    def learns(self, group: int) -> bool:
        """One that was given nothing but rules takes only what they match."""
        return any(lesson.teaches for lesson in self.taught.get(group, ()))

    def bars(self, document: int, group: int, *, pinned: bool) -> bool:
        """Whether a rejection keeps it out. A pin outweighs the rejections made before it."""
        since = self.pinned_by.get(document, 0) if pinned else 0
        return self.rejected[group].get(document, 0) > since

    def _teach(self, id_: int, edit: edits.Teach) -> None:
        group = edit.group
        if group not in self.taught:
            self.heirs[group] = group
            self._nest(group, edit.parent)
        self.taught.setdefault(group, []).append(edit)
        self.names.setdefault(group, edit.name)
        self._pin(edit.examples, group, id_)
        if len(edit.examples) <= _PICKED:
            self.by_hand.update(dict.fromkeys(edit.examples))
        if edit.rule:
            self.apply(id_, edits.Rule(group, edit.rule))
        self.sort = _PLAIN_SORT

    def _delete(self, group: int) -> None:
        heir = self.parents.get(group)
        self.taught.pop(group, None)
        self._hand_down(group, heir)
        self.heirs.update({key: heir for key, held in self.heirs.items() if held == group})
        if heir:
            self.pins.update({key: heir for key, held in self.pins.items() if held == group})
        self._unpin(list(self.pins), group)
        self.rules = {rule: edit for rule, edit in self.rules.items() if rule[0] != group}
        self.reshapes = [r for r in self.reshapes if getattr(r, "into", None) != group]

    def _nest(self, group: int, parent: int | None) -> None:
        self.parents.pop(group, None)
        if parent:
            self.parents[group] = parent

    def _hand_down(self, group: int, heir: int | None) -> None:
        for child in [child for child, parent in self.parents.items() if parent == group]:
            self._nest(child, heir)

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
                self.by_hand.pop(document, None)


def read_constraints(store: Store) -> Constraints:
    """Extended to what has arrived since the edits: replies, copies, new files and matches."""
    constraints = Constraints()
    for id_, edit in store.edits.in_force().items():
        constraints.apply(id_, edit)
    for rejected in constraints.rejected.values():
        _extend_to_relatives(store, rejected)
    for group, members in _held_by_folders_and_labels(store, constraints):
        for member in set(members).difference(constraints.rejected[group]):
            constraints.pins.setdefault(member, group)
    for values in (constraints.pins, constraints.pinned_by, constraints.by_hand):
        _extend_to_relatives(store, values)
    for document, pinned in constraints.pins.items():
        constraints.examples[pinned].append(document)
    if constraints.rules:
        _apply_rules(constraints, store.settings.get(edits.RULE_MATCHES, {}))
    return constraints


def _held_by_folders_and_labels(
    store: Store, constraints: Constraints
) -> Iterator[tuple[int, list[int]]]:
    """In the order of their claims: a subfolder before its folder, and an inner group first."""
    lessons = [lesson for taught in constraints.taught.values() for lesson in taught]
    lessons.sort(
        key=lambda e: (len(e.folder or ""), len(constraints.lineage(e.group))), reverse=True
    )
    for lesson in lessons:
        if lesson.folder:
            yield lesson.group, store.documents.under(lesson.folder)
        if lesson.label:
            yield lesson.group, store.documents.labelled(lesson.label)


def _apply_rules(constraints: Constraints, matches: Mapping[str, list[int]]) -> None:
    """The user's last word holds, be it a rule or a move. What lies further in may stay there."""
    pins, pinned_by = constraints.pins, constraints.pinned_by
    for (group, query), edit in constraints.rules.items():
        inside = {child for child in constraints.parents if group in constraints.lineage(child)[1:]}
        for document in matches.get(query, ()):
            if pinned_by.get(document, 0) < edit and pins.get(document) not in inside:
                pins[document], pinned_by[document] = group, edit
                constraints.by_rule[document] = query
                constraints.by_hand.pop(document, None)


def _extend_to_relatives(store: Store, values: dict[int, Any]) -> None:
    if values:
        # Edits made before two threads became one may disagree, and then one of them wins.
        for other, leader in store.documents.threads_and_copies(values).items():
            values[other] = values[leader]
        for attachment, message in store.documents.attachments(values).items():
            values.setdefault(attachment, values[message])
