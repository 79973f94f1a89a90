"""One client cannot stall the rest. These tests count work, and not time."""

import json
import logging
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests
from served import CLAUSES, LIST, PLAIN, Served, checker

from stage_lab.advice.settings import Settings
from stage_lab.checker.checker import Checker
from stage_lab.checker.long_sentences import LONGEST_WHOLE, predict_in_pieces
from stage_lab.checker.server.api import create_app
from stage_lab.checker.server.shared_checker import TOKENS_PER_TURN
from stage_lab.documents.document import Document
from stage_lab.types import Annotation, Sentence

pytestmark = pytest.mark.slow

ENDLESS = "Er geht, " + "er geht, " * 97 + "er geht heim."


class Recorder:
    """A slow model that counts one statement, and keeps the batches that it was given."""

    def __init__(self):
        self.batches, self.started = [], threading.Event()

    def predict(self, sentences):
        self.batches.append(sentences)
        self.started.set()
        time.sleep(0.06)
        return [Annotation(1, ())] * len(sentences)


@pytest.fixture
def model():
    return Recorder()


@pytest.fixture
def server(model):
    with Served(create_app(Checker(model))) as server:
        yield server


def post(server, text):
    return requests.post(f"{server.url}/api/check", json={"text": text}).json()["findings"]


@pytest.mark.parametrize("text", [f"{ENDLESS} " * 8, "Anna lacht\n" * 600], ids=["long", "lines"])
def test_a_short_text_passes_two_long_ones(server, model, text):
    with ThreadPoolExecutor(2) as pool:
        long_ones = [pool.submit(post, server, text) for _ in range(2)]
        assert model.started.wait(120)
        assert [finding["text"] for finding in post(server, PLAIN)] == [PLAIN]
        assert not any(answer.done() for answer in long_ones)
        assert long_ones[0].result() == long_ones[1].result() != []
    sizes = [[len(sentence.tokens) for sentence in batch] for batch in model.batches]
    assert max(map(max, sizes)) <= LONGEST_WHOLE and max(map(sum, sizes)) < 2 * TOKENS_PER_TURN


@pytest.mark.parametrize("sent", [None, -100], ids=["during the check", "during the upload"])
def test_work_stops_quietly_when_a_client_leaves(server, model, caplog, sent):
    body = json.dumps({"text": f"{ENDLESS} " * 200})
    head = f"Host: localhost\r\nContent-Type: application/json\r\nContent-Length: {len(body)}"
    with socket.create_connection(("127.0.0.1", server.port)) as client:
        client.sendall(f"POST /api/check HTTP/1.1\r\n{head}\r\n\r\n{body[:sent]}".encode())
        assert sent or model.started.wait(120)
    assert len(post(server, PLAIN)) == 1
    server.stop()  # Waits for every request to end.
    assert len(model.batches) < 50
    assert not [record for record in caplog.records if record.levelno >= logging.WARNING]


def test_stopping_the_server_stops_its_checks(server, model):
    with ThreadPoolExecutor(1) as pool:
        answer = pool.submit(post, server, f"{ENDLESS} " * 200)
        assert model.started.wait(120)
        server.stop()
        assert isinstance(answer.exception(), requests.ConnectionError) and len(model.batches) < 50


def test_small_batches_change_no_finding():
    text = f"{CLAUSES} {LIST}\nAnna kauft\nBrot.\n" * 5 + "Anna lacht\nTom singt\n" * 20
    steps = list(checker().stream([(Document.plain(text), Settings())], 1, size=20))
    assert [finding for step in steps for _, finding in step] == checker().analyze(text)
    assert len(steps) > 10


def test_a_very_long_sentence_gets_all_its_statements():
    sentence = Sentence.from_phrase("1", ENDLESS)
    short = Sentence.from_phrase("2", CLAUSES)
    long, whole = predict_in_pieces(checker().predictor, [sentence, short])
    assert [whole] == checker().predictor.predict([short])
    assert len(long.spans) == long.count > 6
    assert 170 < max(map(max, long.spans)) < len(sentence.tokens)
