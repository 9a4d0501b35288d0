"""What the benchmarks share: the corpora, the command, the peers' clock and a table."""

import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import mean
from typing import Any

ROOT = Path(__file__).parents[1]
CORPORA = Path(os.environ.get("DOCGROVE_CORPORA", ROOT.parent / "shared" / "corpora"))
FILED = CORPORA.parent / "filed"
QUERIES = CORPORA.parent / "queries"
CACHE = Path(tempfile.gettempdir()) / "docgrove-benchmarks"


def corpus(name: str) -> Path:
    """The folder of a public corpus or of a filed set, unpacked on first use."""
    if not (CACHE / name).exists():
        places = [folder / f"{name}.tar.xz" for folder in (FILED, QUERIES, CORPORA)]
        archive = next(filter(Path.exists, places), places[-1])
        if not archive.exists():
            sys.exit(f"{archive} is missing. Set DOCGROVE_CORPORA to the folder that holds it.")
        CACHE.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as partial, tarfile.open(archive) as packed:
            packed.extractall(partial, filter="data")
            (Path(partial) / name).rename(CACHE / name)
    return CACHE / name


def files_of(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file())


@contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="docgrove-") as folder:
        yield Path(folder)


def command(library: Path, *arguments: object) -> list[str]:
    program = [sys.executable, str(ROOT / "main.py"), "--library", str(library)]
    return [*program, *map(str, arguments), "--json"]


def docgrove(library: Path, *arguments: object) -> Any:
    """Runs a command in a process of its own, as a user would, and gives its JSON."""
    done = subprocess.run(command(library, *arguments), stdout=subprocess.PIPE, check=True)
    return json.loads(done.stdout)


def measured(library: Path, *arguments: object) -> tuple[float, int]:
    """A command's seconds, and the most bytes that it and its workers held at one time."""
    import psutil

    start, most = time.perf_counter(), 0
    process = psutil.Popen(command(library, *arguments), stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            family = [process, *process.children(recursive=True)]
            most = max(most, sum(member.memory_info().rss for member in family))
        time.sleep(0.1)
    if process.returncode:
        sys.exit(f"{arguments[0]} failed.")
    return time.perf_counter() - start, most


def seconds(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def recoll_seconds(folder: Path) -> float:
    """How long Recoll takes to index the folder with its default settings."""
    if not shutil.which("recollindex"):
        sys.exit("This benchmark needs Recoll's recollindex (Debian: recollcmd).")
    with scratch() as settings:
        (settings / "recoll.conf").write_text(f'topdirs = "{folder}"\n', encoding="utf-8")
        call = ["recollindex", "-c", str(settings)]
        return seconds(lambda: subprocess.run(call, capture_output=True, check=True))


def cross_validated(scores: Sequence[Sequence[float]]) -> float:
    """Of settings by queries: the mean when each query gets the setting that suits the others."""
    totals = [sum(row) for row in scores]
    return mean(
        column[max(range(len(totals)), key=lambda row: totals[row] - column[row])]
        for column in zip(*scores, strict=True)
    )


def print_table(heads: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """As Markdown, a row at a time, so that a long run shows what it has."""
    print(f"\n| {' | '.join(heads)} |\n|{'---|' * len(heads)}")
    for row in rows:
        cells = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row)
        print(f"| {' | '.join(cells)} |", flush=True)
