"""What can go wrong with a search."""

from docgrove.engine.runtime.errors import DocgroveError


class IndexUnusable(DocgroveError):
    """The index is missing or damaged. `update_index` will write it again."""

    def __init__(self, message: str = "The search index has to be rebuilt.") -> None:
        super().__init__(message)
