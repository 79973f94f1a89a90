import csv
import io
import json
import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from comparisons import FORMULA, cli, write

from stage_lab.corpus.datasets import SAMPLE_FOLDER
from stage_lab.errors import StageLabError
from stage_lab.lab.comparison import curves
from stage_lab.lab.comparison.leaderboard import compare
from stage_lab.lab.comparison.speeds import read_speeds, speeds_of
from stage_lab.lab.comparison.verdict import difference_text, p_text, verdict
from stage_lab.lab.display.tables import Table, to_csv
from stage_lab.lab.runs.run import run_experiment
from stage_lab.metrics.intervals import Difference
from stage_lab.metrics.scores import score
from stage_lab.predictors.baselines import RandomSplit
from stage_lab.types import Annotation


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def by_name(board):
    return {model.name: model for model in board.models}


def test_protocols_are_ranked_apart_and_seeds_together(results, sample):
    dev, final = compare([str(results)])
    assert [model.name for model in dev.models] == ["oracle", "majority", "halves", "random"]
    assert [model.name for model in final.models] == ["twos"]
    sentences = [example.sentence for example in sample["test"]]
    a, b = (score(sample["test"], RandomSplit(seed=s).predict(sentences))["mae"] for s in (0, 1))
    random = by_name(dev)["random"]
    assert random.scores["mae"] == pytest.approx((a + b) / 2)
    assert random.spread("mae") == pytest.approx(abs(a - b) / 2**0.5)
    low, high = random.intervals["mae"]
    assert low < random.scores["mae"] < high
    assert not any(model.published for model in dev.models)


def test_metric_and_reference_can_be_chosen(results):
    [board] = compare([str(results)], "jaccard", "halves", "dev")
    assert [model.name for model in board.models] == ["oracle", "halves", "random", "majority"]
    oracle, halves = board.models[:2]
    assert halves.difference is None
    assert oracle.difference.value == pytest.approx(1 - halves.scores["jaccard"])


def test_csv_holds_every_figure(results):
    rows = list(csv.DictReader(io.StringIO(cli(results, "--format", "csv"))))
    assert [row["rank"] for row in rows] == ["1", "2", "3", "4", "1"]
    assert (rows[0]["mae"], rows[0]["chrf_low"], rows[3]["seeds"]) == ("0.0", "1.0", "2")
    assert rows[4]["chrf"] == ""


@pytest.fixture
def run(configure, tmp_path, blank_figures):
    """Train `random` into runs/FOLDER, beside a copy of the sample in own/."""
    shutil.copytree(SAMPLE_FOLDER, tmp_path / "own")

    def run(folder, *overrides):
        data = [] if "data=files" in overrides else ["data=sample"]
        config = configure("model=random", "name=random", *data, *overrides)
        return run_experiment(config, tmp_path / "runs" / folder)

    return run


@pytest.mark.slow
def test_runs_are_grouped_by_config(run, tmp_path):
    run("old", "seed=1")
    scores = [run("a", "seed=1"), run("b", "seed=2")]
    run("c", "model.max_count=2")
    run("d", "protocol=cv", "protocol.n_folds=2")
    for sources in ([], ["runs"]):
        dev, cv = compare(sources)
        assert by_name(dev)["random max_count=3"].seed_scores == scores
        assert "random max_count=2" in by_name(dev)
        assert "in 2 folds" in cv.gold.title and "random" in by_name(cv)

    # Runs that are asked for by id are all shown, even where one repeats another.
    ids = [
        json.loads((tmp_path / f"runs/{r}/run.json").read_text())["run_id"] for r in ("old", "a")
    ]
    [board] = compare(ids, against=ids[1])
    assert {f"random ({id})" for id in ids} <= set(by_name(board))
    assert board.reference == f"random ({ids[1]})"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "no finished runs"),
        (["results", "--metric", "speed"], "unknown metric"),
        (["results", "--against", "nobody"], "choose from: halves, majority, oracle"),
        (["results", "--protocol", "cv"], "no run has the protocol"),
        (["results", "--paper", "x"], "unknown paper"),
        (["results", "--models", "oracle,orcale"], "unknown model"),
        (["results", "--metrics", "mae,bleu"], "unknown metric"),
        (["results", "--label", "a}b"], "use only letters"),
        (["results", "--models", "twos", "--metrics", "chrf", "--format", "latex"], "gives spans"),
        (["results", "--sentences", "results/oracle/dev.csv"], "--force"),
        (["results", "--against", ""], "no model ''"),
        (["results", "--html", "out", "--sentences", "./out"], "two outputs"),
        (["results", "--html", "results"], "this is a folder"),
        (["0" * 32], "no finished run 0"),
        (["short.csv"], "--gold FILE"),
    ],
)
def test_refusals(results, sample, tmp_path, arguments, message):
    write(tmp_path / "short.csv", sample["test"][1:], [Annotation(1)] * (len(sample["test"]) - 1))
    with pytest.raises(StageLabError, match=message):
        cli(*arguments)
    assert not (tmp_path / "mlflow.db").exists()


