import itertools
import os
import sys
import time
from contextlib import closing
from types import SimpleNamespace

import pytest

from docgrove.engine.ingest import batches, jobs
from docgrove.engine.runtime.progress import Progress
from docgrove.engine.runtime.workers import Workers
from docgrove.importers import reading
from docgrove.importers.document import Options


def read_or_fail(batch):
    """Stands for a reader that meets a file that it cannot survive."""
    names = {os.path.basename(job.path) for job in batch}
    if "dies" in names:
        os._exit(9)
    if "hangs" in names:
        time.sleep(600)
    if "bug" in names:
        raise ZeroDivisionError
    return jobs.read_batch(batch)


def test_a_reader_that_hangs_or_dies_costs_only_that_file(
    tmp_path, warm_workers, monkeypatch, caplog
):
    monkeypatch.setattr(batches, "read_batch", read_or_fail)
    monkeypatch.setattr(batches.limits, "SECONDS_PER_FILE", 4)
    wanted = []
    for name in ("first", "dies", "second", "hangs", "bug", "third"):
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
    assert "stopped" in outcomes["dies"].skips[0].reason
    assert "Docgrove failed" in outcomes["bug"].skips[0].reason
    assert "ZeroDivisionError" in caplog.text
    assert "limit" in outcomes["hangs"].skips[0].reason


def read_slowly(batch):
    time.sleep(0.5)
    return jobs.read_batch(batch)


def test_a_sleep_during_a_read_does_not_count(tmp_path, warm_workers, monkeypatch):
    hours = itertools.count(step=3600)
    monkeypatch.setattr(batches, "time", SimpleNamespace(monotonic=hours.__next__))
    monkeypatch.setattr(time, "time", hours.__next__)
    monkeypatch.setattr(batches, "read_batch", read_slowly)
    (tmp_path / "note").write_text("Some words.")
    job = jobs.Job(str(tmp_path / "note"), 11, 0, Options())
    [(_, batch)] = batches.read_all([job], warm_workers, Progress())
    assert len(batch.outcomes[0].documents) == 1


@pytest.mark.parametrize("limit", ["WORDS", "VOCABULARY_CHARACTERS"])
def test_a_huge_table_is_read_up_to_a_limit_and_the_rest_is_listed(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(batches.limits, "VOCABULARY_CHARACTERS", 1_000_000)
    monkeypatch.setattr(batches.limits, limit, 100_000)
    table = "".join(f"{n % 50_000},paid,0,0\n" for n in range(100_000))
    (tmp_path / "dump.csv").write_text(table)
    job = jobs.Job(str(tmp_path / "dump.csv"), len(table), 0, Options())
    [outcome] = jobs.read_batch([job]).outcomes
    [read], [skip] = outcome.documents, outcome.skips
    assert table.startswith(read.text)
    assert 100_000 < len(read.text) < len(table) / 2
    assert f"first {len(read.text):,} characters" in skip.reason


def read_with_a_bug(path):
    reading._format_of = lambda _: 1 / 0
    return [skip.reason for skip in reading.read(path, Options())]


@pytest.mark.skipif(sys.platform != "linux", reason="only there can the log's folder be chosen")
def test_an_error_of_ours_in_a_worker_reaches_the_log(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    with closing(Workers(1)) as pool:
        [reason] = pool.submit(read_with_a_bug, __file__).result()
    assert "damaged" not in reason
    assert "ZeroDivisionError" in next(tmp_path.rglob("docgrove.log")).read_text()


def test_a_file_that_timed_out_is_read_by_the_next_sync(open_library, tmp_path, monkeypatch):
    (tmp_path / "hangs").write_text("Some words.")
    library = open_library()
    with monkeypatch.context() as patch:
        patch.setattr(batches, "read_batch", read_or_fail)
        patch.setattr(batches.limits, "SECONDS_PER_FILE", 0.2)
        [skip] = library.add([tmp_path / "hangs"]).skipped
    assert skip.reason == batches.TIMED_OUT
    assert library.sync().added == 1
