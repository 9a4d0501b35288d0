"""Dates, titles and sheets against known answers, and the cost of adding PDFs.

    python -m benchmarks.paperwork FOLDER [--misses] [--against PROGRAM]

FOLDER holds `expected.jsonl`. `--against` names another installation's `docgrove` to time beside.
"""

import argparse
import json
import re
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress
from difflib import SequenceMatcher
from pathlib import Path

from benchmarks.harness import ROOT, scratch
from docgrove.importers import dates, reading
from docgrove.importers.document import Document, Options, Skip


def is_same_title(one: str, other: str) -> bool:
    one, other = (" ".join(re.findall(r"[^\W_]+", title.lower())) for title in (one, other))
    return SequenceMatcher(None, one, other).ratio() >= 0.9


def judge(expected: dict, result: Document | Skip) -> tuple[str, bool, bool]:
    """The kind of answer, and whether Docgrove and the baseline give it."""
    if "skip" in expected:
        return "sheets", expected["skip"] in getattr(result, "reason", ""), False
    document = result if isinstance(result, Document) else Document("", "", "")
    if "date" in expected:
        first = next(filter(None, map(dates.first_day, document.text.splitlines())), None)
        return "dates", document.date == expected["date"], first == expected["date"]
    if "title" in expected:
        titles = document.title, document.text.strip().partition("\n")[0]
        return "titles", *(is_same_title(title, expected["title"]) for title in titles)
    text = " ".join(document.text.split())
    return "sheets", all(phrase in text for phrase in expected["contains"]), False


def score(folder: Path, show_misses: bool = False) -> dict[str, tuple[int, int, int]]:
    """For each kind: how many there are, and how many Docgrove and the baseline get right."""
    total, ours, baseline = Counter(), Counter(), Counter()
    for line in (folder / "expected.jsonl").read_text(encoding="utf-8").splitlines():
        expected = json.loads(line)
        result = next(reading.read(str(folder / expected["file"]), Options()))
        kind, is_right, is_baseline_right = judge(expected, result)
        total[kind] += 1
        ours[kind] += is_right
        baseline[kind] += is_baseline_right
        if show_misses and not is_right:
            print(line, getattr(result, kind[:-1], None) or getattr(result, "reason", ""))
    return {kind: (total[kind], ours[kind], baseline[kind]) for kind in total}


def cpu_seconds(program: list[str], pdfs: Path) -> float:
    """Of `add` and all its workers."""
    import psutil

    used = {}
    with scratch() as library:
        command = [*program, "--library", str(library), "add", str(pdfs)]
        process = psutil.Popen(command, stdout=subprocess.DEVNULL)
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                for member in (process, *process.children(recursive=True)):
                    used[member.pid] = sum(member.cpu_times()[:2])
            time.sleep(0.05)
    return sum(used.values())


def time_adding(folder: Path, other: str) -> None:
    """The typed PDFs, five times over. Scans would measure Tesseract."""
    with scratch() as pdfs:
        for number, file in enumerate(sorted(folder.rglob("*.pdf"))):
            result = next(reading.read(str(file), Options()))
            for copy in range(5 * (isinstance(result, Document) and not result.attachments)):
                (pdfs / f"{copy}-{number}.pdf").write_bytes(file.read_bytes())
        programs = [sys.executable, str(ROOT / "main.py")], [other]
        runs = [[cpu_seconds(program, pdfs) for program in programs] for _ in range(3)]
    ours, theirs = map(min, zip(*runs, strict=True))
    print(f"add of PDFs, least CPU seconds of 3: {ours:.2f}, against {theirs:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--misses", action="store_true")
    parser.add_argument("--against", metavar="PROGRAM")
    options = parser.parse_args()
    print("kind     of  right  baseline (the first date, the first line)")
    for kind, (total, ours, baseline) in score(options.folder, options.misses).items():
        print(f"{kind:6} {total:4} {ours:6} {baseline:9}")
    if options.against:
        time_adding(options.folder, options.against)


if __name__ == "__main__":
    main()
