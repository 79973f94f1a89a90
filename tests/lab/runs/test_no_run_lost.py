"""A run outlives an outage, a kill and a move, and a comparison shows every one."""

import csv
import json
import os
import re
import shutil
import signal
import socket
import sys
import time
from pathlib import Path

import in_process
import pytest
from sweep_stand_ins import OUTAGE

from stage_lab.corpus.datasets import SAMPLE_FOLDER
from stage_lab.files import write_text
from stage_lab.lab.comparison.grouping import by_sentences
from stage_lab.lab.comparison.sources import read_entries
from stage_lab.lab.runs import tracking
from stage_lab.lab.runs.run import record_path, run_experiment
from stage_lab.lab.runs.run_folder import RunFolder
from stage_lab.support import mlflow_store

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("blank_figures")]

CONSTANT = ["model=halves", "model._target_=sweep_stand_ins.Constant"]
OWN_MODEL = """
from own_helper import COUNT
from stage_lab import Annotation, Predictor

class Own(Predictor):
    def predict(self, sentences):
        return [Annotation(COUNT) for _ in sentences]
"""


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def train(command):
    def train(*overrides):
        done = command("train", "data=sample", *overrides)
        assert done.returncode == 0, done.stderr
        return done

    return train


@pytest.fixture
def run(configure):
    """Quicker than `train`, for a single run."""

    def run(folder, model, *overrides):
        data = [] if "data=files" in overrides else ["data=sample"]
        config = configure(f"model={model}", f"name={model}", *data, *overrides)
        run_experiment(config, Path(folder))
        return record(folder)["run_id"]

    return run


@pytest.fixture
def outages(databases_from_a_copy, monkeypatch):
    """Every call to the store fails while the file OUTAGE exists."""
    open_client = mlflow_store.MlflowClient

    class Client:
        def __init__(self, uri):
            self.client = open_client(uri)

        def __getattr__(self, name):
            if OUTAGE.exists():
                raise ConnectionError("connection refused")
            return getattr(self.client, name)

    monkeypatch.setattr(mlflow_store, "MlflowClient", Client)


def record(folder):
    return json.loads(Path(folder, "run.json").read_text())


def keep_copy(run, folder):
    """As record= does, which takes only runs on the corpus."""
    settings = RunFolder(Path(run)).settings | {"record": folder}
    path = record_path(settings, record(run)["model"])
    path.parent.mkdir(parents=True)
    shutil.copy(Path(run, "prediction.csv"), path)


def names(*sources):
    return sorted(e.name for table in by_sentences(read_entries(sources)) for e in table)


def parent_of(folder):
    return json.loads(Path(folder, "sweep.json").read_text())["run_id"]


def children_of(parent):
    return tracking.find_runs(None, {tracking.PARENT_TAG: parent})


def test_five_jobs_with_reuse_a_kill_and_an_outage(train, command, outages, sample, tmp_path):
    for reused in (1, 4):
        train(*CONSTANT, f"+model.count={reused}")
    Path("outage-2").touch()
    Path("hang-5").touch()
    sweep = ["-m", *CONSTANT, "+model.count=2,3,1,5,4"]
    process = in_process.fork("train", [*sweep, "data=sample", "hydra.sweep.dir=first"], tmp_path)
    while not Path("hung").exists() and process.is_alive():
        time.sleep(0.05)
    os.kill(process.pid, signal.SIGKILL)
    process.join()
    parent = parent_of("first")
    assert "only 3 of its 5 jobs" in command("stage-lab", "compare", parent).stderr
    assert "only 4 of its 5 jobs" in command("stage-lab", "compare", "first").stderr

    resumed = train(*sweep, "hydra.sweep.dir=second")
    assert resumed.stderr.count("has MAE") == 1
    assert parent_of("second") == parent and tracking.get_run(parent).status == "FINISHED"
    children = sorted((r.tags[tracking.NAME_TAG], r.status) for r in children_of(parent))
    name = "halves-sample-dev-seed0 model.count={}"
    finished = [(name.format(count), "FINISHED") for count in range(1, 6)]
    assert children == [*finished, (name.format(5), "KILLED")]

    order = sorted(
        range(1, 6), key=lambda n: sum(abs(e.annotation.count - n) for e in sample["test"])
    )
    ranking = csv.DictReader(Path("second/ranking.csv").read_text().splitlines())
    assert [int(row["model.count"]) for row in ranking] == order
    for source in (parent, "second"):
        compared = command("stage-lab", "compare", source, "--format", "csv")
        rows = csv.DictReader(compared.stdout.splitlines())
        assert [row["model"] for row in rows] == [f"halves count={count}" for count in order]
        assert "warning" not in compared.stderr


