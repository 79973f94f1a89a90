"""`model=llm` against an endpoint on loopback."""

import json
import threading
import time
import traceback
from collections import Counter

import pytest
from chat_stand_ins import DROPS, HANGS, Endpoint, fails, says

from stage_lab import lab
from stage_lab.errors import StageLabError, Unavailable
from stage_lab.monitor import Monitor
from stage_lab.predictors.base import Predictor
from stage_lab.predictors.llm import PromptedLLM
from stage_lab.predictors.llm.known_cases import read_probes
from stage_lab.types import Annotation, Example, Sentence

pytestmark = pytest.mark.slow

KEY = "sk-test-0123456789"
SENTENCE = Sentence.from_phrase("1", "Sie kauft ein rotes Auto.")
MANY = [Sentence.from_phrase(str(n), f"Wir kaufen heute Los Nummer {n}") for n in range(13)]


@pytest.fixture
def endpoint(monkeypatch, tmp_path):
    monkeypatch.setenv("STAGE_LAB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("STAGE_LAB_LLM_KEY", KEY)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("STAGE_LAB_LLM_TRUSTED_URL", raising=False)
    server = Endpoint()
    yield server
    server.close()


@pytest.fixture
def other_host():
    server = Endpoint()
    yield server
    server.close()


@pytest.fixture
def llm(endpoint, sample):
    def llm(**settings):
        chosen = {"chat_model": "m", "base_url": endpoint.url, **settings}
        return PromptedLLM(**chosen).fit(sample["train"])

    return llm


@pytest.fixture
def waits(monkeypatch):
    """The pauses between tries, skipped."""
    seconds = []
    monkeypatch.setattr(time, "sleep", seconds.append)
    return seconds


class Metrics(Monitor, dict):
    def metric(self, name, value, step=0):
        self[name] = value


def diagnosis(predictor, sentences):
    metrics = Metrics()
    predictor.diagnose([Example(sentence, Annotation(1)) for sentence in sentences], metrics)
    return metrics


def test_a_request_holds_the_settings_and_one_sentence(endpoint, llm):
    assert llm(seed=7, shots=2).predict([SENTENCE]) == [Annotation(2)]
    [request] = endpoint.requests
    assert (request["model"], request["seed"], request["temperature"]) == ("m", 7, 0)
    roles = [message["role"] for message in request["messages"]]
    assert roles == ["system", "user", "assistant", "user", "assistant", "user"]
    assert SENTENCE.phrase in request["messages"][-1]["content"]
    assert endpoint.headers[0]["authorization"] == f"Bearer {KEY}"


def test_request_fields_add_and_remove(endpoint, llm):
    llm(request_fields={"max_tokens": None, "max_completion_tokens": 99}).predict([SENTENCE])
    [request] = endpoint.requests
    assert request["max_completion_tokens"] == 99 and "max_tokens" not in request


def test_spans_with_reasoning(endpoint, llm):
    endpoint.script = [says("1. kauft is the verb.\n2. rotes narrows.\nAnswer: [[3], [0, 1, 4]]")]
    found = llm(task="spans", reasoning=True).predict([SENTENCE])
    assert found == [Annotation(2, ((0, 1, 4), (3,)))]
    system, user = endpoint.requests[0]["messages"]
    assert "step by step" in system["content"] and system["content"].count("\nAnswer: ") == 6
    assert "3:rotes" in user["content"]


@pytest.mark.parametrize("fault", [HANGS, DROPS, fails(429), fails(500), fails(503, "<html>")])
def test_a_passing_fault_is_retried(endpoint, llm, waits, fault):
    endpoint.script = [fault]
    predictor = llm(timeout=0.5 if fault == HANGS else 60)
    assert predictor.predict([SENTENCE]) == [Annotation(2)]
    assert endpoint.requests[0] == endpoint.requests[1]
    assert diagnosis(predictor, [SENTENCE]) == {"retry_rate": 0, "fallback_rate": 0}


def test_waits_as_long_as_retry_after_asks(endpoint, llm, waits):
    endpoint.script = [fails(429, headers={"Retry-After": 37})]
    assert llm().predict([SENTENCE]) == [Annotation(2)]
    assert waits == [pytest.approx(37, abs=1)]


@pytest.mark.parametrize(
    ("fault", "message"),
    [(HANGS, "timed out"), (DROPS, "cannot reach"), (fails(429), "429"), (fails(502), "502")],
)
def test_a_lasting_fault_stops_the_run_which_then_resumes(endpoint, llm, waits, fault, message):
    llm().predict(MANY[:3])
    endpoint.script = [fault] * 2
    with pytest.raises(Unavailable, match=message):
        llm(retries=1, timeout=0.5 if fault == HANGS else 60, concurrency=1).predict(MANY)
    assert llm().predict(MANY) == [Annotation(2)] * len(MANY)
    assert len(endpoint.requests) == len(MANY) + 2


UNUSABLE = [
    says(""),
    says(None),
    says("Das weiß ich nicht."),
    says("3", "length"),
    says("3", "content_filter"),
    fails(400, '{"error": {"code": "content_filter", "message": "The prompt was filtered"}}'),
    fails(200, '{"error": {"code": "content_policy_violation"}}'),
    fails(200, '{"choices": [{"mess'),
    fails(200, '{"choices": []}'),
    fails(200, "{}"),
    fails(200, "null"),
    fails(200, ""),
]


@pytest.mark.parametrize("reply", UNUSABLE)
def test_an_unusable_reply_is_retried_once_then_falls_back(endpoint, llm, reply):
    endpoint.script = [reply, reply, reply, says("3"), says("4"), says("5")]
    predictor = llm(concurrency=1)
    assert predictor.predict(MANY[:4]) == [
        Annotation(1, answered=False),
        *map(Annotation, [3, 4, 5]),
    ]
    assert diagnosis(predictor, MANY[:4]) == {"retry_rate": 0.5, "fallback_rate": 0.25}
    assert endpoint.requests[0]["messages"] != endpoint.requests[1]["messages"]


def test_a_cut_off_reply_gets_more_room(endpoint, llm):
    endpoint.script = [says("[[0, 1], [", "length")] * 2
    assert llm(task="spans", max_tokens=10).predict([SENTENCE]) == [
        Annotation(1, (), answered=False)
    ]
    assert [request["max_tokens"] for request in endpoint.requests] == [10, 20]


def test_an_empty_reply_is_not_cached(endpoint, llm):
    endpoint.script = [says("")] * 2
    assert [llm().predict([SENTENCE])[0].count for _ in range(2)] == [1, 2]


@pytest.mark.parametrize(
    "change",
    [{"chat_model": "n"}, {"seed": 1}, {"reasoning": True}, {"request_fields": {"top_p": 0.5}}],
)
def test_the_cache_answers_until_a_setting_changes(endpoint, llm, change):
    llm(shots=0).predict([SENTENCE, SENTENCE])
    llm(shots=0, timeout=5).predict([SENTENCE])
    assert len(endpoint.requests) == 1
    llm(shots=0, **change).predict([SENTENCE])
    assert len(endpoint.requests) == 2


def test_concurrency_is_used_and_bounded(endpoint, llm):
    together, places = threading.Barrier(3, timeout=20), threading.Semaphore(3)

    def answer(question):
        if not places.acquire(blocking=False):
            return fails(400, "too many at once")
        number = int(question.splitlines()[0].split()[-1])
        if number:  # The first request goes alone.
            together.wait()
            endpoint.closing.wait(0.05)  # Leaves a fourth request the time to arrive.
        places.release()
        return says(str(number % 5 + 1))

    endpoint.answer = answer
    counts = [found.count for found in llm(concurrency=3).predict(MANY)]
    assert counts == [number % 5 + 1 for number in range(len(MANY))]


@pytest.mark.parametrize(
    ("response", "message"),
    [
        (fails(401, f"bad key {KEY}"), "STAGE_LAB_LLM_KEY"),
        (fails(403, f"bad key {KEY}"), "STAGE_LAB_LLM_KEY"),
        (fails(404, f"no model m for {KEY}"), "no model m"),
        (fails(200, f"<html>{KEY}", {"Content-Type": "text/html"}), "model.base_url"),
    ],
)
def test_a_wrong_key_or_address_stops_at_once(endpoint, llm, response, message):
    endpoint.answer = lambda question: response
    with pytest.raises(StageLabError, match=message) as caught:
        llm().predict(MANY)
    assert len(endpoint.requests) == 1
    assert KEY not in "".join(traceback.format_exception(caught.value))


def error(status, **fields):
    return fails(status, json.dumps({"error": fields}))


BROKE_OFF = {"message": {"content": "3"}, "finish_reason": "error"}


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (error(200, code=502, message=f"Provider down {KEY}"), r"HTTP 200 .*Provider down \[key\]"),
        (error(429, code="rate_limit_exceeded", message="3 per min"), "3 per min.*concurrency"),
        (fails(200, '{"error": "No model loaded"}'), "No model loaded"),
        (fails(200, json.dumps({"choices": [BROKE_OFF]})), "failed while writing"),
    ],
)
def test_an_error_in_the_body_is_retried_and_then_quoted(endpoint, llm, waits, fault, message):
    endpoint.script = [fault] * 3
    with pytest.raises(Unavailable, match=message):
        llm(retries=1).predict([SENTENCE])
    assert llm(retries=1).predict([SENTENCE]) == [Annotation(2)]


