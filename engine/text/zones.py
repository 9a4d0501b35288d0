"""Former names, until their last importers have moved."""

# ruff: noqa: F401
from docgrove.engine.text.corpus import BREAK, GROUPING_ZONES, WORD_MASK, Zone
