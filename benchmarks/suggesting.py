"""How well `suggest` files, beside a linear SVM: `python -m benchmarks.suggesting [table]...`.

Files are copied under numbers, into the folder of their class. A quarter go to the inbox: in a
small collection, where one quarter is a matter of luck, each quarter in turn.
"""

import shutil
import sys
from collections.abc import Iterator, Mapping, Sequence
from email import message_from_bytes
from email.utils import parsedate_to_datetime
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

from benchmarks import harness
from benchmarks.harness import FILED, files_of, print_table, scratch
from docgrove.engine.library.library import Library

_STRANGERS_A_SET, _NEW_FILES, _SMALL = 20, 500, 600
_NEWEST = "mail-taylor"


def filed() -> None:
    names = sorted(path.name.removesuffix(".tar.xz") for path in FILED.glob("*.tar.xz"))

    def rows() -> Iterator[list[object]]:
        figures = []
        for name in names:
            others = [_drawn(other)[:_STRANGERS_A_SET] for other in names if other != name]
            paths, strangers = _drawn(name), [path for some in others for path in some]
            starts = [len(paths) // 4 * n for n in range(4 if len(paths) < _SMALL else 1)]
            runs = [_score(name, paths[at:] + paths[:at], [] if at else strangers) for at in starts]
            figures.append([*np.mean(runs, axis=0)[:-1].tolist(), runs[0][-1]])
            yield [name, *figures[-1]]
        yield ["mean", *np.mean(figures, axis=0).tolist()]
        newest = sorted(_drawn(_NEWEST), key=_sent, reverse=True)
        yield [f"{_NEWEST}, the newest", *_score(_NEWEST, newest, [])[:-1], ""]

    heads = "first", "of three", "SVM: first", "of three", "sure", "right", "strangers sure"
    print_table(("collection", *heads), rows())


def speed() -> None:
    """20news, as it is and with each newsgroup dealt out into 25 subfolders."""
    rows = []
    for parts in (1, 25):
        paths = _drawn("20news")
        with scratch() as home, Library(home / "library") as library:
            folders = [f"{p.parent.name}/{n % parts}" for n, p in enumerate(paths[_NEW_FILES:])]
            _lay_out(home, dict(zip(paths, ["../inbox"] * _NEW_FILES + folders, strict=True)))
            library.add([home / "filed", home / "inbox"])
            library.mark_inbox(home / "inbox")
            first, again = (harness.seconds(library.suggest_anywhere) for _ in range(2))
            svm = harness.seconds(lambda: _svm(library, home))
            rows.append([len(paths), len(set(folders)), first, again, svm, first / svm])
    print_table(("documents", "folders", "s, first", "s, again", "s, SVM", "ratio"), rows)


def _drawn(name: str) -> list[Path]:
    paths = files_of(harness.corpus(name))
    return [paths[at] for at in np.random.default_rng(0).permutation(len(paths))]


def _sent(path: Path) -> float:
    return parsedate_to_datetime(message_from_bytes(path.read_bytes())["Date"]).timestamp()


def _lay_out(home: Path, folders: Mapping[Path, str]) -> None:
    for number, (path, folder) in enumerate(folders.items()):
        (place := (home / "filed" / folder).resolve()).mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, place / f"{number}{path.suffix}")


def _score(name: str, paths: Sequence[Path], strangers: Sequence[Path]) -> list[float]:
    """The first quarter of `paths` is the inbox. Strangers lie there too."""
    classes = [path.relative_to(harness.corpus(name)).parts[0] for path in paths]
    new = len(paths) // 4
    folders = ["../inbox"] * new + classes[new:] + ["../inbox"] * len(strangers)
    with scratch() as home, Library(home / "library") as library:
        _lay_out(home, dict(zip([*paths, *strangers], folders, strict=True)))
        found = {
            int(Path(s.path).stem): s
            for s in library.suggest([home / "inbox"], home / "filed")
            if not s.part
        }
        svm = _svm(library, home)
    own = [number for number in found if number < new]
    ours = np.array([[Path(f.folder).name == classes[n] for f in found[n].folders] for n in own])
    theirs = np.array([[folder == classes[n] for folder in svm[found[n].id]] for n in own])
    sure = np.array([found[number].sure for number in own])
    strange = [one.sure for number, one in found.items() if number >= new]
    rates = (
        ours[:, 0],
        ours.any(1),
        theirs[:, 0],
        theirs.any(1),
        sure,
        ours[sure, 0],
        strange or [0],
    )
    return [float(np.mean(rate)) for rate in rates]


def _svm(library: Library, home: Path) -> dict[int, list[str]]:
    """The three best folders of each document in the inbox."""
    entries = library.entries(library.tree().members())
    old = [e for e in entries if Path(e.path).is_relative_to(home.resolve() / "filed")]
    new = [e for e in entries if Path(e.path).parent.name == "inbox"]
    # Chinese has no spaces, so each of its characters is a word.
    words = TfidfVectorizer(
        sublinear_tf=True, token_pattern=r"[\u4e00-\u9fff]|[^\W\u4e00-\u9fff]{2,}"
    )
    known = words.fit_transform(library.text(entry.id) for entry in old)
    y = [Path(entry.path).relative_to(home.resolve() / "filed").parts[0] for entry in old]
    svm = LinearSVC(class_weight="balanced", random_state=0).fit(known, y)
    margins = svm.decision_function(words.transform(library.text(entry.id) for entry in new))
    best = svm.classes_[np.argsort(-margins)[:, :3]].tolist()
    return {entry.id: folders for entry, folders in zip(new, best, strict=True)}


if __name__ == "__main__":
    tables = {table.__name__: table for table in (filed, speed)}
    for name in sys.argv[1:] or tables:
        tables[name]()
