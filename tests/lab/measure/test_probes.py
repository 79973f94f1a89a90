import csv
from dataclasses import dataclass

import pytest

from stage_lab.corpus.probes import FRAMES, Frames
from stage_lab.errors import StageLabError
from stage_lab.lab.measure.probing import probe, subjects
from stage_lab.lab.runs import tracking
from stage_lab.predictors.base import Predictor
from stage_lab.predictors.saved.loading import NAMED
from stage_lab.types import Annotation

CASES = list(Frames.read().cases())


@dataclass
class CountsLinks(Predictor):
    """Right on any plain list, up to `limit`."""

    limit: int = 99

    def predict(self, sentences):
        links = [sum(map(s.phrase.count, (",", " und ", " oder "))) for s in sentences]
        return [Annotation(min(1 + number, self.limit)) for number in links]


def shares(model):
    return {
        f"{row.kind}: {row.capability}".removeprefix("summary: "): row.share
        for row in probe(model, CASES)
    }


def test_the_cases_are_seeded_whole_sentences_of_up_to_ten_statements():
    assert list(Frames.read().cases()) == CASES != list(Frames.read().cases(seed=1))
    assert {case.count for case in CASES if case.base is None} == set(range(1, 11))
    for case in CASES:
        assert case.phrase != case.base
        assert case.phrase[0].isupper() and case.phrase[-1] in ".?" and "{" not in case.phrase


def test_a_model_passes_what_it_can_do_and_fails_the_rest():
    lists = ["conjunct", "bare_conjunct", "subject", "predicate", "main_clause"]
    counter, capped = shares(CountsLinks()), shares(CountsLinks(limit=3))
    assert {counter[f"adds: {name}"] for name in lists} == {1} == {counter["direction: conjunct"]}
    assert counter["adds: phrase"] == counter["direction: phrase"] == 0
    assert counter["invariance: name"] == counter["adds_none: filler"] == 1
    assert capped["adds: conjunct"] < 0.3 and capped["3+ statements"] < counter["3+ statements"]


def test_the_command_prints_records_and_logs(command, tmp_path, monkeypatch):
    done = command("stage-lab", "probe", "halves", "conjunction", "--record", "out")
    assert done.returncode == 0, done.stderr
    assert "2 in place of 1" in done.stdout and "1.00 [0.94,1.00]" in done.stdout
    recorded = (tmp_path / "out/halves/probes.csv").read_text()
    rows = {row["capability"]: row for row in csv.DictReader(recorded.splitlines())}
    assert (rows["date"]["right"], rows["3+ statements"]["right"]) == ("60", "0")
    monkeypatch.chdir(tmp_path)
    [run] = tracking.find_runs(None, {"model": "halves", "protocol": "probes"})
    assert run.metrics["adds/date"] == 1


def test_models_of_one_name_stay_apart():
    found = subjects(["rules", folder := str(NAMED["rules"]), "rules"])
    assert [subject.name for subject in found] == ["rules (rules)", f"rules ({folder})"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("most = 9", "most = 90", "fewer pieces"),
        ("most = 9", "mots = 9", "adds.conjunct.mots"),
        ("{participle}", "{particple}", "nothing fills {particple}"),
        ("slots.dates", "slots.days", "no form has a slot of date"),
        ("will | wollen", "will", "a cell for each column"),
        ('phrase = ["phrase"]', 'phrase = ["frase"]', "'frase' is no capability"),
        ('has = "hat"', 'has = "{has}"', "holds itself"),
        ('has = "hat"', "has = hat", "line"),
    ],
)
def test_a_slip_in_the_frames_is_named(tmp_path, old, new, message):
    (tmp_path / "own.toml").write_text(FRAMES.read_text("utf-8").replace(old, new, 1), "utf-8")
    with pytest.raises(StageLabError, match=f"own.toml: .*{message}"):
        Frames.read(tmp_path / "own.toml")
