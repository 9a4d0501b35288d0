"""Each kind of result, as JSON and as lines for people."""

import json
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from typing import Any

from docgrove.engine.filing.records import Suggestion
from docgrove.engine.imap.addresses import shown
from docgrove.engine.library.library import Library
from docgrove.engine.records import Change, Entry, Group, LeftOut, Skipped, Source, Tree, counted

Json = dict[str, Any]

# A title is text: it must not be able to move the cursor or recolour the terminal.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_MOST_SKIPS_SHOWN = 20
TAKE_IN_HINT = "To take in something that is left out, add it by name, on its own."


def say(message: str) -> None:
    print(_CONTROL.sub("\ufffd", message), file=sys.stderr)


def print_json(value: object) -> None:
    print(json.dumps(value, ensure_ascii=False), flush=True)


def print_lines(lines: Iterable[str]) -> None:
    print(_CONTROL.sub("\ufffd", "\n".join(lines)), flush=True)


def entry_json(entry: Entry) -> Json:
    return {
        "id": entry.id,
        "path": shown(entry.path),
        "part": entry.part,
        "title": entry.title,
        "format": entry.format,
        "date": entry.date,
        "date_from": entry.date_from,
        "size": entry.size,
        "site": entry.site or None,
        "authors": entry.authors,
        "parent": entry.parent,
        "thread": entry.thread,
        "copy_of": entry.copy_of,
        "tags": entry.tags,
    }


def place_of(item: Entry | Skipped | LeftOut | Suggestion) -> str:
    return f"{shown(item.path)} ({item.part})" if item.part else shown(item.path)


def entry_lines(entry: Entry) -> list[str]:
    return [f"[{entry.id}] {entry.title}", f"    {place_of(entry)}"]


def skips_json(skips: Iterable[Skipped]) -> list[Json]:
    return [{"path": shown(skip.path), "part": skip.part, "reason": skip.reason} for skip in skips]


def with_shown_paths(items: Iterable[Skipped | LeftOut | Source]) -> list[Json]:
    return [{**asdict(item), "path": shown(item.path)} for item in items]


def skip_lines(skips: Iterable[Skipped]) -> list[str]:
    return [f"Skipped {place_of(skip)}: {skip.reason}" for skip in skips]


def left_out_lines(items: Iterable[LeftOut]) -> list[str]:
    return [f"Left out {place_of(item)}: {item.rule}" for item in items]


def groups_json(tree: Tree) -> Json:
    return {"groups": [_group_json(group) for group in tree.groups], "unsorted": tree.unsorted}


def tree_json(tree: Tree, entries: Iterable[Entry]) -> Json:
    moved = [{"from": m.source, "to": m.target, "documents": m.documents} for m in tree.moved]
    documents = [entry_json(entry) for entry in entries]
    return {**groups_json(tree), "documents": documents, **({"moved": moved} if moved else {})}


def tree_lines(tree: Tree, entries: Sequence[Entry] = ()) -> Iterator[str]:
    """The groups, each with any of `entries` that are in it."""
    titles = {entry.id: entry.title for entry in entries}

    def documents(ids: Iterable[int], indent: str) -> Iterator[str]:
        return (f"{indent}  - [{id_}] {titles[id_]}" for id_ in ids if id_ in titles)

    def lines(group: Group, indent: str) -> Iterator[str]:
        mark = " (yours)" if group.taught else " (new)" if group.new else ""
        keywords = f"  {', '.join(group.keywords[:5])}" if group.keywords else ""
        yield f"{indent}{group.label}{mark} ({group.size:,})  #{group.id}{keywords}"
        yield from (f"{indent}  Rule: {query}" for query in group.rules)
        yield from documents(group.documents, indent)
        for child in group.children:
            yield from lines(child, f"{indent}  ")

    for group in tree.groups:
        yield from lines(group, "")
    if tree.unsorted:
        yield f"Unsorted ({len(tree.unsorted):,})"
        yield from documents(tree.unsorted, "")
    elif not tree.groups:
        yield "There are no documents."
    if tree.moved:
        yield tree.what_else_moved()


def print_tree(library: Library, tree: Tree, as_json: bool, documents: bool = False) -> None:
    entries = library.entries(sorted(tree.members())) if as_json or documents else []
    if as_json:
        print_json(tree_json(tree, entries))
    else:
        print_lines(tree_lines(tree, entries))


def print_change(change: Change, as_json: bool) -> None:
    for notice in change.notices:
        say(notice)
    counts = {"added": change.added, "updated": change.updated, "removed": change.removed}
    if as_json:
        left_out = with_shown_paths(change.left_out)
        repair = {"repair": change.repair} if change.repair else {}
        print_json(
            {**counts, **repair, "skipped": skips_json(change.skipped), "left_out": left_out}
        )
        return
    lines = [change.repair] if change.repair else []
    lines += skip_lines(change.skipped[:_MOST_SKIPS_SHOWN])
    if more := len(change.skipped[_MOST_SKIPS_SHOWN:]):
        lines.append(f"{more:,} more were skipped: `docgrove status` lists them all.")
    if change.left_out:
        lines += left_out_lines(change.left_out[:_MOST_SKIPS_SHOWN])
        lines.append(TAKE_IN_HINT)
    done = [f"{counted(count, 'document')} {verb}" for verb, count in counts.items() if count]
    print_lines([*lines, f"{', '.join(done) or 'Nothing has changed'}."])


def _group_json(group: Group) -> Json:
    return {
        "id": group.id,
        "label": group.label,
        "keywords": group.keywords,
        "concept": group.concept,
        "taught": group.taught,
        "new": group.new,
        "rules": group.rules,
        "size": group.size,
        "documents": group.documents,
        "children": [_group_json(child) for child in group.children],
    }
