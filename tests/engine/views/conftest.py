from contextlib import ExitStack

import pytest

from docgrove.engine.store.store import Store

EMPTY = "heading abstract excerpt authors recipients replies_to labels mailing_list title"
USUAL = {
    **dict.fromkeys(EMPTY.split(), ""),
    **dict.fromkeys(["revision", "is_reply", "bulk", "digest", "text_digest"], 0),
    "file": 1,
    "format": "txt",
}


@pytest.fixture
def store_of():
    """Makes a store from dictionaries of columns. Ids count from 1."""

    def make(*documents):
        store = stack.enter_context(Store(None))
        store.db.run(
            "INSERT INTO files (path, size, stamp, reader, complete) VALUES ('/', 0, 0, '', 1)"
        )
        for document in documents:
            row = USUAL | document
            marks = ", ".join("?" * len(row))
            store.db.run(
                f"INSERT INTO documents ({', '.join(row)}) VALUES ({marks})", *row.values()
            )
        return store

    with ExitStack() as stack:
        yield make
