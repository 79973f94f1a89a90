import functools
from collections import defaultdict
from unittest.mock import patch

import pytest

from stage_lab.corpus.protocols import hold_out
from stage_lab.errors import StageLabError
from stage_lab.metrics.scores import score
from stage_lab.monitor import Monitor
from stage_lab.predictors.base import Predictor
from stage_lab.predictors.neural.onnx_runtime import OnnxNetwork
from stage_lab.predictors.saved.export import export_model
from stage_lab.support.cache import cache_folder

BY_HEART = {"epochs": 40, "learning_rate": 5e-3, "validation_share": 0, "batch_size": 7}


class Recorder(Monitor):
    def __init__(self, interrupt_at=None):
        self.curves, self.notes, self.interrupt_at = defaultdict(list), {}, interrupt_at

    def metric(self, name, value, step=0):
        self.curves[name].append(value)
        if step == self.interrupt_at:
            raise KeyboardInterrupt

    def note(self, name, value):
        self.notes[name] = value


@pytest.fixture(scope="module")
def few(sample):
    return sample["train"][::14]


@pytest.fixture(scope="module")
def memorised(small_predictor, few, tmp_path_factory):
    """The folder of a model that has seen `few` many times."""

    @functools.cache
    def memorised(name):
        model = small_predictor(name)
        model.training.update(BY_HEART)
        if name == "bert_pos_spans":
            model.count_model, model.training["epochs"] = str(memorised("bert_pos")), 60
        if name == "joint":
            # Its defaults soften its certainty and split when in doubt.
            model.temperature, model.decoder = 1, {}
            model.training.update(epochs=70, head_learning_rate=None)
        with patch("stage_lab.predictors.neural.training.save_checkpoint"):
            model.fit(few).save(folder := tmp_path_factory.mktemp(name))
        return folder

    return memorised


def scores_on(model, examples):
    return score(examples, model.predict([example.sentence for example in examples]))


@pytest.mark.slow
@pytest.mark.parametrize("name", ["bert_pos", "bert_pos_spans", "head_tagger", "joint"])
def test_learns_a_small_set_by_heart_and_so_does_its_int8_copy(name, memorised, few, tmp_path):
    model, oracle = Predictor.load(memorised(name)), Recorder()
    scores = scores_on(model, few)
    model.diagnose(few, oracle)
    # The head tagger cannot pass the expansion of the gold heads. The span model's own count
    # model would train for one epoch, so its counts must come from the given one.
    assert scores["accuracy"] > 0.9 * oracle.curves.get("oracle_accuracy", [1])[0] > 0.8
    if name != "bert_pos":
        assert scores["jaccard"] > 0.9 * oracle.curves.get("oracle_jaccard", [1])[0] > 0.4

    export_model(str(memorised(name)), tmp_path / "int8")
    int8 = Predictor.load(tmp_path / "int8")
    assert not list((tmp_path / "int8").rglob("weights.safetensors"))
    assert scores_on(int8, few) == pytest.approx(scores, abs=0.04)
    sentences = [example.sentence for example in few]
    for sentence, together in zip(sentences, int8.predict(sentences), strict=True):
        [alone] = int8.predict([sentence])
        assert (alone.count, alone.spans) == (together.count, together.spans)


@pytest.mark.slow
def test_an_export_that_disagrees_is_not_written(memorised, tmp_path, monkeypatch):
    run = OnnxNetwork.__call__
    monkeypatch.setattr(OnnxNetwork, "__call__", lambda *a: {k: -v for k, v in run(*a).items()})
    with pytest.raises(StageLabError, match="agrees with it on only"):
        export_model(str(memorised("bert_pos")), tmp_path / "int8")
    assert not (tmp_path / "int8").exists()


def test_a_resumed_training_ends_like_an_unbroken_one(small_predictor, sample):
    def train(monitor):
        model = small_predictor("bert_pos", "model.training.epochs=3", "model.training.patience=9")
        return model.fit(sample["train"][::3], monitor).predict(
            [e.sentence for e in sample["test"]]
        )

    unbroken, resumed = Recorder(), Recorder()
    expected = train(unbroken)
    with pytest.raises(KeyboardInterrupt):
        train(Recorder(interrupt_at=2))
    assert train(resumed) == expected
    assert resumed.notes["resumed_after_epoch"] == "2"
    assert resumed.curves == unbroken.curves
    assert not list((cache_folder() / "checkpoints").glob("*.safetensors"))


@pytest.mark.slow
def test_early_stopping_keeps_the_best_epoch(small_predictor, sample):
    model, monitor = small_predictor("bert_pos"), Recorder()
    model.training.update(epochs=40, learning_rate=3e-3, patience=3, validation_share=0.3)
    model.fit(sample["train"], monitor)
    curve = monitor.curves["validation_mae"]
    assert len(curve) == curve.index(min(curve)) + 1 + 3 < 40
    assert scores_on(model, hold_out(sample["train"], 0.3, 0).scored)["mae"] == min(curve)


def test_the_pos_switch_needs_no_parser(small_predictor, few):
    model = small_predictor("bert_pos", "model.use_pos=false", "model.pipeline=absent").fit(few)
    assert model.network_.classifier.in_features == model.network_.width


def test_light_learns_beyond_its_training_rows(small_predictor, sample):
    model = small_predictor("light", "model.epochs=8").fit(sample["train"])
    scores = scores_on(model, sample["test"])
    assert scores["accuracy"] > 0.7 and scores["jaccard"] > 0.5
