"""`add`, to a named tree and a finished index, against Recoll's indexing alone in the same run.

    python -m benchmarks.speed [INPUT...] [--rounds N] [--pdfs FOLDER]

docs/performance.md says which packages the PDFs come from. Neither program reads scans.
"""

import argparse
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cache
from pathlib import Path

import pypdfium2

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

CORPORA = ("bbc", "mail", "wikipedia-schools", "20news")
# The range of their pages, and how many files are taken at most.
PDFS = {"short-pdfs": (range(1, 5), 2500), "long-pdfs": (range(5, sys.maxsize), 300)}
PLAIN = "20news-plain"
NEWSGROUPS = 20


@cache
def page_counts(folder: Path) -> dict[Path, int]:
    counts = {}
    for path in files_of(folder):
        if path.suffix == ".pdf" and not path.is_symlink():
            with suppress(pypdfium2.PdfiumError), closing(pypdfium2.PdfDocument(path)) as pdf:
                counts[path] = len(pdf)
    return counts


@contextmanager
def folder_of(name: str, pdfs: Path) -> Iterator[Path]:
    if name not in PDFS:
        yield corpus("20news" if name == PLAIN else name)
        return
    if not shutil.which("pdftotext"):
        sys.exit("Recoll reads no PDF without pdftotext (Debian: poppler-utils).")
    pages, most = PDFS[name]
    found = [path for path, count in page_counts(pdfs).items() if count in pages]
    if not found:
        sys.exit(f"{pdfs} holds no PDF for {name}. Give a folder of them with --pdfs.")
    taken = min(most, len(found))
    with scratch() as folder:
        for number in range(taken):
            shutil.copyfile(found[number * len(found) // taken], folder / f"{number}.pdf")
        yield folder


def add_seconds(folder: Path) -> float:
    with scratch() as library:
        return seconds(lambda: docgrove(library, "add", folder, "--scans-later"))


def peer_seconds(name: str, folder: Path) -> float:
    return plain_pipeline(folder, NEWSGROUPS).total if name == PLAIN else recoll_seconds(folder)


def span(values: Sequence[float], digits: int) -> str:
    return " to ".join(dict.fromkeys(f"{end(values):.{digits}f}" for end in (min, max)))


def row(name: str, rounds: int, pdfs: Path) -> tuple[object, ...]:
    with folder_of(name, pdfs) as folder:
        files = files_of(folder)
        # Whichever program came first would otherwise wait for the disk.
        megabytes = round(sum(len(path.read_bytes()) for path in files) / 1e6)
        times = [(add_seconds(folder), peer_seconds(name, folder)) for _ in range(rounds)]
    ours, theirs = zip(*times, strict=True)
    ratios = [peer / own for own, peer in times]
    return name, len(files), megabytes, span(ours, 1), span(theirs, 1), span(ratios, 2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", nargs="*", default=[*CORPORA, PLAIN, *PDFS])
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--pdfs", type=Path, default=Path("/usr/share/doc"))
    asked = parser.parse_args()
    heads = ["input", "files", "MB", "add (s)", "peer (s)", "times as fast"]
    print_table(heads, (row(name, asked.rounds, asked.pdfs) for name in asked.inputs))


if __name__ == "__main__":
    main()
