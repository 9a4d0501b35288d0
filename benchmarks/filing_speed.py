"""Suggestions for 500 new files in a library of 20,000: `python -m benchmarks.filing_speed`.

The clock starts when the files have been read. Beside it, scikit-learn's TF-IDF and linear SVM
are fitted to the same texts.
"""

import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from benchmarks.harness import files_of, print_table, scratch, seconds
from benchmarks.made_up import texts_by_group
from docgrove.engine.library.library import Library
from docgrove.engine.runtime.progress import Progress, Step

_FILED, _NEW, _WORDS, _FOLDERS_A_GROUP = 20_000, 500, 250, 10


def write(root: Path) -> None:
    """Each newsgroup has ten folders, each for a stretch of its posts."""
    for number, (group, place, text) in enumerate(texts_by_group(_FILED + 2 * _NEW, _WORDS)):
        folder = f"filed/{group}/{int(place * _FOLDERS_A_GROUP)}"
        folder = folder if number < _FILED else ("first", "second")[number % 2]
        (root / folder).mkdir(parents=True, exist_ok=True)
        (root / folder / f"{number}.txt").write_text(text, encoding="utf-8")


def plain_svm(root: Path) -> None:
    filed = files_of(root / "filed")
    svm = make_pipeline(TfidfVectorizer(sublinear_tf=True), LinearSVC(class_weight="balanced"))
    svm.fit([path.read_text("utf-8") for path in filed], [str(path.parent) for path in filed])
    svm.predict([path.read_text("utf-8") for path in files_of(root / "inbox" / "first")])


def main() -> None:
    with scratch() as root, Library(root / "library") as library:
        write(root)
        (root / "inbox").mkdir()
        library.add([root / "filed"])
        library.mark_inbox(root / "inbox")
        rows = []
        for batch, name in (
            ("first", "with a new worker and a fit"),
            ("second", "the inbox on show"),
        ):
            (root / batch).rename(root / "inbox" / batch)
            rows.append([f"suggestions: {name}", after_reading(library)])
            (root / "inbox" / batch).rename(root / batch)
            library.sync()
        (root / "first").rename(root / "inbox" / "first")
        library.sync()
        rows.append(["the plain SVM", seconds(lambda: plain_svm(root))])
        rows.append(["the tree of folders", seconds(library.folders)])
        best = {one.id: one.folders[0].folder for one in library.suggest_anywhere()[:_NEW]}
        rows.append(["planning 500 moves", seconds(lambda: library.plan_moves(best))])
        plan = library.plan_moves(best)
        rows.append(["making them", seconds(lambda: library.file(plan))])
        rows.append(["undoing them", seconds(lambda: library.step(undo=True))])
        print_table(("job", "seconds"), rows)


def after_reading(library: Library) -> float:
    """As in the window, which asks while the import goes on to the tree and the index."""
    read, asked = [], []

    def listen(step: Step) -> None:
        if step.stage.startswith("Reading"):
            read.append(time.perf_counter())
        elif read and not asked:
            asked.append(pool.submit(lambda: (library.suggest_anywhere(), time.perf_counter())))

    with ThreadPoolExecutor(1) as pool:
        library.sync(progress=Progress(listen))
        return asked[0].result()[1] - read[-1]


if __name__ == "__main__":
    main()
