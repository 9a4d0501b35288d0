"""The `distance` setting, for methods that need nothing but distances between vectors."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist, pdist

from docgrove.engine.cluster.centres import Table


@dataclass(frozen=True, slots=True)
class Distance:
    """Hamming counts the axes on which two vectors lie on different sides of zero."""

    name: str = "cosine"
    p: float = 2

    def within(self, rows: Table) -> Table:
        """Between all pairs of rows, in SciPy's condensed form."""
        return np.nan_to_num(pdist(self._read(rows), **self._metric()), nan=1)

    def between(self, rows: Table, others: Table) -> Table:
        return np.nan_to_num(cdist(self._read(rows), self._read(others), **self._metric()), nan=1)

    def _read(self, rows: Table) -> Table:
        return np.sign(rows) if self.name == "hamming" else rows

    def _metric(self) -> dict[str, str | float]:
        if self.name == "minkowski":
            return {"metric": self.name, "p": self.p}
        return {"metric": "cityblock" if self.name == "manhattan" else self.name}
