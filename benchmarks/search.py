"""Search in 20news, or in a folder: against stock Whoosh, into topics, and after syncs.

The first page is 20 hits, with their titles and marked snippets. Stock Whoosh gets the same text
through its own writer, and answers with its default analyzer, parser, scoring and highlighter.
"""

import argparse
import random
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np
from whoosh import fields, index, qparser
from whoosh.analysis import STOP_WORDS
from whoosh.searching import Searcher

from benchmarks import made_up
from benchmarks.harness import corpus, print_table, scratch, seconds
from benchmarks.questions import bm25_engine
from docgrove.engine.library.library import Library
from docgrove.engine.records import Entry

PAGE = 20
CLUSTERED = 500
_EACH_KIND = 25
_WORD = re.compile(r"\b[a-z]{3,}\b")
_QUESTION = re.compile(r"\b(?:How|What|Why|Where)(?: [a-z]+){5,14}\?")

Queries = Mapping[str, list[str]]
Times = dict[str, list[float]]


def draw_queries(entries: Sequence[Entry], texts: Mapping[int, str]) -> Queries:
    """Eight kinds, from the documents themselves, in a syntax that both engines read."""
    chance = random.Random(0)
    spread = Counter(word for text in texts.values() for word in set(_WORD.findall(text)))
    words = sorted(spread.keys() - STOP_WORDS)
    rare = [word for word in words if spread[word] <= 20]
    common = [word for word in words if spread[word] >= min(300, len(texts) // 10)]
    ordered = sorted(entries, key=lambda entry: entry.path)

    def run_of(length: int, text_of: Callable[[Entry], str]) -> str:
        """So many words that stand in a row somewhere."""
        pattern = re.compile(" ".join([_WORD.pattern] * length))
        while True:
            runs = pattern.findall(text_of(chance.choice(ordered)).lower())
            if runs := [run for run in runs if STOP_WORDS.isdisjoint(run.split())]:
                return chance.choice(runs)

    def body(entry: Entry) -> str:
        return texts[entry.id]

    kinds: dict[str, Callable[[], str]] = {
        "rare word": lambda: chance.choice(rare),
        "common word": lambda: chance.choice(common),
        "two words": lambda: run_of(2, body),
        "phrase": lambda: f'"{run_of(chance.randint(2, 3), body)}"',
        "prefix": lambda: f"{chance.choice(common)[:4]}*",
        "OR, NOT": lambda: "({} OR {}) NOT {}".format(*chance.sample(common, 3)),
        "title:": lambda: f"title:{run_of(1, lambda entry: entry.title)}",
        "from:": lambda: f"from:{run_of(1, lambda entry: ' '.join(entry.authors))}",
    }
    return {kind: [draw() for _ in range(_EACH_KIND)] for kind, draw in kinds.items()}


def stock_index(folder: Path, entries: Sequence[Entry], texts: Mapping[int, str]) -> index.Index:
    schema = fields.Schema(**{name: fields.TEXT(stored=True) for name in ("title", "body", "from")})
    stock = index.create_in(str(folder), schema)
    with stock.writer(limitmb=512) as writer:
        for entry in entries:
            sender = {"from": "; ".join(entry.authors)}
            writer.add_document(title=entry.title, body=texts[entry.id], **sender)
    return stock


def stock_page(searcher: Searcher, query: str) -> object:
    parser = qparser.MultifieldParser(["title", "body"], searcher.schema)
    hits = searcher.search(parser.parse(query), limit=PAGE)
    return [(hit["title"], hit.highlights("body")) for hit in hits]


def page(library: Library, query: str) -> object:
    results = library.search(query, PAGE)
    return library.entries(results.ids), library.snippets(
        results.query, results.ids, results.widened
    )


def timed(jobs: Sequence[Callable[[str], object]], queries: Queries) -> list[Times]:
    """Each job is asked each query once, in turn, so that the machine's drift touches all alike."""
    times: list[Times] = [{kind: [] for kind in (*queries, "all")} for _ in jobs]
    for job in jobs:
        job("automobiles")
    for kind, some in queries.items():
        for query in some:
            for job, own in zip(jobs, times, strict=True):
                own[kind].append(seconds(partial(job, query)))
                own["all"].append(own[kind][-1])
    return times


def compared(these: Times, those: Times) -> Iterator[list[object]]:
    for kind in these:
        row: list[object] = [kind]
        for percentile in (50, 95):
            one, other = (np.percentile(times[kind], percentile) for times in (these, those))
            row += [f"{one * 1000:.1f}", f"{other * 1000:.1f}", float(one / other)]
        yield row


def print_comparison(name: str, these: Times, other_name: str, those: Times) -> None:
    heads = [
        head
        for at in ("median", "95th percentile")
        for head in (f"{name}, {at} (ms)", f"{other_name} (ms)", "ratio")
    ]
    print_table(["queries", *heads], compared(these, those))


def print_sentences(library: Library, texts: Mapping[int, str]) -> None:
    """Questions that people asked in the messages. BM25 gives only ids, from memory."""
    asked = sorted({found for text in texts.values() for found in _QUESTION.findall(text)})
    queries = {"sentence": random.Random(0).sample(asked, min(4 * _EACH_KIND, len(asked)))}
    bm25 = bm25_engine({str(id_): text for id_, text in texts.items()}, "en")
    ours, theirs = timed([partial(page, library), bm25], queries)
    print_comparison("Docgrove", {"sentence": ours["all"]}, "BM25", {"sentence": theirs["all"]})


def print_clustering(library: Library, queries: Queries) -> None:
    count = min(CLUSTERED, library.status().documents // 10)
    found = {query: library.search(query, count).ids for query in chain(*queries.values())}
    first, *others = (
        seconds(partial(library.cluster_results, query, ids))
        for query, ids in found.items()
        if len(ids) == count
    )
    heads = [f"queries with {count} hits", "the first (s)", "median (s)", "95th percentile (s)"]
    print_table(heads, [[len(others) + 1, first, *np.percentile(others, [50, 95]).tolist()]])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--syncs", type=int, default=1000, help="how many, of one new file each")
    parser.add_argument("folder", nargs="?", type=Path)
    asked = parser.parse_args()
    source, syncs = asked.folder or corpus("20news"), asked.syncs
    with scratch() as folder, Library(folder / "library") as library:
        (inbox := folder / "inbox").mkdir()
        (stock := folder / "stock").mkdir()
        library.add([source, inbox], scans=False)
        entries = library.entries(library.tree().members())
        texts = {entry.id: library.text(entry.id) for entry in entries}
        queries = draw_queries(entries, texts)

        with stock_index(stock, entries, texts).searcher() as searcher:
            ours, theirs = timed([partial(page, library), partial(stock_page, searcher)], queries)
        print_comparison("Docgrove", ours, "stock Whoosh", theirs)
        print_sentences(library, texts)
        print_clustering(library, queries)

        if syncs:
            untouched = Library(folder / "untouched")
            untouched.add([source], scans=False)
            for number, text in enumerate(made_up.texts(syncs, 200)):
                (inbox / f"{number}.txt").write_text(text, encoding="utf-8")
                library.sync(scans=False)
            with untouched:
                after, before = timed([partial(page, library), partial(page, untouched)], queries)
            print_comparison(f"after {syncs} syncs", after, "before", before)


if __name__ == "__main__":
    main()
