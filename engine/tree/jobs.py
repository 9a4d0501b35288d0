"""What workers do for the tree. Each job imports its code late, so that only the worker pays."""

from collections.abc import Collection, Sequence

from docgrove.engine.records import Recipe, Tree
from docgrove.engine.store.store import Store

# The worker for what the user waits for in an edit. It keeps what a sort needs.
EDITING = "editing"


def load_ahead(fitting: bool) -> None:
    from docgrove.engine.tree import maintenance

    maintenance.load_ahead(fitting)


def keep_up(store: Store) -> None:
    from docgrove.engine.tree import maintenance

    maintenance.keep_up(store)


def fit_first_tree(store: Store) -> None:
    from docgrove.engine.tree import fitting

    fitting.fit_first_tree(store)


def fit_library(store: Store, recipe: Recipe) -> None:
    from docgrove.engine.tree import fitting

    fitting.fit_library(store, recipe, keep_labels=False)


def fit_branch(store: Store, recipe: Recipe, topic: int, above: Sequence[str]) -> None:
    from docgrove.engine.tree import fitting

    fitting.fit_branch(store, recipe, topic, above)


def divide(store: Store, documents: Collection[int], above: Sequence[str]) -> Tree:
    from docgrove.engine.tree import fitting

    return fitting.divide(store, documents, above)


def relabel(store: Store) -> None:
    from docgrove.engine.tree import fitting

    fitting.relabel(store)


def prepare_teaching(store: Store) -> None:
    from docgrove.engine.tree import maintenance, teaching

    teaching.prepare(store)
    maintenance.load_ahead(fitting=True)


def finish_sorting(store: Store) -> None:
    from docgrove.engine.tree import teaching

    teaching.finish_sorting(store)


def scrub(store: Store) -> None:
    from docgrove.engine.tree import maintenance

    maintenance.scrub(store)


def rebuild_vectors(store: Store) -> None:
    from docgrove.engine.tree import state

    state.space_of(store)
