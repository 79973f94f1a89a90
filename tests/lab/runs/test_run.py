"""`python -m stage_lab`, from the command line to a reusable model."""

import json

from mlflow import MlflowClient

from stage_lab.corpus.datasets import SAMPLE_FOLDER
from stage_lab.lab.runs.run_folder import RunFolder

TEST_FILE = SAMPLE_FOLDER / "test.csv"


def test_a_run_is_tracked_scored_and_reusable(command, tmp_path):
    trained = command("train", "model=conjunction", "hydra.run.dir=run")
    assert trained.returncode == 0, trained.stderr
    assert "NOT the StaGE corpus" in trained.stdout and "all-1" in trained.stdout

    metrics = json.loads((tmp_path / "run/metrics.json").read_text())
    scored = command("stage-lab", "score", "run/prediction.csv", TEST_FILE, "--json")
    assert json.loads(scored.stdout) == metrics

    run_id = json.loads((tmp_path / "run/run.json").read_text())["run_id"]
    client = MlflowClient(f"sqlite:///{tmp_path}/mlflow.db")
    run = client.get_run(run_id)
    assert (run.info.status, run.info.run_name) == ("FINISHED", "conjunction-sample-dev-seed0")
    assert metrics.items() <= run.data.metrics.items()
    assert {"commit", "sha256.train"} <= set(run.data.tags)
    artifacts = {artifact.path for artifact in client.list_artifacts(run_id)}
    assert {"model", "confusion_matrix.png", "worst_errors.json", "config.yaml"} <= artifacts

    for model in ("run/model", run_id):
        command("stage-lab", "predict", TEST_FILE, "--model", model, "-o", "again.csv")
        assert (tmp_path / "again.csv").read_text() == (tmp_path / "run/prediction.csv").read_text()
        (tmp_path / "again.csv").unlink()

    leaking = command("train", "model=ensemble", f"model.members=[{run_id}]", "protocol=cv")
    assert leaking.returncode == 2 and "was trained on" in leaking.stderr


def test_own_files_cross_validate(command, tmp_path):
    own = ["data=files", f"data.train='{SAMPLE_FOLDER / 'train.csv'}'", "hydra.run.dir=run"]
    assert command("train", "model=majority", "protocol=cv", *own).returncode == 0
    assert len((tmp_path / "run/prediction.csv").read_text().splitlines()) == 1 + 196


def test_both_fits_are_scored_and_each_answer_names_its_own(command, shared, tmp_path):
    features = ["model.features=[dep,amr]", "train_share=0.02", "model.params.n_estimators=5"]
    trained = command("train", *features, "hydra.run.dir=run")
    assert trained.returncode == 0 and "warning" not in trained.stderr, trained.stderr
    assert "second fit goes without amr." in trained.stdout
    run = RunFolder(tmp_path / "run")
    assert run.tags["model"] == "rf_allfeat" and run.settings["data"]["_target_"].endswith("stage")
    assert "fallback/mae" in {name for name, *_ in run.reports["points"]}
    assert "fit" not in (run.path / "prediction.csv").read_text()

    (tmp_path / "new.csv").write_text("sent-id,phrase,num_statements\n1,Ole malt gern.,1\n")
    assert command("stage-lab", "predict", "new.csv", "--model", "run", "-o", "out").returncode == 0
    assert (tmp_path / "out").read_text().endswith(",without amr\n")
    assert command("stage-lab", "evaluate", "run", "new.csv", "-o", "scored").returncode == 0
    assert RunFolder(tmp_path / "scored").tags["model"] == "run-without-amr"
