"""The table and the figures for a paper."""

import csv
import re
from dataclasses import replace
from pathlib import Path

import pytest
from comparisons import PROBES, cli, write

from stage_lab.corpus.task_csv import write_predictions
from stage_lab.errors import StageLabError, Unavailable
from stage_lab.lab.comparison import curves, kinds
from stage_lab.lab.comparison.curves import slices
from stage_lab.lab.comparison.entry import Entry
from stage_lab.lab.comparison.grouping import by_sentences
from stage_lab.lab.comparison.leaderboard import board_of, compare
from stage_lab.lab.comparison.print_table import print_table
from stage_lab.lab.runs.gold import Gold
from stage_lab.types import Annotation, Example, Sentence


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_one_table_holds_the_chosen_rows_and_columns(results, many_topics):
    files = results.glob("*/dev.csv")
    chosen = [*files, "--gold", many_topics, "--models", "random, oracle", "--metrics", "mae,chrF"]
    latex = cli(*chosen, "--format", "latex", "--label", "tab:main")
    assert latex.count(r"\begin{tabular}") == 1 and r"\label{tab:main}" in latex
    header, first, second = (line for line in latex.splitlines() if line.endswith(r"\\"))
    assert header == r"Model & MAE $\downarrow$ & chrF $\uparrow$ \\"
    assert second == r"oracle & \textbf{0.000} & \textbf{1.000} \\"
    [random] = [m for m in compare([str(results)])[0].models if m.name == "random"]
    mean, sd = random.scores["mae"], random.spread("mae")
    assert first.startswith(rf"random & {mean:.3f}{{\scriptsize$\pm${sd:.3f}}}\textsuperscript")
    markdown = cli(*chosen, "--format", "markdown")
    assert f"| random | {mean:.3f} ± {sd:.3f}† |" in markdown
    assert "| oracle | **0.000** | **1.000** |" in markdown and 'id="tab:results"' in markdown


def test_swept_settings_are_columns(sample):
    gold, answers = Gold("test", sample["test"]), [Annotation(1)] * len(sample["test"])
    settings = {"a": {"model.features": "['dep', 'amr']"}, "b": {"model.features": "['dep']"}}
    entries = [Entry("rf", "0", id, gold, answers, own) for id, own in settings.items()]
    [table] = by_sentences([*entries, Entry("rules", "0", "c", gold, answers, {"x": "1"})])
    printed = print_table(board_of(table, "mae", None), ["mae"])
    assert printed.columns == ["Model", "features", "MAE ↓"]
    assert [row[:2] for row in printed.texts] == [["rf", "dep, amr"], ["rf", "dep"], ["rules", "-"]]


def test_a_baseline_is_printed_only_if_asked_for(results):
    assert "halves" not in cli(results, "--format", "latex")
    assert "\nhalves &" in cli(results, "--format", "latex", "--models", "oracle,halves")


@pytest.mark.parametrize(
    ("options", "marks"), [([], ["", "", "†"]), (["--against", "far"], ["‡", "‡", ""])]
)
def test_the_marks_follow_the_test_in_each_column(close_race, options, marks):
    table = cli(*close_race, *options, "--format", "markdown")
    rows = re.findall(r"\| (\w+) \| [*\d.]+([†‡]?) \| [*\d.]+([†‡]?) \|", table)
    assert rows == list(zip(["leader", "close", "far"], marks, marks, strict=True))


def test_added_baselines_change_no_other_p(results):
    [board] = compare([str(results)], protocol="dev")
    tested = board.given[1].difference
    assert len(board.models) == 4 and tested.p_holm == tested.p


@pytest.mark.parametrize(
    ("phrase", "constructions"),
    [
        ("Der Mann, der dort wohnt, lacht.", ["relative clause"]),
        ("Anna lacht, weil Ali singt.", ["other clause"]),
        ("Wir kaufen Mehl, Zucker und Milch.", ["list"]),
        ("Berlin, die Hauptstadt, ist groß.", ["apposition"]),
        ("Anna kauft am Montag mit ihrem Bruder einen Schal.", ["stacked phrases"]),
        ("Anna kauft einen roten Schal.", ["adjective"]),
        ("Anna wohnt in Köln.", ["one phrase"]),
        ("Anna lacht.", ["none of these"]),
    ],
)
def test_constructions_come_from_the_parse(phrase, constructions):
    found = kinds.kinds_of([Example(Sentence.from_phrase("1", phrase), Annotation(5))])
    assert found["count"] == {"4+ statements": [0]} and list(found["construction"]) == constructions


def test_without_a_parser_the_other_kinds_remain(monkeypatch, caplog):
    def parse(*given):
        raise Unavailable("no pipeline")

    monkeypatch.setattr(kinds, "parse", parse)
    example = Example(Sentence.from_phrase("1", "Rund-funk und Hunde (2 Stück)"), Annotation(2))
    assert list(map(list, kinds.kinds_of([example]).values())) == [
        ["2 statements"],
        ["1–5 words"],
        [],
        [],
    ]
    assert "leaving out the constructions: no pipeline" in caplog.text


def test_slices_part_overcounts_from_undercounts(sample, many_topics):
    write(Path("twos.csv"), sample["test"], [Annotation(2)] * len(sample["test"]))
    [board] = compare(["twos.csv"], gold=many_topics)
    found = {row.kind: row for row in slices(board, board.given)}
    assert found["1 statement"][-5:] == (1, 1, 1, 1, 0)
    assert (found["3 statements"].mae, *found["3 statements"][-2:]) == (1, 0, 1)
    short = found["6–9 words"]
    assert short.low < short.mae < short.high
    [few_topics] = compare(["twos.csv"])
    assert {row.low for row in slices(few_topics, few_topics.given)} == {None}
    assert sum(r.sentences for r in found.values() if r.by == "length") == len(board.examples)


