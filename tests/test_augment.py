import json
import subprocess
import sys
import threading
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest
from deep_translator.constants import BASE_URLS
from test_feature_classifier import Reports

from stage_lab.augment import RoundTrip
from stage_lab.backends.published import PublishedRoundTrips
from stage_lab.backends.translation import GoogleTranslator
from stage_lab.corpus import datasets
from stage_lab.corpus.protocols import Fold, hold_out
from stage_lab.errors import StageLabError, Unavailable
from stage_lab.experiment.config import build
from stage_lab.experiment.run import run_experiment
from stage_lab.predictors.baselines import Majority
from stage_lab.types import Annotation, Example, Sentence

PIVOTS = {"fi": 2, "zh": 3}


def example(id, phrase, count):
    return Example(Sentence.from_phrase(id, phrase, "topic"), Annotation(count, ((0,),) * count))


class Marking:
    """Appends the pivot, or gives the answer set for a phrase."""

    def __init__(self, **answers):
        self.answers = answers

    def round_trips(self, sentences, pivot):
        return [self.answers.get(s.phrase, f"{s.phrase} {pivot}") for s in sentences]


def test_copies_keep_count_and_topic_but_no_spans():
    train = [example("a", "Eins", 1), example("b", "Zwei", 2), example("c", "Drei", 3)]
    copies = RoundTrip(Marking(), PIVOTS).augment(Fold(train, [])).train[3:]
    assert [(c.sentence.phrase, c.annotation, c.source_id, c.group) for c in copies] == [
        ("Zwei fi", Annotation(2), "b", "topic"),
        ("Drei fi", Annotation(3), "c", "topic"),
        ("Drei zh", Annotation(3), "c", "topic"),
    ]
    assert len({copy.sentence.id for copy in copies} - {"a", "b", "c"}) == 3


def test_failed_unchanged_and_leaking_copies_are_told_apart():
    translator = Marking(Fails=None, Loops="ja " * 300, Same="Same", Leaks="Scored")
    train = [example(phrase, phrase, 2) for phrase in ("Fails", "Loops", "Same", "Leaks", "Good")]
    reports = Reports()
    fold = RoundTrip(translator, PIVOTS).augment(Fold(train, [example("s", "Scored", 2)]), reports)
    assert [copy.sentence.phrase for copy in fold.train[5:]] == ["Same", "Good fi"]
    assert reports == {"round_trips_added": 2, "round_trips_unchanged": 1, "round_trips_failed": 2}


@pytest.mark.parametrize("protocol", ["dev", "cv"])
def test_no_round_trip_of_a_held_out_sentence_reaches_training(
    protocol, configure, monkeypatch, tmp_path
):
    trained, scored = [], []
    fit = Majority.fit
    monkeypatch.setattr(Majority, "fit", lambda *a: trained.append(a[1]) or fit(*a))
    monkeypatch.setattr(Majority, "diagnose", lambda _, rows, monitor: scored.append(rows))
    monkeypatch.setattr(PublishedRoundTrips, "round_trips", Marking().round_trips)
    monkeypatch.chdir(tmp_path)
    options = ["model=majority", "name=m", "data=sample", "augment=round_trip"]
    run_experiment(configure(*options, f"protocol={protocol}"), tmp_path)

    assert len(trained) == (5 if protocol == "cv" else 1)
    for train, held_out in zip(trained, scored, strict=True):
        assert not any(row.source_id for row in held_out)
        inner = hold_out(train, 0.2, seed=0)
        for rows, unseen in ((train, held_out), (inner.train, inner.scored)):
            forbidden = {f"{row.sentence.phrase} {pivot}" for row in unseen for pivot in PIVOTS}
            assert unseen and any(row.source_id for row in rows)
            assert not forbidden & {row.sentence.phrase for row in rows}


@pytest.mark.parametrize("name", ["lr_top75", "lr_top200", "lr_allfeat_aug", "rf_allfeat_aug"])
def test_a_model_switches_augmentation_on_unless_told_otherwise(name, configure):
    assert isinstance(build(configure(f"model={name}").augment).translator, PublishedRoundTrips)
    assert not configure(f"model={name}", "augment=none").augment
    google = configure(f"model={name}", "augment/translator=google")
    assert isinstance(build(google.augment).translator, GoogleTranslator)


