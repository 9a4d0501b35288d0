import os
import time

from docgrove.engine.ingest import batches, jobs
from docgrove.engine.runtime.progress import Progress
from docgrove.importers.document import Options


def read_or_fail(batch):
    """Stands for a reader that meets a file that it cannot survive."""
    names = {os.path.basename(job.path) for job in batch}
    if "dies" in names:
        os._exit(9)
    if "hangs" in names:
        time.sleep(600)
    return jobs.read_batch(batch)


def test_a_reader_that_hangs_or_dies_costs_only_that_file(tmp_path, warm_workers, monkeypatch):
    monkeypatch.setattr(batches, "read_batch", read_or_fail)
    monkeypatch.setattr(batches.limits, "SECONDS_PER_FILE", 4)
    wanted = []
    for name in ("first", "dies", "second", "hangs", "third"):
        (tmp_path / name).write_text("Some words.")
        wanted.append(jobs.Job(str(tmp_path / name), 11, 0, Options()))
    outcomes = {
        os.path.basename(job.path): outcome
        for done, batch in batches.read_all(wanted, warm_workers, Progress())
        for job, outcome in zip(done, batch.outcomes, strict=True)
    }
    assert {name for name, each in outcomes.items() if each.documents} == {
        "first",
        "second",
        "third",
    }
    assert "damaged" in outcomes["dies"].skips[0].reason
    assert "limit" in outcomes["hangs"].skips[0].reason
