"""Every edit in an open library, through the same process boundary as the window's.

python -m benchmarks.edits [FOLDER...]
"""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path

from benchmarks.harness import corpus, print_table, scratch
from docgrove.engine.library.library import Library, open_remotely
from docgrove.engine.runtime.progress import Progress

# About as long as it takes to name a group.
TYPING_SECONDS = 4


def edits(library: Library) -> Iterator[tuple[str, Callable[[Progress], object]]]:
    first, second, third, *_, last = library.tree().groups
    some = first.members()
    yield "rename", lambda _: library.rename(first.id, "Renamed")
    yield "move", lambda _: library.move(some[:3], second.id)
    yield "merge", lambda _: library.merge([third.id], second.id)
    yield "undo", lambda _: library.undo()
    yield "redo", lambda _: library.redo()
    yield "tag", lambda _: library.tag("Tagged", some[:5])
    yield "finer", lambda _: library.set_breadth(1)
    yield "broader", lambda _: library.set_breadth(0)
    yield "set", lambda progress: library.correct(some[5:6], "Corrected", None, progress)
    for name, group in (("teach", last), ("teach another", second)):
        library.prepare_teaching()
        time.sleep(TYPING_SECONDS)
        examples = group.members()[:2]
        yield name, lambda progress, n=name, e=examples: library.teach(n, e, progress=progress)
    taught = library.tree().groups[0]
    yield "reject", lambda _: library.reject(taught.members()[-1:], taught.id)
    topics = (each for top in library.tree().groups if not top.taught for each in top.walk())
    leaf = max(
        (topic for topic in topics if not topic.children),
        key=lambda topic: len({e.thread or e.id for e in library.entries(topic.documents)}),
    )
    yield "split", lambda progress: library.split(leaf.id, progress)
    yield "Concepts", lambda _: library.concept_tree()
    yield "Concepts again", lambda _: library.concept_tree()
    yield "Map", lambda _: library.map_points()
    yield "remove", lambda progress: library.remove((), some[6:7], progress, erase=False)
    yield "erasing it, which the window does later", library.erase_removed


def timed(edit: Callable[[Progress], object]) -> str:
    start, shown = time.perf_counter(), []
    edit(Progress(lambda step: step.news and shown.append(time.perf_counter() - start)))
    done = f"{time.perf_counter() - start:.2f}"
    return f"{done} (shows at {shown[0]:.2f})" if shown else done


def timings(source: Path) -> dict[str, str]:
    with scratch() as folder:
        with Library(folder) as library:
            library.add(source, scans=False)
        with closing(open_remotely(folder)) as library:
            library.sync(scans=False)
            return {name: timed(edit) for name, edit in edits(library)}


def main() -> None:
    sources = [Path(given) for given in sys.argv[1:]] or [corpus("20news")]
    columns = [timings(source) for source in sources]
    rows = ([name, *(times[name] for times in columns)] for name in columns[0])
    print_table(["seconds", *(source.name for source in sources)], rows)


if __name__ == "__main__":
    main()
