"""The fields of a query that the store answers, each with the ids of the documents that fit."""

import os
import re
from collections.abc import Callable, Collection, Mapping

from docgrove.engine.ingest.sources import canonical, enclosing
from docgrove.engine.runtime.errors import WrongCall
from docgrove.engine.store import names
from docgrove.engine.store.store import Store
from docgrove.engine.text.words import fold, words_of
from docgrove.importers.mail.flags import FLAGGED, SEEN

Lookup = Callable[[Store], Collection[int]]
# It raises `WrongCall` for a value that means nothing, and search shows that sentence.
Filter = Callable[[Store, str], Collection[int]]

_HAS: dict[str, Lookup] = {
    "attachment": lambda store: names.with_attachments(store.db),
}
_IS: dict[str, Lookup] = {
    "unread": lambda store: store.locations.with_flag(SEEN, is_set=False),
    "read": lambda store: store.locations.with_flag(SEEN),
    "flagged": lambda store: store.locations.with_flag(FLAGGED),
    # As Thunderbird and Gmail call it.
    "starred": lambda store: store.locations.with_flag(FLAGGED),
}


def _one_of(field: str, choices: Mapping[str, Lookup]) -> Filter:
    def chosen(store: Store, value: str) -> Collection[int]:
        if lookup := choices.get(value.lower()) or choices.get(value.lower().removesuffix("s")):
            return lookup(store)
        known = ", ".join(f"{field}:{choice}" for choice in choices)
        raise WrongCall(f'Search does not know "{field}:{value}". It knows {known}.')

    return chosen


def _with_words(named: names.Named, value: str) -> set[int]:
    """Under each name that has the value's words in a row. After a * the last may go on."""
    wanted = " " + " ".join(words_of(value)) + ("" if value.endswith("*") else " ")
    fitting = (name for name in named if wanted in f" {' '.join(words_of(name))} ")
    return {id_ for name in fitting for id_ in named[name]}


def _in_folder(store: Store, value: str) -> Collection[int]:
    path = os.path.expanduser(value)
    if os.path.isabs(path) and (ids := store.documents.under(canonical(path))):
        return ids
    files = names.with_path_ending(store.db, os.sep + os.path.normpath(value))
    return {*files, *_with_words(_folders(store), value), *_labelled(store, value)}


def _folders(store: Store) -> names.Named:
    """Each from its outermost source down, or `in:home` would find all that is under /home."""
    sources = {source.path for source in store.sources.all()}
    outermost = {one for one in sources if enclosing(os.path.dirname(one), sources) in (None, one)}
    found: dict[str, list[int]] = {}
    for listed, ids in names.folders(store.db).items():
        folder = os.path.dirname(listed)
        # A file that is a source by itself goes by the folder that it lies in.
        top = enclosing(folder, outermost) or folder
        found.setdefault(folder[len(os.path.dirname(top)) :], []).extend(ids)
    return found


def _sent_from(store: Store, address: str) -> Collection[int]:
    whole = re.compile(rf"(?<![^\s<]){re.escape(address)}(?![^\s>])", re.IGNORECASE)
    senders = names.senders(store.db)
    return [id_ for name in filter(whole.search, senders) for id_ in senders[name]]


def _labelled(store: Store, value: str) -> set[int]:
    return _with_words(names.labels(store.db), value)


def _on_list(store: Store, value: str) -> Collection[int]:
    """A list's whole id finds that list alone, though the id of another may contain it."""
    lists = names.mailing_lists(store.db)
    return lists.get(value.lower()) or _with_words(lists, value)


def _from_site(store: Store, value: str) -> Collection[int]:
    host = value.lower().rpartition("://")[2].partition("/")[0].removeprefix("www.")
    return _with_words(names.sites(store.db), host)


def _tagged(store: Store, value: str) -> Collection[int]:
    """By its whole name. A tag that no document has finds none, so that a rule can await it."""
    tags = store.edits.tags()
    return {id_ for name in tags if fold(name) == fold(value) for id_ in tags[name]}


FILTERS: dict[str, Filter] = {
    "path": _in_folder,
    "in": _in_folder,
    "label": _labelled,
    "list": _on_list,
    "site": _from_site,
    "sender": _sent_from,
    "tag": _tagged,
    "extension": lambda store, value: names.with_extension(store.db, value.lstrip("*.")),
    "has": _one_of("has", _HAS),
    "is": _one_of("is", _IS),
}
