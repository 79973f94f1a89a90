import itertools
import operator
import re
from pathlib import Path
from statistics import fmean

import in_process
import pytest

import stage_lab
from stage_lab.augment.unlabelled.everyday import everyday
from stage_lab.errors import StageLabError
from stage_lab.files import read_json
from stage_lab.predictors.baselines import ConjunctionSplit
from stage_lab.predictors.light.predictor import Light
from stage_lab.predictors.student import lessons
from stage_lab.predictors.student.made_up_words import with_made_up_words
from stage_lab.predictors.student.vocabulary import Vocabulary
from stage_lab.types import Annotation, Example, Sentence

pytestmark = pytest.mark.slow

TEXT = [Sentence.from_phrase("", phrase) for phrase in itertools.islice(everyday(), 400)]


@pytest.fixture(scope="module")
def teacher(small_predictor, sample, tmp_path_factory):
    folder = tmp_path_factory.mktemp("teacher")
    small_predictor("light", "model.epochs=3").fit(sample["train"]).save(folder)
    return folder


@pytest.fixture(scope="module")
def student(small_predictor, teacher, tmp_path_factory):
    text = tmp_path_factory.mktemp("text") / "text.txt"
    text.write_text("\n".join(sentence.phrase for sentence in TEXT))
    settings = [f"model.teacher={teacher}", f"model.unlabelled=[{text}]", "model.width=24"]
    settings += ["model.short_sentences=400", "model.long_sentences=400"]
    return lambda *more: small_predictor("student", *settings, *more)


def test_it_learns_the_teachers_answers_and_int8_keeps_them(student, teacher):
    training = ["epochs=8", "batch_size=16", "learning_rate=0.01", "keep_checkpoint=true"]
    settings = [f"model.training.{setting}" for setting in training]
    rounded, exact = (student(*settings, f"model.int8={int8}").fit([]) for int8 in (True, False))
    taught, answers, unrounded = (
        [a.count for a in model.predict(TEXT)] for model in (Light.load(teacher), rounded, exact)
    )
    commonest = max(map(taught.count, taught)) / len(taught)
    assert fmean(map(int.__eq__, answers, taught)) > commonest + 0.15
    assert fmean(map(int.__eq__, answers, unrounded)) > 0.97
    assert len(rounded.network_.graph) < len(exact.network_.graph) / 2


def test_made_up_words_keep_endings_labels_and_common_words():
    nouns = ["".join(letters) + "nden" for letters in itertools.product("abcdefghij", repeat=3)]
    phrases = [f"Wir sehen manchmal {noun}, sagt er." for noun in nouns]
    rows = [Example(Sentence.from_phrase("", phrase), Annotation(1, ())) for phrase in phrases]
    changed = with_made_up_words(rows, seed=0)
    assert changed == with_made_up_words(rows, seed=0)
    assert {row.annotation for row in changed} == {Annotation(1, ())}
    assert all(
        re.fullmatch(r"Wir sehen manchmal \w+den, sagt er.", r.sentence.phrase) for r in changed
    )
    assert 0.2 < fmean(map(operator.ne, rows, changed)) < 0.4


def test_a_killed_teacher_goes_on_where_it_stopped(teacher, tmp_path, monkeypatch):
    asked, beliefs = [], Light.beliefs

    def dies_once(self, sentences):
        asked.append(len(sentences))
        if len(asked) == 3:
            raise KeyboardInterrupt
        return beliefs(self, sentences)

    monkeypatch.setattr(Light, "beliefs", dies_once)
    monkeypatch.setattr(lessons, "SAVED_EVERY", 4)
    sentences = [Sentence.from_phrase("", f"Wir zählen {n} Schafe.") for n in range(10)]
    with pytest.raises(KeyboardInterrupt):
        lessons.teacher_beliefs(teacher, sentences)
    assert len(lessons.teacher_beliefs(teacher, sentences)) == 10
    assert asked == [4, 4, 2, 2]


def test_it_needs_a_teacher_with_probabilities(student, tmp_path):
    with pytest.raises(StageLabError, match="needs a teacher"):
        student("model.teacher=null").fit([])
    ConjunctionSplit().save(tmp_path)
    with pytest.raises(StageLabError, match="gives no probabilities"):
        student(f"model.teacher={tmp_path}").fit([])


@pytest.mark.parametrize(
    "variant",
    [
        "DAS SOZIAL-AMT IST GROSS, ABER ALT.",
        "das sozial-amt ist groß, aber alt",
        "Das Sozialamt \\newline ist groß , \\newline aber alt .",
        "• Das Sozial-Amt ist groß, aber alt!",
    ],
)
def test_the_network_sees_no_capitals_line_breaks_or_full_stop(variant):
    vocabulary = Vocabulary(["[UNK]", "das", "sozial", "##amt", "ist", "gross", "alt", ",", "."])
    phrases = ["Das Sozial-Amt ist groß, aber alt.", variant, "Das Sozial-Amt ist groß aber alt."]
    encoded = vocabulary.encode([Sentence.from_phrase("", phrase) for phrase in phrases])
    plain, varied, without_comma = encoded.inputs(range(3))["bags"].tolist()
    assert plain == varied != without_comma


def test_the_whole_chain_rebuilds_on_the_sample(shrink, tmp_path, monkeypatch, command):
    from stage_lab.lab.runs import run

    def shrunk(config, *arguments):
        shrink(config.model)
        if config.augment:
            config.augment.files = ["many_statements"]
        return run_experiment(config, *arguments)

    run_experiment = run.run_experiment
    monkeypatch.setattr(run, "run_experiment", shrunk)
    monkeypatch.setattr("stage_lab.augment.unlabelled.everyday.SENTENCES", 200)
    script = Path(__file__).parents[2] / "experiments/student.sh"
    out = tmp_path / "outputs/student"
    done = in_process.run_script([script, "data=sample"], tmp_path)
    assert done.returncode == 0, done.stderr
    assert len(stage_lab.load(out / "student").analyze("Anna lacht. Ali weint.")) == 2

    # The teacher's rows count as the student's, even those that it never read itself.
    teach = ["model=student", f"model.teacher={out / 'teacher'}", "data=sample"]
    assert command("train", *teach, "train_share=0.1", "hydra.run.dir=few").returncode == 0
    rows = [
        read_json(folder / "trained_on.json")
        for folder in (tmp_path / "few/model", out / "teacher/model")
    ]
    assert rows[0] == rows[1]
    assert "was trained on" in command("train", *teach, "protocol=cv").stderr
