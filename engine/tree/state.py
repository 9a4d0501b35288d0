"""What is stored beside the tree: how it was fitted, the user's ontology, and the vectors."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any

from docgrove.engine.records import Recipe
from docgrove.engine.store.database import Pending
from docgrove.engine.store.folder import VECTORS, turn
from docgrove.engine.store.store import Store

# Opening a library reads this module, so whatever needs NumPy is imported on first use.
if TYPE_CHECKING:
    from docgrove.engine.features.space import Space
    from docgrove.engine.ontology.own import Ontology

# This key, and the names of the fields, are part of the stored format.
_KEY = "standing"
# Above so many documents memory comes first: the default method is fitted on a sample.
VERY_LARGE = 60_000


@dataclass(frozen=True, slots=True)
class FitState:
    recipe: Recipe = field(default_factory=Recipe)
    # Documents at the last fit, and those that have come or gone since.
    fitted: int = 0
    changed: int = 0
    # What the library held when the tree was last brought up to date.
    size: int = 0
    revision: int = 0
    # What the method needs to keep its own groups up.
    state: Mapping[str, Any] = field(default_factory=dict)


def read_fit_state(store: Store) -> FitState:
    stored = store.settings.get(_KEY)
    return FitState(**{**stored, "recipe": Recipe(**stored["recipe"])}) if stored else FitState()


def save_fit_state(store: Store, state: FitState) -> None:
    store.settings.set(_KEY, asdict(state))


def tree_is_current(store: Store) -> bool:
    state = read_fit_state(store)
    return store.documents.state() == (state.size, state.revision)


def documents_stamp(store: Store) -> list[object]:
    """Differs whenever the documents do, or their threads and copies."""
    links = store.settings.get("linked revision"), store.settings.get(Pending.LINKS)
    return [*store.documents.state(), *links]


def own_ontology(store: Store) -> Ontology | None:
    if not (stored := store.settings.get("ontology")):
        return None
    from docgrove.engine.ontology.own import Ontology

    return Ontology.from_json(stored)


def stored_space(store: Store) -> Space | None:
    from docgrove.engine.features.space import Space

    return Space.load(store.folder / VECTORS)


def save_space(store: Store, space: Space, if_missing: bool = False) -> None:
    if not store.db.read_only:
        with turn(store.folder, "vectors"):
            if not (if_missing and stored_space(store)):
                (store.folder / VECTORS).mkdir(exist_ok=True)
                space.save(store.folder / VECTORS)


def space_of(store: Store) -> Space:
    """The vectors are derived, so they are made again if they are missing."""
    from docgrove.engine.features.space import build_space
    from docgrove.engine.store.corpora import load_named_corpus

    if (space := stored_space(store)) is None:
        settings = read_fit_state(store).recipe.settings
        space = build_space(load_named_corpus(store), settings, own_ontology(store))
        # An import may have ended meanwhile, and its space has more documents.
        save_space(store, space, if_missing=True)
    return space
