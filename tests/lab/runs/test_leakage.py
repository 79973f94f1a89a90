import shutil
from dataclasses import dataclass, replace

import pytest

from stage_lab.corpus import datasets
from stage_lab.corpus.protocols import Fold, without
from stage_lab.errors import StageLabError
from stage_lab.lab.runs.leakage import resolve_saved_models
from stage_lab.predictors.base import Predictor
from stage_lab.predictors.baselines import Halves
from stage_lab.predictors.ensemble import Ensemble
from stage_lab.types import Sentence


@dataclass
class Learner(Halves):
    def fit(self, rows, monitor=None):
        self.seen_ = len(list(rows))
        return self


def guard(model, scored):
    return resolve_saved_models(Ensemble([str(model)]), [Fold([], scored)])


@pytest.mark.parametrize(
    "fit",
    [
        lambda rows: Halves().fit(rows),
        lambda rows: Learner().fit(rows=rows),
        lambda rows: Learner().fit(iter(rows)),
    ],
)
def test_a_model_saved_from_python_records_its_rows(fit, sample, tmp_path):
    fit(sample["train"]).save(tmp_path / "a")
    Predictor.load(tmp_path / "a").save(tmp_path / "again")
    for model in (tmp_path / "a", tmp_path / "again"):
        assert guard(model, sample["test"]) == []
        with pytest.raises(StageLabError, match="was trained on 3 of"):
            guard(model, sample["train"][:3])


def test_a_model_inherits_the_rows_of_its_members_and_forgets_an_earlier_fit(sample, tmp_path):
    Halves().fit(sample["eval"]).fit(sample["test"]).save(tmp_path / "member")
    Ensemble([str(tmp_path / "member")]).fit(sample["train"]).save(tmp_path / "both")
    assert guard(tmp_path / "both", sample["eval"]) == []
    with pytest.raises(StageLabError, match="was trained on"):
        guard(tmp_path / "both", sample["test"])


def retyped(examples):
    phrases = (e.sentence.phrase.rstrip(".").lower() for e in examples)
    return [
        replace(example, sentence=Sentence.from_phrase(f"new{number}", phrase))
        for number, (example, phrase) in enumerate(zip(examples, phrases, strict=True))
    ]


def test_other_marks_and_capitals_hide_no_training_row(sample, tmp_path):
    Halves().fit(sample["train"]).save(tmp_path / "model")
    with pytest.raises(StageLabError, match="was trained on 20 of"):
        guard(tmp_path / "model", retyped(sample["train"][:20]))
    # A protocol leaves the same rows out, so that a model can be scored on its own split.
    assert without(sample["train"][:20], retyped(sample["train"][:20])) == []


def test_a_record_of_an_earlier_release_still_protects(sample, tmp_path):
    row = replace(sample["train"][0], sentence=Sentence.from_phrase("1", "Der Fahr-stuhl kommt."))
    Halves().save(old := tmp_path / "old")
    (old / "trained_on.json").write_text('["84daded8aa97"]')
    Ensemble([str(old)]).fit(sample["train"]).save(built_on_it := tmp_path / "new")
    for model in (old, built_on_it):
        with pytest.raises(StageLabError, match="was trained on 1 of"):
            guard(model, [row])


def test_a_model_without_a_record_is_warned_of(sample, tmp_path, caplog):
    Halves().fit(sample["test"]).save(old := tmp_path / "old")
    (old / "trained_on.json").unlink()
    Ensemble([str(old)]).fit(sample["train"]).save(built_on_it := tmp_path / "new")
    for model in (old, built_on_it):
        assert guard(model, sample["test"]) == [str(model)]
        assert f"cannot check whether {model}" in caplog.text


def test_recording_hides_no_inherited_fit(sample):
    class Plain(Halves):
        pass

    class Both(Plain, Learner):
        pass

    assert Both().fit(sample["test"]).seen_ == len(sample["test"])


@pytest.mark.parametrize(
    "line",
    [
        "stage-lab evaluate old dev",
        "train model=ensemble model.members=[old]",
        "stage-lab evaluate old copy.csv",
    ],
)
def test_on_the_corpus_it_is_refused_unless_forced(line, command, tmp_path, monkeypatch):
    corpus = replace(datasets.sample(), name="stage")
    monkeypatch.setattr(datasets, "stage", lambda **_: corpus)
    monkeypatch.setitem(datasets.STAGE_SHA256, "test", corpus.hashes["test"])
    shutil.copy(datasets.SAMPLE_FOLDER / "test.csv", tmp_path / "copy.csv")
    Halves().save(tmp_path / "old")
    (tmp_path / "old/trained_on.json").unlink()
    refused = command(*line.split())
    assert refused.returncode == 2 and "add --force to score it anyway" in refused.stderr
    if "copy.csv" not in line:
        forced = command(*line.split(), "--force")
        assert forced.returncode == 0 and "warning: cannot check whether old" in forced.stderr
