"""How well a library of 20news stays in order as it grows: `python -m benchmarks.upkeep`."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from sklearn.metrics import normalized_mutual_info_score

from benchmarks.harness import corpus, files_of, print_table, scratch
from docgrove.engine.library.library import Library

_HELD_OUT = ("sci.space", "rec.sport.baseball")


class Growing:
    """A library that gets its files a batch at a time, under names that tell it nothing."""

    def __init__(self, library: Library, folder: Path) -> None:
        self.library, self._folder = library, folder
        self._classes: list[str] = []

    def add(self, files: Sequence[Path]) -> None:
        for path in files:
            shutil.copyfile(path, self._folder / f"{len(self._classes)}{path.suffix}")
            self._classes.append(path.parent.name)
        self.library.add([self._folder])

    def classes(self, ids: Sequence[int]) -> list[str]:
        return [self._classes[int(Path(entry.path).stem)] for entry in self.library.entries(ids)]

    def homes(self) -> dict[int, int]:
        """The group that each document is directly in, or 0."""
        tree = self.library.tree()
        grouped = {id_: group.id for group in tree.walk() for id_ in group.documents}
        return dict.fromkeys(tree.unsorted, 0) | grouped

    def nmi(self) -> float:
        tree = self.library.tree()
        sizes = [*(group.size for group in tree.groups), len(tree.unsorted)]
        groups = np.repeat(np.arange(len(sizes)), sizes)
        return float(normalized_mutual_info_score(self.classes(tree.members()), groups))


@contextmanager
def growing() -> Iterator[Growing]:
    with scratch() as folder, Library(folder / "library") as library:
        (folder / "files").mkdir()
        yield Growing(library, folder / "files")


def rows() -> Iterator[tuple[str, object]]:
    files = files_of(corpus("20news"))
    files = [files[index] for index in np.random.default_rng(0).permutation(len(files)).tolist()]
    with growing() as grown:
        for batch in range(10):
            grown.add(files[batch::10])
        yield "NMI after ten random batches", grown.nmi()
        grown.library.regroup()
        yield "NMI of all at once", grown.nmi()
    with growing() as grown:
        usual = [path for path in files if path.parent.name not in _HELD_OUT]
        grown.add(usual[len(usual) // 20 :])
        before = grown.homes()
        grown.add(usual[: len(usual) // 20])
        after = grown.homes()
        moved = sum(after[id_] != home for id_, home in before.items())
        yield "earlier documents that a batch of 5% moves", f"{moved / len(before):.2%}"
        yield "new groups from that batch", sum(g.new for g in grown.library.tree().groups)
        for name in _HELD_OUT:
            yield f"{name}, held out and then added", _held_out(grown, name, files)


def _held_out(grown: Growing, name: str, files: Sequence[Path]) -> str:
    known = {group.id for group in grown.library.tree().groups}
    posts = [path for path in files if path.parent.name == name]
    grown.add(posts)
    return (
        "; ".join(
            f'new group "{group.label}" of {group.size}, with '
            f"{grown.classes(group.members()).count(name)} of its {len(posts)} posts"
            for group in grown.library.tree().groups
            if group.id not in known
        )
        or "no new group"
    )


if __name__ == "__main__":
    print_table(("test", "result"), rows())
