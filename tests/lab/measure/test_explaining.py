from dataclasses import dataclass

import numpy as np
import pytest

from stage_lab import lab
from stage_lab.errors import StageLabError
from stage_lab.predictors.base import Predictor
from stage_lab.types import Annotation

LIST = "Wir brauchen Mehl, Zucker und Salz."
LONG = "Am Montag \\newline kaufen die Kinder im Markt ein rotes Auto und einen Ball für Ali."


@dataclass
class TwoWords(Predictor):
    """`und` adds 0.5 to the chance of two statements, and `rotes` 0.2."""

    def predict(self, sentences):
        chances = [0.1 + 0.5 * ("und" in s.tokens) + 0.2 * ("rotes" in s.tokens) for s in sentences]
        return [Annotation(1 + (p > 0.5), None, (), (1 - p, p)) for p in chances]


def test_each_word_gets_what_it_adds():
    found = lab.explain(TwoWords(), LONG)
    assert "\\newline" not in found.words.index
    adds = {word: share for word, share in found.words[2].items() if abs(share) > 1e-6}
    assert adds == pytest.approx({"(no words)": 0.1, "rotes": 0.2, "und": 0.5})
    assert "| und | -50.0% | +50.0% |" in found._repr_markdown_()


@pytest.mark.parametrize("sentence", [LIST, LONG, "Ja", "die die die"])
def test_the_words_add_up_to_the_models_chances_every_time(sentence):
    student = lab.load_model("student")
    found = lab.explain(student, sentence)
    assert found.words.sum().tolist() == pytest.approx(found.chances.tolist(), abs=1e-6)
    assert found.chances[1] == pytest.approx(1 - found.answer.p_multiple)
    np.random.seed(1)
    assert lab.explain(student, sentence).words.equals(found.words)
    assert np.random.rand() == np.random.RandomState(1).rand()


def test_a_model_without_probabilities_is_explained_by_its_answers():
    found = lab.explain(lab.load_model("conjunction"), LIST)
    assert found.words[2].idxmax() == "und" and "no probabilities" in found._repr_markdown_()


@pytest.mark.parametrize("name", ["rf_dep", "svm_allfeat"])
def test_a_feature_model_also_names_its_weightiest_features(name, small_predictor, sample):
    model = small_predictor(name, "model.features=[dep,add]", "model.top_overall=30")
    found = lab.explain(model.fit(sample["train"]), LIST)
    assert found.features.sum().tolist() == pytest.approx(found.chances.tolist(), abs=1e-6)
    weights = found.features.abs().sum(axis=1)[1:]
    assert weights.is_monotonic_decreasing and weights.iloc[0] > 0
    assert weights.index[0].startswith(("dep: ", "add: "))


def test_a_sentence_may_have_none_of_the_features(small_predictor, sample):
    words = "model.features=[{_target_: sklearn.feature_extraction.text.CountVectorizer}]"
    found = lab.explain(small_predictor("rf_dep", words).fit(sample["train"]), "Xylophon")
    assert found.features.index.tolist() == ["(no features)"] and found._repr_markdown_()


@pytest.mark.parametrize(
    ("model", "sentence", "message"),
    [("halves", "...", "no word"), ("length", LIST, "not trained")],
)
def test_what_cannot_be_explained_is_refused(model, sentence, message):
    with pytest.raises(StageLabError, match=message):
        lab.explain(lab.build_model(model), sentence)


def test_show_prints_the_explanation(command):
    result = command("stage-lab", "show", LIST, "--model", "student")
    assert result.returncode == 0, result.stderr
    assert "The model counts 3" in result.stdout and "What each word adds" in result.stdout
    assert "Dependency tree" not in result.stdout
