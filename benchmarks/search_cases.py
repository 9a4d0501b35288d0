"""Searches that fail in other tools' bug reports, each in a small library of its own.

BM25 on stems gets the same text, and passes if it does so with any of a few languages' stemmers.
"""

import json
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from benchmarks.harness import CORPORA, print_table, scratch
from benchmarks.questions import bm25_engine
from docgrove.engine.library.library import Library
from docgrove.engine.records import Source

CASES = CORPORA.parent / "faults" / "files" / "search"


def passes(found: Iterable[str], wanted: Iterable[str]) -> bool:
    names = {Path(path).name for path in found}
    return names.issuperset(wanted) and "unrelated.txt" not in names


def rows() -> Iterator[tuple[str, bool, bool]]:
    for file in sorted(CASES.glob("*/case.json")):
        case = json.loads(file.read_text(encoding="utf-8"))
        with scratch() as folder, Library(folder) as library:
            library.add(Source(str(file.parent), leave_out=(file.name,)))
            results = library.search(case["query"], typing=False)
            ours = [*library.entries(results.ids), *results.unread]
            entries = library.entries(library.tree().members())
            texts = {entry.path: library.text(entry.id) for entry in entries}
        theirs = (bm25_engine(texts, language)(case["query"]) for language in ("en", "de", "ru"))
        yield (
            file.parent.name,
            passes((each.path for each in ours), case["finds"]),
            any(passes(found, case["finds"]) for found in theirs),
        )


if __name__ == "__main__":
    if not CASES.is_dir():
        sys.exit(f"{CASES} is missing.")
    print_table(["case", "Docgrove", "BM25 on stems"], rows())
