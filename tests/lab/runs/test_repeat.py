import shutil
from pathlib import Path

import pytest

from stage_lab.corpus import datasets
from stage_lab.lab.runs import provenance
from stage_lab.lab.runs.run_folder import RunFolder
from stage_lab.predictors.baselines import Halves
from stage_lab.types import Annotation

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("blank_figures")]

MATCH = "The predictions match byte for byte, as do their explanations."


@pytest.fixture
def train(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def train(*overrides):
        done = command("train", *overrides, "hydra.run.dir=run")
        assert done.returncode == 0, done.stderr

    return train


@pytest.mark.parametrize(
    "model", [["model=rf_dep", "model.params.n_estimators=5"], ["model=light", "model.epochs=1"]]
)
def test_a_run_repeats(train, command, model):
    train(*model, "model.pipeline=de_core_news_sm", "seed=3", "train_share=0.3")
    done = command("stage-lab", "repeat", "run", "-o", "again")
    assert done.returncode == 0 and MATCH in done.stdout and "code has" not in done.stderr
    assert RunFolder(Path("again")).tags["key"] == RunFolder(Path("run")).tags["key"]


def test_an_evaluation_repeats_from_its_id(train, command):
    command("stage-lab", "evaluate", "conjunction", "dev", "-o", "run")
    id = RunFolder(Path("run")).record["run_id"]
    shutil.rmtree("run")
    assert MATCH in command("stage-lab", "repeat", id).stdout


def test_other_data_is_named_before_any_training(train, command):
    shutil.copy(datasets.SAMPLE_FOLDER / "train.csv", "own.csv")
    train("model=halves", "data.extra=own.csv")
    Path("own.csv").write_text(Path("own.csv").read_text().replace("ist", "war"))
    done = command("stage-lab", "repeat", "run")
    assert done.returncode == 2 and "its extra split (own.csv) had the hash" in done.stderr
    assert not Path("outputs").exists()


def test_a_corpus_run_is_not_replayed_on_the_sample(train, command, monkeypatch):
    corpus = datasets.Dataset(**vars(datasets.sample()) | {"name": "stage"})
    with monkeypatch.context() as patch:
        patch.setattr(datasets, "stage", lambda **_: corpus)
        train("model=halves")
    repeated = command("stage-lab", "repeat", "run")
    replayed = command("train", "--config-path", Path("run").resolve(), "--config-name", "config")
    for done in (repeated, replayed):
        assert done.returncode == 2 and "STAGE_LAB_MIRROR" in done.stderr


def test_other_predictions_are_counted_and_explained(train, command, monkeypatch):
    train("model=halves")
    monkeypatch.setattr(Halves, "predict", lambda _, rows: [Annotation(1, ())] * len(rows))
    monkeypatch.setattr(provenance, "predictor_code", lambda _: "edited")
    done = command("stage-lab", "repeat", "run")
    assert done.returncode == 1 and "code has changed" in done.stderr
    assert "The predictions differ for" in done.stdout and "to edited." in done.stdout


def test_refusals(train, command):
    train("model=halves", "model._target_=sweep_stand_ins.Constant")
    for arguments, message in [
        (["run"], "names sweep_stand_ins.Constant"),
        (["run", "--trust", "-o", "run", "--force"], "the run to repeat"),
        (["."], "no single finished run"),
        (["0" * 32], "no single finished run"),
    ]:
        done = command("stage-lab", "repeat", *arguments)
        assert done.returncode == 2 and message in done.stderr
    assert MATCH in command("stage-lab", "repeat", "run", "--trust").stdout
