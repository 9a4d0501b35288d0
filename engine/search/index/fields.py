"""What the index knows of a document."""

from enum import IntEnum


class Field(IntEnum):
    """Numbered in the order of their names, which is how Whoosh keeps them."""

    AUTHORS = 0
    BODY = 1
    FORMAT = 2
    NAME = 3
    RECIPIENTS = 4
    TITLE = 5

    @property
    def key(self) -> bytes:
        """What its terms start with in the dictionary."""
        return self.to_bytes(2, "big")

    @property
    def length_column(self) -> str:
        return f"{self.name.lower()}_length"


# One number a document, as `struct` and NumPy both name the type. A day is 20240131, or 0.
COLUMNS = {"id": "q", "revision": "q", "day": "i"} | {field.length_column: "i" for field in Field}
