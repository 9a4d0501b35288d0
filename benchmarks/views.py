"""How the list, the map and the charts scale from 20,000 documents to ten times that.

The library is made up: a tree of twenty topics, four levels deep, with a vector for each document.
"""

import os
import time
from collections.abc import Callable, Iterator
from itertools import count
from types import SimpleNamespace
from typing import Any

import numpy as np
from PySide6.QtWidgets import QApplication

from benchmarks.harness import print_table
from docgrove.engine.records import Group, ListView, Tree
from docgrove.engine.store.store import Store
from docgrove.engine.views.listing import facets, listing
from docgrove.engine.views.map import map_points
from docgrove.engine.views.timeline import timeline
from docgrove.gui.charts.map import MapView
from docgrove.gui.charts.timeline import TimelineView
from docgrove.gui.charts.treemap import TreemapView

SIZES = 20_000, 200_000
LARGEST_LEAF = 80


def made_up_tree(size: int, rng: np.random.Generator) -> tuple[Any, Tree]:
    vectors = rng.standard_normal((size, 256), np.float32)
    numbers = count(1)

    def split(ids: np.ndarray, parts: int) -> tuple[Group, ...]:
        cuts = np.cumsum(rng.dirichlet([4] * parts))[:-1] * len(ids)
        return tuple(map(group, np.split(ids, cuts.astype(int))))

    def group(ids: np.ndarray) -> Group:
        vectors[ids - 1] += rng.standard_normal(256, np.float32)
        number = next(numbers)
        if len(ids) <= LARGEST_LEAF:
            return Group(number, f"Topic {number}", documents=tuple(ids.tolist()))
        return Group(number, f"Topic {number}", children=split(ids, 5))

    tree = Tree(split(rng.permutation(size) + 1, 20))
    return SimpleNamespace(ids=np.arange(size) + 1, vectors=vectors), tree


def fill(store: Store, size: int, rng: np.random.Generator) -> None:
    store.db.run("INSERT INTO files VALUES (1, '/', 0, 0, '', 1)")
    days = np.datetime64("2010-01-01") + rng.integers(5000, size=size)
    people = rng.zipf(1.2, (size, 2)) % (size // 5)
    store.db.run_each(
        "INSERT INTO documents (title, date, authors, recipients, thread, format, file, revision, "
        "digest, text_digest, heading, abstract, excerpt, replies_to, is_reply, mailing_list, "
        "bulk, labels) VALUES (?, ?, ?, ?, ?, 'email', 1, 0, 0, 0, '', '', '', '', 0, '', 0, '')",
        (
            (
                f"Minutes of meeting {rng.integers(size)}",
                str(days[row]),
                *(f"Member No{person} <m{person}@example.org>" for person in people[row]),
                row - row % 3 + 1,
            )
            for row in range(size)
        ),
    )


def cpu_milliseconds(job: Callable[[], object]) -> int:
    start = time.process_time()
    job()
    return round(1000 * (time.process_time() - start))


def jobs(size: int) -> Iterator[tuple[str, Callable[[], object]]]:
    rng = np.random.default_rng(0)
    space, tree = made_up_tree(size, rng)
    made: dict[str, Any] = {}
    with Store(None) as store:
        fill(store, size, rng)
        ids = tree.members()
        yield "list, folded", lambda: listing(store, ids, ListView())
        yield "list, by title", lambda: listing(store, ids, ListView("title"))
        yield "list, by date", lambda: listing(store, ids, ListView("date"))
        yield "filters, first time", lambda: facets(store, ids)
        yield "filters, again", lambda: facets(store, ids)
        yield "timeline", lambda: made.update(timeline=timeline(store, tree))
    yield "map layout", lambda: made.update(points=map_points(space, tree))
    overview, map_, over_time = charts = TreemapView(), MapView(), TimelineView()
    yield "Overview: update", lambda: overview.show_tree(tree)
    yield "Map: update", lambda: map_.show_points(made["points"], tree)
    yield "Time: update", lambda: over_time.show_timeline(made["timeline"])
    for name, chart in zip(("Overview", "Map", "Time"), charts, strict=True):
        chart.resize(1200, 950)
        yield f"{name}: first paint", chart.grab
        chart.select_group(tree.groups[0].id)
        yield f"{name}: paint a selection", chart.grab


def main() -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    _application = QApplication([])
    small, large = ({name: cpu_milliseconds(job) for name, job in jobs(size)} for size in SIZES)
    print_table(
        ["job", *(f"{size:,}: CPU ms" for size in SIZES), "ratio"],
        ([name, small[name], large[name], large[name] / max(small[name], 1)] for name in small),
    )


if __name__ == "__main__":
    main()
