"""Commands that find, show and export documents."""

from pathlib import Path
from typing import Annotated

import typer

from cli import printing
from cli.common import AsJson, DocumentId, library_of, progress_bar
from engine.errors import WrongCall
from engine.export.records import KINDS
from engine.records import Results

commands = typer.Typer()

_HITS, _CLUSTERED_HITS = 20, 500


@commands.command()
def show(context: typer.Context, id_: DocumentId, as_json: AsJson = False) -> None:
    """Show one document."""
    library = library_of(context)
    text = library.text(id_)
    (entry,) = library.entries([id_])
    if as_json:
        more = {"abstract": entry.abstract, "recipients": entry.recipients, "labels": entry.labels}
        printing.print_json({**printing.entry_json(entry), **more, "text": text})
        return
    why = library.explain(id_)
    facts = {
        "From": ", ".join(entry.authors),
        "To": ", ".join(entry.recipients),
        "Date": entry.date,
        "Group": f"{' > '.join(why.labels) or 'Unsorted'}. {why.sentence}",
    }
    lines = [f"    {name}: {fact}" for name, fact in facts.items() if fact]
    printing.print_lines([*printing.entry_lines(entry), *lines, "", text])


# A query may start with a minus sign.
@commands.command(
    context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]}
)
def search(
    context: typer.Context,
    words: Annotated[list[str], typer.Argument(metavar="QUERY")],
    limit: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="20 hits, or 500 with --cluster.")
    ] = None,
    cluster: Annotated[bool, typer.Option("--cluster", help="Sort the hits into topics.")] = False,
    group: Annotated[
        int | None, typer.Option(metavar="GROUP_ID", help="Search only this group.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Search the full text."""
    if len(words) > 1 and (unknown := [word for word in words if word.startswith("--")]):
        raise WrongCall(f"No such option: {unknown[0]}")
    query, library = " ".join(words), library_of(context)
    if limit is None:
        limit = _CLUSTERED_HITS if cluster else _HITS
    results = library.search(query, limit, group, typing=False)
    entries = library.entries(results.ids)
    ids = [entry.id for entry in entries]
    hits = list(zip(entries, library.snippets(query, ids, results.widened), strict=True))
    topics = library.cluster_results(query, ids, widened=results.widened) if cluster else None
    for remark in _remarks(results, cluster):
        printing.say(remark)
    if as_json:
        answer = {
            "total": results.total,
            "hits": [
                {**printing.entry_json(entry), "snippet": snippet.text, "marks": snippet.marks}
                for entry, snippet in hits
            ],
            "suggestion": results.suggestion,
            "widened": results.widened,
            "message": results.message,
        }
        printing.print_json(answer | (printing.groups_json(topics) if topics else {}))
        return
    lines = [f"{printing.counted(results.total, 'document')} found."]
    if topics and hits:
        lines += printing.tree_lines(topics, entries)
    else:
        for entry, snippet in hits:
            lines += [*printing.entry_lines(entry), f"    {snippet.text}"]
    printing.print_lines(lines)


@commands.command()
def similar(
    context: typer.Context,
    id_: DocumentId,
    limit: Annotated[int, typer.Option(min=1, metavar="N")] = 10,
    as_json: AsJson = False,
) -> None:
    """List the documents that are most like one."""
    library = library_of(context)
    entries = library.entries(library.similar(id_, limit))
    if as_json:
        printing.print_json({"hits": [printing.entry_json(entry) for entry in entries]})
    else:
        lines = [line for entry in entries for line in printing.entry_lines(entry)]
        printing.print_lines(lines or ["No document is like it."])


@commands.command()
def copies(context: typer.Context, as_json: AsJson = False) -> None:
    """List the sets of copies and near-copies."""
    library = library_of(context)
    sets = [library.entries(ids) for ids in library.copies()]
    if as_json:
        printing.print_json([[printing.entry_json(entry) for entry in each] for each in sets])
    else:
        blocks = ["\n".join(f"[{e.id}] {printing.place_of(e)}" for e in each) for each in sets]
        printing.print_lines(["\n\n".join(blocks) or "There are no copies."])


@commands.command()
def export(
    context: typer.Context,
    destination: Annotated[Path, typer.Argument(metavar="DEST")],
    kind: Annotated[str, typer.Option("--as", metavar="|".join(KINDS), help="What to write.")],
    links: Annotated[bool, typer.Option("--links", help="Folders of links, not copies.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only list the files.")] = False,
    as_json: AsJson = False,
) -> None:
    """Write out the organised result. No source is altered, and no file overwritten."""
    with progress_bar() as progress:
        done = library_of(context).export(destination, kind, links, dry_run, progress=progress)
    if as_json:
        printing.print_json({"files": done.files, "skipped": printing.skips_json(done.skipped)})
        return
    count = printing.counted(len(done.files), "file")
    outcome = [*done.files, f"{count} would be written."] if dry_run else [f"{count} written."]
    printing.print_lines([*printing.skip_lines(done.skipped), *outcome])


def _remarks(results: Results, cluster: bool) -> list[str]:
    remarks = [results.message] if results.message else []
    if results.suggestion:
        remarks.append(f"Did you mean: {results.suggestion}")
    if results.widened:
        remarks.append(f"Also searched for: {', '.join(results.widened)}")
    if cluster and results.total > len(results.ids):
        remarks.append(f"The topics cover only the top {len(results.ids):,} hits.")
    return remarks
