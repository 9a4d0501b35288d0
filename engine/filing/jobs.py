"""What a worker does for filing. The code is imported late, so that only the worker pays."""

from collections.abc import Collection, Sequence
from importlib import import_module

from docgrove.engine.filing.records import Suggestion
from docgrove.engine.store.store import Store


def load_ahead() -> None:
    import_module("docgrove.engine.filing.suggesting")


def suggest(
    store: Store, paths: Sequence[str], ids: Collection[int], into: str | None
) -> list[Suggestion]:
    from docgrove.engine.filing import suggesting

    return suggesting.suggest(store, paths, ids, into)


def fit_ahead(store: Store) -> None:
    from docgrove.engine.filing import suggesting

    suggesting.fit_ahead(store)


def misfiled(store: Store) -> list[Suggestion]:
    from docgrove.engine.filing import suggesting

    return suggesting.misfiled(store)