def test_a_sweep_holds_the_jobs_that_it_reuses(train, command):
    train("model=conjunction", "hydra.run.dir=alone")
    train("-m", "model=conjunction,majority,halves", "hydra.sweep.dir=some")
    assert "Training" not in train("-m", "model=conjunction,halves", "hydra.sweep.dir=all").stderr
    three = ["conjunction", "halves", "majority"]
    assert names("some") == names(parent_of("some")) == names() == names(".") == three
    assert names("all") == names(parent_of("all")) == three[:2]
    assert names("all", parent_of("some"), "alone") == three

    [stand_in] = [run for run in children_of(parent_of("some")) if tracking.REUSED_TAG in run.tags]
    assert f"/runs/{record('alone')['run_id']}/" in stand_in.tags[tracking.DESCRIPTION_TAG]
    assert "prediction.csv" in tracking.artifact_names(stand_in.id)
    command("stage-lab", "predict", SAMPLE_FOLDER / "test.csv", "--model", stand_in.id, "-o", "a")
    assert Path("a").read_text() == Path("alone/prediction.csv").read_text()


def test_a_sweep_of_the_release_holds_the_jobs_that_its_ranking_names(run):
    reused, own = run("alone", "conjunction"), run("sweep/0", "majority")
    Path("sweep/multirun.yaml").touch()
    rows = f"rank,status,run_id\n1,finished,{reused}\n2,finished,{own}\n"
    Path("sweep/ranking.csv").write_text(rows)
    with tracking.start_run("stage_lab", "sweep", {"sweep": "key"}) as parent:
        parent.artifact(Path("sweep/ranking.csv"))
        tracking.open_run(own).log(tags={tracking.PARENT_TAG: parent.id})
    assert names("sweep") == names(parent.id) == ["conjunction", "majority"]


def test_a_sweep_folder_that_is_used_again_mixes_up_no_jobs(train):
    same = ["-m", *CONSTANT, "hydra.sweep.dir=same", "hydra.sweeper.max_batch_size=1"]
    train(*same, "+model.count=1,2")
    first = Path("same/1/prediction.csv").read_text()
    train(*same, "+model.count=3,1")
    assert Path("same/1/prediction.csv").read_text() == first
    ranking = csv.DictReader(Path("same/ranking.csv").read_text().splitlines())
    assert {row["model.count"]: float(row["mae"]) for row in ranking} == {
        count: pytest.approx(RunFolder(Path("same", folder)).scores["mae"], abs=1e-5)
        for count, folder in (("1", "0"), ("3", "2"))
    }


