"""`model=llm` without a server: settings, examples, reading replies, and the local model."""

import json
from dataclasses import replace

import pytest
from chat_stand_ins import TEMPLATE, THINKING_TEMPLATE, save_tiny_chat_model
from hypothesis import given
from hypothesis import strategies as st

from stage_lab.backends.chat_local import LocalChat
from stage_lab.errors import StageLabError
from stage_lab.lab.runs.config import build
from stage_lab.predictors.llm import PromptedLLM
from stage_lab.predictors.llm.answers import read_count, read_spans, read_yes_no, write_spans
from stage_lab.predictors.llm.prompt import Prompt
from stage_lab.predictors.llm.wording import read_wording
from stage_lab.support.cache import caching_disabled
from stage_lab.types import Annotation, Sentence

V1 = read_wording("v1")
SENTENCE = Sentence.from_phrase("1", "Sie kauft ein rotes Auto.")


@pytest.fixture(scope="module")
def tiny_chat_model(tmp_path_factory):
    return save_tiny_chat_model(tmp_path_factory.mktemp("chat"))


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ([], "set model.chat_model=NAME .* model.base_url=URL"),
        (["model.base_url=http://127.0.0.1/v1"], "set model.chat_model=NAME"),
        (["model.base_url=127.0.0.1:8000"], "no URL"),
        (["model.base_url=http://127.0.0.1:port"], "no URL"),
        (["model.base_url='http://me:secret@127.0.0.1/v1'"], "STAGE_LAB_LLM_KEY"),
        (["model.base_url='http://127.0.0.1/v1?key=secret'"], "STAGE_LAB_LLM_KEY"),
        (["model.chat_model=m", "model.task=span"], "count, spans"),
        (["model.chat_model=m", "model.prompts=../v1"], "choose from: v1"),
        (["model.chat_model=m", "model.concurrency=0"], "model.concurrency"),
        (["model.chat_model=m", "model.max_tokens=many"], "model.max_tokens"),
        (["model.chat_model=m", "model.timeout=0"], "model.timeout"),
        (["model.chat_model=m", "model.reasoning=maybe"], "model.reasoning .* boolean"),
    ],
)
def test_bad_settings_say_what_to_set(configure, sample, overrides, message):
    with pytest.raises(StageLabError, match=message) as caught:
        build(configure("model=llm", *overrides).model, "model").fit(sample["train"]).predict([])
    assert "secret" not in str(caught.value)


def test_no_switches_reasoning_off(configure):
    assert build(configure("model=llm", "model.reasoning=no").model, "model").reasoning is False


def test_shots_are_original_training_rows_of_every_size(sample):
    train = sample["train"][:60]
    copies = [replace(e, source_id=e.sentence.id) for e in sample["train"][60:]]
    counts = {e.sentence: e.annotation.count for e in train}
    shots = PromptedLLM("m").fit(train + copies).shots_
    assert all(answer == str(counts[sentence]) for sentence, answer in shots)
    assert sorted(min(int(answer), 3) for _, answer in shots) == [1, 1, 2, 2, 3, 3]
    assert PromptedLLM("m", seed=1).fit(train + copies).shots_ != shots


def test_span_shots_skip_rows_without_spans(sample):
    train = [replace(e, annotation=Annotation(e.annotation.count)) for e in sample["train"]]
    assert PromptedLLM("m", task="spans").fit(train).shots_ == []


def test_words_keep_their_corpus_numbers():
    sentence = Sentence.from_phrase("1", " Der  Fahr-stuhl \\newline {hält}\r\nan.")
    question = Prompt(V1, "spans", reasoning=False).question(sentence)
    assert question.splitlines()[0] == "Sentence: 1:Der 3:Fahrstuhl 5:{hält} an."


@pytest.mark.parametrize(
    ("reply", "count"),
    [
        ("2", 2),
        (" **2**.\n", 2),
        ("2 Aussagen", 2),
        ("0", 1),
        ("2\n\nRule 3 applies to word 4.", 2),
        ("1\nThat was the verb. Now rotes.\n**Answer:** 2", 2),
        ("Answer: 1\nNo, wait.\nFinal answer:\n3", 3),
        ("<think>Answer: 1</think>2", 2),
        ("", None),
        ("2 or 3", None),
        ("2\n3", None),
        ("2.5", None),
        ("-2", None),
        ("1. Sie kauft\n2. rotes", None),
        ("6", None),
    ],
)
def test_reading_a_count(reply, count):
    assert read_count(reply, SENTENCE) == (count and Annotation(count))


