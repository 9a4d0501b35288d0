"""Whatever is done to a library, its store, index and tree tell the same story."""

import random
from contextlib import suppress

import pytest

from docgrove.engine.records import Recipe
from docgrove.engine.runtime.errors import DocgroveError
from tests.writing import SUBJECTS, home_of, prose, write_library


class Machine:
    """Does random things to a library, and keeps its own account of what must be true."""

    def __init__(self, library, files, rng):
        self.library, self.files, self.rng = library, files, rng
        self.marks = {}
        self.removed = set()
        # The last edit, as a question about the tree.
        self.promise = lambda tree: True
        self.made = 0

    def write(self, path=None):
        self.made += 1
        path = path or self.files / f"{self.made}.txt"
        self.marks[path] = f"mark{self.made}x"
        path.write_text(f"{prose(self.rng.choice(list(SUBJECTS)), self.made)} {self.marks[path]}")
        self.library.sync()

    def rewrite(self):
        self.write(self.rng.choice(sorted(self.marks)))

    def delete(self):
        path = self.rng.choice(sorted(self.marks))
        path.unlink()
        del self.marks[path]
        self.library.sync()

    def rename_file(self):
        self.made += 1
        path = self.rng.choice(sorted(self.marks))
        self.marks[path.rename(self.files / f"{self.made}.txt")] = self.marks.pop(path)
        self.library.sync()

    def remove(self):
        path = self.rng.choice(sorted(self.marks))
        self.library.remove([path])
        self.removed.add(path)
        del self.marks[path]

    def move(self):
        document, group = self._document(), self._group()
        self.library.move([document], group)
        self.promise = lambda t: document not in t.members() or home_of(t, document) == group

    def rename_group(self):
        group, name = self._group(), f"Name {self.rng.random()}"
        self.library.rename(group, name)
        self.promise = lambda tree: not tree.find(group) or tree.find(group).label == name

    def teach(self):
        name = self.rng.choice("AB")
        self.library.teach(name, [self._document()])
        self.promise = lambda tree: any(g.taught and g.label == name for g in tree.groups)

    def reshape(self):
        self.promise = lambda tree: True
        merge = lambda: self.library.merge([self._group()], self._group())  # noqa: E731
        split = lambda: self.library.split(self._group())  # noqa: E731
        with suppress(DocgroveError):
            self.rng.choice([merge, split, self.library.undo, self.library.redo])()

    def regroup(self):
        self.library.regroup(Recipe(groups=self.rng.choice([None, 2, 5])))

    def check(self):
        tree = self.library.tree()
        entries = self.library.entries(tree.members())
        on_disk = {str(path) for path in set(self.files.iterdir()) - self.removed}
        assert sorted(entry.path for entry in entries) == sorted(on_disk)
        assert len(entries) == len(tree.members()) == self.library.status().documents
        assert set(self.library.search("type:txt", 1000).ids) == set(tree.members())
        ids = {entry.path: entry.id for entry in entries}
        for path, mark in self.marks.items():
            assert self.library.search(f'"{mark}"').ids == (ids[str(path)],)
        assert len({group.id for group in tree.walk()}) == len(list(tree.walk()))
        assert self.promise(tree)
        assert not self.library.status().unfinished

    def _document(self):
        return self.rng.choice(sorted(self.library.tree().members()))

    def _group(self):
        return self.rng.choice(list(self.library.tree().walk())).id


@pytest.mark.parametrize("seed", range(4))
def test_store_index_and_tree_agree_after_any_steps(open_library, tmp_path, seed):
    rng, files = random.Random(seed), write_library(tmp_path / "files", each=6)
    machine = Machine(open_library(), files, rng)
    machine.library.add([files])
    steps = ["write", "rewrite", "delete", "rename_file", "remove", "move", "rename_group"]
    steps += ["teach", "reshape", "reshape", "reshape", "regroup"]
    for _ in range(40):
        getattr(machine, rng.choice(steps) if len(machine.marks) > 1 else "write")()
        machine.check()
