import csv
import os
import signal
import socket
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

import diskcache
import in_process
import joblib
import pytest
import requests
import tenacity
import yaml
from joblib.externals.loky import get_reusable_executor

from stage_lab.lab.runs import provenance, tracking
from stage_lab.lab.runs.config import CONFIG_FOLDER

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("blank_figures")]

MOODY = ["model=halves", "model._target_=sweep_stand_ins.Moody"]
RECIPES = Path(__file__).parents[3] / "experiments"
patiently = tenacity.retry(stop=tenacity.stop_after_delay(300), wait=tenacity.wait_fixed(0.3))


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2] / "helpers"), prepend=os.pathsep)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)


@pytest.fixture
def sweep(command):
    """Run a sweep on the sample. Returns its errors."""

    def sweep(*overrides):
        done = command("train", "-m", "data=sample", *overrides)
        assert done.returncode in (0, 2)
        return done.stderr.rpartition("error: ")[2] if done.returncode else ""

    return sweep


@pytest.fixture
def tiny_models(tiny_encoder, tmp_path):
    """A folder of a model's name takes the place of its download."""
    from stage_lab.backends.spacy_pipelines import load_pipeline

    (tmp_path / "google-bert").mkdir()
    for name in ("german", "multilingual"):
        (tmp_path / "google-bert" / f"bert-base-{name}-cased").symlink_to(tiny_encoder)
    (tmp_path / "de_core_news_lg").symlink_to(load_pipeline("de_core_news_sm").path)


def family(experiment="stage_lab"):
    runs = tracking.find_runs(experiment)
    [parent] = [run for run in runs if tracking.PARENT_TAG not in run.tags]
    return parent, children_of(parent)


def children_of(parent):
    return tracking.find_runs(None, {tracking.PARENT_TAG: parent.id})


def statuses(runs):
    return sorted((run.tags["mlflow.runName"], run.status) for run in runs)


def artifacts(run):
    return Path("mlruns", "stage_lab", run.id, "artifacts")


def ranking(run, name="ranking.csv"):
    return list(csv.DictReader((artifacts(run) / name).read_text().splitlines()))


def test_a_grid_is_ranked_in_one_parent(sweep):
    assert sweep("model=majority,random", "seed=1,2") == ""
    parent, children = family()
    names = [f"{model}-sample-dev-seed{seed}" for model in ("majority", "random") for seed in "12"]
    assert parent.status == "FINISHED"
    assert statuses(children) == [(name, "FINISHED") for name in names]
    scores = [float(row["mae"]) for row in ranking(parent)]
    assert scores == pytest.approx(sorted(child.metrics["mae"] for child in children), abs=1e-5)
    assert (
        yaml.safe_load((artifacts(parent) / "best_config.yaml").read_text())["name"] == "majority"
    )
    plots = {path.name for path in artifacts(parent).glob("*.png")}
    assert plots == {"mae_by_model.png", "mae_by_seed.png"}


def test_failing_jobs_do_not_lose_the_others(sweep):
    error = sweep(*MOODY, "+model.mood=raise,fine", "train_share=1,7")
    assert "3 of 4 jobs failed" in error
    parent, children = family()
    assert parent.status == "FAILED"
    assert parent.tags["mlflow.runName"].endswith("(3 of 4 jobs failed)")
    assert Counter(child.status for child in children) == {"FAILED": 3, "FINISHED": 1}
    errors = " ".join(child.tags.get("error", "") for child in children)
    assert "out of patience" in errors and "train_share is 7" in errors
    assert [row["status"] for row in ranking(parent)] == ["finished", *["failed"] * 3]


