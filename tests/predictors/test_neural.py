import functools
from collections import defaultdict
from dataclasses import replace
from unittest.mock import patch

import pytest
import torch
from tiny_models import save_tiny_model
from torch.utils._python_dispatch import TorchDispatchMode

from stage_lab.backends.embeddings import cls_vectors
from stage_lab.backends.huggingface import load_encoder
from stage_lab.corpus.protocols import hold_out
from stage_lab.errors import StageLabError
from stage_lab.metrics.scores import score
from stage_lab.monitor import Monitor
from stage_lab.predictors.base import Predictor
from stage_lab.predictors.neural.networks import summed_count_loss
from stage_lab.predictors.neural.onnx_runtime import OnnxNetwork
from stage_lab.predictors.neural.recurrent import BagEncoder
from stage_lab.predictors.saved.export import export_model
from stage_lab.support.cache import cache_folder
from stage_lab.types import Annotation, Example, Sentence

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
        if name in ("joint", "best"):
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
@pytest.mark.parametrize("name", ["bert_pos", "bert_pos_spans", "head_tagger", "joint", "best"])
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


def test_lora_changes_only_the_linear_layers_and_leaves_no_adapter(small_predictor, few):
    model = small_predictor("best", "model.training.lora_rank=2").fit(few)
    before, after = load_encoder(model.encoder)[1].state_dict(), model.network_.encoder.state_dict()
    assert before.keys() == after.keys()
    changed = [name for name in before if not torch.equal(before[name], after[name])]
    assert changed and all(name.endswith("weight") and "Norm" not in name for name in changed)


def test_pretraining_is_done_once_resumes_and_skips_scored_sentences(
    small_predictor, few, tmp_path
):
    text = tmp_path / "text.txt"
    text.write_text("Der Bus hält hier.\nWir lesen ein Buch.\nDie Sonne scheint heute.\n")
    own = [f"model.pretrain_on=[{text}]", "model.pretraining.epochs=2"]

    def fit(monitor, *more):
        model = small_predictor("best", *own, *more)
        model.keep_out([Sentence.from_phrase("", "wir lesen ein Buch")])
        return model.fit(few, monitor).predict([few[0].sentence])

    with pytest.raises(KeyboardInterrupt):
        fit(Recorder(interrupt_at=1))
    first, second = Recorder(), Recorder()
    assert fit(first) == fit(second) != fit(Recorder(), "model.pretrain_on=[]")
    assert first.curves["sentences"] == [2]
    assert first.notes["resumed_after_epoch"] == "1"
    assert [len(one.curves["train_loss"]) for one in (first, second)] == [2 + 1, 1]


def test_a_decoder_is_refused_where_it_cannot_serve(small_predictor, few, tiny_encoder, tmp_path):
    decoder = save_tiny_model("llama", tiny_encoder, tmp_path)
    model = small_predictor("best", f"model.encoder={decoder}", "model.pretrain_on=[everyday]")
    with pytest.raises(StageLabError, match="cannot learn masked words"):
        model.fit(few)
    with pytest.raises(StageLabError, match="knows only the first word"):
        cls_vectors([few[0].sentence], str(decoder))


def test_a_model_that_leans_on_its_tags_loses_by_their_shuffling(small_predictor, sample):
    model, monitor = small_predictor("bert_pos"), Recorder()
    model.training.update(epochs=8, learning_rate=1e-9, head_learning_rate=2e-2, patience=None)
    model.fit(sample["train"]).diagnose(sample["train"], monitor)
    assert monitor.curves["shuffled_pos_changed_answers"][0] > 10
    assert monitor.curves["shuffled_pos_mae"][0] > scores_on(model, sample["train"])["mae"] + 0.1


def test_a_stricter_batch_gets_a_higher_offset(small_predictor, few):
    rows = [
        Example(replace(e.sentence, id=f"{count}-{e.sentence.id}"), Annotation(count))
        for count in (1, 2)
        for e in few
    ]
    model = small_predictor("best", "model.drift_batches=2", "model.training.epochs=20")
    unbatched, lenient, strict = model.fit(rows).network_.drift.weight[:, 0].tolist()
    assert lenient < unbatched == 0 < strict


def test_the_summed_loss_needs_no_doubles_which_apples_gpus_lack():
    class NoDoubles(TorchDispatchMode):
        def __torch_dispatch__(self, operation, types, arguments=(), named=None):
            result = operation(*arguments, **named or {})
            assert getattr(result, "dtype", None) != torch.float64
            return result

    votes = torch.tensor([[-30.0] * 20 + [-torch.inf]], requires_grad=True)
    with NoDoubles():
        loss = summed_count_loss(votes, torch.eye(22)[20:21])
        loss.backward()
    assert loss.item() == pytest.approx(600) and votes.grad[0].tolist() == [-1] * 20 + [0]


def test_the_lstm_runs_outside_cudas_autocast():
    encoder, seen = BagEncoder(torch.zeros(3, 4), 4, 0), []
    encoder.lstm.register_forward_hook(lambda *_: seen.append(torch.is_autocast_enabled("cuda")))
    torch.set_autocast_enabled("cuda", True)
    try:
        encoder(torch.ones(1, 2, 2, dtype=torch.long))
    finally:
        torch.set_autocast_enabled("cuda", False)
    assert seen == [False]
