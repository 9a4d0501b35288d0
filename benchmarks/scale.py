"""How `add` grows with the library, in time, memory and disk.

python -m benchmarks.scale [--million]
"""

import sys
from collections.abc import Iterator

from benchmarks import made_up
from benchmarks.harness import docgrove, files_of, measured, print_table, scratch, seconds

# Documents, and words in each. The first is what the others are compared with.
CASES = [(20_000, 250), (200_000, 250), (6_000, 8_400)]
MILLION = (1_000_000, 40)
GB = 1 << 30


def rows(cases: list[tuple[int, int]]) -> Iterator[list[object]]:
    base = 0.0
    for count, words in cases:
        with scratch() as folder:
            files, library = made_up.write_files(folder / "files", count, words), folder / "library"
            took, memory = measured(library, "add", files)
            base = base or took
            yield [
                f"{docgrove(library, 'status')['documents']:,} of {words:,} words",
                f"{took:.1f}",
                f"{took / base:.1f}",
                f"{memory / GB:.2f}",
                f"{sum(path.stat().st_size for path in files_of(library)) / GB:.2f}",
                f"{seconds(lambda at=library: docgrove(at, 'search', 'space shuttle')):.2f}",
                f"{seconds(lambda at=library: docgrove(at, 'sync')):.1f}",
            ]


def main() -> None:
    heads = ["documents", "add, s", "times the first", "memory, GB", "disk, GB"]
    cases = [CASES[0], MILLION] if "--million" in sys.argv else CASES
    print_table([*heads, "search, s", "idle sync, s"], rows(cases))


if __name__ == "__main__":
    main()
