"""Former names, until their last importers have moved."""

from typing import Any

from docgrove.engine.cluster.topics import TopicClustering
from docgrove.engine.features.samples import make_samples


def find_topics(cloud: Any, threads: Any, _: Any) -> Any:
    return TopicClustering().fit(make_samples(threads, cloud[0], cloud[2])).labels_
