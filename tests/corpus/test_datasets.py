import functools
import hashlib
import http.server
import socket
import threading
import zipfile
from dataclasses import replace

import pytest

from stage_lab.backends import spacy_pipelines
from stage_lab.corpus import datasets
from stage_lab.corpus.download import cached_path, fetch
from stage_lab.corpus.protocols import hold_out, without
from stage_lab.errors import StageLabError, Unavailable
from stage_lab.lab.runs.config import build

SHA256 = hashlib.sha256(b"rows").hexdigest()


@pytest.fixture
def server(tmp_path, monkeypatch):
    """A mirror on loopback that serves `tmp_path`, and an empty cache."""
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as httpd:
        threading.Thread(target=httpd.serve_forever, args=[0.01], daemon=True).start()
        url = f"http://127.0.0.1:{httpd.server_port}"
        monkeypatch.setenv("STAGE_LAB_MIRROR", url)
        monkeypatch.setenv("STAGE_LAB_CACHE", str(tmp_path / "cache"))
        yield url
        httpd.shutdown()


def ids(examples):
    return {example.sentence.id for example in examples}


def topics(examples):
    return {example.sentence.topic for example in examples}


def test_a_download_is_cached_and_a_damaged_copy_replaced(server, tmp_path):
    (tmp_path / "a.csv").write_bytes(b"rows")
    fetch("a.csv", SHA256).write_bytes(b"damaged")
    assert fetch("a.csv", SHA256).read_bytes() == b"rows"
    (tmp_path / "a.csv").unlink()
    assert fetch("a.csv", SHA256).read_bytes() == b"rows"


def test_a_bad_checksum_stops_even_auto(server, tmp_path):
    name = f"{datasets.STAGE_FOLDER}/train.csv"
    (tmp_path / name).parent.mkdir(parents=True)
    (tmp_path / name).write_bytes(b"other rows")
    with pytest.raises(StageLabError, match="wrong SHA-256"):
        datasets.auto()
    assert not cached_path(name).exists()


def test_auto_falls_back_to_the_sample_and_says_so(server, caplog):
    with pytest.raises(Unavailable, match="answered 404"):
        datasets.stage()
    assert datasets.auto().name == "sample"
    assert "bundled sample" in caplog.text


def test_an_unreachable_host_is_named(monkeypatch):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        monkeypatch.setenv("STAGE_LAB_MIRROR", f"http://127.0.0.1:{unused.getsockname()[1]}")
        with pytest.raises(Unavailable, match=r"cannot reach http://127\.0\.0\.1"):
            fetch("a.csv", SHA256)


def test_a_pipeline_comes_from_the_release_or_one_line_says_what_to_install(
    server, tmp_path, monkeypatch
):
    monkeypatch.setattr(spacy_pipelines, "RELEASES", server)
    monkeypatch.setenv("PATH", "")
    name, release = "de_dep_news_sm", "de_dep_news_sm-3.8.0"
    monkeypatch.setitem(spacy_pipelines.WHEEL_SHA256, name, SHA256)
    with pytest.raises(Unavailable, match=f"python -m spacy download {name}"):
        spacy_pipelines.pipeline_folder(name)
    (tmp_path / release).mkdir()
    with zipfile.ZipFile(tmp_path / release / f"{release}-py3-none-any.whl", "w") as wheel:
        wheel.writestr(f"{name}/{release}/config.cfg", "[nlp]")
    with pytest.raises(StageLabError, match="wrong SHA-256"):
        spacy_pipelines.pipeline_folder(name)
    sha256 = hashlib.sha256((tmp_path / wheel.filename).read_bytes()).hexdigest()
    monkeypatch.setitem(spacy_pipelines.WHEEL_SHA256, name, sha256)
    assert (spacy_pipelines.pipeline_folder(name) / "config.cfg").read_text() == "[nlp]"


def test_the_sample_is_well_formed(sample):
    assert not topics(sample["train"]) & topics(sample["test"] + sample["eval"])
    for example in (example for split in sample.values() for example in split):
        assert example.annotation.count > 0
        assert example.training_spans == example.annotation.spans


def test_the_corpus_has_its_published_size(shared):
    sizes = {split: len(rows) for split, rows in datasets.stage().splits.items()}
    assert (sizes["train"], sizes["test"], sizes["eval"]) == (2944 - 449, 416, 878)


@pytest.mark.parametrize(("protocol", "n_scored"), [("dev", 416), ("cv", 2932), ("final", 878)])
def test_no_protocol_trains_on_what_it_scores(shared, configure, protocol, n_scored):
    folds = build(configure(f"protocol={protocol}").protocol).folds(datasets.stage())
    assert len(ids(e for fold in folds for e in fold.scored)) == n_scored
    for fold in folds:
        assert not ids(fold.train) & ids(fold.scored)
        phrases = [{e.sentence.phrase for e in part} for part in (fold.train, fold.scored)]
        assert not set.intersection(*phrases)
        assert protocol != "cv" or not topics(fold.train) & topics(fold.scored)


def test_a_repeat_under_another_id_is_not_trained_on(sample):
    first, second = sample["train"][:2]
    repeat = replace(first, sentence=replace(first.sentence, id="new"))
    assert without([repeat, second], [first]) == [second]


def test_early_stopping_holds_out_whole_topics(sample):
    fold = hold_out(sample["train"], 0.2, seed=0)
    assert not topics(fold.train) & topics(fold.scored)
    assert 0.2 <= len(fold.scored) / len(sample["train"]) < 0.3
    assert hold_out(sample["train"][:2], 0.2, seed=0).scored == []


def test_own_files_may_not_share_ids():
    path = str(datasets.SAMPLE_FOLDER / "train.csv")
    with pytest.raises(StageLabError, match="sent-id 900001 is also in"):
        datasets.files(path, path)