def test_there_is_no_augmentation_by_default(configure):
    assert not configure().augment


def test_the_published_round_trips_cover_the_train_split(shared):
    train = datasets.stage().splits["train"]
    reports = Reports()
    RoundTrip(PublishedRoundTrips(), PIVOTS).augment(Fold(train, []), reports)
    assert (reports["round_trips_added"], reports["round_trips_failed"]) == (965 + 233, 0)


def test_a_corpus_id_does_not_get_another_sentence_a_round_trip(shared, caplog):
    corpus = next(row for row in datasets.stage().splits["train"] if row.annotation.count > 1)
    fold = Fold([example(corpus.sentence.id, "Anna liest und Ali malt.", 2)], [])
    assert RoundTrip(PublishedRoundTrips(), PIVOTS).augment(fold) == fold
    assert "training without augmentation" in caplog.text
    with pytest.raises(Unavailable, match="no round trip"):
        RoundTrip(PublishedRoundTrips(), PIVOTS, strict=True).augment(fold)


class TranslationPage(BaseHTTPRequestHandler):
    """Answers with the text and its target language, after the faults planned for that request."""

    def do_GET(self):
        server, query = self.server, parse_qs(urlsplit(self.path).query)
        text, target = query["q"][0], query["tl"][0]
        server.asked[text, target] += 1
        fault = server.plan(text, server.asked[text, target])
        if fault == "hang":
            server.closing.wait()
            return
        pages = {"junk": "<html>Are you a robot?", "empty": '<div class="result-container"></div>'}
        if fault is None:
            server.answered[text, target] += 1
        self.send_response(fault if isinstance(fault, int) else 200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.end_headers()
        page = pages.get(fault, f'<div class="result-container">{text} {target}</div>')
        self.wfile.write(page.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch, tmp_path):
    server = ThreadingHTTPServer(("127.0.0.1", 0), TranslationPage)
    server.asked, server.answered, server.closing = Counter(), Counter(), threading.Event()
    server.plan = lambda text, attempt: None
    server.url = f"http://127.0.0.1:{server.server_port}"
    monkeypatch.setitem(BASE_URLS, "GOOGLE_TRANSLATE", server.url)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("STAGE_LAB_CACHE", str(tmp_path / "cache"))
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    yield server
    server.closing.set()
    server.shutdown()
    server.server_close()


@pytest.mark.parametrize("fault", [429, 500, "hang", "junk", "empty"])
def test_a_fault_is_retried_within_bounds_and_never_stored(fault, server):
    google = GoogleTranslator(timeout_seconds=1, pause_seconds=0, retries=1)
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


def test_an_unknown_language_is_named(server):
    with pytest.raises(StageLabError, match="no pair de-xx"):
        GoogleTranslator().translate(["Satz"], "de", "xx")


def test_a_killed_run_resumes_and_asks_for_nothing_twice(server, sample, tmp_path):
    faults = {3: 429, 7: "hang", 12: "junk", 20: "empty", 40: 429, 50: "junk"}
    wanted = sum(row.annotation.count >= 3 for row in sample["train"])
    kill_at = wanted + 10  # On the way back from Finnish.
    script = (
        "from deep_translator.constants import BASE_URLS;"
        f"BASE_URLS['GOOGLE_TRANSLATE'] = '{server.url}';"
        "from stage_lab.__main__ import main; main()"
    )
    options = [
        *("model=majority", "data=sample", "augment=round_trip", "augment/translator=google"),
        *("augment.translator.pause_seconds=0", "augment.translator.timeout_seconds=2"),
        *("augment.pivots.fi=3", "hydra.run.dir=run"),
    ]

    def plan(text, attempt):
        if server.asked.total() == kill_at:
            process.kill()
            return "hang"
        return faults.get(server.asked.total())

    def start():
        line = [sys.executable, "-c", script, *options]
        return subprocess.Popen(line, cwd=tmp_path, stderr=subprocess.PIPE, text=True)

    server.plan = plan
    process = start()
    process.communicate(timeout=300)
    assert process.returncode != 0 and wanted < len(server.answered) < 2 * wanted

    _, notices = start().communicate(timeout=300)
    assert f"Added {2 * wanted} round trips" in notices
    assert list(server.answered.values()) == [1] * 4 * wanted
    assert "mae" in json.loads((tmp_path / "run" / "metrics.json").read_text())
