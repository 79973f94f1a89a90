import os
import signal
import subprocess
import sys
from functools import partialmethod

import pytest
from mlflow import MlflowClient

from stage_lab.lab.runs import tracking


def test_every_way_out_of_a_run_ends_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ZeroDivisionError), tracking.start_run("e", "crash", {}) as crashed:
        raise ZeroDivisionError
    with pytest.raises(KeyboardInterrupt), tracking.start_run("e", "stop", {}) as stopped:
        os.kill(os.getpid(), signal.SIGTERM)

    dead = subprocess.Popen([sys.executable, "-c", ""])
    dead.wait()
    with tracking.start_run("e", "orphan", {}) as orphan:
        orphan.log(tags={"pid": str(dead.pid)})
        with tracking.start_run("e", "next", {}):
            statuses = [r.client.get_run(r.id).info.status for r in (crashed, stopped, orphan)]
    assert statuses == ["FAILED", "KILLED", "KILLED"]


def test_runs_are_found_beyond_the_first_page_of_experiments(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "abc":
        tracking.begin_run(name, name, {})
    short_pages = partialmethod(MlflowClient.search_experiments, max_results=1)
    monkeypatch.setattr(MlflowClient, "search_experiments", short_pages)
    assert [len(tracking.find_runs(name)) for name in (None, *"abc")] == [3, 1, 1, 1]
