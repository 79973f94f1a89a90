import csv
import io
from pathlib import Path

import pytest

from stage_lab.corpus import datasets
from stage_lab.corpus.task_csv import read_predictions
from stage_lab.files import read_json
from stage_lab.lab.runs import tracking
from stage_lab.predictors.length import LengthTable

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("blank_figures")]

OWN = "sent-id,phrase,num_statements\na,Ole malt.,1\nb,Ole malt und Ida baut.,2\nc,Titel,0\n"


@pytest.fixture
def trained(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert command("train", "model=length", "data=sample", "hydra.run.dir=run").returncode == 0
    monkeypatch.setattr(LengthTable, "fit", lambda *_: pytest.fail("it trained"))
    (tmp_path / "Sätze, neu (1).csv").write_text(OWN)


def compared(command, *sources):
    done = command("stage-lab", "compare", *sources, "--format", "csv")
    assert done.returncode == 0, done.stderr
    return {row["model"]: row for row in csv.DictReader(io.StringIO(done.stdout))}


def test_it_repeats_the_answers_of_the_training_run_and_joins_its_table(trained, command):
    done = command("stage-lab", "evaluate", "run", "dev", "--name", "again", "-o", "scored")
    assert done.returncode == 0, done.stderr
    for name in ("explained.csv", "metrics.json", "model/trained_on.json"):
        assert Path("scored", name).read_text() == Path("run", name).read_text()
    new, old = tracking.find_runs(None)
    assert (new.status, new.params["saved_model"]) == ("FINISHED", "run")
    assert new.metrics["mae"] == old.metrics["mae"] and new.tags["key"] != old.tags["key"]
    rows = compared(command)
    assert rows["again"]["board"] == rows["length"]["board"]


def test_a_file_needs_no_training_rows_and_its_run_is_compared(trained, command):
    done = command("stage-lab", "evaluate", "run/model", "Sätze, neu (1).csv")
    assert done.returncode == 0, done.stderr
    [run] = Path("outputs").glob("*/*")
    predicted = read_predictions(run / "prediction.csv")
    mae = (abs(predicted["a"].count - 1) + abs(predicted["b"].count - 2)) / 2
    assert read_json(run / "metrics.json")["mae"] == mae
    for sources in ([], [run]):
        assert float(compared(command, *sources)["run/model"]["mae"]) == mae


def test_record_files_the_predictions_under_the_name(trained, command, monkeypatch):
    corpus = datasets.Dataset(**vars(datasets.sample()) | {"name": "stage"})
    monkeypatch.setattr(datasets, "stage", lambda **_: corpus)
    options = ["--name", "mine", "--record", "kept", "--experiment", "other"]
    assert command("stage-lab", "evaluate", "run", "final", *options).returncode == 0
    ids = [example.sentence.id for example in corpus.splits["eval"]]
    assert list(read_predictions(Path("kept/mine/final.csv"))) == ids
    assert [run.tags["protocol"] for run in tracking.find_runs("other")] == ["final"]


def test_a_refusal_leaves_no_run(trained, command):
    for arguments, message in [
        (["cv"], "run was trained on"),
        ([datasets.SAMPLE_FOLDER / "train.csv"], "run was trained on"),
        (["test"], "give a labelled file or cv, dev, final"),
        (["dev", "-o", "run"], "this is an input"),
        (["dev", "--record", "kept"], "add --name"),
        (["dev", "--record", "kept", "--name", "x"], "corpus results only"),
    ]:
        done = command("stage-lab", "evaluate", "run", *arguments)
        assert done.returncode == 2 and message in done.stderr
    assert len(tracking.find_runs(None)) == 1 and not Path("outputs").exists()


def test_a_model_without_a_record_is_marked_as_unchecked(trained, command):
    Path("run/model/trained_on.json").unlink()
    assert "cannot check" in command("stage-lab", "evaluate", "run", "dev").stderr
    assert tracking.find_runs(None)[0].tags["unchecked_for_leaks"] == "run"
