"""Every command with an output goes through the guard."""

from pathlib import Path
from typing import get_type_hints

import pytest
import typer

from stage_lab.cli import app
from stage_lab.corpus import datasets
from stage_lab.files import read_json, write_text

RUN = "train model=halves data=sample"
# For each option that names an output: a command line, and the file that it would write.
WRITERS = {
    "check --output": ("check a.txt --model halves -o out.html", "out.html"),
    "predict --output": ("predict a.txt --model halves -o out.csv", "out.csv"),
    "stats --plot": ("stats a.txt --model halves --plot out.svg", "out.svg"),
    "stats --per-line": ("stats a.txt --model halves --per-line out.csv", "out.csv"),
    "compare --html": ("compare rows.csv --gold rows.csv --html out.html", "out.html"),
    "compare --sentences": ("compare rows.csv --gold rows.csv --sentences out.csv", "out.csv"),
    "annotate audit --output": ("annotate audit first -o out.xlsx", "out.png"),
    "annotate pick --output": ("annotate pick a.txt -o out.json", "out.xml"),
    "annotate collect --output": ("annotate collect rows.csv -o out.csv", "out.csv"),
    "annotate collect --disputes": (
        "annotate collect rows.csv other.csv -o agreed.csv --disputes out.xlsx",
        "out.xlsx",
    ),
    "evaluate --output": ("evaluate halves dev -o out", "out/metrics.json"),
    "evaluate --record": ("evaluate halves dev --name a --record out", "out/a/dev.csv"),
    "repeat --output": ("repeat first -o out", "out/prediction.csv"),
    "probe --record": ("probe halves --record out", "out/halves/probes.csv"),
    "hydra.run.dir": (f"{RUN} hydra.run.dir=out", "out/config.yaml"),
    "hydra.sweep.dir": (f"{RUN} -m hydra.sweep.dir=out", "out/ranking.csv"),
    "record": ("train model=halves record=out", "out/halves/dev.csv"),
}
TESTED_ELSEWHERE = {"compare --figures", "export --output"}
ONLY_READ = {
    "annotate collect --settled",
    "annotate pick --skip",
    "bench --sentences",
    "compare --gold",
    "compare --speeds",
    "probe --frames",
}


@pytest.fixture
def run(command, blank_figures, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    corpus = datasets.Dataset(**vars(datasets.sample()) | {"name": "stage"})
    monkeypatch.setattr(datasets, "stage", lambda **_: corpus)
    Path("a.txt").write_text("Anna liest ein Buch.\n")
    rows = "sent-id,phrase,num_statements\n1,Anna liest.,1\n2,Ali kocht und lacht.,{}\n"
    Path("rows.csv").write_text(rows.format(2))
    Path("other.csv").write_text(rows.format(1))
    return lambda line: command(
        *(line if line.startswith("train") else f"stage-lab {line}").split()
    )


def path_options(group, prefix=""):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from path_options(command, f"{name} ")
        for option in command.params:
            takes_path = "Path" in str(get_type_hints(command.callback).get(option.name))
            if takes_path and option.opts[0].startswith("--"):
                yield f"{prefix}{name} {option.opts[0]}"


def test_each_option_that_takes_a_path_is_listed_here():
    listed = {name for name in (*WRITERS, *TESTED_ELSEWHERE, *ONLY_READ) if "--" in name}
    assert set(path_options(typer.main.get_command(app))) == listed


@pytest.mark.parametrize(("line", "output"), WRITERS.values(), ids=WRITERS)
def test_a_users_file_needs_force_and_the_commands_own_does_not(run, line, output):
    if line.startswith("repeat"):
        run(f"{RUN} hydra.run.dir=first")
    if line.startswith("annotate audit"):
        run("train data=sample model=rf_dep protocol=cv protocol.n_folds=2 hydra.run.dir=first")
    write_text(Path(output), "mine")
    before = {path for path in Path().rglob("*") if path.is_file()}
    refused = run(line)
    assert refused.returncode == 2 and refused.stderr.count("\n") == 1
    assert f"{output}: exists" in refused.stderr and "--force" in refused.stderr
    assert {path for path in Path().rglob("*") if path.is_file()} == before
    assert Path(output).read_text() == "mine"
    for again in (run(f"{line} --force"), run(line)):
        assert again.returncode < 2, again.stderr
    assert Path(output).read_bytes() != b"mine"


def test_an_export_replaces_only_an_export(run):
    assert [run("export halves -o out").returncode for _ in range(2)] == [0, 0]
    Path("out/README.md").write_text("mine")
    assert "--force" in run("export halves -o out").stderr
    assert "this is an input" in run("export out -o out --force").stderr
    assert run("export halves -o out --force").returncode == 0


@pytest.mark.parametrize("place", ["hydra.run.dir=out", "record=out"])
def test_a_run_keeps_the_results_of_other_settings(run, place):
    assert run(f"train model=random seed=1 {place}").returncode == 0
    before = {path: path.read_bytes() for path in Path("out").rglob("*") if path.is_file()}
    refused = run(f"train model=random seed=2 {place}")
    assert "other settings" in refused.stderr and "Training" not in refused.stderr
    assert {path: path.read_bytes() for path in Path("out").rglob("*") if path.is_file()} == before


def test_a_run_that_has_moved_can_be_forced_but_a_users_folder_cannot(run):
    run(f"{RUN} hydra.run.dir=old")
    Path("old").rename("new")
    assert run("train --force model=majority hydra.run.dir=new").returncode == 0
    assert read_json(Path("new/run.json"))["model"] == "majority"
    assert "force" not in Path("new/config.yaml").read_text()
    write_text(Path("mine/model/own.yaml"), "mine")
    assert "holds other files" in run(f"{RUN} hydra.run.dir=mine --force").stderr
