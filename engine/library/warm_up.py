"""Has the workers of an import load their code, while this process loads its own and surveys."""

from docgrove.engine.runtime.processes import COUNT
from docgrove.engine.runtime.workers import Workers
from docgrove.engine.tree import jobs


def warm_up(workers: Workers) -> None:
    """Returns at once."""
    workers.lone.submit(jobs.load_ahead, False)
    for _ in range(COUNT):
        workers.submit(_load_readers)


def _load_readers() -> None:
    from docgrove.engine.ingest.jobs import read_batch
    from docgrove.importers.reading import known_formats

    known_formats()
    read_batch([])
