"""Every command, from the start of its process, on small and large inputs.

python -m benchmarks.commands [FOLDER...]
"""

import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks import made_up
from benchmarks.harness import ROOT, corpus, docgrove, print_table, scratch, seconds


def timings(source: Path) -> Iterator[tuple[str, float]]:
    with scratch() as place:
        library = place / "library"

        def timed(name: str, *arguments: object) -> tuple[str, float]:
            return name, seconds(lambda: docgrove(library, *name.split(), *arguments))

        yield timed("add", source)
        tree = docgrove(library, "tree")
        group, word = tree["groups"][0]["id"], tree["groups"][0]["keywords"][0]
        document = tree["documents"][len(tree["documents"]) // 2]
        yield from map(timed, ("status", "tree", "sync"))
        yield timed("search", word)
        yield timed("search --cluster", word)
        yield timed("show", document["id"])
        yield timed("similar", document["id"])
        yield timed("rename", group, "Renamed")
        yield timed("move", document["id"], group)
        yield timed("undo")
        yield timed("regroup")
        yield timed("teach", "Mine", "--example", document["id"])
        yield timed("export --as html", place / "page.html")
        yield timed("export --as folders", place / "folders")
        yield timed("remove --id", document["id"])


def main() -> None:
    with scratch() as place:
        sources = {Path(given).name: Path(given) for given in sys.argv[1:]} or {
            "sample, 52 mixed files": ROOT / "resources" / "sample",
            "20news": corpus("20news"),
            "mbox of 50,000": made_up.write_mailbox(place / "large.mbox", 50_000, 250),
        }
        columns = [dict(timings(source)) for source in sources.values()]
    rows = ([f"`{name}`", *(f"{times[name]:.2f}" for times in columns)] for name in columns[0])
    print_table(["seconds", *sources], rows)


if __name__ == "__main__":
    main()