@pytest.mark.parametrize(
    "fault",
    [
        error(429, type="insufficient_quota", code=None, message="Check your plan"),
        error(429, code="project_spend_limit_exceeded", message="Check your plan"),
        error(200, code=402, message="Check your plan"),
    ],
)
def test_a_spent_quota_is_not_retried(endpoint, llm, waits, fault):
    endpoint.script = [fault]
    with pytest.raises(Unavailable, match=r"Check your plan.*add credit"):
        llm().predict(MANY)
    assert len(endpoint.requests) == 1


def test_content_given_as_parts_is_read_without_the_thinking(endpoint, llm):
    thinking = {"type": "thinking", "thinking": [{"type": "text", "text": "4"}]}
    endpoint.script = [says([thinking, {"type": "text", "text": "3"}])]
    assert llm().predict([SENTENCE]) == [Annotation(3)]


def test_a_model_that_spent_its_tokens_on_thinking_gets_more(endpoint, llm, caplog):
    endpoint.script = [says(None, "length")]
    assert llm(max_tokens=10).predict([SENTENCE]) == [Annotation(2)]
    assert [request["max_tokens"] for request in endpoint.requests] == [10, 20]
    assert "raise model.max_tokens" in caplog.text


NEWER_FIELD = error(400, message="Use 'max_completion_tokens' instead.", param="max_tokens")
NO_TEMPERATURE = error(400, message="Unsupported value: 'temperature'", param="temperature")


