import random
from dataclasses import dataclass, replace
from pathlib import Path

import openpyxl
import pytest

from stage_lab import lab
from stage_lab.corpus.task_csv import read_examples, write_examples
from stage_lab.errors import StageLabError
from stage_lab.lab.labelling import audit
from stage_lab.lab.runs.run import run_experiment
from stage_lab.predictors.base import Predictor
from stage_lab.types import Annotation, Example, Sentence

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("blank_figures")]

ROWS = 400


@dataclass
class CountsByLength(Predictor):
    """Learns the share of each count among the sentences of each length."""

    def fit(self, examples, monitor=None):
        assert not any(example.columns for example in examples)
        self.seen_ = [(len(e.sentence.tokens), e.annotation.count) for e in examples]
        return self

    def predict(self, sentences):
        answers = []
        for sentence in sentences:
            votes = [0.1 + self.seen_.count((len(sentence.tokens), n)) for n in range(1, 6)]
            chances = tuple(vote / sum(votes) for vote in votes)
            answers.append(Annotation(1 + votes.index(max(votes)), count_probabilities=chances))
        return answers


def listing(number):
    """With a statement for each name. In a fifth, a filler makes the length mislead."""
    count = 1 + number % 3
    words = [
        "Da",
        "sind",
        *["Ali", "Eva", "Tom"][:count],
        *["doch"] * (number % 5 == 0),
        f"{number}.",
    ]
    spans = tuple((2 + n,) for n in range(count)) if count > 1 else ()
    sentence = Sentence(str(number), tuple(words), f"topic {number // 5}")
    return Example(sentence, Annotation(count, spans), columns={"genre": "=Liste"})


@pytest.fixture
def run(configure, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(changes, model=f"{__name__}.CountsByLength", protocol="cv"):
        rows = [listing(number) for number in range(ROWS)]
        for number, change in changes.items():
            count = rows[number].annotation.count + change
            rows[number] = replace(rows[number], annotation=Annotation(count))
        write_examples(Path("train.csv"), rows[:360])
        write_examples(Path("test.csv"), rows[360:])
        data = "data=files", "data.train=train.csv", "data.test=test.csv"
        config = configure("model=halves", "name=a", f"protocol={protocol}", *data)
        config.model._target_ = model
        run_experiment(config, tmp_path / "run")
        return rows

    return run


def test_half_of_the_altered_counts_are_in_the_top_tenth_and_can_be_mended(run, command):
    draw = random.Random(0)
    altered = draw.sample(range(ROWS), ROWS // 20)
    rows = run({n: draw.choice([-1, 1]) if n % 3 else 1 for n in altered})
    done = command("stage-lab", "annotate", "audit", "run")
    assert done.returncode == 0, done.stderr
    assert Path("audit.png").read_bytes().startswith(b"\x89PNG")
    book = openpyxl.load_workbook("audit.xlsx")
    listed = {int(row[0].value): row for row in book.active.iter_rows(min_row=3)}
    assert len(listed) == ROWS // 10
    assert len(listed.keys() & set(altered)) >= len(altered) / 2

    for number, row in listed.items():
        row[4].value = listing(number).annotation.count
    book.save("filled.xlsx")
    files = "train.csv", "test.csv", "--settled", "filled.xlsx", "-o", "mended.csv"
    assert command("stage-lab", "annotate", "collect", *files).returncode == 0
    for number, row in enumerate(read_examples(Path("mended.csv"))):
        wanted = listing(number) if number in listed else rows[number]
        assert (row.annotation.count, row.columns) == (wanted.annotation.count, {"genre": "=Liste"})
        # A label that was confirmed keeps its spans.
        assert number in altered or row == rows[number]
    assert set(lab.load_dataset("files", train="mended.csv").genre) == {"=Liste"}
    assert "=Liste" in command("stage-lab", "compare", "run", "--by", "genre").stdout


def test_the_drift_shows_the_batch_that_was_labelled_higher(run):
    run(dict.fromkeys(range(90, 135), 1))
    batches = {batch.rows: batch for batch in audit.drift(audit.read_run("run")).rows}
    assert list(batches) == [*(f"train {n}/8" for n in range(1, 9)), "test"]
    high = batches.pop("train 3/8")
    assert high.low > 0.7 and all(batch.high < 0.1 for batch in batches.values())


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"protocol": "dev"}, "not cross-validated"),
        ({"model": "stage_lab.predictors.baselines.Halves"}, "no probability for each count"),
    ],
)
def test_a_run_that_cannot_doubt_its_labels_is_refused(run, settings, message):
    run({}, **settings)
    with pytest.raises(StageLabError, match=message):
        audit.read_run("run")
