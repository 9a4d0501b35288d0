import os
from multiprocessing.process import BaseProcess

from docgrove.engine.runtime.workers import Workers


def test_a_worker_that_is_closed_while_it_starts_prints_nothing(capfd, monkeypatch):
    terminate = BaseProcess.terminate

    def terminate_late(process):
        process.join(5)
        terminate(process)

    monkeypatch.setattr(BaseProcess, "terminate", terminate_late)
    monkeypatch.setattr("pebble.CONSTS.sleep_unit", 0.001)
    workers = Workers(1)
    workers.submit(os.getpid)
    workers.close()
    assert capfd.readouterr().err == ""