def test_published_figures_stand_beside_ours(shared, tmp_path):
    from stage_lab.corpus import datasets

    final = datasets.stage().splits["eval"]
    write(tmp_path / "majority" / "final.csv", final, [Annotation(1, ())] * len(final))
    assert re.search(r"majority +0.657 +0.655", cli("."))
    table = cli(".", "--paper", "klartextcoders", "--format", "markdown")
    assert "| 0 MFC | majority | 0.655 | 0.657 | 0.499 | 0.498 |" in table
    assert "| 5 RF+allFeat | rf_allfeat | 0.377 | - |" in table
    assert "| (theirs) | - | 0.385 | 0.668 | 0.668 |" in table
    table = cli(".", "--paper", "fright", "--format", "markdown")
    assert "| conjunction | 0.60 | 0.596 | 0.05 | 0.045 | 0.04 | 0.038 |" in table


def test_formulas_stay_text_in_spreadsheets(own_files, tmp_path):
    scores = cli(*own_files, "--format", "csv", "--sentences", "out.csv")
    sentences = (tmp_path / "out.csv").read_text(encoding="utf-8-sig")
    cells = {cell for row in csv.reader(io.StringIO(scores + sentences)) for cell in row}
    assert {"'" + FORMULA, "'=right$_$", "'+t"} <= cells
    assert not [cell for cell in cells if cell.startswith(("=", "+", "@"))]
    assert to_csv([{"a": -0.5, "b": "-2", "c": "-2+3", "d": "\t=1"}]).endswith("-2,'-2+3,'\t=1\n")


def test_markup_stays_text_in_tables():
    table = Table("t", ["name"], [["a_b|<b>[x](y)\n_5%&"]])
    assert r"| a_b\|\<b>[x\](y) \_5%\& |" in table.markdown()
    assert r"a\_b\textbar{}\textless{}b\textgreater{}{[}x{]}(y) \_5\%\& \\" in table.latex()


def test_bad_speeds_name_their_line(tmp_path):
    (tmp_path / "bench.jsonl").write_text('\n{"model": "a"}\n')
    with pytest.raises(StageLabError, match="line 2"):
        read_speeds([], [str(tmp_path)])


@pytest.mark.parametrize(
    ("left_out", "options", "finding", "results"),
    [
        ("", [], "but is tied with close:", ["best", "tied", "worse"]),
        ("close.csv", [], "lead over far is real (p ", ["best", "worse"]),
        ("", ["--against", "far"], "lead over far is real", ["better", "better", "reference"]),
        ("", ["--against", "./close.csv"], "is tied with close:", ["tied", "reference", "worse"]),
    ],
)
def test_the_verdict_and_the_marks_agree(close_race, left_out, options, finding, results):
    text = cli(*(given for given in close_race if given != left_out), *options)
    opening = text.strip()
    assert opening.startswith("On gold.csv, leader has the best mae (0.042), ")
    assert finding in opening.splitlines()[0]
    assert re.findall(r"\d\.\d{3} +(best|tied|worse|better|reference)", text) == results


def test_a_higher_score_can_be_the_better_one(close_race):
    text = cli(*close_race, "--metric", "accuracy", "--against", "far", "--format", "csv")
    rows = list(csv.DictReader(io.StringIO(text)))
    assert [row["result"] for row in rows] == ["better", "better", "reference"]
    assert float(rows[0]["difference_low"]) > 0 and float(rows[0]["p_holm"]) < 0.05