def test_parallel_jobs_run_and_a_dying_one_does_not_lose_the_others(command, monkeypatch, request):
    request.addfinalizer(lambda: get_reusable_executor(reuse=True).shutdown(kill_workers=True))
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    line = ["train", "-m", *MOODY, "hydra/launcher=joblib", "hydra.launcher.n_jobs=2"]
    # Both sweeps share their workers, which take seconds to start.
    done = command(*line, "seed=1,2,3,4", "mlflow_experiment=sound")
    assert done.returncode == 0, done.stderr
    assert [child.status for child in family("sound")[1]] == ["FINISHED"] * 4

    done = command(*line, "+model.mood=fine,die")
    assert done.returncode == 2 and "1 of 2 jobs failed" in done.stderr, done.stderr
    _, children = family()
    found = statuses(children)
    assert [(name, status) for name, status in found if status != "KILLED"] == [
        ("halves-sample-dev-seed0 model.mood=die", "FAILED"),
        ("halves-sample-dev-seed0 model.mood=fine", "FINISHED"),
    ]
    assert "RUNNING" not in {run.status for run in tracking.find_runs(None)}
    [finished] = [child for child in children if child.status == "FINISHED"]
    assert finished.tags["threads"] == str(max(1, joblib.cpu_count() // 2))


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGTERM])
def test_a_killed_sweep_resumes(sweep, stop, tmp_path):
    overrides = [*MOODY, "+model.mood=a,hang"]
    process = in_process.fork("train", ["-m", "data=sample", *overrides], tmp_path)
    while not Path("hung").exists() and process.is_alive():
        time.sleep(0.05)
    os.kill(process.pid, stop)
    process.join()
    left = {run.status for run in tracking.find_runs("stage_lab")}
    assert left == {"FINISHED", "RUNNING" if stop == signal.SIGKILL else "KILLED"}

    assert sweep(*overrides) == ""
    parent, children = family()
    assert parent.status == "FINISHED" and len(ranking(parent)) == 2
    names = [f"halves-sample-dev-seed0 model.mood={mood}" for mood in ("a", "hang")]
    assert statuses(children) == [*((name, "FINISHED") for name in names), (names[1], "KILLED")]


def test_only_the_same_config_data_and_libraries_are_skipped(sweep, monkeypatch, tmp_path, request):
    def jobs_run(*overrides):
        before = sum("key" in run.tags for run in tracking.find_runs(None))
        assert sweep("model=random", *overrides) == ""
        return sum("key" in run.tags for run in tracking.find_runs(None)) - before

    assert [jobs_run("seed=1"), jobs_run("seed=1"), jobs_run("seed=1,2")] == [1, 0, 1]
    assert jobs_run("seed=1", "hydra.sweeper.skip_finished=false") == 1

    own = tmp_path / "own.csv"
    header = "sent-id,topic,phrase,num_statements\n"
    files = ["data=files", "data.train=own.csv", "protocol=cv", "protocol.n_folds=2"]
    for count, expected in [(1, 1), (1, 0), (2, 1)]:
        own.write_text(f"{header}1,a,Ein Satz.,1\n2,b,Noch ein Satz.,{count}\n")
        assert jobs_run(*files) == expected
    monkeypatch.setattr("importlib.metadata.version", lambda library: "99")
    provenance.libraries.cache_clear()
    request.addfinalizer(provenance.libraries.cache_clear)
    assert jobs_run("seed=1") == 1


def test_protocols_are_ranked_apart(sweep):
    assert sweep("model=majority,halves", "protocol=dev,final") == ""
    parent, _ = family()
    assert [row["protocol"] for row in ranking(parent, "ranking-2.csv")] == ["final"] * 2
    assert [path.name for path in artifacts(parent).glob("best*")] == ["best_config-1.yaml"]


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        (["search=rf", "protocol=final"], "frozen configs"),
        (["search=rf", "protocol.score_on=eval"], "frozen configs"),
        (["experiment=paper_head_grid", "protocol=final"], "frozen configs"),
        (["model=random", "model.max_count=2,3", "protocol=dev,final"], "frozen configs"),
        (["search=rf", "protocol=dev,cv"], "do not compare"),
        (["model=random", "seed=1,2", "record=here"], "2 jobs would record to"),
        (["model=random", "train_share=interval(0.1,1)"], "n_trials"),
        (["model=random", "seed=range(1000000000)"], "1 to 10000 jobs"),
        (["model=random", "hydra.sweeper.n_trials=3"], "needs settings to vary"),
        (["search=rf", "hydra.sweeper.n_trials=0"], "from 1 up"),
        (["model=random", "hydra.sweeper.metric=speed"], "unknown metric"),
        (["model=random,nothing"], "unknown model 'nothing'"),
    ],
)
def test_refusals_come_before_any_run(sweep, overrides, message):
    assert message in sweep(*overrides)
    assert not Path("mlflow.db").exists()


