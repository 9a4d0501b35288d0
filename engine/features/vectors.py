"""Former names, until their last importers have moved."""

# ruff: noqa: F401
from docgrove.engine.features.centroids import cluster_sums, membership, renumber
from docgrove.engine.features.svd import principal_axes
from docgrove.engine.text.vectors import Vectors, unit_rows