@pytest.mark.parametrize(
    ("reply", "spans"),
    [
        ("[[3], [4, 0, 1, 1]]", ((0, 1, 4), (3,))),
        ("```json\n[\n [0, 1],\n [1, 3]\n]\n```", ((0, 1), (1, 3))),
        ("Here you are:\n[[0], [1]]", ((0,), (1,))),
        ('"None"', ()),
        ("[]", ()),
        ("[[0, 1]]", ()),
        ("[0, 1]", None),
        ("[[0], [5]]", None),
        ("[[0], [-1]]", None),
        ("[[0], [true]]", None),
        ("[[0], []]", None),
        ("[[0], [0]]", None),
        ("[[0], [1", None),
        pytest.param("[" * 100_000, None, id="deep"),
    ],
)
def test_reading_spans(reply, spans):
    expected = None if spans is None else Annotation(max(len(spans), 1), spans)
    assert read_spans(reply, SENTENCE) == expected


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        ("Yes, it does.", True),
        ("Nein", False),
        ("No doubt it does", None),
        ("yes or no", None),
        ("No.\nOr rather...\nAnswer: yes", True),
    ],
)
def test_reading_yes_or_no(reply, answer):
    assert read_yes_no(reply) is answer


@given(st.text() | st.lists(st.lists(st.integers(-1, 6), max_size=3), max_size=4).map(json.dumps))
def test_any_reply_gives_valid_spans_or_none(reply):
    if found := read_spans(reply, SENTENCE):
        assert found.count == max(len(found.spans), 1) and len(found.spans) != 1
        assert all(span and set(span) <= set(range(5)) for span in found.spans)


def test_the_examples_answers_read_back(sample):
    for example in sample["train"]:
        found = read_spans(write_spans(example), example.sentence)
        assert set(found.spans) == set(example.annotation.spans)


@pytest.mark.parametrize("template", [TEMPLATE, THINKING_TEMPLATE], ids=["plain", "thinking"])
def test_the_prefix_is_read_once_and_changes_no_reply(template, tmp_path, sample, monkeypatch):
    import torch
    from transformers import GenerationMixin

    tiny_chat_model = save_tiny_chat_model(tmp_path, template)
    shots = PromptedLLM("m").fit(sample["train"]).shots_
    prompts = [Prompt(V1, "count", False, chosen) for chosen in (shots, shots[:2], [])]
    requests = [p.messages(p.question(e.sentence)) for p in prompts for e in sample["test"][:10]]
    with caching_disabled():
        chat = LocalChat(tiny_chat_model, "cpu")
    read, generate = [], GenerationMixin.generate

    def note_length(module, inputs):
        if isinstance(module, torch.nn.Embedding):
            read.append(inputs[0].shape[1])

    def generate_afresh(*arguments, cache, **options):
        return generate(*arguments, **options)

    with torch.nn.modules.module.register_module_forward_pre_hook(note_length):
        reused = [chat.reply(request, 6) for request in requests]
    assert sum(length > 100 for length in read) == len(prompts)

    monkeypatch.setattr(GenerationMixin, "generate", generate_afresh)
    assert [chat.reply(request, 6) for request in requests] == reused
    assert len({reply.text for reply in reused}) > 1
    assert {reply.cut_off for reply in reused} == {True, False}


@pytest.mark.parametrize(
    ("flaw", "message"),
    [
        ({"template": None}, "no chat template"),
        ({"template": "{{ raise_exception('no system role') }}"}, "no system role"),
        ({"context": 64}, "reads 64 tokens"),
    ],
)
def test_an_unfit_local_model_is_refused(tmp_path, sample, flaw, message):
    predictor = PromptedLLM(save_tiny_chat_model(tmp_path, **flaw)).fit(sample["train"])
    with pytest.raises(StageLabError, match=message):
        predictor.predict([SENTENCE])


def test_pickled_weights_are_not_loaded(tmp_path, sample):
    import torch
    from safetensors.torch import load_file

    predictor = PromptedLLM(save_tiny_chat_model(tmp_path)).fit(sample["train"])
    torch.save(load_file(tmp_path / "model.safetensors"), tmp_path / "pytorch_model.bin")
    (tmp_path / "model.safetensors").unlink()
    with pytest.raises(StageLabError, match="safetensors"):
        predictor.predict([SENTENCE])