def test_a_search_survives_failures_and_resumes(sweep):
    # A share above 1 fails.
    space = ["model=random", "train_share=interval(0.5,1.25)", "model.max_count=range(1,5)"]
    space += ["hydra.sweeper.metric=jaccard"]
    assert sweep(*space, "hydra.sweeper.n_trials=6") == ""
    parent, first = family()
    finished = [child for child in first if child.status == "FINISHED"]
    assert len(first) == 6 and 1 < len(finished) < 6
    assert parent.metrics["best_jaccard"] == max(child.metrics["jaccard"] for child in finished)

    assert sweep(*space, "hydra.sweeper.n_trials=8") == ""
    parent, children = family()
    assert len(ranking(parent)) == 8
    keys = [child.tags["key"] for child in children if child.status == "FINISHED"]
    assert len(keys) == len(set(keys)) <= len(finished) + 2


@pytest.mark.parametrize("name", sorted(p.stem for p in (CONFIG_FOLDER / "search").glob("*.yaml")))
def test_each_search_space_runs_and_computes_nothing_twice(sweep, name, tiny_encoder, monkeypatch):
    stored, store = [], diskcache.Cache.set

    def counting_set(cache, key, value):
        stored.append((cache.directory, key))
        store(cache, key, value)

    monkeypatch.setattr(diskcache.Cache, "set", counting_set)
    small = [] if name == "neural" else ["model.projection=pca"]
    trials = 2  # The default settings, and one point of the space.
    small += [f"hydra.sweeper.n_trials={trials}", f"model.encoder={tiny_encoder}"]
    assert sweep(f"search={name}", *small) == ""
    assert [child.status for child in family()[1]] == ["FINISHED"] * trials
    assert len(stored) == len(set(stored))


def test_a_share_of_the_topics(sample):
    from stage_lab.corpus.protocols import Fold

    fold = Fold(sample["train"], sample["test"])
    parts = [fold.with_share(share, 3) for share in (0.001, 0.5, 1)]
    one, half, every = ({example.group for example in part.train} for part in parts)
    assert len(one) == 1 and len(half) == round(len(every) / 2) and one < half < every
    assert parts[2] == fold and parts[1].scored == fold.scored


def test_submitit_with_a_shared_server(command, tmp_path, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    line = ["mlflow", "server", "--host", "127.0.0.1", "--port", str(port), "--workers", "1"]
    (tmp_path / "server").mkdir()
    monkeypatch.setenv("MLFLOW_SERVER_ENABLE_JOB_EXECUTION", "false")
    server = subprocess.Popen(line, cwd="server", stderr=subprocess.DEVNULL, start_new_session=True)
    try:
        patiently(requests.get)(f"http://127.0.0.1:{port}/health", timeout=5)
        monkeypatch.setenv("MLFLOW_TRACKING_URI", f"http://127.0.0.1:{port}")
        launcher = "hydra/launcher=submitit_local"
        done = command("train", "-m", "data=sample", *MOODY, "+model.mood=fine", launcher)
        assert done.returncode == 0, done.stderr
        parent, children = family()
        assert statuses(children) == [("halves-sample-dev-seed0", "FINISHED")]
        assert "halves" in command("stage-lab", "compare", parent.id).stdout
        assert not Path("mlflow.db").exists()
    finally:
        os.killpg(server.pid, signal.SIGKILL)
        server.wait()


# Each recipe is cut down to a few jobs on the sample.
@pytest.mark.parametrize(
    ("recipe", "models", "overrides", "jobs", "printed"),
    [
        ("klartextcoders_table2", "majority,bert_pos", [], 2, "15 BERT+POStags"),
        ("fright_table2", "head_tagger,bert_pos_spans", [], 2, "Not comparable"),
        (
            "fright_grid",
            "",
            ["model.training.epochs=1", "model.training.batch_size=32"],
            2,
            "halves",
        ),
        ("learning_curve", "", ["model=majority", "seed=0"], 5, "train_share"),
        ("leaderboard", "random", [], 2, "final on the bundled"),
    ],
)
def test_recipes(tiny_models, recipe, models, overrides, jobs, printed, monkeypatch, tmp_path):
    monkeypatch.setenv("MODELS", models)
    monkeypatch.setenv("CHAT_MODEL", "")
    done = in_process.run_script([RECIPES / f"{recipe}.sh", "data=sample", *overrides], tmp_path)
    assert done.returncode == 0, done.stderr
    assert printed in done.stdout
    assert [child.status for child in family(recipe)[1]] == ["FINISHED"] * jobs
