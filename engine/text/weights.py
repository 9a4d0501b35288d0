"""Former names, until their last importers have moved."""

# ruff: noqa: F401
from docgrove.engine.text.vectors import inverse_document_frequency, unit_rows, weigh

term_rarity, unit_sparse_rows = inverse_document_frequency, unit_rows