def test_the_fields_that_a_reasoning_model_rejects_are_changed_once(endpoint, llm, caplog):
    endpoint.script = [NEWER_FIELD, NO_TEMPERATURE]
    assert llm(max_tokens=10).predict(MANY[:2]) == [Annotation(2)] * 2
    assert len(endpoint.requests) == 4 and "may vary" in caplog.text
    last = endpoint.requests[-1]
    assert last["max_completion_tokens"] == 10 and not {"max_tokens", "temperature"} & set(last)


def test_a_field_that_the_user_chose_is_never_dropped(endpoint, llm):
    endpoint.script = [NO_TEMPERATURE]
    with pytest.raises(StageLabError, match="temperature"):
        llm(request_fields={"temperature": 0.5, "max_completion_tokens": 9}).predict([SENTENCE])
    assert "max_tokens" not in endpoint.requests[0]


def test_a_mangled_key_is_refused_unquoted(endpoint, llm, monkeypatch):
    monkeypatch.setenv("STAGE_LAB_LLM_KEY", f"{KEY}\nmore")
    with pytest.raises(StageLabError, match="STAGE_LAB_LLM_KEY") as caught:
        llm().predict([SENTENCE])
    assert KEY not in str(caught.value) and not endpoint.requests


def test_openai_variables_are_ignored(endpoint, other_host, llm, monkeypatch):
    monkeypatch.delenv("STAGE_LAB_LLM_KEY")
    monkeypatch.setenv("OPENAI_BASE_URL", other_host.url)
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "private")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Token: private\nAuthorization: private")
    llm().predict([SENTENCE])
    assert "private" not in str(endpoint.headers) and "authorization" not in endpoint.headers[0]
    with pytest.raises(StageLabError, match="no URL"):
        llm(base_url="").predict([SENTENCE])
    assert not other_host.requests


def test_a_redirect_is_not_followed(endpoint, other_host, llm):
    endpoint.script = [fails(307, headers={"Location": f"{other_host.url}/chat/completions"})]
    with pytest.raises(StageLabError, match="redirect"):
        llm().predict([SENTENCE])
    assert not other_host.requests


