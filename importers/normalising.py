"""Completes what any reader gives: clean text, a title, a date, and what its container knows."""

import hashlib
import os
import re
from dataclasses import replace

from docgrove.importers import limits
from docgrove.importers.characters import clean, one_line
from docgrove.importers.dates import date_of
from docgrove.importers.document import Dated, Document, Skip, Span, merged, outside
from docgrove.importers.source import Member, Source

_TITLE_LENGTH = 300
_MADE_UP_LENGTH = 70
_WORD = re.compile(r"\w+")
_STRETCH = re.compile(r".{1,50000}\w{0,100}", re.DOTALL)
_WORDY_LINE = re.compile(r"\w.{0,200}")


def normalise(
    draft: Document, source: Source, part: str | None, attachments: tuple[Document | Skip, ...]
) -> Document:
    """Makes whatever a reader gave into a document that keeps the promises of its record."""
    text, asides = _cleaned(draft.text, draft.asides)
    title = one_line(draft.title)[:_TITLE_LENGTH]
    date = None if draft.mail else date_of(draft, os.path.basename(source.name))
    document = replace(
        draft,
        title=title or _made_up_title(replace(draft, text=text, asides=asides), source),
        text=text,
        heading=one_line(draft.heading)[:_TITLE_LENGTH] if draft.mail else title,
        abstract=one_line(draft.abstract),
        authors=tuple(filter(None, map(one_line, draft.authors))),
        asides=asides,
        part=part,
        digest=draft.digest or _digest(source),
        size=source.size,
        date=date.date if date else draft.date,
        date_from=date.source if date else draft.date_from,
        attachments=attachments,
    )
    return dated(document, None)


def indexable_length(text: str) -> int:
    """The index takes memory for each word, and far more for each different one."""
    if len(text) <= limits.VOCABULARY_CHARACTERS:
        return len(text)
    words, vocabulary, size = 0, set[str](), 0
    for stretch in _STRETCH.finditer(text):
        found = _WORD.findall(stretch[0])
        new = set(found) - vocabulary
        vocabulary |= new
        words, size = words + len(found), size + sum(map(len, new))
        if words > limits.WORDS or size > limits.VOCABULARY_CHARACTERS:
            return stretch.start()
    return len(text)


def continued(document: Document, more: Document) -> Document:
    offset = len(document.text) + 2
    return replace(
        document,
        title=document.title or more.heading,
        text=f"{document.text}\n\n{more.text}",
        asides=(*document.asides, *((offset + start, offset + end) for start, end in more.asides)),
    )


def dated(document: Document, date: Dated | None) -> Document:
    """It takes that date unless it has one, and hands its own on to its attachments."""
    if date and not document.date:
        document = replace(document, date=date.date, date_from=date.source)
    if not (document.date and document.attachments):
        return document
    own = Dated(document.date, document.date_from)
    inner = (dated(one, own) if isinstance(one, Document) else one for one in document.attachments)
    return replace(document, attachments=tuple(inner))


def with_mailbox_state(result: Document | Skip, member: Member) -> Document | Skip:
    """With what its mailbox knows of a message."""
    if isinstance(result, Document) and (mail := result.mail):
        flags = member.flags if mail.flags is None else mail.flags
        if member.labels or flags != mail.flags:
            mail = replace(mail, labels=member.labels or mail.labels, flags=flags)
            return replace(result, mail=mail)
    return result


def from_sender(attached: Document | Skip, senders: tuple[str, ...]) -> Document | Skip:
    """An attached message keeps its own sender. Any other attachment's authors come second."""
    if isinstance(attached, Skip) or attached.mail:
        return attached
    inner = tuple(from_sender(one, senders) for one in attached.attachments)
    authors = tuple(dict.fromkeys((*senders, *attached.authors)))
    return replace(attached, authors=authors, attachments=inner)


def _digest(source: Source) -> bytes:
    with source.open() as file:
        return hashlib.file_digest(file, "sha256").digest()[:16]  # type: ignore[call-overload]


def _cleaned(text: str, asides: tuple[Span, ...]) -> tuple[str, tuple[Span, ...]]:
    """Cleaning changes lengths, so each stretch is cleaned alone and measured again."""
    whole = clean(text)
    if whole == text or not asides:
        return whole, asides
    stretches, moved, position, length = [], [], 0, 0
    for start, end in asides:
        before, aside = clean(text[position:start]), clean(text[start:end])
        stretches += [before, aside]
        length += len(before) + len(aside)
        moved.append((length - len(aside), length))
        position = end
    return "".join(stretches) + clean(text[position:]), merged(moved)


def _made_up_title(document: Document, source: Source) -> str:
    """People know a file by its name, but a message's file name tells them nothing."""
    if document.mail is None:
        name = os.fsencode(os.path.basename(source.name)).decode(errors="replace")
        return one_line(os.path.splitext(name)[0]) or "Untitled"
    if line := _WORDY_LINE.search(outside(document.text, document.asides)):
        words = one_line(line[0])
        if len(words) <= _MADE_UP_LENGTH:
            return words
        return words[:_MADE_UP_LENGTH].rsplit(" ", 1)[0] + "…"
    if document.authors:
        return f"Message from {one_line(document.authors[0])}"
    return "Message without a subject"
