"""What `model=llm` sends to an endpoint on loopback, for each way to build a prompt."""

import re

import pytest
from chat_stand_ins import Endpoint, fails, says

from stage_lab.errors import StageLabError
from stage_lab.predictors.base import Predictor
from stage_lab.predictors.llm import PromptedLLM
from stage_lab.predictors.llm.wording import read_wording
from stage_lab.support.text.words import PlainText
from stage_lab.types import Annotation, Example, Sentence

CAR = Sentence.from_phrase("a", "Sie kauft ein rotes Auto.")
LIST = Sentence.from_phrase("b", "Wir brauchen Mehl, Zucker und Salz.")
OWN = 'system = "Zähle die Sätze, wie in {\\"n\\": 1}."\n[count]\nquestion = "Satz: {text}"\n'


@pytest.fixture
def endpoint(monkeypatch, tmp_path):
    monkeypatch.setenv("STAGE_LAB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    server = Endpoint()
    yield server
    server.close()


@pytest.fixture
def llm(endpoint, sample):
    def llm(train=sample["train"], **settings):
        return PromptedLLM("m", endpoint.url, concurrency=1, **settings).fit(train)

    return llm


def sent(endpoint):
    return [[m["content"] for m in request["messages"]] for request in endpoint.requests]


def test_all_examples_take_a_line_each_in_a_start_that_never_changes(llm, endpoint, sample):
    llm(shots="all").predict([CAR, LIST])
    (system, question), (again, _) = sent(endpoint)
    lines = [f"{PlainText.of(e.sentence).text} = {e.annotation.count}" for e in sample["train"]]
    assert sorted(system.partition("Solved examples:\n")[2].splitlines()) == sorted(lines)
    assert again == system and CAR.phrase in question


def test_similar_examples_follow_the_fixed_start_with_the_closest_last(llm, endpoint, sample):
    twins = {"Er kauft ein blaues Auto.": 2, "Wir brauchen Mehl, Eier und Salz.": 3}
    rows = [Example(Sentence.from_phrase(p, p), Annotation(n)) for p, n in twins.items()]
    llm(sample["train"] + rows, shots=3, similar=True).predict([CAR, LIST])
    assert len({system for system, _ in sent(endpoint)}) == 1
    for (_, question), (phrase, count) in zip(sent(endpoint), twins.items(), strict=True):
        lines = question.partition("\n\n")[0].splitlines()[1:]
        assert len(lines) == 3 and lines[-1] == f"{phrase} = {count}"


@pytest.mark.parametrize(("task", "hint"), [("count", "2"), ("spans", "[[0,1,4],[3]]")])
def test_the_rule_parsers_answer_follows_every_sentence(llm, endpoint, task, hint):
    endpoint.answer = lambda question: says(re.search("<parser: (.+)>", question)[1])
    [answer] = llm(task=task, shots=4, compact=True, rule_hints=True).predict([CAR])
    [(system, question)] = sent(endpoint)
    assert f"Auto. <parser: {hint}>" in question and system.count("<parser: ") == 4
    assert answer.count == 2


def test_an_own_file_is_sent_and_saved_with_the_model(llm, endpoint, tmp_path, monkeypatch):
    (file := tmp_path / "mine.toml").write_text(OWN, "utf-8")
    llm(prompts=str(file), shots=2, similar=True).save(tmp_path / "model")
    file.unlink()
    monkeypatch.setenv("STAGE_LAB_LLM_TRUSTED_URL", endpoint.url)
    Predictor.load(tmp_path / "model").predict([CAR])
    [(system, question)] = sent(endpoint)
    assert system.startswith('Zähle die Sätze, wie in {"n": 1}.\n\nYour task is to count')
    assert question.count(" = ") == 2 and question.endswith(f"\n\nSatz: {CAR.phrase}")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_an_own_file_reads_the_same_as_windows_saves_it(tmp_path, encoding):
    (tmp_path / "a.toml").write_text(OWN, "utf-8")
    (tmp_path / "b.toml").write_text(OWN, encoding, newline="\r\n")
    assert read_wording(str(tmp_path / "b.toml")) == read_wording(str(tmp_path / "a.toml"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Count the statements.", "line 1.* write it like"),
        ("", "holds no text"),
        ('sytsem = "x"', "'sytsem'; choose from: system"),
        ('[count]\nsystem = "x"', r"under \[count\].*'system'"),
        ("system = 3", "system is 3; make it a text"),
        ('count = "x"', r"make it a section \[count\]"),
        ('system = "Read {text}"', "nothing fills {text} in system"),
        ('[count]\nquestion = "{text} {Satz}"', "nothing fills {Satz} in count.question"),
        ('[count]\nquestion = "How many?"', "count.question lacks the sentence"),
        ('[spans]\nline = "{numbered}"', "spans.line lacks {answer}"),
    ],
)
def test_a_slip_in_an_own_file_is_named(tmp_path, text, message):
    (tmp_path / "mine.toml").write_text(text)
    with pytest.raises(StageLabError, match=f"mine.toml.*{message}"):
        read_wording(str(tmp_path / "mine.toml"))


def size(contents):
    return sum(len(content) // 3 + 4 for content in contents)


def drop_oldest_messages(endpoint, context):
    """Like Ollama, it keeps the system message and the last one, and then cuts off tokens."""

    def answer(_):
        system, *others = sent(endpoint)[-1]
        while len(others) > 1 and size([system, *others]) > context:
            del others[0]
        return says("2", usage={"prompt_tokens": min(size([system, *others]), context)})

    endpoint.answer = answer


@pytest.mark.parametrize("shots", [40, "all"])
@pytest.mark.parametrize("share", [0.2, 0.7, 0.99])
def test_a_full_context_stops_the_run_and_its_reply_is_not_kept(llm, endpoint, shots, share):
    model = llm(shots=shots)
    model.predict([LIST])
    drop_oldest_messages(endpoint, int(share * size(sent(endpoint)[0])))
    for _ in range(2):
        with pytest.raises(StageLabError, match=r"context is full.* lower model.shots"):
            model.predict([CAR])
    assert llm(shots=shots, check_context=False).predict([CAR]) == [Annotation(2)]


def test_a_context_with_room_costs_one_more_request(llm, endpoint, sample):
    drop_oldest_messages(endpoint, 4096)
    sentences = [example.sentence for example in sample["test"][:10]]
    assert llm(shots=40).predict(sentences) == [Annotation(2)] * 10
    assert len(endpoint.requests) == 11


def test_a_server_that_refuses_the_longer_prompt_has_dropped_nothing(llm, endpoint):
    endpoint.script = [says("2", usage={"prompt_tokens": 900}), fails(400)]
    assert llm().predict([CAR]) == [Annotation(2)]
