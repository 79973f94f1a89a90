import json

import pytest

from stage_lab.errors import StageLabError
from stage_lab.lab.labelling.picking import pick
from stage_lab.predictors.baselines import Halves
from stage_lab.types import Sentence

PHRASES = [
    "Ali lacht.",
    "Am Montag kauft Anna im Markt einen roten Schal.",
    "Am Montag kauft Anna im Markt einen blauen Schal.",
    "Wer krank ist, bleibt besser daheim.",
]
SENTENCES = [Sentence.from_phrase(str(id), phrase) for id, phrase in enumerate(PHRASES)]


def texts(path):
    return [task["data"]["text"] for task in json.loads(path.read_text("utf-8"))]


def test_the_most_doubtful_comes_first_and_its_near_copy_last(model):
    assert [e.sentence.id for e in pick(model, SENTENCES, 9)] == ["1", "3", "0", "2"]


def test_a_model_without_probabilities_is_refused():
    with pytest.raises(StageLabError, match="no probabilities"):
        pick(Halves(), SENTENCES, 1)


@pytest.mark.parametrize("first", ["first.json", "first.xlsx"])
def test_a_second_round_skips_the_first(annotate, tmp_path, first):
    assert "Wrote 2 of 4 sentences" in annotate("pick", ".", "-n", 2, "-o", first)
    annotate("pick", "=brief.txt", "=brief.txt", "--skip", first, "-o", "second.json")
    assert texts(tmp_path / "second.json") == ["=SUMME(A1) rechnet gut.", "Ali lacht."]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["=brief.txt", "-o", "filled.xlsx"], "may hold someone's work"),
        (["=brief.txt", "-o", "a.csv"], "ends in .json or .xlsx"),
        (["missing.txt", "-o", "a.json"], "No such file"),
        (["empty.txt", "-o", "a.json"], "no new sentences"),
    ],
)
def test_a_refused_pick_writes_nothing(annotate, tmp_path, arguments, message):
    (tmp_path / "filled.xlsx").write_text("mine")
    (tmp_path / "empty.txt").touch()
    assert message in annotate("pick", *arguments, status=2)
    assert not any(tmp_path.glob("a.*")) and (tmp_path / "filled.xlsx").read_text() == "mine"


@pytest.mark.slow
def test_the_bundled_model_picks_from_a_task_file(command, tmp_path):
    rows = "".join(f'{id},"{phrase}"\n' for id, phrase in enumerate(PHRASES))
    (tmp_path / "a.csv").write_text("sent-id,phrase\n" + rows)
    result = command("stage-lab", "annotate", "pick", "a.csv", "-n", 3, "-o", "tasks.json")
    assert result.returncode == 0, result.stderr
    assert len(set(texts(tmp_path / "tasks.json")) & set(PHRASES)) == 3
