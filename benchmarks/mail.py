"""What Python's own mail parser would add to an import, in place of `importers.mail.mime`.

python -m benchmarks.mail
"""

import email
import email.policy
import os
import random
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from benchmarks.harness import corpus, docgrove, files_of, print_table, scratch
from benchmarks.made_up import texts
from docgrove.importers.mail import mime
from tests.importers import making

_FIELDS = ("subject", "from", "to", "date")
_WITH_PHOTOGRAPHS, _PHOTOGRAPH_BYTES = 200, 1_000_000


def ours(raw: bytes) -> object:
    message = mime.parse(raw)
    return [message.header(name) for name in _FIELDS], _contents(message)


def _contents(part: mime.Entity) -> object:
    if part.kind.startswith("multipart/"):
        return [_contents(inner) for inner in part.parts(0)]
    return part.content()


def standard(policy: email.policy.Policy, raw: bytes) -> object:
    message = email.message_from_bytes(raw, policy=policy)
    contents = [part.get_payload(decode=True) for part in message.walk()]
    return [message[name] for name in _FIELDS], contents


def cpu_seconds(parser: Callable[[bytes], object], messages: Sequence[bytes]) -> float:
    start = time.process_time()
    for raw in messages:
        parser(raw)
    return time.process_time() - start


def rows() -> Iterator[tuple[object, ...]]:
    yield from (row(name, corpus(name)) for name in ("mail", "20news"))
    with scratch() as folder:
        for number, text in enumerate(texts(_WITH_PHOTOGRAPHS, 300)):
            attached = {"photo.jpg": random.Random(number).randbytes(_PHOTOGRAPH_BYTES)}
            (folder / f"{number}.eml").write_bytes(making.eml(f"Note {number}", [text], attached))
        yield row("made up, with photographs", folder)


def row(name: str, folder: Path) -> tuple[object, ...]:
    messages = [path.read_bytes() for path in files_of(folder)]
    policies = email.policy.compat32, email.policy.default
    parsers = ours, *(partial(standard, policy) for policy in policies)
    with scratch() as library:
        before = os.times()
        docgrove(library, "add", folder)
        whole = sum(os.times()[2:4]) - sum(before[2:4])
    return name, whole, *(cpu_seconds(parser, messages) for parser in parsers)


if __name__ == "__main__":
    heads = "CPU seconds", "all of add", "mime.py", "email, compat32", "email, default"
    print_table(heads, rows())
