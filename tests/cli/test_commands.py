"""The commands as a user runs them."""

import subprocess
import sys

import pytest

from stage_lab.corpus.datasets import SAMPLE_FOLDER

TEST_FILE = SAMPLE_FOLDER / "test.csv"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["train", "model=forest"], "unknown model 'forest'"),
        (["train", "model=halves", "sede=1"], "unknown setting sede"),
        (["train", "model=halves", "augment=true"], "takes a name"),
        (["train", "data=files", "data.train=Sätze.csv"], "\"data.train='Sätze.csv'\""),
        (["train", "model=halves", "data=stage"], "STAGE_LAB_MIRROR"),
        (["stage-lab", "score", "absent.csv", TEST_FILE], "absent.csv: No such file"),
        (["stage-lab", "predict", TEST_FILE, "--model", "absent", "-o", "x"], "no such model"),
        (["stage-lab", "predict", TEST_FILE, "-o", "."], "this is a folder"),
    ],
)
def test_bad_input_is_one_line(command, arguments, message):
    result = command(*arguments)
    assert result.returncode == 2
    assert len(result.stderr.splitlines()) == 1 and message in result.stderr


@pytest.mark.slow
@pytest.mark.parametrize("arguments", [["train", "model=forest"], ["stage-lab", "score", "a", "b"]])
def test_a_real_process_adds_nothing_to_that_line(process, arguments):
    result = process(*arguments)
    assert (result.returncode, len(result.stderr.splitlines())) == (2, 1)


def test_scoring_loads_no_heavy_library():
    line = [sys.executable, "-X", "importtime", "-c", "from stage_lab.cli import main; main()"]
    result = subprocess.run([*line, "score", TEST_FILE, TEST_FILE], capture_output=True, text=True)
    imported = {row.split("|")[-1].strip() for row in result.stderr.splitlines()}
    assert "sacrebleu" in imported and not {"torch", "spacy", "mlflow"} & imported


def test_the_help_groups_the_commands_by_audience(command):
    shown = command("stage-lab", "--help").stdout
    marks = ["For researchers", " compare ", " annotate ", "saved model ─", " predict "]
    places = [shown.index(mark) for mark in [*marks, "For writers", " check "]]
    assert places == sorted(places) and "Commands" not in shown


@pytest.mark.parametrize("words", [[], ["check"], ["stats"], ["annotate", "pick"]])
def test_a_flag_shows_no_type(command, words):
    shown = command("stage-lab", *words, "--help").stdout
    assert "--help" in shown and "bool" not in shown


@pytest.mark.slow
def test_redirected_output_keeps_every_character_on_windows(command, process, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    redirected = process("stage-lab", "rules", "passive")
    assert "✓" in redirected.stdout
    assert redirected.stdout == command("stage-lab", "rules", "passive").stdout
