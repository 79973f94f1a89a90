"""Ensembles of stand-in members whose worth is known."""

import json
import random
import threading
from dataclasses import dataclass, replace

import pytest
import yaml

from stage_lab import lab
from stage_lab.errors import StageLabError
from stage_lab.lab.runs.run_folder import RunFolder
from stage_lab.predictors.base import Predictor
from stage_lab.predictors.ensemble import Ensemble
from stage_lab.types import Annotation, Example, Sentence

DRAW = random.Random(0)
ROWS = [
    Example(Sentence(str(n), ("Wort",) * 3 + (f"Nummer{n}", str(count)), f"topic{n % 20}"), label)
    for n in range(300)
    for count in [DRAW.choice([1, 1, 2, 3])]
    for label in [Annotation(count)]
]
TRAIN, SCORED = ROWS[:200], ROWS[200:]
SENTENCES = [row.sentence for row in SCORED]
COUNTS = [row.annotation.count for row in SCORED]


def likely(count, chance):
    return Annotation(
        count, None, (), tuple(chance if n == count else (1 - chance) / 2 for n in (1, 2, 3))
    )


@dataclass
class Reader(Predictor):
    """Always right, from the sentence's last word, but never sure."""

    def predict(self, sentences):
        return [likely(int(s.tokens[-1]), 0.8) for s in sentences]


@dataclass
class Parrot(Predictor):
    """Knows its training topics by heart, and is as sure of a wrong answer elsewhere."""

    def fit(self, examples, monitor=None):
        self.topics_ = [example.sentence.topic for example in examples]
        return self

    def predict(self, sentences):
        return [likely(int(s.tokens[-1]) if s.topic in self.topics_ else 1, 1.0) for s in sentences]


@dataclass
class AlwaysOne(Predictor):
    def predict(self, sentences):
        return [Annotation(1, ()) for _ in sentences]


def counts(model):
    return [answer.count for answer in model.predict(SENTENCES)]


def test_a_member_is_judged_on_topics_that_it_has_not_learnt():
    model = Ensemble([Parrot(), Reader()]).fit(TRAIN)
    assert model.weights_[1] > 0.9
    assert sum(model.weights_) == pytest.approx(1)


def test_copies_of_held_out_rows_do_not_vouch_for_a_member():
    copies = [
        Example(replace(e.sentence, id=f"{e.sentence.id}b"), e.annotation, e.sentence.id)
        for e in TRAIN
    ]
    assert Ensemble([Parrot(), Reader()]).fit(TRAIN + copies).weights_[1] > 0.9


@pytest.mark.parametrize("weights", [None, [1, 1]])
def test_a_member_without_probabilities_can_be_outvoted_even_if_only_it_has_spans(weights):
    model = Ensemble([AlwaysOne(), Reader()], weights).fit(TRAIN)
    answers = model.predict(SENTENCES)
    assert [answer.count > 1 for answer in answers] == [count > 1 for count in COUNTS]
    for answer in (answer for answer in answers if answer.count > 1):
        assert len(answer.spans) == answer.count
        assert sum(answer.spans, ()) == (0, 1, 2, 3, 4)


def test_a_split_that_no_member_offers_has_equal_parts():
    model = Ensemble([AlwaysOne(), Reader()]).fit(TRAIN)
    [answer] = model.predict([Sentence("", ("Wort",) * 17 + ("3",))])
    assert answer.spans == tuple(tuple(range(start, start + 6)) for start in (0, 6, 12))


def test_a_predictor_that_has_learnt_is_trained_afresh():
    fitted = Parrot().fit(SCORED)
    fitted.session_ = threading.Lock()  # Like a network on ONNX Runtime, it cannot be copied.
    assert Ensemble([fitted, Reader()]).fit(TRAIN).weights_[1] > 0.9


def test_saved_members_that_know_the_rows_get_equal_weights_and_none_is_certain(tmp_path, caplog):
    AlwaysOne().fit(TRAIN).save(tmp_path / "one")
    Reader().fit(TRAIN).save(tmp_path / "reader")
    model = Ensemble([str(tmp_path / "one"), str(tmp_path / "reader")]).fit(TRAIN)
    assert model.weights_ == [0.5, 0.5] and "equal weights" in caplog.text
    assert set(counts(model)) > {1}


def test_saved_members_are_weighed_on_the_rows_that_are_new_to_them(tmp_path):
    AlwaysOne().fit(TRAIN[:100]).save(tmp_path / "one")
    model = Ensemble([str(tmp_path / "one"), Reader()]).fit(TRAIN)
    assert model.weights_[1] > 0.9 and counts(model) == COUNTS


def test_what_was_learnt_is_saved(tmp_path):
    model = Ensemble([AlwaysOne(), Reader()]).fit(TRAIN)
    model.save(tmp_path)
    assert Predictor.load(tmp_path).predict(SENTENCES) == model.predict(SENTENCES)


def test_one_topic_is_too_few_to_hold_out(caplog):
    rows = [replace(row, sentence=replace(row.sentence, topic="one")) for row in TRAIN]
    assert Ensemble([Parrot(), Reader()]).fit(rows).weights_ == [0.5, 0.5]


def test_a_name_is_a_config_to_train_unless_a_saved_model_has_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    AlwaysOne().save("halves")
    names = ["light", "student", "halves"]
    light, *saved = lab.build_model("ensemble", {"members": names}, seed=3).members
    assert light == lab.build_model("light", seed=3) and saved == names[1:]


def test_a_saved_model_inside_a_named_member_may_not_know_the_scored_rows(tmp_path):
    [(train, test)] = lab.folds(lab.load_dataset("sample"))
    lab.fit(lab.build_model("length"), test).save(tmp_path / "partner")
    inner = lab.build_model("sum", {"partner": tmp_path / "partner"})
    with pytest.raises(StageLabError, match="was trained on"):
        lab.fit(Ensemble([inner]), train, held_out=test)


@pytest.mark.slow
def test_names_work_under_cv_and_the_run_records_their_settings(command, tmp_path, blank_figures):
    (tmp_path / "mine/model").mkdir(parents=True)
    (tmp_path / "mine/model/commas.yaml").write_text("defaults: [conjunction, _self_]\n")
    arguments = ["model=ensemble", "model.members=[length,commas,random]", "data=sample", "seed=4"]
    result = command("train", "--config-dir", "mine", *arguments, "protocol=cv", "hydra.run.dir=r")
    assert result.returncode == 0, result.stderr
    members = yaml.safe_load((tmp_path / "r/config.yaml").read_text())["model"]["members"]
    assert members[1]["commas"]["_target_"].endswith("ConjunctionSplit")
    assert members[2]["random"]["seed"] == 4
    assert RunFolder(tmp_path / "r").params["model.members"] == "['length', 'commas', 'random']"
    assert len(json.loads((tmp_path / "r/model/trust.json").read_text())["weights"]) == 3
    repeated = command("stage-lab", "repeat", "r")
    assert repeated.returncode == 0, repeated.stderr

    config = tmp_path / "r/config.yaml"
    settings = yaml.safe_load(config.read_text())
    settings["model"]["members"][0]["length"]["backends"] = {"amr": "their/checkpoint"}
    config.write_text(yaml.safe_dump(settings))
    assert "add --trust" in command("stage-lab", "repeat", "r").stderr
