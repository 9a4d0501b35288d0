"""What a worker does with a batch: reads it, tokenises it, and makes it ready to store."""

import datetime
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from docgrove.engine.store.database import join_list
from docgrove.engine.store.identities import Row
from docgrove.engine.text import fingerprints
from docgrove.engine.text.tokens import Tokens, tokenise
from docgrove.importers.document import AWAITS_OCR, DateSource, Document, Mail, Options, Piece, Skip
from docgrove.importers.reading import read
from docgrove.importers.walk import stamp

_EXCERPT_LENGTH = 200
# A line drawn with signs.
_RULE = re.compile(r"^(?:[-=_*`]{3,} )+")
_NO_MAIL = Mail()
# The places where "TaxReturn2021" has no space.
_INSIDE_NAME = re.compile(
    r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})"
    r"|(?<=[^\W\d_]{3})(?=\d)|(?<=\d)(?=[^\W\d_]{3})"
)


class Job(NamedTuple):
    """A file, or one message of a large mailbox."""

    path: str
    size: int
    stamp: int
    options: Options
    piece: Piece | None = None

    @property
    def key(self) -> bytes | None:
        return self.piece.key if self.piece else None


class Read(NamedTuple):
    row: Row
    # Where the message that it is attached to stands among its job's documents.
    parent: int | None
    text: str
    sketch: bytes | None


class Outcome(NamedTuple):
    documents: list[Read]
    skips: list[Skip]
    # The failure says nothing about the content, so what the library has of it is kept.
    inconclusive: bool = False
    # It may well work next time, though the file will look the same.
    try_again: bool = False


@dataclass(frozen=True, slots=True)
class Batch:
    """One outcome for each job, and the tokens of all their documents in order."""

    outcomes: list[Outcome]
    tokens: Tokens


def read_batch(jobs: Sequence[Job]) -> Batch:
    found = [list(_flatten(read(job.path, job.options, job.piece))) for job in jobs]
    documents, names = [], []
    for job, items in zip(jobs, found, strict=True):
        for item, _ in items:
            if isinstance(item, Document):
                documents.append(item)
                names.append(_file_name(job, item))
    tokens = tokenise(documents, names)
    texts = fingerprints.hashed_texts(tokens)
    outcomes = [_outcome(job, items, texts) for job, items in zip(jobs, found, strict=True)]
    return Batch(outcomes, tokens)


def failed(job: Job, reason: str) -> Batch:
    """For a job whose worker hung or died."""
    part = f"the message at byte {job.piece.offset}" if job.piece else None
    return Batch([Outcome([], [Skip(reason, part)], inconclusive=True)], tokenise([], []))


def _flatten(items: Iterable[Document | Skip]) -> Iterator[tuple[Document | Skip, int | None]]:
    """Each message before its attachments, and these with their message's place."""
    stack: list[tuple[Document | Skip, int | None]] = [(item, None) for item in items]
    stack.reverse()
    place = 0
    while stack:
        item, parent = stack.pop()
        yield item, parent
        if isinstance(item, Document):
            stack.extend((attached, place) for attached in reversed(item.attachments))
            place += 1


def _file_name(job: Job, document: Document) -> str:
    """The name that a person may remember it by. A message in a mailbox has none."""
    if document.part is not None and document.mail:
        return ""
    name = document.part.rpartition("/")[2] if document.part else os.path.basename(job.path)
    parted = _INSIDE_NAME.sub(" ", name)
    return name if parted == name else f"{name}, {parted}"


def _outcome(
    job: Job,
    items: Sequence[tuple[Document | Skip, int | None]],
    texts: Iterator[NDArray[np.uint32]],
) -> Outcome:
    skips = [item for item, _ in items if isinstance(item, Skip)]
    documents = [
        _ready(item, parent, next(texts)) for item, parent in items if isinstance(item, Document)
    ]
    if not job.piece and not all(read.row.date for read in documents):
        documents = _dated_by_file(documents, job.path)
    if (job.piece or not documents) and not _holds_still(job):
        if job.piece or not skips:
            # The offset may be stale, and then what was read is not that message.
            return Outcome([], [], inconclusive=True, try_again=True)
        return Outcome([], skips, inconclusive=True, try_again=True)
    return Outcome(documents, skips, any(skip.reason == AWAITS_OCR for skip in skips))


def _dated_by_file(documents: list[Read], path: str) -> list[Read]:
    """It comes after their digests, so touching a file changes no document's identity.

    A mailbox's time says nothing of its messages, and changes with each that arrives.
    """
    try:
        day = datetime.date.fromtimestamp(os.stat(path).st_mtime).isoformat()
    except (OSError, OverflowError, ValueError):
        return documents
    if documents[0].row.part and documents[0].row.format == "email":
        return documents
    rows = (one.row._replace(date=day, date_from=DateSource.FILE) for one in documents)
    return [
        one if one.row.date else one._replace(row=row)
        for one, row in zip(documents, rows, strict=True)
    ]


def _holds_still(job: Job) -> bool:
    """Whether it can be opened, and is as it was when the job was made."""
    try:
        with open(job.path, "rb"):
            now = os.stat(job.path)
    except OSError:
        return False
    appended = job.piece is not None and now.st_size > job.size
    return appended or (now.st_size, stamp(now)) == (job.size, job.stamp)


def _ready(document: Document, parent: int | None, text: NDArray[np.uint32]) -> Read:
    mail = document.mail or _NO_MAIL
    authors = join_list(document.authors)
    if document.mail:
        # Two people who each wrote "Thanks" have not written copies.
        context = f"{document.heading}\n{authors}\n{document.date}"
    else:
        context = "" if len(text) else document.digest.hex()
    row = Row(
        part=document.part,
        digest=document.digest,
        text_digest=fingerprints.digest(text, context),
        title=document.title,
        heading=document.heading,
        abstract=document.abstract,
        excerpt=_excerpt(document),
        format=document.format,
        date=document.date,
        date_from=document.date and document.date_from,
        byte_count=document.size,
        site=document.site,
        authors=authors,
        recipients=join_list(mail.recipients),
        message_id=mail.message_id,
        replies_to=join_list(mail.references),
        is_reply=mail.is_reply,
        mailing_list=mail.mailing_list or "",
        bulk=mail.bulk,
        labels=join_list(mail.labels),
        # An attached message is part of the one that holds it, wherever else it lies.
        flags=mail.flags if parent is None else None,
        message_key=mail.key if parent is None else None,
    )
    return Read(row, parent, document.text, None if document.mail else fingerprints.sketch(text))


def _excerpt(document: Document) -> str:
    """The opening of the writer's own text, less a first line that only repeats the title."""
    enough = 2 * _EXCERPT_LENGTH + len(document.title)
    own, position = document.abstract[:enough], 0
    for start, end in (*document.asides, (len(document.text), 0)):
        if len(own) >= enough:
            break
        own += " " + document.text[position : min(start, position + enough)]
        position = end
    opening = " ".join((own.strip() or document.text[:enough]).split())
    opening = _RULE.sub("", opening)
    return (opening.removeprefix(f"{document.title} ") or opening)[:_EXCERPT_LENGTH]
