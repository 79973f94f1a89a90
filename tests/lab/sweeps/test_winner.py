"""From a search to the paper's table, with the commands that the sweeps print."""

import csv
import json
import shlex
from pathlib import Path

import pytest
import yaml
from hydra.core.override_parser.overrides_parser import OverridesParser
from hypothesis import given
from hypothesis import strategies as st

from stage_lab.corpus.datasets import SAMPLE_FOLDER
from stage_lab.lab.runs.run_folder import RunFolder
from stage_lab.lab.sweeps.jobs import spelled

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("blank_figures")]

OWN_SEARCH = """# @package _global_
defaults:
  - override /model: own
model:
  max_count: 4
hydra:
  mode: MULTIRUN
  sweeper:
    params:
      seed: 5,6
"""


@pytest.fixture
def run(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(line):
        done = command(*shlex.split(line.replace("python -m stage_lab", "train")))
        assert done.returncode == 0, done.stderr
        return done

    return run


def printed(done, start):
    [line] = [line for line in done.stdout.splitlines() if line.startswith(start)]
    return line


def ranking():
    return list(csv.DictReader(Path("sweep/ranking.csv").read_text().splitlines()))


def test_three_commands_lead_from_a_search_to_a_table(run):
    line = "train search=lr data=sample model.features=[dep] hydra.sweeper.n_trials=3"
    search = run(f"{line} hydra.sweep.dir=sweep")
    assert search.stderr.count("Data: ") == 1 and "Job 3 of 3: " in search.stderr
    first = RunFolder(Path("sweep/0")).settings["model"]
    assert (first["params"]["C"], first["min_sentences"], first["fallback"]) == (1, 5, False)
    assert search.stdout.count("(default)") == 1

    final = run(printed(search, "python -m stage_lab -m "))
    best = yaml.safe_load(Path("sweep/best_config.yaml").read_text())["model"]
    runs = RunFolder.all_in(Path("multirun"))
    assert best["fallback"] and "To score it" not in final.stdout
    assert sorted(json.dumps(one.settings["model"], sort_keys=True) for one in runs) == [
        json.dumps(best | {"seed": seed}, sort_keys=True) for seed in range(3)
    ]
    assert {one.tags["protocol"] for one in runs} == {"final"}

    table = run(printed(final, "stage-lab compare ")).stdout
    assert r"\begin{tabular}" in table and r"lr\_allfeat" in table
    Path("new.txt").write_text("Ole malt und Ida baut.\n")
    assert "Wrote 1" in run(f"stage-lab predict new.txt --model {runs[0].path} -o a.csv").stdout


def test_the_command_keeps_what_own_configs_have_set(run):
    for name, text in {"model/own": "defaults: [random]", "search/own": OWN_SEARCH}.items():
        (path := Path("my conf", f"{name}.yaml")).parent.mkdir(parents=True)
        path.write_text(text)
    search = run("train search=own data=sample 'name=\"größer ${seed}\"' --config-dir 'my conf'")
    run(f"{printed(search, 'python -m stage_lab -m ')} hydra.sweep.dir=final")
    settings = [one.settings for one in RunFolder.all_in(Path("final"))]
    assert sorted((s["name"], s["model"]["max_count"]) for s in settings) == [
        (f"größer {seed}", 4) for seed in range(3)
    ]


def test_jobs_that_score_the_same_sentences_share_a_ranking(run):
    Path("own.csv").write_text("sent-id,phrase,num_statements\n1,Ole malt.,1\n")
    run("train -m data=sample model=majority data.extra=null,own.csv hydra.sweep.dir=sweep")
    assert [row["data.extra"] for row in ranking()] == ["null", "own.csv"]


def test_the_ranking_tells_tied_jobs_from_worse_ones(run):
    counts = [1] * 16 + [2] * 14
    rows = [f"{number},t{number},Satz {number},{count}\n" for number, count in enumerate(counts)]
    Path("own.csv").write_text("sent-id,topic,phrase,num_statements\n" + "".join(rows))
    data = f"data=files data.train={SAMPLE_FOLDER / 'train.csv'} data.test=own.csv"
    model = "model=halves model._target_=sweep_stand_ins.Constant +model.count=5,2,1"
    run(f"train -m {data} {model} hydra.sweep.dir=sweep")
    assert [row["against_best"] for row in ranking()] == ["best", "tied", "worse"]


PLAIN = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text()
VALUES = st.recursive(PLAIN, lambda part: st.lists(part) | st.fixed_dictionaries({"key": part}))


@given(VALUES)
def test_hydra_reads_a_spelled_value_as_it_was(value):
    read = OverridesParser.create().parse_override(f"key={spelled(value)}").value()
    assert repr(read) == repr(value)
