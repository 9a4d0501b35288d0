"""The library's vectors on disk. They are derived, so whatever is missing is made again."""

from pathlib import Path

from docgrove.engine.features.space import Space, build_space
from docgrove.engine.ontology.enrich import enrich
from docgrove.engine.store.corpora import load_corpus
from docgrove.engine.store.folder import VECTORS, turn
from docgrove.engine.store.store import Store
from docgrove.engine.text.terms import count_terms
from docgrove.engine.tree.standing import own_ontology, read_standing


def stored_space(store: Store) -> Space | None:
    return Space.load(_folder(store))


def save_space(store: Store, space: Space) -> None:
    if not store.db.read_only:
        with turn(store.folder, "vectors"):
            _folder(store).mkdir(exist_ok=True)
            space.save(_folder(store))


def space_of(store: Store) -> Space:
    space = stored_space(store)
    if space is None:
        settings = read_standing(store).recipe.settings
        terms = count_terms(load_corpus(store), settings)
        space = build_space(enrich(terms, settings, own_ontology(store)), settings)
        save_space(store, space)
    return space


def _folder(store: Store) -> Path:
    return store.folder / VECTORS
