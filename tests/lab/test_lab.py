"""The Python API gives the answers of the command line, and keeps its guards."""

import re
from pathlib import Path

import pandas as pd
import pytest

from stage_lab import StageLabError, lab
from stage_lab.corpus import datasets
from stage_lab.files import read_json

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def rows():
    [fold] = lab.folds(lab.load_dataset("sample"), "dev")
    return fold


@pytest.fixture(scope="module")
def length(rows):
    return lab.fit(lab.build_model("length"), *rows)


def test_the_references_example_runs_and_leaves_no_file(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    page = (Path(__file__).parents[2] / "docs/api.md").read_text("utf-8")
    exec(re.search(r"## The lab.*?```python\n(.*?)```", page, re.S)[1], {})
    assert "halves" in capsys.readouterr().out and not list(tmp_path.iterdir())
    assert [name for name in lab.__all__ if f"| `{name}(" not in page] == []


def test_scores_equal_those_of_a_run(command, tmp_path, rows, length):
    assert command("train", "model=length", "data=sample", "hydra.run.dir=run").returncode == 0
    scores = lab.score(lab.predict(length, rows[1]).sample(frac=1, random_state=0), rows[1])
    assert scores.iloc[0].to_dict() == pytest.approx(read_json(tmp_path / "run/metrics.json"))


def test_the_folds_of_cv_part_the_rows_by_topic():
    folds = lab.folds(lab.load_dataset("sample"), "cv")
    assert len(folds) == 5 and pd.concat(scored for _, scored in folds).index.is_unique
    assert all(set(train.topic).isdisjoint(scored.topic) for train, scored in folds)


def test_a_frame_that_pandas_read_from_a_task_file_scores_like_the_dataset(rows):
    read = pd.read_csv(datasets.SAMPLE_FOLDER / "test.csv").rename(columns=str.upper)
    halves = lab.load_model("halves")
    expected = lab.score(lab.predict(halves, rows[1]), rows[1])
    assert lab.score(lab.predict(halves, read), read).equals(expected)


def test_compare_ranks_and_tests(rows):
    gold = rows[0]  # The four topics of the test split are too few to show any lead.
    table = lab.compare({"cut": lab.predict(lab.load_model("halves"), gold), "gold": gold}, gold)
    assert list(table.index) == ["gold", "majority", "cut", "halves"] and table.mae["gold"] == 0
    assert table.difference["cut"] == pytest.approx(table.mae["cut"]) and table.p["cut"] < 0.05


def test_strings_keep_their_order_and_index():
    sentences = pd.Series(["Ole malt und Ida baut.", "Ole malt."], index=[7, 3])
    answers = lab.predict(lab.load_model("conjunction"), sentences)
    assert answers.num_statements.to_dict() == {7: 2, 3: 1}
    assert len(lab.predict(lab.load_model("halves"), "Ole malt.")) == 1


def test_overrides_seed_and_own_configs_reach_the_model(tmp_path):
    (tmp_path / "model").mkdir()
    (tmp_path / "model/mine.yaml").write_text("defaults: [random, _self_]\nmax_count: 5")
    assert lab.build_model("mine", seed=4, config_dir=tmp_path).settings() == {
        "max_count": 5,
        "seed": 4,
    }
    assert lab.build_model("joint", {"training.epochs": 9}).training["epochs"] == 9


def test_a_model_that_saw_the_held_out_rows_is_refused(rows, length, tmp_path):
    train, test = rows
    length.save(tmp_path)
    with pytest.raises(StageLabError, match="was trained on"):
        lab.fit(lab.build_model("ensemble", {"members": [tmp_path]}), test, held_out=train)
    with pytest.raises(StageLabError, match="among the training rows"):
        lab.fit(lab.build_model("length"), train, held_out=train.head(3))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda _: lab.build_model("lenght"), "length"),
        (lambda _: lab.build_model("light", {"epoks": 1}), "epoks"),
        (lambda _: lab.load_dataset("corpus"), "sample"),
        (lambda test: lab.predict(lab.build_model("length"), test), "not trained"),
        (lambda test: lab.score(test.head(3), test), "predictions"),
        (lambda test: lab.score(test, test.drop(columns="phrase")), "phrase"),
        (lambda test: lab.score(test.assign(num_statements=1.5), test), "position 0"),
        (lambda test: lab.compare({"a": test}, test, against="b"), "'b'"),
        (lambda _: lab.predict(lab.load_model("halves"), ["Ja.", None]), "position 1"),
    ],
)
def test_a_mistake_is_named(rows, call, message):
    with pytest.raises(StageLabError, match=message):
        call(rows[1])
