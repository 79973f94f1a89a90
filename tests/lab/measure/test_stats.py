import csv
import json
import os

import pytest

import stage_lab
from stage_lab.errors import StageLabError
from stage_lab.predictors.baselines import ConjunctionSplit
from stage_lab.types import Annotation

ONE, TWO = "Anna lacht.", "Anna lacht und Ali weint."


@pytest.fixture
def model(tmp_path):
    ConjunctionSplit().save(tmp_path / "model")
    return tmp_path / "model"


def test_the_distribution_and_its_intervals(model):
    [text] = stage_lab.statement_stats([ONE] * 300 + [TWO] * 100, model=model).texts
    assert (text.sentences, text.mean.value) == (400, 1.25)
    assert [share.value for share in text.shares] == [0.75, 0.25, 0, 0, 0, 0]
    margin = 1.96 * (0.75 * 0.25 / 400) ** 0.5
    assert (text.mean.low, text.mean.high) == pytest.approx(
        (1.25 - margin, 1.25 + margin), abs=0.005
    )


def test_a_split_line_stays_paired_with_its_source(model):
    source, output = [TWO] * 5 + [ONE], ["Anna lacht. Ali weint."] * 5 + [""]
    stats = stage_lab.statement_stats(source, output, model=model, paired=True)
    assert [text.sentences for text in stats.texts] == [6, 10]
    assert stats.difference.mean.value == pytest.approx(1 - 11 / 6)
    assert stats.difference.one_statement.value == pytest.approx(5 / 6)
    assert 0.02 < stats.difference.p < 0.08  # Five changed lines: at best 2 in 32.
    assert stage_lab.statement_stats(source, source, model=model, paired=True).difference.p == 1


@pytest.mark.parametrize(
    "texts, message",
    [
        (([ONE], [ONE, ONE]), "text 1 has 1 lines and text 2 has 2"),
        (([ONE],), "two files"),
        (([""], [ONE]), "no sentence"),
    ],
)
def test_texts_that_do_not_pair(model, texts, message):
    with pytest.raises(StageLabError, match=message):
        stage_lab.statement_stats(*texts, model=model, paired=True)


def test_the_command_reads_files_as_windows_saves_them(command, model, tmp_path):
    (tmp_path / "in.txt").write_text(f"{TWO}\r\n{ONE}\r\n\r\n", "utf-16", newline="")
    (tmp_path / "out.txt").write_text(f"{ONE} Ali weint.\n{ONE}")
    arguments = ["stats", "in.txt", "out.txt", "--model", model, "--paired"]
    result = json.loads(command("stage-lab", *arguments, "--json").stdout)
    assert result["difference"]["mean"]["value"] == -0.5
    shown = command("stage-lab", *arguments, "--plot", "plot.svg").stdout
    assert "-0.50" in shown and "out.txt: mean 1.00" in (tmp_path / "plot.svg").read_text()


SOURCE = [
    "Anna kauft das Brot und Ali kocht die Suppe.",
    "Der Hund bellt und die Katze schläft.",
] * 5
SPLITS = [line.replace(" und d", ". D").replace(" und", ".") for line in SOURCE]


def paired(model, *outputs):
    return stage_lab.statement_stats(SOURCE, *outputs, model=model, paired=True).differences


def test_only_a_faithful_split_keeps_the_statements(model):
    deleted = SPLITS[:4] + [""] * 6
    cut = [" ".join(line.split()[:3]) for line in SOURCE]
    repeated = [line.partition(".")[0] + ". " + line.partition(".")[0] + "." for line in SPLITS]
    padded = [" ".join(SPLITS[:2])] * 5 + [""] * 5
    replaced = ["Tom lacht. Eva singt."] * 10
    found = paired(model, SPLITS, deleted, cut, repeated, padded, replaced)
    assert {gap.mean.value for gap in found} == {-1}
    assert [gap.statements_kept.value for gap in found] == [1, 0.4, 0.5, 0.5, 0.5, 1]
    assert [gap.empty_lines for gap in found] == [0, 6, 0, 0, 5, 0]
    assert [gap.shortened_lines for gap in found] == [0, 0, 10, 10, 0, 0]
    assert (found[0].words_kept.value, found[-1].words_kept.value) == (1, 0)
    assert found[1].statements_kept.low < 0.4 < found[1].statements_kept.high < 1


@pytest.mark.parametrize(
    ("source", "output", "kept"),
    [
        ("Sie wollen umziehen.", "Sie ziehen um.", 1),
        ("Sie ziehen um.", "Sie wollen umziehen.", 1),
        ("Er ist umgezogen.", "Er zieht um.", 1),
        ("Wir bitten Sie, am Kurs teilzunehmen.", "Wir bitten Sie. Sie nehmen am Kurs teil.", 1),
        ("Sie wollen umziehen.", "Sie ziehen aus.", 0),
    ],
)
def test_a_separable_verb_is_kept_whole_or_apart(model, source, output, kept):
    gap = stage_lab.statement_stats([source], [output], model=model, paired=True).difference
    assert gap.words_kept.value == kept


def test_case_and_tokenizing_change_nothing(model):
    ways = (str, str.lower, str.upper, str.title, lambda line: line.lower().replace(".", " ."))
    first, *others = paired(model, *([*map(change, SPLITS)] for change in ways))
    assert others == [first] * 4
    lower = ([line.lower() for line in text] for text in (SOURCE, SPLITS))
    assert stage_lab.statement_stats(*lower, model=model, paired=True).difference == first


def test_lower_case_abbreviations_and_dates_end_no_sentence(model):
    line = "wir essen z. b. am 3. mai einen kuchen. „kommst du?“ fragt ali."
    assert stage_lab.statement_stats([line], model=model, lines=True).texts[0].sentences == 2


def test_an_output_without_any_sentence_is_a_result(model):
    [gap] = paired(model, ["Der Hund"] * 10)
    assert (gap.mean, gap.statements_kept.value, gap.lines_without_sentence) == (None, 0, 10)


def test_a_line_without_an_answer_is_not_taken_for_a_deletion(monkeypatch, caplog):
    class Silent(ConjunctionSplit):
        def predict(self, sentences):
            return [Annotation(1, answered="Ali" not in s.phrase[:3]) for s in sentences]

    monkeypatch.setattr("stage_lab.lab.measure.stats.load_model", lambda *_: Silent())
    [gap] = paired(None, ["Ali kocht.", SOURCE[1]] * 5)
    assert gap.statements_kept.value == 1 and "left out 5 sentences" in caplog.text


def test_the_command_takes_several_systems_and_odd_names(command, model, tmp_path):
    odd = os.fsdecode(b"\xe4\x1b[31m.txt")
    for name, lines in {"in.txt": [TWO, ONE], odd: [ONE, ""], "none.txt": ["", "=1+1"]}.items():
        (tmp_path / name).write_text("\n".join(lines) + "\n")
    options = ["--model", model, "--paired", "--per-line", "lines.csv", "--plot", "plot.pdf"]
    shown = command("stage-lab", "stats", "in.txt", odd, "none.txt", *options).stdout
    assert "\x1b" not in shown and r"\x1b[31m.txt" in shown and "33% [" in shown
    rows = list(csv.DictReader((tmp_path / "lines.csv").read_text("utf-8-sig").splitlines()))
    assert [row["statements_kept"] for row in rows] == ["2", "1", "1", "0", "0", "0"]
    assert rows[-1]["text"] == "'=1+1"
