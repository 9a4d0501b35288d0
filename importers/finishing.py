"""Makes whatever a format's reader gave into a document that keeps the promises of its record."""

import hashlib
import os
import re
from dataclasses import replace

from docgrove.importers.characters import clean, one_line
from docgrove.importers.document import Document, Span
from docgrove.importers.source import Source, Unreadable
from docgrove.importers.spans import merged, outside

_TITLE_LENGTH = 300
_MADE_UP_LENGTH = 70
_WORDY_LINE = re.compile(r"\w.{0,200}")


def finished(draft: Document, source: Source, part: str | None) -> Document:
    text, asides = _cleaned(draft.text, draft.asides)
    title = one_line(draft.title)[:_TITLE_LENGTH]
    if not (title or text.strip() or draft.mail):
        raise Unreadable("no text in this file")
    heading = one_line(draft.heading)[:_TITLE_LENGTH] if draft.mail else title
    return Document(
        title or _made_up_title(replace(draft, text=text, asides=asides), source),
        text,
        draft.format,
        heading,
        one_line(draft.abstract),
        tuple(filter(None, map(one_line, draft.authors))),
        draft.date,
        asides,
        draft.mail,
        part,
        draft.digest or _digest(source),
    )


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
