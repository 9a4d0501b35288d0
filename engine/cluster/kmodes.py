"""K-modes (Huang 1998)."""

import numpy as np

from docgrove.engine.cluster.categorical import Categorical
from docgrove.engine.cluster.centres import Table


class KModes(Categorical):
    """A centre is the commonest value of each detail, and the distance is Hamming's."""

    def mismatch(self, histograms: Table) -> Table:
        modes = histograms.argmax(axis=1, keepdims=True)
        return (np.arange(histograms.shape[1]) != modes).astype(np.float64)
