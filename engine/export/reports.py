"""The exports that describe the documents in one file: a web page, and a CSV table."""

import csv
import io
import unicodedata
from collections.abc import Iterable, Iterator
from html import escape
from pathlib import Path

from docgrove.engine.export.contents import Contents
from docgrove.engine.imap.addresses import shown
from docgrove.engine.records import Entry, Group

_HEAD = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="generator" content="Docgrove">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Docgrove library</title>
<style>
:root { color-scheme: light dark; --muted: #616c67; --line: #dde2df; --accent: #1c7550; }
@media (prefers-color-scheme: dark) {
  :root { --muted: #9ba6a1; --line: #353d3a; --accent: #62c99b; }
}
body { font: 16px/1.5 system-ui, sans-serif; max-width: 52rem; margin: 2rem auto; padding: 1rem; }
details { border-top: 1px solid var(--line); }
details details, article { margin-inline-start: 1.2rem; }
summary { cursor: pointer; padding: .6rem 0; }
article { margin-bottom: 1rem; overflow-wrap: anywhere; }
article p { margin: 0; }
a { color: var(--accent); font-weight: 600; text-decoration: none; }
small { color: var(--muted); }
</style>
</head>
<body>
<h1>Docgrove library</h1>
"""
# The byte order mark tells Excel the encoding, and the first head tells Docgrove its own export.
_COLUMN_HEADS = "\ufeffDocgrove group,Title,From,To,Date,Type,Path,Part,Id,Tags\r\n"


def page(contents: Contents) -> Iterator[str]:
    """It runs no script and loads nothing."""
    yield _HEAD
    yield f"<p>Documents: {len(contents.ids):,}</p>\n"
    for group in contents.groups:
        yield from _group(contents, group)
    yield "</body>\n</html>\n"


def _group(contents: Contents, group: Group) -> Iterator[str]:
    about = _dotted(f"{group.size:,}", ", ".join(group.keywords))
    yield f"<details>\n<summary><b><bdi>{escape(group.label)}</bdi></b> {about}</summary>\n"
    for child in group.children:
        if child.size:
            yield from _group(contents, child)
    yield from map(_document, contents.entries(group))
    yield "</details>\n"


def _document(entry: Entry) -> str:
    path = Path(entry.path)
    about = _dotted(
        ", ".join(entry.authors), (entry.date or "")[:10], entry.format, path.name, *entry.tags
    )
    return (
        f'<article><a dir="auto" href="{escape(path.as_uri())}">{escape(entry.title)}</a>'
        f'<p>{about}</p><p dir="auto">{escape(entry.abstract or entry.excerpt)}</p></article>\n'
    )


def _dotted(*facts: str) -> str:
    return f"<small>{escape(' · '.join(filter(None, facts)))}</small>"


def table(contents: Contents) -> Iterator[str]:
    yield _COLUMN_HEADS
    for labels, group in contents.sections():
        for entry in contents.entries(group):
            people = "; ".join(entry.authors), "; ".join(entry.recipients)
            details = (
                entry.date or "",
                entry.format,
                shown(entry.path),
                entry.part or "",
                str(entry.id),
            )
            yield _row((" > ".join(labels), entry.title, *people, *details, "; ".join(entry.tags)))


def _row(cells: Iterable[str]) -> str:
    line = io.StringIO()
    csv.writer(line, quoting=csv.QUOTE_ALL).writerow(map(_as_text, cells))
    return line.getvalue()


def _as_text(cell: str) -> str:
    """An apostrophe keeps a spreadsheet from running the cell as a formula."""
    first = unicodedata.normalize("NFKC", cell.lstrip()[:1])
    return f"'{cell}" if first in ("=", "+", "-", "@") else cell
