"""Every command on a library, from the start of its process, on small and large inputs.

    python -m benchmarks.commands [FOLDER...]

The sample's files play those that arrive later. No file in FOLDER is changed.
"""

import os
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks import made_up
from benchmarks.harness import ROOT, corpus, docgrove, files_of, print_table, scratch, seconds

_SAMPLE = ROOT / "resources" / "sample"

# A command, with the options that tell it from its other uses, and then its arguments.
Call = tuple[str, *tuple[object, ...]]


def calls(library: Path, source: Path, place: Path) -> Iterator[Call]:
    yield "add", source, "--scans-later"
    tree = docgrove(library, "tree")
    first, second, *_ = tree["groups"]
    group, word = first["id"], first["keywords"][0]
    document, other = (tree["documents"][len(tree["documents"]) // at]["id"] for at in (2, 3))
    yield from ((name,) for name in ("status", "tree", "tree --concepts", "folders", "copies"))
    yield "sync", "--scans-later"
    yield "search", word
    yield "search --cluster", word
    yield "show", document
    yield "similar", document
    yield "set", document, "--title", "Corrected"
    yield "tag", "Tagged", "--id", document
    yield "save-search", "Saved", word
    yield ("tags",)
    yield "breadth", 0
    yield "rename, for names", group
    yield "rename", group, "Renamed"
    yield "move", document, group
    yield "rule", group, word
    yield "merge", second["id"], group
    yield from ((name,) for name in ("undo", "redo"))
    yield "split", group
    yield ("regroup",)
    yield "teach", "Mine", "--example", other
    taught = docgrove(library, "tree")["groups"][0]["id"]
    yield "review", taught
    yield "reject", document, taught
    yield ("sort",)
    yield "unteach", taught
    for kind in ("html", "csv", "folders", "maildir"):
        yield f"export --as {kind}", place / f"export.{kind}"
    inbox = shutil.copytree(_SAMPLE, place / "inbox")
    yield "inbox, with 52 new files", inbox
    if source.is_dir():
        yield "suggest", inbox, "--into", source
        yield "file, the plan", inbox, "--into", source, "--all"
        yield ("misfiled",)
    yield "file --apply", files_of(inbox)[0], "--to", inbox / "Filed"
    yield "remove --id", document


def timings(source: Path) -> Iterator[tuple[str, str]]:
    with scratch() as place:
        library = place / "library"
        for name, *arguments in calls(library, source, place):
            words, before = [*name.partition(",")[0].split(), *arguments], sum(os.times()[2:4])
            taken = seconds(lambda words=words: docgrove(library, *words))
            yield name, f"{taken:.2f} ({sum(os.times()[2:4]) - before:.2f})"


def main() -> None:
    with scratch() as place:
        sources = {Path(given).name: Path(given) for given in sys.argv[1:]} or {
            "sample, 52 mixed files": _SAMPLE,
            "20news": corpus("20news"),
            "mbox of 50,000": made_up.write_mailbox(place / "large.mbox", 50_000, 250),
        }
        columns = [dict(timings(source)) for source in sources.values()]
    rows = ([name, *(times.get(name, "") for times in columns)] for name in max(columns, key=len))
    print_table(["seconds (of CPU)", *sources], rows)


if __name__ == "__main__":
    main()