def test_the_verdict_admits_when_there_is_no_test(own_files, results):
    assert "2 topics are too few to tell" in cli(*own_files)
    assert "inf" not in cli(*own_files) + cli(*own_files, "--format", "csv")
    assert "twos is the only model" in cli(results, "--protocol", "final")


def test_the_verdict_names_only_what_was_tested(results, sample, many_topics):
    counts = [Annotation(example.annotation.count) for example in sample["test"]]
    for name in ("a", "b"):
        write(Path(f"{name}.csv"), sample["test"], counts)
    text = cli("a.csv", "b.csv", "--metric", "chrf")
    assert "a and b give no spans, so there is no chrf to test" in text
    assert "has the best" not in text and "halves (added baseline)" in text
    text = " ".join(
        cli("a.csv", results / "oracle", "--metric", "chrf", "--gold", many_topics).split()
    )
    assert "lead over halves (added baseline) and majority (added baseline) is real" in text
    assert "a gives no spans, and took no part" in text
    seeds = [results / name / "dev.csv" for name in ("random", "random-seed1")]
    [board] = compare(list(map(str, seeds)))
    assert board.reference == "random"
    assert "the mean of 2 seeds)" in verdict(replace(board, models=board.given))


def test_namesakes_in_two_folders_keep_their_seeds(results):
    shutil.copytree("results/random", "results/ablations/random")
    [board] = compare(["results", "results/ablations"], protocol="dev")
    seeds = {model.name: len(model.entries) for model in board.given}
    assert seeds == {"oracle": 1, "random (results)": 2, "random (results/ablations)": 1}


def test_rounding_never_crosses_a_boundary():
    assert (p_text(0.0498), p_text(0.0502), p_text(0.3)) == ("0.0498", "0.0502", "0.300")
    assert difference_text(Difference(0.1, (0.0002, 0.2), 0, 0)) == "+0.100 [+0.0002, +0.200]"
    assert difference_text(Difference(-0.1, (-0.2, -0.0), 1, 1)) == "-0.100 [-0.200, 0.000]"


def rewrite(source, target, change):
    with Path(source).open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    with Path(target).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *change(rows)])


@pytest.mark.slow
def test_runs_on_the_same_sentences_share_a_table_whatever_their_training(run):
    rewrite("own/train.csv", "few.csv", lambda rows: rows[:20])
    rewrite("own/test.csv", "turned.csv", lambda rows: rows[::-1])
    own = ["data=files", "data.train=few.csv", "data.test=turned.csv"]
    plain, seeds = run("a"), [run("b", *own), run("c", *own, "seed=1")]
    more = run("d", "protocol.train_on=[train,eval]")
    for sources in ([], ["runs"]):
        [board] = compare(sources)
        rows = {name: m for name, m in by_name(board).items() if name.startswith("random")}
        assert {name: model.seed_scores for name, model in rows.items()} == {
            "random": [plain],
            "random (trained on few.csv)": [pytest.approx(scores) for scores in seeds],
            "random (trained on train+eval)": [more],
        }
        assert all(m.difference for m in board.models if m.name != board.reference)

    shutil.copy("runs/a/prediction.csv", "random.csv")
    [board] = compare(["runs", "random.csv"], against="runs/a", gold=Path("turned.csv"))
    copy = by_name(board)["random (file)"].difference
    assert (board.reference, copy.value, copy.p) == ("random", 0, 1)

    # The labels are still there, so editing the training file hides no run.
    rewrite("own/train.csv", "few.csv", lambda rows: rows[:30])
    run("e", *own, "seed=2")
    [board] = compare(["runs"])
    assert sorted(len(m.entries) for m in board.models if "few.csv, version" in m.name) == [1, 2]


@pytest.mark.slow
def test_runs_give_a_learning_curve_and_their_probabilities(run, caplog, monkeypatch):
    unsure = Annotation(1, None, (), (0.5, 0.5))
    monkeypatch.setattr(RandomSplit, "predict", lambda self, sentences: [unsure] * len(sentences))
    caplog.set_level("INFO")
    for share in (0.5, 1.0):
        run(str(share), f"train_share={share}")
    sizes = list(map(float, re.findall(r"Training on (\d+)", caplog.text)))
    for sources in ([], ["runs"]):
        [board] = compare(sources)
        assert [step.sentences for step in curves.learning_curve(board)] == sizes
        assert sum(b.sentences for b in curves.calibration(board)) == 2 * len(board.examples)