def test_a_saved_endpoint_needs_the_users_consent(endpoint, other_host, llm, tmp_path, monkeypatch):
    llm().save(tmp_path / "model")
    for trusted in ("", other_host.url, endpoint.url[:-1]):
        monkeypatch.setenv("STAGE_LAB_LLM_TRUSTED_URL", trusted)
        with pytest.raises(StageLabError, match=f"STAGE_LAB_LLM_TRUSTED_URL={endpoint.url}"):
            Predictor.load(tmp_path / "model")
    assert not endpoint.requests
    monkeypatch.setenv("STAGE_LAB_LLM_TRUSTED_URL", endpoint.url)
    assert Predictor.load(tmp_path / "model").predict([SENTENCE]) == [Annotation(2)]


def test_probes_are_scored_per_rule(endpoint, llm):
    truth = {probe.sentence.phrase.replace("-", ""): probe.applies for probe in read_probes()}

    def answer(question):
        text, rule = question.removeprefix("Sentence: ").splitlines()[:2]
        if "adjective" in rule:
            return says("Yes." if truth[text] else "Nein")
        if "date" in rule:
            return says("No" if truth[text] else "Ja")
        return says("Maybe" if "fragment" in rule else "yes")

    predictor = llm(probes=True)
    predictor.predict([SENTENCE])
    endpoint.answer = answer
    metrics = diagnosis(predictor, [SENTENCE])
    rules = ("adjective", "date", "fragment", "clause", "all")
    assert [metrics[f"accuracy/{rule}"] for rule in rules] == [1, 0, 0.5, 0.5, 0.5]
    assert metrics["fallback_rate"] == pytest.approx(1 / 7)
    assert set(Counter((p.rule, p.applies) for p in read_probes()).values()) == {6}


def test_a_run_survives_every_fault_and_stores_no_key(endpoint, command, tmp_path, sample):
    from mlflow import MlflowClient

    slow_down = fails(429, headers={"Retry-After": "0.1"})
    endpoint.script = [HANGS, slow_down, fails(503), says(""), says(f"Your key is {KEY}", "length")]
    settings = ["model.chat_model=m", f"model.base_url={endpoint.url}", "model.timeout=1"]
    result = command("train", "model=llm", "data=sample", "hydra.run.dir=run", *settings)
    assert result.returncode == 0, result.stderr

    size = len(sample["test"])
    assert f"1 of {size} sentences got no usable reply" in result.stderr
    rows = (tmp_path / "run" / "prediction.csv").read_text().splitlines()[1:]
    assert [row.split(",")[1] for row in rows] == ["1"] + ["2"] * (size - 1)
    for name, printed in {
        "this run": result,
        "llm": command("stage-lab", "compare", "run"),
    }.items():
        assert f"{name} left {1 / size:.1%} of the sentences unanswered" in printed.stdout
    run_id = json.loads((tmp_path / "run" / "run.json").read_text())["run_id"]
    metrics = MlflowClient(f"sqlite:///{tmp_path / 'mlflow.db'}").get_run(run_id).data.metrics
    assert metrics["fallback_rate"] == pytest.approx(1 / size)

    written = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert b"Your key is [key]" in written and KEY.encode() not in written
    assert KEY not in result.stdout + result.stderr


def test_an_unusable_reply_stays_empty_and_its_share_shows(
    endpoint, llm, command, tmp_path, monkeypatch
):
    endpoint.answer = lambda question: says("Tja" if "Nein" in question else "1")
    monkeypatch.setenv("STAGE_LAB_LLM_TRUSTED_URL", endpoint.url)
    llm(shots=0).save(tmp_path / "model")
    (tmp_path / "gold.csv").write_text("sent-id,phrase,num_statements\na,Ja.,1\nb,Nein.,1\n")
    command("stage-lab", "predict", "gold.csv", "--model", "model", "-o", "llm.csv")
    assert (tmp_path / "llm.csv").read_text().splitlines()[1:] == ["a,1,", "b,,"]
    for arguments in (["score", "llm.csv"], ["compare", "llm.csv", "--gold"]):
        assert "llm left 50.0%" in command("stage-lab", *arguments, "gold.csv").stdout

    frame = lab.predict(llm(shots=0), ["Ja.", "Nein."])
    assert list(frame["num_statements"]) == [1, None]
    assert lab.score(frame, frame.assign(num_statements=1)).loc[0, "unanswered"] == 0.5
