"""The online translator, against a page on loopback."""

import json
import signal

import in_process
import pytest

from stage_lab.backends.translation import GoogleTranslator
from stage_lab.errors import StageLabError, Unavailable
from stage_lab.support.cache import ResultCache, fingerprint


@pytest.mark.parametrize("fault", [500, "hang", "junk", "empty", "error page"])
def test_a_fault_is_retried_within_bounds_and_never_stored(fault, server):
    google = GoogleTranslator(
        timeout_seconds=0.5 if fault == "hang" else 10, pause_seconds=0, retries=1
    )
    server.plan = lambda text, attempt: fault if attempt <= {"Bald": 1, "Nie": 2}[text] else None
    assert google.translate(["Bald", "Nie", "..."], "de", "zh") == ["Bald zh-CN", None, "..."]
    assert server.asked == {("Bald", "zh-CN"): 2, ("Nie", "zh-CN"): 2}
    assert google.translate(["Bald", "Nie"], "de", "zh") == ["Bald zh-CN", "Nie zh-CN"]
    assert server.asked["Bald", "zh-CN"] == 2


def test_requests_are_spaced_and_retries_back_off(server, monkeypatch):
    pauses = []
    monkeypatch.setattr("time.sleep", pauses.append)
    server.plan = lambda text, attempt: 429 if text == "Zwei" and attempt < 3 else None
    GoogleTranslator(pause_seconds=0.5).translate(["Eins", "Zwei"], "de", "fi")
    assert pauses == [0.5, 0.5, 1, 2]


def test_a_dead_service_stops_the_run_early(server):
    server.plan = lambda text, attempt: 503
    google = GoogleTranslator(pause_seconds=0, retries=0)
    with pytest.raises(Unavailable, match="5 sentences in a row"):
        google.translate([f"Satz {i}" for i in range(50)], "de", "fi")
    assert server.asked.total() == 5


def test_too_many_requests_name_the_local_translator(server):
    server.plan = lambda text, attempt: 429
    with pytest.raises(Unavailable, match=r"429.*augment/translator=local"):
        GoogleTranslator(pause_seconds=0, retries=1).translate(["Eins", "Zwei"], "de", "fi")
    assert server.asked.total() == 2


def test_an_error_page_that_a_release_cached_is_dropped_and_the_rest_kept(server):
    earlier = ResultCache("translation", fingerprint("google", "de", "fi"))
    earlier.put("Eins", "yksi")
    earlier.put("Zwei", "Error 502 (Server Error)!!1502.That’s an error.")
    google = GoogleTranslator(pause_seconds=0)
    for _ in range(2):
        assert google.translate(["Eins", "Zwei"], "de", "fi") == ["yksi", "Zwei fi"]
    assert server.asked == {("Zwei", "fi"): 1}


def test_an_unknown_language_is_named(server):
    with pytest.raises(StageLabError, match="no pair de-xx"):
        GoogleTranslator().translate(["Satz"], "de", "xx")


@pytest.mark.slow
def test_a_killed_run_resumes_and_asks_for_nothing_twice(server, sample, command, tmp_path):
    faults = {3: 429, 7: "hang", 12: "junk", 20: "empty", 40: 429, 50: "junk"}
    wanted = sum(row.annotation.count >= 3 for row in sample["train"])
    kill_at = wanted + 10  # On the way back from Finnish.
    options = [
        *("model=majority", "data=sample", "augment=round_trip", "augment/translator=google"),
        *("augment.translator.pause_seconds=0", "augment.translator.timeout_seconds=1"),
        *("augment.pivots.fi=3", "hydra.run.dir=run"),
    ]

    def plan(text, attempt):
        if server.asked.total() == kill_at:
            process.kill()
            return "hang"
        return faults.get(server.asked.total())

    server.plan = plan
    process = in_process.fork("train", options, tmp_path)
    process.join(300)
    assert process.exitcode == -signal.SIGKILL and wanted < len(server.answered) < 2 * wanted

    notices = command("train", *options).stderr
    assert f"Added {2 * wanted} round trips" in notices
    assert list(server.answered.values()) == [1] * 4 * wanted
    assert "mae" in json.loads((tmp_path / "run" / "metrics.json").read_text())
