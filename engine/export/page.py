"""One web page that shows the tree. It runs no script and loads nothing."""

from collections.abc import Iterator
from html import escape
from pathlib import Path

from docgrove.engine.export.contents import Contents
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


def page(contents: Contents) -> Iterator[str]:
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
    about = _dotted(", ".join(entry.authors), (entry.date or "")[:10], entry.format, path.name)
    return (
        f'<article><a dir="auto" href="{escape(path.as_uri())}">{escape(entry.title)}</a>'
        f'<p>{about}</p><p dir="auto">{escape(entry.abstract or entry.excerpt)}</p></article>\n'
    )


def _dotted(*facts: str) -> str:
    return f"<small>{escape(' · '.join(filter(None, facts)))}</small>"
