"""The models in the package are the ones that the docs describe."""

import csv
import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

import stage_lab
from stage_lab.corpus import datasets
from stage_lab.corpus.probes import Frames
from stage_lab.corpus.task_csv import read_predictions
from stage_lab.lab.measure.probing import probe
from stage_lab.predictors import training_record
from stage_lab.predictors.neural.onnx_runtime import OnnxNetwork
from stage_lab.predictors.saved.loading import BUNDLED, load_model
from stage_lab.types import Sentence

TESTS = Path(__file__).parent


@pytest.mark.parametrize(
    ("name", "megabytes", "lists"),
    [("student", 10, ["pieces"]), ("light", 2, ["count", "member", "pair"])],
)
def test_it_is_small_and_holds_no_sentence(name, megabytes, lists):
    assert sum(file.stat().st_size for file in BUNDLED[name].iterdir()) <= megabytes * 1e6
    for stem in lists:
        features = json.loads((BUNDLED[name] / f"{stem}.json").read_text("utf-8"))
        assert not any(" " in feature for feature in features)


def test_predict_needs_neither_torch_nor_spacy(tmp_path):
    (tmp_path / "in.txt").write_text("Anna lacht.\nAnna lacht und Ali weint.\n")
    program = "import sys; sys.modules.update(torch=None, spacy=None); import stage_lab.cli as c"
    arguments = ["-c", f"{program}; c.main()", "predict", "in.txt", "-o", "out.csv"]
    subprocess.run([sys.executable, *arguments], cwd=tmp_path, check=True)
    assert [p.count for p in read_predictions(tmp_path / "out.csv").values()] == [1, 2]


def test_the_students_answer_does_not_depend_on_its_batch(sample):
    student = load_model("student")
    sentences = [example.sentence for example in sample["train"]]
    for sentence, batched in zip(sentences, student.predict(sentences), strict=True):
        [alone] = student.predict([sentence])
        assert (alone.count, alone.spans) == (batched.count, batched.spans)
        assert alone.count_probabilities == pytest.approx(batched.count_probabilities, abs=1e-5)


@pytest.mark.parametrize("name", BUNDLED)
def test_it_gives_the_recorded_predictions(name, shared):
    """Fails where a change to the features, rules or decoder would alter saved models' answers."""
    row = {"student": "student-model-labelled"}.get(name, name)
    recorded = read_predictions(TESTS.parents[2] / f"experiments/results/{row}/dev.csv")
    sentences = [example.sentence for example in datasets.stage().splits["test"]]
    predicted = dict(load_model(name).predict_stream(sentences))
    differing = [
        id
        for id, p in predicted.items()
        if (p.count, p.spans) != (recorded[id].count, recorded[id].spans)
    ]
    # Another processor's rounding may flip a close parse.
    assert len(differing) <= 2


@pytest.mark.parametrize("name", BUNDLED)
def test_it_has_learned_no_split_that_is_scored(name, shared):
    splits, seen = datasets.stage().splits, training_record.read(BUNDLED[name])
    assert training_record.UNKNOWN not in seen and seen & training_record.hashes(splits["train"])
    scored = [*splits["test"], *splits["eval"]]
    assert not any(training_record.holds(seen, example.sentence) for example in scored)


def test_the_student_adds_up_as_recorded():
    few, many, *_ = probe(load_model("student"), list(Frames.read().cases()))
    recorded = (
        TESTS.parents[2] / "experiments/results/student-model-labelled/probes.csv"
    ).read_text()
    for tally, row in zip((few, many), csv.DictReader(recorded.splitlines()), strict=False):
        assert tally.right == pytest.approx(int(row["right"]), abs=2)
    assert many.share >= 0.8


def test_the_students_count_has_no_upper_limit():
    items = "Mehl, Zucker, Milch, Butter, Eier, Honig, Reis, Quark, Senf, Nudeln, Käse, Wurst, Tee"
    sentence = Sentence.from_phrase("", f"Wir brauchen {items} und Salz.")
    [answer] = load_model("student").predict([sentence])
    assert answer.count == len(answer.spans) == 14


def test_lights_agreement_on_other_text(shared):
    """The labels are model-labelled, and point into the text by offsets."""
    text = (shared / "texts/offene_bibel.txt").read_text("utf-8")
    model, outcomes = stage_lab.load("light"), Counter()
    for row in csv.DictReader((TESTS / "offene_bibel_labels.csv").read_text().splitlines()):
        findings = model.analyze(text[int(row["start"]) : int(row["end"])])
        outcomes[any(f.flagged for f in findings), row["several_statements"] == "1"] += 1
    card = (BUNDLED["light"] / "README.md").read_text("utf-8")
    assert f"| several | {outcomes[True, True]} | {outcomes[True, False]} |" in card
    assert f"| one | {outcomes[False, True]} | {outcomes[False, False]} |" in card


@pytest.mark.parametrize(
    ("value", "threads"), [("", 0), ("4,2", 4), (" 2 ", 2), ("-1", 0), ("all", 0)]
)
def test_any_setting_of_threads_opens_the_student(value, threads, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", value)
    session = OnnxNetwork.load(BUNDLED["student"]).session
    assert session.get_session_options().intra_op_num_threads == threads
