"""K-histograms (He, Xu, Deng and Dong 2005)."""

from docgrove.engine.cluster.categorical import Categorical
from docgrove.engine.cluster.centres import Table


class KHistograms(Categorical):
    """A centre is each detail's histogram: a value costs the share of members that lack it."""

    def mismatch(self, histograms: Table) -> Table:
        return 1 - histograms / histograms.sum(axis=1, keepdims=True)
