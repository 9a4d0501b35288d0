"""Single facts about a library, kept as JSON under a name."""

import json
from typing import Any

from docgrove.engine.store.database import Database


class Settings:
    def __init__(self, database: Database) -> None:
        self._db = database

    def get(self, key: str, default: Any = None) -> Any:
        stored = self._db.value("SELECT value FROM settings WHERE key = ?", key)
        return default if stored is None else json.loads(stored)

    def set(self, key: str, value: object) -> None:
        self._db.run("INSERT OR REPLACE INTO settings VALUES (?, ?)", key, json.dumps(value))

    def take_numbers(self, key: str, count: int = 1) -> range:
        """The next numbers of a sequence that starts at 1 and never repeats."""
        with self._db.writing():
            last = self.get(key, 0)
            self.set(key, last + count)
        return range(last + 1, last + count + 1)
