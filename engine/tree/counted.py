"""The terms of a whole library, kept by the worker that counted them.

Counting is most of the time that teaching and the tree of concepts take.
"""

from collections.abc import Collection

from docgrove.engine.store.corpora import load_corpus
from docgrove.engine.store.database import Pending
from docgrove.engine.store.store import Store
from docgrove.engine.text.terms import Terms, count_terms

# About 200 MB. A larger library is counted each time.
_MOST_TOKENS = 12_000_000

_kept: dict[object, Terms] = {}


def library_terms(store: Store, ids: Collection[int] | None = None) -> Terms:
    """Of those documents, or of all. They are shared, so leave them as they are."""
    with store.db.reading():
        wanted = frozenset(store.documents.ids() if ids is None else ids)
        links = store.settings.get("linked revision"), store.settings.get(Pending.LINKS)
        key = store.folder, store.documents.state(), links, wanted
        if key in _kept:
            return _kept[key]
        _kept.clear()
        corpus = load_corpus(store, wanted)
    terms = count_terms(corpus)
    if len(corpus.tokens) <= _MOST_TOKENS:
        _kept[key] = terms
    return terms


def count_ahead(store: Store) -> None:
    """Unless the terms could not be kept."""
    if sum(store.documents.token_counts().values()) <= _MOST_TOKENS:
        library_terms(store)
