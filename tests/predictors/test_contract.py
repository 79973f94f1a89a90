"""What every predictor promises. A new YAML file in conf/model/ is covered by itself.

A config that only varies another one is fitted once. The others are also fitted again.
"""

import functools
import pickle

import joblib
import numpy as np
import pytest
import torch
import yaml
from chat_stand_ins import save_tiny_chat_model
from tiny_models import save_tiny_model
from unpickling import watch_unpickling

from stage_lab.backends.amr import AmrlibParser
from stage_lab.lab.runs.config import CONFIG_FOLDER
from stage_lab.predictors.base import Predictor
from stage_lab.predictors.feature_classifier import FeatureClassifier
from stage_lab.types import Sentence

pytestmark = pytest.mark.slow

MODELS = sorted(path.stem for path in (CONFIG_FOLDER / "model").glob("*.yaml"))
ODD_PHRASES = [
    "",
    "   ",
    "\\newline",
    "Ja",
    "... !",
    "\u200b",
    " • Wir \u200b lesen  \\newline ein\u00a0Buch\r\nund Zei\u00adtungen. ",
    "<script>alert(1)</script> =1+1 😀 中文 (",
    "Anna und Ali lesen im Park, " * 12 + "sagt er.",
]


def varies_another(name):
    defaults = yaml.safe_load((CONFIG_FOLDER / f"model/{name}.yaml").read_text()).get(
        "defaults", []
    )
    return any(str(default).partition("@")[0] in MODELS for default in defaults)


def graph_of(sentence):
    """A made-up AMR graph that grows with the sentence."""
    roles = ["ARG0", "ARG1", "location", "time", "mod"][: len(sentence.tokens) // 2]
    return "(s / say-01 " + " ".join(f":{r} (x{i} / thing)" for i, r in enumerate(roles)) + ")"


@pytest.fixture(scope="module", autouse=True)
def stand_ins():
    """Only the corpus has published graphs, and a real parser is a large download."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("stage_lab.augment.unlabelled.everyday.SENTENCES", 200)
        patch.setattr(AmrlibParser, "analyse", lambda _, sentences: list(map(graph_of, sentences)))
        yield


@pytest.fixture(scope="module")
def members(small_predictor, train, tmp_path_factory):
    folder = tmp_path_factory.mktemp("members")
    for name in ("light", "conjunction"):
        small_predictor(name).fit(train).save(folder / name)
    return folder / "light", folder / "conjunction"


@pytest.fixture
def make(small_predictor, request, tmp_path):
    """Builds a model, with the settings that it cannot run without in a test."""

    def make(name):
        needed = []
        if name == "ensemble":
            needed = ["model.members=[{},{}]".format(*request.getfixturevalue("members"))]
        if name == "student":
            needed = [f"model.teacher={request.getfixturevalue('members')[0]}"]
        if name == "llm":
            needed = [f"model.chat_model={save_tiny_chat_model(tmp_path / 'chat')}"]
        return small_predictor(name, *needed)

    return make


@pytest.fixture(scope="module")
def train(sample):
    return sample["train"][::5]


@pytest.fixture(scope="module")
def sentences(sample):
    odd = [Sentence.from_phrase(f"odd{i}", phrase) for i, phrase in enumerate(ODD_PHRASES)]
    return [example.sentence for example in sample["test"][:12]] + odd


def answers(annotations):
    return [(a.count, a.spans, a.rules) for a in annotations]


def assert_valid(sentences, predictions):
    for sentence, prediction in zip(sentences, predictions, strict=True):
        assert type(prediction.count) is int and prediction.count >= 1
        if prediction.spans is not None:
            assert len(prediction.spans) == (prediction.count if prediction.count > 1 else 0)
            for span in prediction.spans:
                assert span and list(span) == sorted(set(span))
                assert all(type(i) is int and 0 <= i < len(sentence.tokens) for i in span)
        if prediction.count_probabilities:
            assert sum(prediction.count_probabilities) == pytest.approx(1, abs=1e-4)
    assert len({prediction.spans is None for prediction in predictions}) == 1


@pytest.mark.parametrize("architecture", ["bert", "t5", "mbart", "llama"])
@pytest.mark.parametrize("name", ["best", "bert_pos"])
def test_any_architecture_reads_the_whole_sentence(
    name, architecture, small_predictor, tiny_encoder, train, sentences, tmp_path
):
    encoder = save_tiny_model(architecture, tiny_encoder, tmp_path / "encoder")
    # With no tags, only the encoder can tell the two sentences below apart.
    own = "model.training.lora_rank=2" if name == "best" else "model.use_pos=false"
    model = small_predictor(name, f"model.encoder={encoder}", own)
    assert_contract(model, train, sentences, tmp_path)
    pair = [Sentence.from_phrase("", f"Wir lesen ein {word}") for word in ("Buch", "Haus")]
    one, other = model.predict(pair)
    assert one.count_probabilities != other.count_probabilities
    if name == "best":
        one, other = model.beliefs(pair)
        assert one.member[0] != other.member[0], "the first word does not know the last"
        model.convert_to_int8(sentences[:4])
        assert model.beliefs(pair)[0].counts == pytest.approx(one.counts, abs=0.01)


def assert_contract(model, train, sentences, tmp_path):
    settings = model.settings()
    predictions = model.fit(train).predict(sentences)
    assert_valid(sentences, predictions)
    assert model.settings() == settings, "fit changed the settings"
    assert model.predict([]) == []
    alone = [model.predict([sentence])[0] for sentence in sentences]
    assert answers(alone) == answers(predictions), "the batch matters"

    model.save(tmp_path / "model")
    with watch_unpickling() as unpickled:
        reloaded = Predictor.load(tmp_path / "model")
        repeated = reloaded.predict(sentences)
    assert unpickled == [] and type(reloaded) is type(model)
    assert repeated == predictions, "saving changed the answers"
    return predictions


@pytest.mark.parametrize("name", MODELS)
def test_the_contract(name, make, sample, train, sentences, tmp_path):
    """One test for each config, so that no second worker has to fit it too."""
    model = make(name)
    predictions = assert_contract(model, train, sentences, tmp_path)
    if isinstance(model, FeatureClassifier):
        used = [name for name, group in model.groups_.items() if group.names_]
        assert used and used == model.features, "a feature group takes no part"
    if not varies_another(name):
        refitted = make(name).fit(sample["train"][1::12]).fit(train)
        assert answers(refitted.predict(sentences)) == answers(predictions), (
            "fit does not start afresh"
        )


@pytest.mark.parametrize(
    ("save", "load"),
    [
        (lambda file: pickle.dump([1], file), lambda file: pickle.load(file)),
        (lambda file: pickle.dump(np.ones(1), file), lambda file: pickle.Unpickler(file).load()),
        (functools.partial(torch.save, torch.ones(1)), torch.load),
        (functools.partial(torch.save, [1]), functools.partial(torch.load, weights_only=True)),
        (functools.partial(joblib.dump, [1], compress=1), joblib.load),
        (lambda file: np.save(file, [{}]), functools.partial(np.load, allow_pickle=True)),
    ],
    ids=["pickle", "Unpickler", "torch", "torch weights_only", "joblib", "numpy"],
)
def test_each_way_to_unpickle_would_be_noticed(save, load, tmp_path):
    with (tmp_path / "state").open("wb") as file:
        save(file)
    with (tmp_path / "state").open("rb") as file, watch_unpickling() as unpickled:
        load(file)
    assert unpickled
