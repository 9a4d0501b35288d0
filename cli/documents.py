"""Commands that find, show and export documents."""

from collections.abc import Sequence
from pathlib import Path

import click

from docgrove.cli import printing
from docgrove.cli.common import command, document_id, open_library, progress_bar
from docgrove.engine.records import EXPORT_KINDS, Entry, Results, Skipped, Snippet, counted
from docgrove.engine.runtime.errors import WrongCall

commands: list[click.Command] = []

_HITS, _CLUSTERED_HITS = 20, 500


@command(commands)
@document_id
def show(id_: int, as_json: bool) -> None:
    """Show one document."""
    library = open_library()
    text = library.text(id_)
    (entry,) = library.entries([id_])
    if as_json:
        more = {"abstract": entry.abstract, "recipients": entry.recipients, "labels": entry.labels}
        mail = {"folders": entry.folders, "unread": entry.unread, "flagged": entry.flagged}
        printing.print_json({**printing.entry_json(entry), **more, **mail, "text": text})
        return
    why = library.explain(id_)
    facts = {
        "From": ", ".join(entry.authors),
        "To": ", ".join(entry.recipients),
        "Date": f"{entry.date} (the file's time)" if entry.date_from == "file" else entry.date,
        "Site": entry.site,
        "In": ", ".join(entry.folders),
        "Marked": ", ".join(["unread"] * entry.unread + ["flagged"] * entry.flagged),
        "Group": f"{' > '.join(why.labels) or 'Unsorted'}. {why.sentence}",
    }
    lines = [f"    {name}: {fact}" for name, fact in facts.items() if fact]
    printing.print_lines([*printing.entry_lines(entry), *lines, "", text])


@command(commands)
@click.argument("ids", metavar="ID...", type=int, nargs=-1, required=True)
@click.option("--title", metavar="TEXT")
@click.option("--date", metavar="DATE", help="As 2024-03-31, or with the month in words.")
def set_(ids: Sequence[int], title: str | None, date: str | None, as_json: bool) -> None:
    """Correct the title or the date of documents. Their files are not changed."""
    library = open_library()
    with progress_bar() as progress:
        library.correct(ids, title, date, progress)
    entries = library.entries(list(dict.fromkeys(ids)))
    if as_json:
        documents = [printing.entry_json(entry) for entry in entries]
        printing.print_json(documents[0] if len(ids) == 1 else {"documents": documents})
    else:
        printing.print_lines(f"[{e.id}] {e.title}  {e.date or ''}".rstrip() for e in entries)


# A query may start with a minus sign.
@command(commands, ignore_unknown_options=True, help_option_names=["--help"])
@click.argument("words", metavar="QUERY", nargs=-1, required=True)
@click.option("--limit", type=click.IntRange(0), metavar="N", help="20, or 500 with --cluster.")
@click.option("--cluster", is_flag=True, help="Sort the hits into topics.")
@click.option("--group", type=int, metavar="GROUP_ID", help="Search only this group.")
@click.option("--exact", is_flag=True, help="Every word, and only as it is typed.")
def search(
    words: Sequence[str],
    limit: int | None,
    cluster: bool,
    group: int | None,
    exact: bool,
    as_json: bool,
) -> None:
    """Search the full text."""
    if len(words) > 1 and (unknown := [word for word in words if word.startswith("--")]):
        raise WrongCall(f"No such option: {unknown[0]}")
    query, library = " ".join(words), open_library()
    if limit is None:
        limit = _CLUSTERED_HITS if cluster else _HITS
    results = library.search(query, limit, group, typing=False, exact=exact)
    query, entries = results.query, library.entries(results.ids)
    unread = results.unread[: limit - len(entries)]
    ids = [entry.id for entry in entries]
    hits = list(zip(entries, library.snippets(query, ids, results.widened), strict=True))
    topics = library.cluster_results(query, ids, widened=results.widened) if cluster else None
    for remark in _remarks(results, cluster):
        printing.say(remark)
    if as_json:
        answer = {
            "total": results.total + len(results.unread),
            "hits": [
                *(_hit_json(entry, snippet, results) for entry, snippet in hits),
                *(_unread_json(file, results) for file in unread),
            ],
            "query": query,
            "corrected": bool(results.as_typed),
            "suggestion": results.suggestion,
            "widened": results.widened,
            "message": results.message,
        }
        printing.print_json(answer | (printing.groups_json(topics) if topics else {}))
        return
    lines = [f"{counted(results.total, 'document')} found."]
    if topics and hits:
        lines += printing.tree_lines(topics, entries)
    else:
        for entry, snippet in hits:
            lines += [*printing.entry_lines(entry), f"    {snippet.text}"]
            if lacks := results.lacking.get(entry.id):
                lines.append(f"    Lacks: {', '.join(lacks)}")
    if results.unread:
        lines.append(f"{counted(len(results.unread), 'unread file')} found by name.")
        lines += [f"    {printing.place_of(file)}: {file.reason}" for file in unread]
    printing.print_lines(lines)


