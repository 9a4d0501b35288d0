"""Former names, until their last importers have moved."""

# ruff: noqa: F401
from docgrove.engine.text.vectors import word_vectors
