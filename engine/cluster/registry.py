"""The named methods: the matrix that each reads, and how the user's settings make it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal

from docgrove.engine.cluster.binary import Binary
from docgrove.engine.cluster.birch import Birch
from docgrove.engine.cluster.bisecting import Bisecting
from docgrove.engine.cluster.c3m import C3M
from docgrove.engine.cluster.cocluster import Cocluster
from docgrove.engine.cluster.distances import Distance
from docgrove.engine.cluster.estimator import Estimator
from docgrove.engine.cluster.kdistributions import KDistributions
from docgrove.engine.cluster.khistograms import KHistograms
from docgrove.engine.cluster.kmeans import KMeans
from docgrove.engine.cluster.kmedoids import KMedoids
from docgrove.engine.cluster.kmodes import KModes
from docgrove.engine.cluster.linkage import Linkage
from docgrove.engine.cluster.subspace import Subspace
from docgrove.engine.records import Value
from docgrove.engine.settings import number, value

Settings = Mapping[str, Value]
# Dense unit vectors; sparse unit rows of word weights; the weights of the commoner words;
# 1 for each word present; a code for each detail.
Reads = Literal["vectors", "weights", "common", "presence", "details"]


@dataclass(frozen=True, slots=True)
class Registered:
    reads: Reads
    make: Callable[[int, Settings], Estimator]


def _distance(settings: Settings) -> Distance:
    return Distance(str(value(settings, "distance")), number(settings, "p"))


def _gamma(settings: Settings) -> float | None:
    return number(settings, "gamma") if "gamma" in settings else None


REGISTRY = {
    "kmeans": Registered("vectors", lambda k, given: KMeans(k, _distance(given).name)),
    "bisecting": Registered("vectors", lambda k, _: Bisecting(k)),
    "birch": Registered("vectors", lambda k, given: Birch(k, number(given, "threshold"))),
    "kmedoids": Registered("vectors", lambda k, given: KMedoids(k, _distance(given))),
    "single": Registered("vectors", lambda k, given: Linkage(k, "single", _distance(given))),
    "complete": Registered("vectors", lambda k, given: Linkage(k, "complete", _distance(given))),
    "average": Registered("vectors", lambda k, given: Linkage(k, "average", _distance(given))),
    "cocluster": Registered("common", lambda k, _: Cocluster(k)),
    "subspace": Registered("weights", lambda k, given: Subspace(k, _gamma(given))),
    "c3m": Registered("common", lambda k, _: C3M(k)),
    "binary": Registered("presence", lambda k, given: Binary(k, _distance(given).name)),
    "kmodes": Registered("details", lambda k, _: KModes(k)),
    "khistograms": Registered("details", lambda k, _: KHistograms(k)),
    "kdistributions": Registered("details", lambda k, _: KDistributions(k)),
}