@command(commands)
@document_id
@click.option("--limit", type=click.IntRange(1), default=10, metavar="N", help="10 by default.")
def similar(id_: int, limit: int, as_json: bool) -> None:
    """List the documents that are most like one."""
    library = open_library()
    entries = library.entries(library.similar(id_, limit))
    if as_json:
        printing.print_json({"hits": [printing.entry_json(entry) for entry in entries]})
    else:
        lines = [line for entry in entries for line in printing.entry_lines(entry)]
        printing.print_lines(lines or ["No document is like it."])


@command(commands)
def copies(as_json: bool) -> None:
    """List the sets of documents with the same content."""
    library = open_library()
    sets = [library.entries(ids) for ids in library.copies()]
    if as_json:
        printing.print_json([[printing.entry_json(entry) for entry in each] for each in sets])
    else:
        blocks = ["\n".join(f"[{e.id}] {printing.place_of(e)}" for e in each) for each in sets]
        printing.print_lines(["\n\n".join(blocks) or "There are no copies."])


@command(commands)
@document_id
@click.option("--also", type=int, multiple=True, metavar="ID", help="A similar one that goes too.")
@click.option("--apply", is_flag=True, help="Do it. Without this, nothing moves.")
def keep(id_: int, also: Sequence[int], apply: bool, as_json: bool) -> None:
    """Keep one copy, and send the byte-identical others to the system's trash."""
    library = open_library()
    copies, plan = library.compare_copies(id_)[1:], library.plan_tidying(id_, also)
    if apply:
        with progress_bar() as progress:
            plan = library.file(plan, progress)
    if as_json:
        compared = [
            printing.entry_json(c.entry) | {"identical": c.identical, "difference": c.difference}
            for c in copies
        ]
        moves = [{"id": m.id, "from": m.source, "to": m.target or None} for m in plan.moves]
        skipped = printing.skips_json(plan.skipped)
        printing.print_json({"copies": compared, "moves": moves, "skipped": skipped})
        return
    reasons = {(skip.path, skip.part): skip.reason for skip in plan.skipped}
    lines = []
    for copy in copies:
        entry, reason = copy.entry, reasons.get((copy.entry.path, copy.entry.part))
        fate = f"Stays. {reason}" if reason else "In the trash." if apply else "To the trash."
        lines += [
            f"[{entry.id}] {printing.place_of(entry)}  {entry.size:,} bytes",
            f"    {copy.difference or 'Identical.'} {fate}",
        ]
    if plan.moves:
        lines.append("`docgrove undo` brings them back." if apply else "Add --apply to do it.")
    printing.print_lines(lines or ["It has no copies."])


@command(commands)
@click.argument("destination", metavar="DEST", type=Path)
@click.option("--as", "kind", metavar="|".join(EXPORT_KINDS), required=True, help="What to write.")
@click.option("--links", is_flag=True, help="Folders of links, not copies.")
@click.option("--depth", type=click.IntRange(1), metavar="N", help="At most N levels of groups.")
@click.option("--only", metavar="NAME", help="Only this tag or saved search.")
@click.option("--dry-run", is_flag=True, help="Only list the files.")
def export(
    destination: Path,
    kind: str,
    links: bool,
    depth: int | None,
    only: str | None,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Write out the organised result, or bring an earlier export there up to date."""
    library = open_library()
    tree = None if only is None else library.tagged(only)
    with progress_bar() as progress:
        done = library.export(destination, kind, links, dry_run, tree, progress, depth)
    if as_json:
        skipped, behind = map(printing.skips_json, (done.skipped, done.left_behind))
        earlier = {"removed": done.removed, "unchanged": done.unchanged}
        printing.print_json(
            {"files": done.files, "skipped": skipped, "left_behind": behind, **earlier}
        )
        return
    count = counted(len(done.files), "file")
    outcome = [*done.files, f"{count} would be written."] if dry_run else [f"{count} written."]
    if done.removed:
        count = counted(len(done.removed), "file")
        outcome.append(f"{count} of the last export {'would be ' * dry_run}moved or removed.")
    if done.unchanged:
        outcome.append(f"Already there: {counted(done.unchanged, 'document')}.")
    if done.left_behind:
        outcome.append(f"{done.what_stays()} `docgrove status` lists them.")
    printing.print_lines([*printing.skip_lines(done.skipped), *outcome])


def _hit_json(entry: Entry, snippet: Snippet, results: Results) -> printing.Json:
    more = {"snippet": snippet.text, "marks": snippet.marks}
    return {**printing.entry_json(entry), **more, "lacks": results.lacking.get(entry.id, ())}


def _unread_json(file: Skipped, results: Results) -> printing.Json:
    """With a document's keys, though it is none."""
    path = Path(file.path)
    kind = path.suffix[1:].lower()
    blank = Entry(0, file.path, None, path.name, kind, None, (), (), "", "", (), None, None, None)
    return {**_hit_json(blank, Snippet(""), results), "id": None, "unread": file.reason}


def _remarks(results: Results, cluster: bool) -> list[str]:
    remarks = [results.message] if results.message else []
    if results.as_typed:
        remarks.append(f"Showing results for: {results.query} (--exact searches as typed)")
    elif results.suggestion:
        remarks.append(f"Did you mean: {results.suggestion}")
    if results.widened:
        remarks.append(f"Also searched for: {', '.join(results.widened)}")
    if cluster and results.total > len(results.ids):
        remarks.append(f"The topics cover only the top {len(results.ids):,} hits.")
    return remarks