GENRES = {
    "gold.csv": "sent-id;phrase;num_statements;statement_spans; GENRE\n"
    "1;Ali kocht und lacht.;2;[[0,1],[0,3]];Küche|Witz\n2;Ali und Anna.;2;[[0],[2]]; Witz\n"
    "3;Ali lacht.;1;;\n",
    "gold.jsonl": '{"id": 1, "text": "Ali kocht und lacht.", "num_statements": 2, '
    '"statement_spans": [[0,1],[0,3]], "genre": "Küche|Witz"}\n'
    '{"id": 2, "text": "Ali und Anna.", "num_statements": 2, "statement_spans": [[0],[2]], '
    '"genre": "Witz"}\n{"id": 3, "text": "Ali lacht.", "num_statements": 1}\n',
}


@pytest.mark.parametrize("gold", GENRES)
def test_scores_come_by_any_column_and_by_overlap(gold):
    Path(gold).write_text(GENRES[gold], "utf-8")
    answers = [Annotation(4, ((0,), (1,), (2,), (3,))), Annotation(2, ((0,), (2,))), Annotation(2)]
    write_predictions(Path("a.csv"), zip("123", answers, strict=True))
    given = ["a.csv", "--gold", gold, "--by"]
    assert cli(*given, "genre", "--format", "csv").splitlines() == [
        *("genre,sentences,a", "Witz,2,1.0", "(empty),1,1.0", "Küche,1,2.0")
    ]
    table = cli(*given, "overlap", "--metric", "span_f1", "--format", "markdown")
    assert "| overlapping spans | 1 | **0.000** |\n| disjoint spans | 1 | **1.000** |" in table
    latex = cli(*given, "construction,count", "--metric", "chrf", "--format", "latex")
    assert r"\label{tab:results-construction}" in latex and r"1 statement & 1 & -- \\" in latex
    with pytest.raises(StageLabError, match=r"'gnere'; choose from: count, .*, topic, genre$"):
        cli(*given, "gnere")


def test_rare_values_of_a_column_are_pooled(sample):
    examples = [replace(e, columns={"n": str(n % 20)}) for n, e in enumerate(sample["test"][:40])]
    found = kinds.kinds_of(examples, ["n"])["n"]
    assert list(map(len, found.values())) == [2] * 15 + [10] and "n: 5 rarer values" in found


@pytest.mark.slow
def test_each_figure_comes_with_its_data(sample):
    test = sample["test"]
    for share, count in {0.5: 2, 1.0: 1}.items():
        answers = [(e.sentence.id, Annotation(count, None, (), (0.75, 0.25))) for e in test]
        for seed in (0, 1):
            path = Path(f"results/m$-share{share}-seed{seed}/dev.csv")
            write_predictions(path, answers, explain=True)
    Path("results/m$-share0.5-seed0/probes.csv").write_text(PROBES)
    Path("results/bench.jsonl").write_text(
        '{"model": "m$-share0.5", "one_at_a_time": false, "per_second": 10}'
    )
    cli("results", "--figures", "figures", "--sentences", "answers.csv")

    names = ["ranking", "slices", "calibration", "learning-curve", "speed"]
    names = ["probe-results", *(f"dev-{name}" for name in names)]
    expected = {f"{name}.{suffix}" for name in names for suffix in ("pdf", "svg", "csv")}
    assert {path.name for path in Path("figures").iterdir()} == expected
    assert ">m$<" in Path("figures/dev-learning-curve.svg").read_text("utf-8")

    def rows(path):
        return list(csv.DictReader(Path(path).read_text("utf-8-sig").splitlines()))

    half, whole = (float(row["sentences"]) for row in rows("figures/dev-learning-curve.csv"))
    assert 0 < half < whole == len(sample["train"])
    several = sum(e.annotation.count > 1 for e in test) / len(test)
    error = float(rows("figures/dev-calibration.csv")[0]["calibration_error"])
    assert error == pytest.approx(abs(several - 0.25), abs=1e-6)
    assert "list" in {row["constructions"] for row in rows("answers.csv")}

    Path("figures/dev-slices.svg").write_text("edited")
    with pytest.raises(StageLabError, match="--force"):
        cli("results", "--figures", "figures")


@pytest.mark.slow
def test_a_model_has_one_colour_in_all_figures_and_its_name_in_the_legend(sample):
    for protocol, rows, counts in (("dev", "test", (1, 3)), ("final", "eval", (4, 1))):
        for name, count in zip(("_old", "new"), counts, strict=True):
            write(
                Path("r", name, f"{protocol}.csv"),
                sample[rows],
                [Annotation(count)] * len(sample[rows]),
            )
    cli("r", "--figures", "figures")
    for protocol in ("dev", "final"):
        legend = Path(f"figures/{protocol}-slices.svg").read_text("utf-8").partition("legend_1")[2]
        marks = re.findall(r"<use [^>]*fill: (#\w+).*?> ?(\w+)</text>", legend, re.DOTALL)
        assert sorted(marks) == [("#0072b2", "_old"), ("#d55e00", "new")]


def test_a_model_without_probabilities_or_shares_gives_no_curve(results):
    board = compare([str(results)])[0]
    assert curves.calibration(board) == curves.learning_curve(board) == []


@pytest.mark.parametrize(("cell", "error"), [("0,25", [0.25]), ("NA", [])])
def test_probabilities_are_read_as_spreadsheets_save_them_and_block_nothing(cell, error):
    Path("a.csv").write_text(f"sent-id;phrase;num_statements;p_multiple\n1;Ali lacht.;1;{cell}\n")
    [board] = compare(["a.csv"], gold=Path("a.csv"))
    assert [row.calibration_error for row in curves.calibration(board)] == error