@pytest.mark.slow
def test_other_labels_or_sentences_get_their_own_table(run):
    text = Path("own/test.csv").read_text(encoding="utf-8")
    Path("relabelled.csv").write_text(text.replace("[[0, ", "[[", 1), encoding="utf-8")
    run("a")
    run("b", "data=files", "data.train=own/train.csv", "data.test=relabelled.csv")
    run("c", "protocol.score_on=eval")
    run("d", "protocol=final")
    assert [board.gold.protocol for board in compare(["runs"])] == ["dev", "final", "dev"]
    [final] = compare(["runs"], protocol="final")
    assert sum(model.name.startswith("random") for model in final.models) == 2
    assert len(compare(["runs"], protocol="dev")) == 2


def test_a_table_without_the_reference_says_so(results, caplog):
    text = cli(results, "--against", "random", "--format", "markdown")
    assert text.count("random has no mae here to test against") == 1
    assert "has no model 'random' with a mae, so its tests are against its best" in caplog.text


@pytest.mark.slow
def test_speeds_find_their_model_by_any_name_that_bench_takes(run, caplog):
    run("a")
    run("b", "model.max_count=2")
    run_id = json.loads(Path("runs/a/run.json").read_text())["run_id"]
    names = [run_id, "runs/a", "./runs/a/", str(Path("runs/a/model").resolve()), "a/model"]
    names += ["runs/b", "exports/halves", "stranger"]
    lines = [{"model": name, "one_at_a_time": False, "per_second": 5} for name in names]
    Path("runs/bench.jsonl").write_text("\n".join(map(json.dumps, lines)))
    [board] = compare(["runs"])
    speeds = speeds_of(board, read_speeds([board], ["runs"]))
    expected = [*["random max_count=3"] * 5, "random max_count=2", "halves", "stranger"]
    assert [speed.model for speed in speeds] == expected
    cli("runs/a", "runs", "--html", "page.html")
    assert "no score beside the speed of stranger;" in caplog.text
    assert ">stranger<" in Path("page.html").read_text(encoding="utf-8")


@pytest.mark.slow
def test_no_output_replaces_an_input_and_only_an_older_run_needs_its_data(run, caplog):
    run("a", "data=files", "data.train=own/train.csv", "data.test=own/test.csv")
    Path("runs/bench.jsonl").write_text("{}")
    Path("link.html").symlink_to("runs/a/prediction.csv")
    shutil.copy("runs/a/prediction.csv", "odd.html")
    inputs = ["runs/a/prediction.csv", "runs/a/run.json", "runs/a/config.yaml", "runs/bench.jsonl"]
    for path in [*inputs, "own/train.csv", "own/test.csv", "mlflow.db", "link.html", "odd.html"]:
        before = Path(path).read_bytes()
        for option in ("--html", "--sentences"):
            with pytest.raises(StageLabError, match=r"this is an input|--force"):
                cli("runs", "odd.html", option, path)
        assert Path(path).read_bytes() == before

    [recorded] = compare(["runs/a"])
    Path("runs/a/gold.json.gz").rename("kept")
    [older] = compare(["runs/a"])
    assert older.gold == recorded.gold
    assert older.gold.training_rows == recorded.gold.training_rows > 0
    shutil.copy("own/eval.csv", "own/test.csv")
    assert by_name(compare()[0])["random"].scores == by_name(recorded)["random"].scores
    with pytest.raises(StageLabError, match="no finished runs"):
        compare(["runs/a"])
    assert "has changed since" in caplog.text


def test_an_output_replaces_an_earlier_one(close_race):
    cli(*close_race, "--html", "page", "--sentences", "out.csv")
    cli(*close_race[1:], "--html", "page", "--sentences", "out.csv")
    assert not any(re.search(r"\bfar\b", Path(n).read_text("utf-8")) for n in ("page", "out.csv"))
