"""Clears the vocabulary, labels and vectors of removed documents' words. Runs in a worker."""

import shutil
from dataclasses import replace

from docgrove.engine.records import Label
from docgrove.engine.store import words
from docgrove.engine.store.folder import VECTORS
from docgrove.engine.store.store import Store
from docgrove.engine.text.words import WORD, fold
from docgrove.engine.tree.arranging import automatic_tree
from docgrove.engine.tree.fitting import relabel
from docgrove.engine.tree.spaces import space_of
from docgrove.engine.tree.wishes import read_wishes

_NAMELESS = Label("Untitled group")


def scrub(store: Store) -> None:
    shutil.rmtree(store.folder / VECTORS, ignore_errors=True)
    with store.db.writing():
        gone = {fold(word) for word in words.purge_unused(store.db)}
        gone.difference_update(map(fold, words.everything(store.db)))
        _clear_labels(store, gone)
    if store.documents.count():
        if nameless := [t.id for t in store.topics.all() if t.label.text == _NAMELESS.text]:
            relabel(store, only=nameless)
        space_of(store)


def _clear_labels(store: Store, gone: set[str]) -> None:
    def is_clean(text: str) -> bool:
        return gone.isdisjoint(map(fold, WORD.findall(text)))

    def cleared(label: Label) -> Label:
        keywords = tuple(filter(is_clean, label.keywords))
        return replace(label if is_clean(label.text) else _NAMELESS, keywords=keywords)

    topics = {topic.id: topic for topic in store.topics.all()}
    in_use = {group.id for group in automatic_tree(store).walk()}
    needed = set()
    for id_ in {*read_wishes(store).mentioned, *store.topics.placed().values()}:
        while id_ in topics:
            needed.add(id_)
            id_ = topics[id_].parent
    store.topics.delete(topics.keys() - needed)
    store.topics.save(
        replace(
            topic,
            label=cleared(topic.label) if topic.id in in_use else Label(cleared(topic.label).text),
        )
        for topic in topics.values()
        if topic.id in needed
    )
    store.topics.set_broader(
        group for group in store.topics.broader() if cleared(group.label) == group.label
    )
