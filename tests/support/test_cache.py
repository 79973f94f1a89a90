import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor

import diskcache
import pytest

from stage_lab.errors import StageLabError
from stage_lab.support.cache import ResultCache, fingerprint

TEXTS = [f"Satz {number}" for number in range(300)]
LONG = "x" * 50000


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """What an earlier process has stored, in the layout of the first release."""
    monkeypatch.setenv("STAGE_LAB_CACHE", str(tmp_path))
    with diskcache.Cache(tmp_path / "results" / "tool", eviction_policy="none") as store:
        for text in TEXTS:
            store[fingerprint("v", text)] = '"stored"'
        store[fingerprint("v", "long")] = f'"{LONG}"'
    return tmp_path / "results" / "tool"


def results(texts=TEXTS):
    return ResultCache("tool", "v").map(texts, lambda batch: ["computed"] * len(batch))


def test_stored_results_are_used(folder):
    assert results(["Satz 1", "long", "new"]) == ["stored", LONG, "computed"]


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[:50],
        lambda data: data[: len(data) // 2],
        lambda data: b"junk" * 1000,
        lambda data: data[:32768] + b"\xff" * (len(data) - 32768),
    ],
    ids=["no header", "half", "junk", "late pages"],
)
def test_a_damaged_database_is_rebuilt_once(folder, damage, caplog):
    database = folder / "cache.db"
    database.write_bytes(damage(database.read_bytes()))
    with ThreadPoolExecutor(3) as pool:
        assert all("computed" in found for found in pool.map(results, [TEXTS] * 3))
    assert caplog.text.count("starts afresh") == 1
    assert ResultCache("tool", "v").get(TEXTS[-1]) == "computed"


def test_a_long_value_that_was_cut_short_is_computed_again(folder):
    [file] = folder.rglob("*.val")
    file.write_text('"xx')
    assert results(["long", "Satz 1"]) == ["computed", "stored"]


def test_a_cache_that_is_deleted_during_a_run_comes_back(folder):
    results(["new"])
    shutil.rmtree(folder)
    with ThreadPoolExecutor(1) as pool:  # A new thread opens the database anew.
        assert pool.submit(results, ["Satz 1"]).result() == ["computed"]


def test_a_full_disk_is_named_and_costs_no_result(folder, monkeypatch):
    def full(*_):
        with sqlite3.connect(":memory:") as database:
            database.executescript("PRAGMA max_page_count = 1; CREATE TABLE t (a)")

    monkeypatch.setattr(diskcache.Cache, "set", full)
    with pytest.raises(StageLabError, match=f"{folder}: .*disk is full"):
        results(["new"])
    assert results(["Satz 1"]) == ["stored"]


def test_a_truncated_checkpoint_is_discarded_and_a_whole_one_kept(folder):
    import torch
    from safetensors.torch import save_file

    from stage_lab.predictors.neural.checkpoint import checkpoint_for
    from stage_lab.predictors.neural.options import Training

    def checkpoint():
        with checkpoint_for([], Training(), 0, "lessons") as path:
            return path

    save_file({"weight": torch.ones(100)}, path := checkpoint())
    assert checkpoint().exists()
    path.write_bytes(path.read_bytes()[:-10])
    assert not checkpoint().exists()


def test_a_cache_needs_no_shared_memory_even_if_it_once_did(folder):
    """Bytes 18 and 19 of the header are 2 with a write-ahead log, and else 1."""
    assert (folder / "cache.db").read_bytes()[18:20] == b"\2\2"
    assert results(["Satz 1", "new"]) == ["stored", "computed"]
    assert (folder / "cache.db").read_bytes()[18:20] == b"\1\1"


def test_a_cache_that_an_older_process_holds_open_still_serves(folder):
    with diskcache.Cache(folder) as older:
        assert len(older) and results(["Satz 1", "new"]) == ["stored", "computed"]
