"""`add` against its peers, in one run, and a small sync in the open library.

python -m benchmarks.speed
"""

import statistics
from pathlib import Path

from benchmarks import made_up
from benchmarks.harness import (
    corpus,
    docgrove,
    files_of,
    print_table,
    recoll_seconds,
    scratch,
    seconds,
)
from benchmarks.peers import plain_pipeline
from docgrove.engine.library.library import Library

ROUNDS = 3
NEWSGROUPS = 20


def small_sync_seconds(folder: Path) -> float:
    """Ten new files, beside all of 20news."""
    with scratch() as place, Library(place / "library") as library:
        (place / "new").mkdir()
        library.add([folder, place / "new"])
        times = []
        for seed in range(5):
            made_up.write_files(place / "new", 10, 250, seed)
            times.append(seconds(library.sync))
        return statistics.median(times)


def add_seconds(folder: Path) -> float:
    with scratch() as library:
        return seconds(lambda: docgrove(library, "add", folder))


def against_recoll(name: str) -> tuple[object, ...]:
    folder = corpus(name)
    rounds = [(add_seconds(folder), recoll_seconds(folder)) for _ in range(ROUNDS)]
    ours, theirs = (statistics.median(times) for times in zip(*rounds, strict=True))
    return name, len(files_of(folder)), f"{ours:.1f}", f"{theirs:.1f}", f"{ours / theirs:.2f}"


def main() -> None:
    folder = corpus("20news")
    rounds = []
    for _ in range(ROUNDS):
        plain = plain_pipeline(folder, NEWSGROUPS)
        rounds.append((add_seconds(folder), recoll_seconds(folder), plain.whoosh, plain.total))
    ours, *peers = (statistics.median(times) for times in zip(*rounds, strict=True))
    names = "Recoll, index alone", "Whoosh's own writer, index alone", "The plain pipeline"
    print(f"Docgrove, tree and index: {ours:.1f} s (the median of {ROUNDS} rounds)")
    rows = [
        (name, f"{took:.1f}", f"{ours / took:.2f}") for name, took in zip(names, peers, strict=True)
    ]
    print_table(["peer", "seconds", "Docgrove's share of that"], rows)
    heads = ["corpus", "files", "add (s)", "Recoll (s)", "Docgrove's share of that"]
    print_table(heads, map(against_recoll, ("mail", "gnad", "bbc", "r8")))
    print(f"\nSync of 10 new files in the open library: {small_sync_seconds(folder):.2f} s")


if __name__ == "__main__":
    main()