def test_an_edit_of_what_a_predictor_imports_makes_another_run(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    Path("own_model.py").write_text(OWN_MODEL)
    line = ["-m", "data=sample", "model=halves", "model._target_=own_model.Own"]

    def sweep(helper):
        """Whether it trained. A process knows only the code that it has imported."""
        Path("own_helper.py").write_text(helper)
        before = len(list(Path().glob("multirun/*/*/0")))
        (process := in_process.fork("train", line, tmp_path)).join()
        assert process.exitcode == 0
        return len(list(Path().glob("multirun/*/*/0"))) > before

    assert [sweep("COUNT = 1"), sweep("COUNT = 1"), sweep("COUNT = 2")] == [True, False, True]
    for sources in ([], ["multirun"]):
        first, second = names(*sources)
        assert first != second and re.fullmatch(r"halves code=\w{8}", first)
    assert sweep("COUNT = 2  # The same answers.")
    assert len(names()) == 2


def test_a_run_with_other_answers_is_no_repeat(run):
    run("runs/old", "halves")
    run("runs/new", "halves")
    assert names("runs") == ["halves"]
    run("other", "majority")
    shutil.copy("other/prediction.csv", "runs/old")
    assert len(set(names("runs"))) == 2


def test_a_run_outlives_an_outage_and_is_logged_once(command, outages):
    Path("outage-1").touch()
    done = command("train", "data=sample", *CONSTANT, "hydra.run.dir=my run")
    assert done.returncode == 2 and f"`stage-lab log '{Path.cwd()}/my run'`" in done.stderr
    assert Path("my run/model/manifest.json").is_file()
    OUTAGE.unlink()

    shutil.copytree("my run", "copy")
    assert "Logged 1 runs" in command("stage-lab", "log", "my run", "copy").stdout
    assert "Logged 0 runs" in command("stage-lab", "log", ".").stdout
    [logged] = tracking.find_runs(None)
    assert logged.status == "FINISHED" and logged.params["name"] == "halves"
    assert {"model", "confusion_matrix.png"} <= set(tracking.artifact_names(logged.id))
    curve = tracking.open_run(logged.id).client.get_metric_history(logged.id, "loss")
    assert sorted((point.step, point.value) for point in curve) == [(1, 2), (2, 1)]


def test_a_run_without_any_server_is_compared_and_logged_later(command, monkeypatch):
    with socket.socket() as deaf, monkeypatch.context() as patch:
        deaf.bind(("127.0.0.1", 0))
        patch.setenv("MLFLOW_TRACKING_URI", f"http://me:secret@127.0.0.1:{deaf.getsockname()[1]}")
        patch.setenv("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "0")
        for model in ("halves", "majority"):
            done = command("train", "data=sample", f"model={model}", f"hydra.run.dir=runs/{model}")
            assert done.returncode == 2 and "The run is saved" in done.stderr
            assert "secret" not in done.stderr
    assert names("runs") == ["halves", "majority"]
    assert command("stage-lab", "log", "runs").returncode == 0
    assert names() == ["halves", "majority"] and names(record("runs/halves")["run_id"]) == [
        "halves"
    ]


def test_log_refuses_a_folder_without_runs(command):
    done = command("stage-lab", "log", "nowhere")
    assert done.returncode == 2 and "nowhere: holds no finished run" in done.stderr


def test_a_missing_database_driver_is_named_before_any_training(command, monkeypatch):
    monkeypatch.setitem(sys.modules, "pymysql", None)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        uri = f"mysql+pymysql://127.0.0.1:{deaf.getsockname()[1]}/runs"
        monkeypatch.setenv("MLFLOW_TRACKING_URI", uri)
        job = ["train", "data=sample", "model=halves"]
        for line in (job, [*job, "-m"], ["stage-lab", "compare"]):
            done = command(*line)
            assert done.returncode == 2 and "needs the driver 'pymysql'" in done.stderr
            assert "Training" not in done.stderr


@pytest.mark.parametrize("name", ["Leichte%20Sprache", "Was? #1"])
def test_the_database_lies_in_a_folder_of_any_name(run, name, tmp_path, monkeypatch):
    (tmp_path / name).mkdir()
    monkeypatch.chdir(name)
    id = run("a", "halves")
    assert [path.name for path in tmp_path.iterdir()] == [name] and names() == ["halves"]
    assert Path("mlruns/stage_lab", id, "artifacts/model/manifest.json").is_file()


def test_a_run_that_was_killed_as_it_wrote_takes_its_folder_again(train, tmp_path):
    line = ["data=sample", "model=halves", "model._target_=sweep_stand_ins.Moody"]
    line += ["+model.mood=die-saving", "hydra.run.dir=run"]
    in_process.fork("train", line, tmp_path).join()
    assert Path("run/prediction.csv").is_file() and not RunFolder.is_at(Path("run"))
    train(*line)
    assert RunFolder.is_at(Path("run"))


@pytest.mark.parametrize("is_moved", [False, True])
def test_force_leaves_a_users_files_and_no_old_weights(run, is_moved):
    run(folder := "run", "length")
    notes = ["notes.txt", "reports/notes.txt", "model/notes.txt", "model/drafts/card.md"]
    for name in notes:
        write_text(Path("run", name), "mine")
    assert Path("run/model/medians.json").exists()
    if is_moved:
        folder = shutil.move("run", "moved")
    id = run(folder, "majority", "force=true")
    assert {Path(folder, name).read_text() for name in notes} == {"mine"}
    assert not Path(folder, "model/medians.json").exists()
    assert "notes.txt" not in tracking.artifact_names(id)


def test_an_edited_best_config_stays_when_the_cache_is_gone(command, train, monkeypatch):
    line = ["-m", "data=sample", "model=halves", "hydra.sweep.dir=same"]
    train(*line)
    Path("same/best_config.yaml").write_text("mine")
    monkeypatch.setenv("STAGE_LAB_CACHE", "empty")
    assert "--force" in command("train", *line).stderr
    assert Path("same/best_config.yaml").read_text() == "mine"


def test_a_moved_project_keeps_its_runs(run, tmp_path, monkeypatch):
    old, new = tmp_path / "old name", tmp_path / "new nämé"
    old.mkdir()
    # In another process, as MLflow remembers where a run's files were.
    in_process.fork("train", ["data=sample", "model=halves", "hydra.run.dir=a"], old).join()
    monkeypatch.chdir(old.rename(new))
    before = record("a")["run_id"]
    after = run("b", "majority")
    assert names() == ["halves", "majority"] and not old.exists()
    for id in (before, after):
        assert tracking.open_run(id).client.get_run(id).info.artifact_uri.startswith(new.as_uri())


@pytest.mark.parametrize(
    ("overrides", "protocol"),
    [
        (["protocol.score_on=eval"], "dev-on-eval"),
        (["protocol.score_on=eval", "protocol.train_on=[train,trial,test]"], "final"),
    ],
)
def test_a_protocol_is_named_for_the_rows_that_it_scores(run, sample, overrides, protocol):
    run("run", "halves", *overrides)
    keep_copy("run", "kept")
    assert record("run")["protocol"] == protocol
    assert [path.name for path in Path("kept/halves").iterdir()] == [f"{protocol}.csv"]
    for source in ("run", "kept"):
        [entry] = read_entries([source])
        assert entry.gold.examples == sample["eval"] and not entry.gold.title.startswith("dev ")


def test_a_model_without_some_of_its_sources_says_so(run):
    id = run("run", "lr_allfeat", "model.features=[dep,amr]")
    keep_copy("run", "kept")
    assert names("run") == names(id) == names("kept") == ["lr_allfeat-without-amr"]
    assert "without-amr" in tracking.get_run(id).tags[tracking.NAME_TAG]


def test_prediction_files_beside_runs_are_compared_too(run, caplog):
    shutil.copytree(SAMPLE_FOLDER, "all", ignore=shutil.ignore_patterns("eval.csv", "*.md"))
    run("all/run", "halves")
    keep_copy("all/run", "all")
    run("other", "majority")
    shutil.copy("other/prediction.csv", "all/rival.csv")
    Path("all/notes.csv").write_text("to do\n")
    assert names("all") == ["halves", "rival"]
    assert "leaving out all/notes.csv" in caplog.text


def test_prediction_files_beside_runs_on_own_data_get_their_gold(run):
    Path("own").mkdir()
    header = "sent-id,topic,phrase,num_statements\n"
    Path("own/a.csv").write_text(f"{header}1,a,Ein Satz.,1\n")
    Path("own/b.csv").write_text(f"{header}2,b,Noch ein Satz.,1\n")
    Path("own/rival.csv").write_text("sent-id,num_statements\n2,1\n")
    run("own/run", "majority", "data=files", "data.train=own/a.csv", "data.test=own/b.csv")
    ours, rival = read_entries(["own"])
    assert (ours.name, rival.name, rival.gold) == ("majority", "rival", ours.gold)


def test_mlflow_gets_a_link_a_dataset_and_the_models_name(train):
    printed = train("-m", "model=random", "seed=5,6", "hydra.sweep.dir=sweep").stdout
    assert "/#/experiments/1/runs?" in printed
    children = children_of(parent := parent_of("sweep"))
    assert {run.tags[tracking.NAME_TAG] for run in children} == {
        f"random-sample-dev-seed{seed}" for seed in (5, 6)
    }
    for id in (parent, *(child.id for child in children)):
        [used] = tracking.open_run(id).client.get_run(id).inputs.dataset_inputs
        assert used.dataset.name == "sample"


def test_a_sweep_with_the_default_folder_keeps_its_jobs_together(command, outages):
    Path("outage-2").touch()
    line = ["train", "-m", *CONSTANT, "+model.count=1,2"]
    broken = command(*line)
    [folder] = re.findall(r"Saved in (multirun/.+)", broken.stdout)
    assert [run.path.parent for run in RunFolder.all_in(Path("multirun"))] == [Path(folder)] * 2
    compared = command("stage-lab", "compare", folder)
    assert compared.returncode == 0 and "holds only" not in compared.stderr
    OUTAGE.unlink()
    resumed = command(*line)
    assert resumed.returncode == 0 and "Training" not in resumed.stderr
    assert "MLflow had 2 already" in command("stage-lab", "log", folder).stdout
