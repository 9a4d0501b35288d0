"""The automatic tree, and where each document stands in it."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from docgrove.engine.records import Label
from docgrove.engine.store.database import (
    IN_LIST,
    UNPLACED,
    Database,
    Settings,
    id_list,
    join_list,
    split_list,
)

# The taught group that a document was sorted into, and how certainly. Or neither.
Sorted = tuple[int | None, float | None]


@dataclass(frozen=True, slots=True)
class Topic:
    """A group that Docgrove found by itself."""

    id: int
    parent: int | None
    label: Label
    new: bool = False
    # The split that made it.
    edit: int | None = None


@dataclass(frozen=True, slots=True)
class Broader:
    """A group that takes in some top-level topics when the user asks for a broader tree."""

    id: int
    topics: tuple[int, ...]
    label: Label


@dataclass(frozen=True, slots=True)
class Shelf:
    """The documents that share a topic and a taught group, the most typical first."""

    topic: int | None
    taught: int | None
    documents: list[int]


class Topics:
    def __init__(self, database: Database, settings: Settings) -> None:
        self._db = database
        self._settings = settings

    def new_ids(self, count: int) -> range:
        """For groups of any kind. None is ever given twice."""
        return self._settings.take_numbers("last group", count)

    def all(self) -> list[Topic]:
        return [
            Topic(id_, parent, Label(label, split_list(keywords), concept), bool(new), edit)
            for id_, parent, label, keywords, concept, new, edit in self._db.rows(
                "SELECT * FROM topics ORDER BY id"
            )
        ]

    def save(self, topics: Iterable[Topic]) -> None:
        rows = (
            (
                t.id,
                t.parent,
                t.label.text,
                join_list(t.label.keywords),
                t.label.concept,
                t.new,
                t.edit,
            )
            for t in topics
        )
        self._db.run_each("INSERT OR REPLACE INTO topics VALUES (?, ?, ?, ?, ?, ?, ?)", rows)

    def delete(self, ids: Iterable[int]) -> None:
        self._db.run(f"DELETE FROM topics WHERE id {IN_LIST}", id_list(ids))

    def broader(self) -> list[Broader]:
        """In the order in which they apply."""
        return [
            Broader(id_, tuple(topics), Label(text, tuple(keywords), concept))
            for id_, topics, text, keywords, concept in self._settings.get("broader", [])
        ]

    def set_broader(self, groups: Iterable[Broader]) -> None:
        rows = [(g.id, g.topics, g.label.text, g.label.keywords, g.label.concept) for g in groups]
        self._settings.set("broader", rows)

    def shelves(self) -> list[Shelf]:
        """Every document once. One that has not been placed yet has no topic."""
        # Lists cross from SQLite as one string each, which keeps Python's lock free meanwhile.
        rows = self._db.rows(
            "SELECT topic, taught, group_concat(id) FROM (SELECT id, topic, taught FROM documents "
            "LEFT JOIN places ON document = id "
            "ORDER BY taught, iif(taught, NULL, topic), certainty DESC, typicality DESC, id) "
            "GROUP BY taught, topic"
        )
        return [Shelf(topic, taught, list(map(int, ids.split(",")))) for topic, taught, ids in rows]

    def placed(self) -> dict[int, int | None]:
        """Each placed document's topic."""
        return dict(self._db.rows("SELECT document, topic FROM places"))

    def is_placed(self, id_: int) -> bool:
        return bool(self._db.value("SELECT 1 FROM places WHERE document = ?", id_))

    def unplaced(self) -> list[int]:
        return self._db.column(f"SELECT id FROM documents WHERE {UNPLACED}")

    def place(self, topics: Mapping[int, int | None], typicality: Mapping[int, float]) -> None:
        self._db.run_each(
            "INSERT INTO places (document, topic, typicality) "
            "SELECT id, ?2, coalesce(?3, 0) FROM documents WHERE id = ?1 ON CONFLICT (document) "
            "DO UPDATE SET topic = ?2, typicality = coalesce(?3, typicality)",
            ((id_, topic, typicality.get(id_)) for id_, topic in topics.items()),
        )

    def unplace(self, ids: Iterable[int]) -> None:
        self._db.run(f"DELETE FROM places WHERE document {IN_LIST}", id_list(ids))

    def sorted_into(self) -> dict[int, tuple[int, float]]:
        """The taught group and the certainty of each document that has joined one."""
        rows = self._db.rows("SELECT document, taught, certainty FROM places WHERE taught")
        return {id_: (group, certainty) for id_, group, certainty in rows}

    def sort_into(self, groups: Mapping[int, Sorted]) -> dict[int, Sorted]:
        """Gives what those documents had before, with which this can be taken back."""
        with self._db.writing():
            rows = self._db.rows(
                f"SELECT document, taught, certainty FROM places WHERE document {IN_LIST}",
                id_list(groups),
            )
            self._db.run_each(
                "UPDATE places SET taught = ?, certainty = ? WHERE document = ?",
                ((group, certainty, id_) for id_, (group, certainty) in groups.items()),
            )
        return {id_: (group, certainty) for id_, group, certainty in rows}

    def scattered_families(self) -> list[dict[int, tuple[int | None, int | None]]]:
        """Threads and sets of copies that are not in one place: each member's topic and group."""
        families = self._db.column(
            "SELECT json_group_array(json_array(id, topic, taught)) FROM documents "
            "JOIN places ON document = id WHERE coalesce(thread, copy_of) IS NOT NULL "
            "GROUP BY coalesce(thread, copy_of) HAVING "
            "min(ifnull(topic, 0)) < max(ifnull(topic, 0)) OR "
            "min(ifnull(taught, 0)) < max(ifnull(taught, 0))"
        )
        return [{id_: (topic, taught) for id_, topic, taught in json.loads(f)} for f in families]

    def shelve(self, ids: Iterable[int], topic: int | None, taught: int | None) -> None:
        self._db.run(
            "UPDATE places SET topic = ?1, taught = ?2, "
            f"certainty = iif(?2, ifnull(certainty, 0.5), NULL) WHERE document {IN_LIST}",
            *(topic, taught, id_list(ids)),
        )
