"""The named methods: the matrix that each reads, and how the user's settings make it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal

from engine.clustering.binary import Binary
from engine.clustering.birch import Birch
from engine.clustering.bisecting import Bisecting
from engine.clustering.c3m import C3M
from engine.clustering.cocluster import Cocluster
from engine.clustering.distances import Distance
from engine.clustering.estimator import Estimator
from engine.clustering.kdistributions import KDistributions
from engine.clustering.khistograms import KHistograms
from engine.clustering.kmeans import KMeans
from engine.clustering.kmedoids import KMedoids
from engine.clustering.kmodes import KModes
from engine.clustering.linkage import Linkage
from engine.clustering.subspace import Subspace
from engine.records import Value
from engine.settings import number, value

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
