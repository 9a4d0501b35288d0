"""What a worker does for filing. The code is imported late, so that only the worker pays."""

from collections.abc import Collection, Sequence

from docgrove.engine.filing.records import Suggestion
from docgrove.engine.store.store import Store


def suggest(
    store: Store, paths: Sequence[str], ids: Collection[int], into: str | None
) -> list[Suggestion]:
    from docgrove.engine.filing import suggesting

    return suggesting.suggest(store, paths, ids, into)


def misfiled(store: Store) -> list[Suggestion]:
    from docgrove.engine.filing import suggesting

    return suggesting.misfiled(store)
