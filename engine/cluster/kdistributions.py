"""K-distributions (Cai, Wang and Jiang 2007)."""

import numpy as np

from docgrove.engine.cluster.categorical import Categorical
from docgrove.engine.cluster.centres import Table


class KDistributions(Categorical):
    """A centre is each detail's smoothed distribution, and a row joins the likeliest."""

    def mismatch(self, histograms: Table) -> Table:
        smoothed = histograms + 1 / histograms.shape[1]
        return -np.log(smoothed / smoothed.sum(axis=1, keepdims=True))
