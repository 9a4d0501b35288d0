"""Has the rules and saved searches that say `in:Folder` follow that folder when it is renamed."""

import os
import re
from collections.abc import Callable, Collection, Iterator
from pathlib import Path

from docgrove.engine.ingest.sources import canonical, is_within, renamed_folder
from docgrove.engine.store import names
from docgrove.engine.store.edits import RULE_MATCHES
from docgrove.engine.store.store import Store
from docgrove.engine.text.words import fold, words_of

# The old path of each document, and its new one if it has any.
Moves = Collection[tuple[str, str | None]]

# A phrase in quotes is matched too, so that nothing inside it is taken for a field.
_FOLDER_FIELD = re.compile(r'"[^"]*"|(?<![^\s(-])(?:in|path):("[^"]+"|[^\s()"]+)', re.IGNORECASE)


def follow_folders(store: Store, moves: Moves, has_others: Callable[[str], bool]) -> None:
    """`has_others` tells whether a folder holds documents that did not just come there."""

    def followed(field: re.Match[str]) -> str:
        value = os.path.expanduser((field[1] or "").strip('"'))
        targets = [target for target in _renamed(value, moves) if not has_others(target)]
        if not targets:
            return field[0]
        # By its whole path, since other folders may have the new name.
        fields = [f'in:"{target}"' for target in targets]
        if not os.path.isabs(value) and _is_in_use(store, value):
            fields.insert(0, field[0])
        return f"({' OR '.join(fields)})" if fields[1:] else fields[0]

    queries = {*store.edits.rule_queries(), *store.edits.searches().values()}
    changed = {old: new for old in queries if (new := _FOLDER_FIELD.sub(followed, old)) != old}
    if changed:
        store.edits.replace_queries(changed)
        matches = store.settings.get(RULE_MATCHES, {})
        store.settings.set(RULE_MATCHES, {changed.get(q, q): ids for q, ids in matches.items()})


def _is_in_use(store: Store, name: str) -> bool:
    """Whether another folder or a mail label may still answer to it."""
    wanted = " ".join(words_of(name))
    others = (*names.folders(store.db), *names.labels(store.db))
    return any(wanted in " ".join(words_of(other)) for other in others)


def _renamed(value: str, moves: Moves) -> Iterator[str]:
    """The new paths of the folders that had this path or name, and have it no longer."""
    if not value:
        return
    whole = canonical(value) if os.path.isabs(value) else None
    ending = fold(os.sep + os.path.normpath(value))

    def is_named(folder: str) -> bool:
        return folder == whole if whole else fold(folder).endswith(ending)

    homes = map(Path, {os.path.dirname(old) for old, _ in moves})
    for folder in sorted({str(each) for home in homes for each in (home, *home.parents)}):
        if is_named(folder) and not os.path.lexists(folder):
            inside = [move for move in moves if is_within(move[0], {folder})]
            target = renamed_folder(folder, inside)
            # The query language has no way to write a quotation mark in a path.
            if target and not is_named(target) and '"' not in target:
                yield target
