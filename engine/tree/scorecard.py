"""Former names, until their last importers have moved."""

# ruff: noqa: F401
from docgrove.engine.records import Scores
