"""Moved to `state`."""

from docgrove.engine.tree.state import read_fit_state as read_standing
from docgrove.engine.tree.state import tree_is_current

__all__ = ["read_standing", "tree_is_current"]
