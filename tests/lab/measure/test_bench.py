import json
import runpy
import sys
from types import SimpleNamespace
from unittest.mock import patch

import pytest

from stage_lab.corpus.datasets import SAMPLE_FOLDER
from stage_lab.lab.measure import bench
from stage_lab.predictors.baselines import Majority

TEST_FILE = SAMPLE_FOLDER / "test.csv"


def test_windows_has_no_resource_module(monkeypatch):
    monkeypatch.setitem(sys.modules, "resource", None)
    peak_bytes = runpy.run_path(bench.__file__)["_peak_bytes"]
    with patch("psutil.Process") as process, patch("sys.platform", "win32"):
        process().memory_info.return_value = SimpleNamespace(peak_wset=123)
        assert peak_bytes() == 123


@pytest.mark.slow
def test_bench_reports_each_model(command, sample, tmp_path):
    Majority().fit(sample["train"]).save(tmp_path / "m")
    options = ["--baseline", "m", "--sentences", TEST_FILE, "--repeat", "2", "--json"]
    rows = map(json.loads, command("stage-lab", "bench", "m", *options).stdout.splitlines())
    assert [(r["one_at_a_time"], r["sentences"]) for r in rows] == [(True, 98), (False, 98)]
