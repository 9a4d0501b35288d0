"""Feeds the readers damaged files, and keeps each one that breaks a promise or takes long.

    python -m benchmarks.fuzz [--rounds N] [--seed N] [FOLDER]...

Small files of every format are the starting points, with any files in the folders given.
"""

import argparse
import faulthandler
import random
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import CACHE, ROOT, files_of, print_table
from docgrove.importers import reading
from docgrove.importers.document import Options, Skip
from tests.importers import making
from tests.importers.promises import check_promises, damaged

_LARGEST_START = 200_000
_SLOW_CPU_SECONDS = 1.0
_HUNG_SECONDS = 30
_KEPT = CACHE / "fuzz"
_PARAGRAPHS = [
    "Abstract: the naïve plan for the inter-\nnational façade.",
    "On Monday, Ann wrote:\n> Is it done?\n\n-----Original Message-----\nFrom: Bo\nTo: Ann",
    "References\nLee, A. (2020). Stone & glass.\n-- \nZoë, zoe@example.org",
]


def starting_points(folders: list[Path]) -> Iterator[tuple[str, bytes]]:
    made = {f"made.{kind}": make("Café", _PARAGRAPHS) for kind, make in making.MAKERS.items()}
    del made["made.ps"]  # Ghostscript parses it.
    yield from made.items()
    few = {name: made[name] for name in ("made.txt", "made.eml")}
    yield "attached.eml", making.eml("Re: [list] Café", _PARAGRAPHS, few, X_Gmail_Labels="a,b")
    yield "attached.dat", making.winmail("Café", _PARAGRAPHS, few)
    yield "made.zip", making.zipped(few)
    yield "made.tar", making.tarred(few)
    yield "made.gz", making.gzipped(making.tarred(few))
    for path in (path for folder in folders for path in files_of(folder)):
        if path.stat().st_size < _LARGEST_START and path.suffix != ".ps":
            yield path.name, path.read_bytes()


def trial(path: Path) -> tuple[bool, str]:
    """Whether it was still read, and what went wrong."""
    faulthandler.dump_traceback_later(_HUNG_SECONDS, exit=True)
    start = time.process_time()
    results = list(reading.read(str(path), Options()))
    spent = time.process_time() - start
    is_read = not all(isinstance(result, Skip) for result in results)
    try:
        check_promises(results)
    except AssertionError as error:
        return is_read, f"broken promise: {error}"[:200]
    return is_read, f"{spent:.1f} CPU seconds" if spent > _SLOW_CPU_SECONDS else ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, default=[ROOT / "resources" / "sample"])
    parser.add_argument("--rounds", type=int, default=200, help="for each starting point")
    parser.add_argument("--seed", type=int, default=0)
    asked = parser.parse_args()
    tried = still_read = faults = 0
    _KEPT.mkdir(parents=True, exist_ok=True)
    for name, content in starting_points(asked.folders):
        rng = random.Random(f"{asked.seed} {name}")
        for number in range(asked.rounds):
            # Written where it is kept, so that it is there after a crash or a hang too.
            path = _KEPT / f"{asked.seed}-{number}-{name}"
            path.write_bytes(damaged(content, rng))
            is_read, fault = trial(path)
            tried, still_read, faults = tried + 1, still_read + is_read, faults + bool(fault)
            if fault:
                print(f"{path}: {fault}", flush=True)
            else:
                path.unlink()
    print_table(["damaged files", "still read", "faults"], [(tried, still_read, faults)])
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
