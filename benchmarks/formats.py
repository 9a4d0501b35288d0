"""How fast each format is added, and the memory that a huge mailbox takes.

    python -m benchmarks.formats [rates] [mailbox] [--scale SHARE]

The files are made up, from the words of 20news.
"""

import argparse
import base64
import itertools
import random
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import docgrove, files_of, measured, print_table, scratch
from benchmarks.made_up import texts
from docgrove.importers import limits, reading
from docgrove.importers.document import Document, Options
from tests.importers import making

_FILES_A_FORMAT, _WORDS_A_FILE = 300, 1000
_MAILBOX_BYTES = 2048 * limits.MB
# As in real mail, most of a mailbox's bytes are in a few photographs.
_WORDS_A_MESSAGE, _MESSAGES_A_PHOTOGRAPH, _PHOTOGRAPH_BYTES = 300, 20, 300_000

Row = tuple[object, ...]


def write(folder: Path, kind: str, count: int, words: int) -> Path:
    folder.mkdir()
    for number, text in enumerate(texts(count, words)):
        title, *lines = text.replace("\\", "").translate(str.maketrans("{}", "()")).splitlines()
        paragraphs = [" ".join(lines[start : start + 8]) for start in range(0, len(lines), 8)]
        title = " ".join(filter(str.isalpha, title.split()))
        (folder / f"{number}.{kind}").write_bytes(making.MAKERS[kind](title, paragraphs))
    return folder


def rate_rows(scale: float) -> Iterator[Row]:
    for kind in making.MAKERS:
        if kind == "ps" and "ghostscript" not in reading.programs():
            continue
        with scratch() as folder:
            count = max(2, round(_FILES_A_FORMAT * scale))
            first, *others = files_of(write(folder / kind, kind, count, _WORDS_A_FILE))
            list(reading.read(str(first), Options()))  # Loads the reader.
            start = time.perf_counter()
            results = [one for path in others for one in reading.read(str(path), Options())]
            spent = time.perf_counter() - start
            read = sum(isinstance(result, Document) for result in results)
            adding, _ = measured(folder / "library", "add", folder / kind)
            yield kind, count, round(read / spent), round(count / adding)


def write_mailbox(path: Path, size: int) -> Path:
    rng = random.Random(0)
    with path.open("wb") as file:
        for number, text in zip(itertools.count(), texts(sys.maxsize, _WORDS_A_MESSAGE)):
            if file.tell() >= size:
                break
            subject, _, body = text.partition("\n")
            message = (
                f"From: writer{number % 500}@example.org\nMessage-ID: <{number}@example.org>\n"
                f"Subject: {subject}\nContent-Type: multipart/mixed; boundary=cut\n\n"
                f"--cut\n\n{body}"
            ).encode()
            if number % _MESSAGES_A_PHOTOGRAPH == 0:
                message += (
                    b"\n--cut\nContent-Type: image/jpeg\nContent-Transfer-Encoding: base64\n\n"
                )
                message += base64.encodebytes(rng.randbytes(_PHOTOGRAPH_BYTES))
            file.write(making.mailbox([message + b"\n--cut--\n"]))
    return path


def mailbox_row(scale: float) -> Row:
    with scratch() as folder:
        path = write_mailbox(folder / "Inbox", round(_MAILBOX_BYTES * scale))
        spent, peak = measured(folder / "library", "add", path)
        messages = docgrove(folder / "library", "status")["documents"]
        return path.stat().st_size // limits.MB, messages, spent, peak // limits.MB


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["rates", "mailbox"])
    parser.add_argument("--scale", type=float, default=1.0, help="a share of the full sizes")
    asked = parser.parse_args()
    if "rates" in asked.parts:
        heads = ["format", "files", "read a second, in one process", "added a second"]
        print_table(heads, rate_rows(asked.scale))
    if "mailbox" in asked.parts:
        heads = ["mailbox (MB)", "messages", "add (s)", "peak memory of all processes (MB)"]
        print_table(heads, [mailbox_row(asked.scale)])


if __name__ == "__main__":
    main()
