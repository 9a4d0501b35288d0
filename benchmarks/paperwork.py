"""Dates, titles and sheets against known answers, and the cost of adding PDFs.

    python -m benchmarks.paperwork FOLDER [--misses] [--against PROGRAM]

FOLDER holds `expected.jsonl`. `--against` names another installation's `docgrove` to time beside.
"""

import argparse
import json
import re
from collections import Counter
from difflib import SequenceMatcher
from pathlib import Path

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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--misses", action="store_true")
    options = parser.parse_args()
    print("kind     of  right  baseline (the first date, the first line)")
    for kind, (total, ours, baseline) in score(options.folder, options.misses).items():
        print(f"{kind:6} {total:4} {ours:6} {baseline:9}")


if __name__ == "__main__":
    main()
