"""`predict` and `score` on files as users have them, and on a machine that fails."""

import csv
import errno
import os
import resource
import subprocess
import sys
from pathlib import Path

import pytest

from stage_lab.corpus.datasets import SAMPLE_FOLDER
from stage_lab.corpus.task_csv import read_predictions
from stage_lab.predictors.baselines import Halves
from stage_lab.support.terminal import one_line_errors
from stage_lab.types import Annotation

GOLD = SAMPLE_FOLDER / "test.csv"
PREDICTIONS = Path(__file__).parents[1] / "metrics" / "scorer_cases" / "blurred.csv"
PROGRAM = [sys.executable, "-c", "from stage_lab.cli import main; main()"]
needs_full_device = pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")


@pytest.fixture
def predict(command, tmp_path):
    Halves().save(tmp_path / "model")

    def predict(name, text, output="out.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return command("stage-lab", "predict", name, "--model", "model", "-o", output)

    return predict


@pytest.mark.parametrize(
    ("encoding", "separator", "number"),
    [("cp1252", ";", "{},00"), ("utf-16", "\t", "{}E+00"), ("utf-8-sig", ", ", "{}.0")],
)
def test_files_as_spreadsheets_save_them_score_alike(
    command, tmp_path, encoding, separator, number
):
    def cell(text):
        if text.isdecimal():
            return number.format(text)
        return '"' + text.replace('"', '""') + '"' if set(text) & set(',;"\n') else text

    for source in (PREDICTIONS, GOLD):
        with source.open(encoding="utf-8", newline="") as file:
            header, *rows = csv.reader(file)
        header = ["Notiz, intern; alt", *(name.upper() for name in header)]
        table = [["Sätze"], [], header, *(["x", *row] for row in rows), [""] * len(header)]
        text = "\r\n".join(separator.join(map(cell, row)) for row in table)
        (tmp_path / source.name).write_bytes(text.encode(encoding))
    saved = command("stage-lab", "score", PREDICTIONS.name, GOLD.name, "--json")
    clean = command("stage-lab", "score", PREDICTIONS, GOLD, "--json")
    assert saved.stdout == clean.stdout and "jaccard" in clean.stdout


def test_swapped_arguments_of_score_are_named(command):
    result = command("stage-lab", "score", GOLD, PREDICTIONS)
    assert result.returncode == 2 and "stage-lab score PREDICTIONS GOLD" in result.stderr


@pytest.mark.parametrize(
    ("name", "text", "spans"),
    [
        ("a.txt", "Anna\u00a0liest Ali\tkocht", ((0, 1), (2, 3))),
        ("a.csv", "sent-id,phrase\n1,Anna\u00a0liest\u00a0Ali\u202fkocht", ((0, 1), (2, 3))),
        ("a.csv", "sent-id,phrase\n1,Anna liest Ali\u00a0kocht", ((0, 1), (2,))),
        ("a.csv", "sent-id,phrase\n1,Anna\u00a0liest Ali kocht", ((0,), (1, 2))),
    ],
)
def test_a_model_sees_the_words_between_no_break_spaces(predict, tmp_path, name, text, spans):
    assert predict(name, text).stdout == "Wrote 1 predictions to out.csv\n"
    assert read_predictions(tmp_path / "out.csv") == {"1": Annotation(2, spans)}


def test_json_lines_are_not_taken_for_sentences(predict, tmp_path):
    result = predict("mine.jsonl", '"Anna liest."\n')
    assert result.returncode == 2 and "one sentence a line" in result.stderr
    assert not (tmp_path / "out.csv").exists()


def test_escape_codes_reach_neither_the_output_nor_the_message(predict, tmp_path):
    result = predict("a.csv", "sent-id,phrase\na\x1b[2J\x9b\u202e,Ja\n")
    assert r"sent-id a\x1b[2J\x9b\u202e holds a control character" in result.stderr
    assert not (tmp_path / "out.csv").exists()


@needs_full_device
def test_a_full_disk_is_one_line_with_the_users_path(predict, tmp_path):
    (tmp_path / "full.csv").symlink_to("/dev/full")
    result = predict("a.txt", "Anna liest.", "full.csv")
    assert result.returncode == 2
    assert result.stderr == "error: full.csv: No space left on device; free some space there\n"


def test_a_full_disk_is_found_within_the_error_of_a_library(capsys, monkeypatch):
    monkeypatch.setattr("stage_lab.support.terminal.show_notices", lambda: None)
    with pytest.raises(SystemExit, match="2"), one_line_errors():
        raise RuntimeError from OSError(errno.ENOSPC, "No space")
    assert f"the disk is full; free some space for {Path.cwd()}" in capsys.readouterr().err


@pytest.mark.slow
def test_a_write_that_fails_midway_keeps_the_old_file(predict, tmp_path):
    predict("a.txt", "Anna liest.\n" * 1000)
    before = (tmp_path / "out.csv").read_bytes()
    result = subprocess.run(
        [*PROGRAM, "predict", "a.txt", "--model", "model", "-o", "out.csv"],
        cwd=tmp_path,
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10000, 10000)),
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
    )
    assert result.returncode == 2 and result.stderr.startswith(b"error: out.csv: File too large")
    assert (tmp_path / "out.csv").read_bytes() == before and not list(tmp_path.glob(".partial*"))


@pytest.mark.slow
@needs_full_device
@pytest.mark.parametrize(
    "arguments",
    [["--version"], ["score", GOLD, GOLD], ["check", "-", "--model", "model", "--format", "json"]],
    ids=["version", "score", "check"],
)
def test_output_that_cannot_be_written_is_an_error_and_no_finding(arguments, predict, tmp_path):
    with Path("/dev/full").open("w") as full:
        result = subprocess.run(
            [*PROGRAM, *arguments],
            cwd=tmp_path,
            input=b"Anna liest und Ali kocht.",
            stdout=full,
            stderr=subprocess.PIPE,
        )
    [line] = result.stderr.splitlines()
    assert result.returncode == 2 and line.startswith(b"error: standard output: No space")


@pytest.mark.slow
@pytest.mark.parametrize("arguments", [["--version"], ["score", GOLD, GOLD]])
def test_a_reader_that_leaves_early_is_no_finding_either(arguments):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer) as pipe:
        result = subprocess.run([*PROGRAM, *arguments], stdout=pipe, stderr=subprocess.PIPE)
    assert (result.returncode, result.stderr) == (2, b"")


@pytest.mark.slow
def test_predict_works_between_pipes(predict, tmp_path):
    line = [*PROGRAM, "predict", "/dev/stdin", "--model", "model", "-o", "/dev/stdout"]
    result = subprocess.run(line, cwd=tmp_path, input=b"Anna liest.", capture_output=True)
    assert result.stdout == b'sent-id,num_statements,statement_spans\n1,2,"[[0], [1]]"\n'
