"""Random edits, regroupings and syncs of a real library, checked against a simple model."""

import random
from copy import deepcopy
from dataclasses import dataclass, field

import pytest

from docgrove.engine.records import Recipe
from docgrove.engine.runtime.errors import DocgroveError
from tests.writing import SUBJECTS, home_of, prose, write_library


@dataclass
class Model:
    """What the user has said, and so may expect."""

    names: dict = field(default_factory=dict)
    pins: dict = field(default_factory=dict)
    # Pairs of a document and a taught group.
    rejected: set = field(default_factory=set)
    # Pairs of a group and the one that it was merged into, oldest first.
    merges: list = field(default_factory=list)

    def pin(self, document, group):
        self.pins[document] = group
        self.rejected = {pair for pair in self.rejected if pair[0] != document}

    def standing_for(self, group):
        for merged, into in self.merges:
            group = into if group == merged else group
        return group


class Session:
    EDITS = ("rename", "rename", "move", "merge", "split", "teach", "reject", "reject", "unteach")
    OTHERS = ("undo", "redo", "slide", "regroup", "regroup", "regroup_branch", "sync")

    def __init__(self, library, files, seed):
        self.library, self.files, self.rng = library, files, random.Random(seed)
        self.model, self.past, self.future, self.log = Model(), [], [], []

    def step(self):
        name = self.rng.choice(self.EDITS + self.OTHERS)
        self.log.append(name)
        before = deepcopy(self.model)
        # A request may find nothing to act on, or be refused. Then nothing may change.
        tree = self.library.tree()
        try:
            getattr(self, name)(tree)
        except (DocgroveError, NothingToPick):
            assert self.library.tree() == tree
            self.model = before
        else:
            if name in self.EDITS:
                self.past, self.future = [*self.past, before], []
        self.check(self.library.tree())

    def check(self, tree):
        model, members = self.model, tree.members()
        assert len(members) == len(set(members)) == len(list(self.files.iterdir()))
        for group in tree.walk():
            assert group.label == model.names.get(group.id, group.label)
            assert not any((id_, group.id) in model.rejected for id_ in group.members()), self.log
        for document, group in model.pins.items():
            assert home_of(tree, document) == model.standing_for(group), self.log

    def pick(self, choices):
        if not (choices := list(choices)):
            raise NothingToPick
        return self.rng.choice(choices)

    def rename(self, tree):
        group = self.pick(tree.walk()).id
        self.model.names[group] = f"Name {len(self.log)}"
        self.library.rename(group, self.model.names[group])

    def move(self, tree):
        document, group = self.pick(tree.members()), self.pick([None, *(g.id for g in tree.walk())])
        self.library.move([document], group)
        self.model.pin(document, group)

    def merge(self, tree):
        group = self.pick(tree.walk())
        into = self.pick(self.pick([tree.groups[:1], list(tree.walk())]))
        self.library.merge([group.id], into.id)
        self.model.merges.append((group.id, into.id))

    def split(self, tree):
        group = self.pick(tree.walk())
        after = self.library.split(group.id)
        self.model.names.pop(group.id, None)
        for document in self.model.pins.keys() & group.documents:
            self.model.pins[document] = home_of(after, document)

    def teach(self, tree):
        document = self.pick(tree.members())
        name = self.pick([f"Mine {len(self.log)}", *(g.label for g in tree.groups if g.taught)])
        group = next(g for g in self.library.teach(name, [document]).groups if g.label == name)
        self.model.names[group.id] = name
        self.model.pin(document, group.id)

    def reject(self, tree):
        group = self.pick(g for g in tree.groups if g.taught)
        document = self.pick(group.members())
        self.library.reject([document], group.id)
        self.model.pins.pop(document, None)
        self.model.rejected.add((document, group.id))

    def unteach(self, tree):
        group, model = self.pick(g for g in tree.groups if g.taught).id, self.model
        self.library.delete_group(group)
        model.pins = {document: at for document, at in model.pins.items() if at != group}
        model.merges = [pair for pair in model.merges if pair[1] != group]

    def undo(self, tree):
        self.library.undo()
        self.future.append(self.model)
        self.model = self.past.pop()

    def redo(self, tree):
        self.library.redo()
        self.past.append(self.model)
        self.model = self.future.pop()

    def slide(self, tree):
        self.library.set_breadth(self.rng.randint(-2, 2))

    def regroup(self, tree):
        count = self.pick([None, None, 1, 2, 3, 5, 9, 30])
        recipe = Recipe(self.pick(["auto", "auto", "kmeans"]) if count else "auto", count)
        self.keeps_named_groups(lambda: self.library.regroup(recipe), whole=(count or 0) < 2)

    def regroup_branch(self, tree):
        group = self.pick(g for g in self.library.set_breadth(0).walk() if not g.taught).id
        recipe = Recipe(groups=self.pick([None, 2, 4]))
        self.keeps_named_groups(lambda: self.library.regroup(recipe, group), not recipe.groups)

    def sync(self, tree):
        """A few arrivals are placed in the tree. Many make it be fitted again."""
        subject = self.pick(SUBJECTS)
        for n in range(self.pick([1, 16])):
            seed = f"{len(self.log)}-{n}"
            (self.files / f"{seed}.txt").write_text(prose(subject, seed))
        self.keeps_named_groups(self.library.sync, whole=not self.library.status().recipe.groups)

    def keeps_named_groups(self, regroup, whole):
        """Only a number of groups that cannot be had otherwise may cut one down."""
        before = self.library.set_breadth(0)
        regroup()
        after = self.library.tree()
        for group in before.walk():
            if group.id in self.model.names:
                assert after.find(group.id), self.log
                if whole and not group.taught:
                    assert set(group.members()) <= set(after.find(group.id).members()), self.log


class NothingToPick(Exception):
    pass


@pytest.mark.parametrize("seed", range(4))
def test_edits_hold_whatever_follows(open_library, tmp_path, seed):
    library, files = open_library(), write_library(tmp_path / "files", each=10)
    library.add([files])
    session = Session(library, files, seed)
    for _ in range(40):
        session.step()
