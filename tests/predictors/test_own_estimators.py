"""Feature groups and classifiers that a config names by `_target_`."""

import json
import sys

import pytest

from stage_lab.errors import StageLabError
from stage_lab.lab.runs.config import build
from stage_lab.predictors import estimators
from stage_lab.predictors.base import Predictor
from stage_lab.predictors.saved.loading import load_model

MODULE = """
from sklearn.base import BaseEstimator, TransformerMixin
from stage_lab.predictors.features.base import FeatureGroup

class Letters(TransformerMixin, BaseEstimator):
    def __init__(self, letter="e"):
        self.letter = letter
    def fit(self, texts, counts=None):
        self.most_ = max(text.count(self.letter) for text in texts)
        return self
    def transform(self, texts):
        return [[text.count(self.letter) / self.most_] for text in texts]

class Flat(Letters):
    def transform(self, texts):
        return [len(text) for text in texts]

class Tokens(FeatureGroup):
    min_sentences = 1
    def measure(self, sentences):
        return [{"tokens": len(sentence.tokens)} for sentence in sentences]
"""
TFIDF = {"_target_": "sklearn.feature_extraction.text.TfidfVectorizer", "ngram_range": [1, 2]}
SVD = {"_target_": "sklearn.decomposition.TruncatedSVD", "n_components": 3}
PIPELINE = {"_target_": "sklearn.pipeline.make_pipeline", "_args_": [TFIDF, SVD]}


@pytest.fixture(autouse=True)
def own_module(tmp_path, monkeypatch):
    (tmp_path / "own_groups.py").write_text(MODULE)
    monkeypatch.syspath_prepend(tmp_path)
    yield
    sys.modules.pop("own_groups", None)


@pytest.fixture
def fit(configure, shrink, sample):
    def fit(**settings):
        model = configure("model=rf_dep").model
        shrink(model)
        for key, value in settings.items():
            model[key] = value
        return build(model, "model").fit(sample["train"][::2])

    return fit


@pytest.fixture
def sentences(sample):
    return [example.sentence for example in sample["test"]]


@pytest.mark.parametrize(
    "settings",
    [
        {"features": ["dep", {"_target_": "own_groups.Letters", "letter": "n"}]},
        {"features": [{"_target_": "own_groups.Letters"}] * 2, "importances": True},
        {"features": [{"_target_": "own_groups.Tokens"}, TFIDF]},
        {"features": [PIPELINE], "top_overall": 2},
        {"classifier": {"_target_": "sklearn.naive_bayes.GaussianNB"}},
        {"classifier": {"_target_": "sklearn.linear_model.Ridge", "alpha": 2}},
        {"classifier": {"_target_": "sklearn.neighbors.KNeighborsClassifier"}},
        {
            "classifier": {
                "_target_": "sklearn.ensemble.HistGradientBoostingClassifier",
                "max_iter": 3,
            }
        },
    ],
)
def test_it_repeats_and_reloads_without_trust(settings, fit, sentences, tmp_path):
    model = fit(**settings)
    predicted = model.predict(sentences)
    assert len(model.groups_) == len(settings.get("features", ["dep"]))
    assert {type(a.count) for a in predicted} == {int} and len(set(predicted)) > 1
    assert fit(**settings).predict(sentences) == predicted
    model.save(tmp_path / "model")
    assert Predictor.load(tmp_path / "model").predict(sentences) == predicted


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"features": [{"_target_": "own_grups.Letters"}]}, "cannot import own_grups.Letters"),
        ({"features": [{"_target_": "own_groups.Letters", "leter": 1}]}, "leter.*correct the keys"),
        ({"features": [{"_target_": "own_groups.Flat"}]}, "one row of numbers for each"),
        ({"features": [{"_target_": "sklearn.svm.SVC"}]}, "SVC has no fit_transform"),
        ({"features": [{"target": "own_groups.Letters"}]}, "_target_:MODULE.CLASS"),
        ({"classifier": {"_target_": "own_groups.Letters"}}, "Letters has no predict"),
        ({"classifier": {"alpha": 1}}, "has no fit"),
    ],
)
def test_refusals(settings, message, fit):
    with pytest.raises(StageLabError, match=message):
        fit(**settings)


def test_opening_a_model_calls_no_target(fit, tmp_path):
    fit(features=[TFIDF]).save(tmp_path / "model")
    manifest = json.loads((tmp_path / "model/manifest.json").read_text())
    manifest["settings"]["features"] = [{"_target_": "os.mkdir", "path": str(tmp_path / "ran")}]
    (tmp_path / "model/manifest.json").write_text(json.dumps(manifest))
    Predictor.load(tmp_path / "model")
    assert not (tmp_path / "ran").exists()


def test_a_function_in_a_saved_estimator_needs_trust(fit, tmp_path, caplog):
    model = fit(features=[TFIDF])
    model.groups_["TfidfVectorizer"].transformer.preprocessor = json.dumps
    model.save(tmp_path / "model")
    assert "opens only with --trust" in caplog.text
    with pytest.raises(StageLabError, match=r"names json\.dumps.*--trust"):
        load_model(tmp_path / "model")
    assert load_model(tmp_path / "model", trust=True).groups_


def test_a_class_in_the_working_folder_loads_on_trust(fit, sentences, tmp_path, monkeypatch):
    model = fit(features=[{"_target_": "own_groups.Letters"}])
    model.save(tmp_path / "model")
    del sys.modules["own_groups"]
    monkeypatch.setattr(sys, "path", [p for p in sys.path if p not in ("", str(tmp_path))])
    monkeypatch.chdir(tmp_path)
    with pytest.raises(StageLabError, match=r"lies in the working folder.*--trust"):
        load_model("model")
    assert load_model("model", trust=True).predict(sentences) == model.predict(sentences)


def test_a_given_seed_is_kept():
    assert estimators.build_own({**SVD, "random_state": 7}, "", seed=1).random_state == 7
