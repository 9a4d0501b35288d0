"""How the stored tree was made, and how far the library has moved on since."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any

from docgrove.engine.records import Recipe
from docgrove.engine.store.store import Store

if TYPE_CHECKING:
    from docgrove.engine.ontology.own import Ontology


@dataclass(frozen=True, slots=True)
class Standing:
    recipe: Recipe = field(default_factory=Recipe)
    # Documents at the last fit, and those that have come or gone since.
    fitted: int = 0
    changed: int = 0
    # What the library held when the tree was last brought up to date.
    size: int = 0
    revision: int = 0
    # What the method needs to keep its own groups up.
    state: Mapping[str, Any] = field(default_factory=dict)


def read_standing(store: Store) -> Standing:
    stored = store.settings.get("standing")
    return Standing(**{**stored, "recipe": Recipe(**stored["recipe"])}) if stored else Standing()


def save_standing(store: Store, standing: Standing) -> None:
    store.settings.set("standing", asdict(standing))


def tree_is_current(store: Store) -> bool:
    standing = read_standing(store)
    return store.documents.state() == (standing.size, standing.revision)


def own_ontology(store: Store) -> "Ontology | None":
    stored = store.settings.get("ontology")
    if not stored:
        return None
    from docgrove.engine.ontology.own import Ontology

    return Ontology.from_json(stored)
