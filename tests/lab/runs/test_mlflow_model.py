"""Runs as MLflow models. tests/docs/test_own_data_guide.py serves one."""

import shutil
from pathlib import Path

import in_process
import mlflow
import pandas as pd
import pytest
from mlflow.exceptions import MlflowException

from stage_lab import StageLabError, lab
from stage_lab.files import read_json
from stage_lab.lab.runs import tracking
from stage_lab.lab.runs.config import CONFIG_FOLDER
from stage_lab.predictors.saved.loading import UNTRAINED, load_model

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("blank_figures")]

PHRASES = pd.DataFrame({"phrase": ["Ole malt.", "Ole malt und Ida baut ein Haus, oder?"]})


@pytest.fixture
def train(command, tmp_path, monkeypatch):
    (project := tmp_path / "project").mkdir()
    monkeypatch.chdir(project)
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"sqlite:///{project}/mlflow.db")

    def train(model, *overrides):
        folder = f"hydra.run.dir={project}/{model}"
        done = command("train", f"model={model}", "data=sample", folder, *overrides)
        assert done.returncode == 0, done.stderr
        return f"runs:/{read_json(project / model / 'run.json')['run_id']}/model"

    return train


@pytest.mark.parametrize("name", ["conjunction", "length"])
def test_pyfunc_gives_the_saved_models_answers(train, name):
    model = mlflow.pyfunc.load_model(train(name))
    expected = lab.predict(load_model(name), PHRASES)
    columns = ["num_statements", "statement_spans"]
    assert model.predict(PHRASES)[columns].equals(expected[columns])
    assert len(model.predict(model.input_example)) == 1
    assert model.metadata.get_input_schema().input_names() == ["phrase"]
    with pytest.raises(MlflowException, match="200"):
        model.predict(pd.DataFrame({"phrase": ["ja " * 300]}))


def test_the_weights_are_logged_once_and_nothing_is_pickled(train):
    train("length")
    [run] = tracking.find_runs(None)
    logged = [
        path.name for path in Path(mlflow.artifacts.download_artifacts(run_id=run.id)).rglob("*")
    ]
    assert logged.count("manifest.json") == logged.count("MLmodel") == 1
    assert not any(name.endswith(".pkl") for name in logged)


def test_both_places_share_the_weights_and_each_opens_alone(train, tmp_path):
    address = train("rf_dep")
    [logged] = tmp_path.glob("mlruns/*/*/artifacts/model")
    assert (logged / "classifier.skops").samefile("rf_dep/model/classifier.skops")
    assert not (logged / "manifest.json").samefile("rf_dep/model/manifest.json")
    expected = lab.predict(load_model("rf_dep"), PHRASES)
    shutil.rmtree("rf_dep")
    assert lab.predict(load_model(address), PHRASES).equals(expected)


def test_writing_a_runs_folder_again_leaves_its_logged_weights(train, tmp_path):
    train("rf_dep")
    [logged] = tmp_path.glob("mlruns/*/*/artifacts/model/classifier.skops")
    assert logged.samefile(own := Path("rf_dep/model/classifier.skops"))
    before = logged.read_bytes()
    train("rf_dep", "model.params.n_estimators=3", "--force")
    assert logged.read_bytes() == before != own.read_bytes()


def test_addresses_follow_the_registry(train):
    for name in ("halves", "conjunction"):
        address = train(name)
        version = mlflow.register_model(address, "statements").version
        mlflow.MlflowClient().set_registered_model_alias("statements", "live", version)
        for place in (address, f"models:/statements/{version}", "models:/statements@live"):
            assert type(load_model(place)) is type(load_model(name))
    for wrong in ("models:/statements/3", "models:/other/1", "models:/", "runs:/7/model"):
        with pytest.raises(StageLabError, match=f"^{wrong}: "):
            load_model(wrong)


def test_a_registered_model_moves_with_its_project(tmp_path, monkeypatch):
    (old := tmp_path / "old").mkdir()
    assert in_process.run("train", ["model=halves", "data=sample"], old).returncode == 0
    monkeypatch.chdir(old)
    [run] = tracking.find_runs(None)
    client = mlflow.MlflowClient(f"sqlite:///{old}/mlflow.db", f"sqlite:///{old}/mlflow.db")
    client.create_registered_model("statements")
    source = f"{client.get_run(run.id).info.artifact_uri}/model"
    client.create_model_version("statements", source, run.id)
    monkeypatch.chdir(shutil.move(old, tmp_path / "new"))
    assert type(load_model("models:/statements/1")).__name__ == "Halves"


def test_the_configs_that_need_no_training_open_by_name():
    built = {path.stem: lab.build_model(path.stem) for path in CONFIG_FOLDER.glob("model/*.yaml")}
    ready = {name: model for name, model in built.items() if model.is_ready}
    assert {name: load_model(name) for name in UNTRAINED} == ready
