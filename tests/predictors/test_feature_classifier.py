import subprocess
import sys

import pytest
from monitors import Reports, Tables

from stage_lab.corpus import datasets
from stage_lab.errors import StageLabError, Unavailable
from stage_lab.predictors.base import Predictor


@pytest.fixture
def train(sample):
    return sample["train"][::3]


def test_features_that_cannot_be_had_are_left_out_on_the_record(small_predictor, train, caplog):
    reports = Reports()
    small_predictor("rf_allfeat").fit(train, reports)
    assert reports["features_used"] == "dep,add,bert"
    assert reports["features_left_out"] == "amr,add.constituency,add.complexity"
    [warning] = caplog.messages
    assert warning.startswith("leaving out the amr, add.constituency, add.complexity features; ")
    assert len(warning) < 120 and "no AMR graph" in reports["why_left_out"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["rf_amr"], "without the amr features, as there are no others"),
        (["rf_allfeat", "strict=true"], "without the amr features, as strict=true"),
        (["rf_add", "strict=true"], "without the add.constituency features, as strict=true"),
        (["rf_dep", "model.features=[dep,pos]"], r"some of \[dep,amr,add,bert\]"),
        (["rf_dep", "model.features=dep"], "model.features is 'dep'.* list"),
        (["rf_dep", "model.classifier=tree"], "unknown classifier 'tree'"),
        (["rf_dep", "model.classifier=svm"], "svm has no parameter 'n_estimators'"),
        (["rf_dep", "model.params.n_estimators=-1"], "cannot fit.*n_estimators"),
        (["rf_dep", "model.min_sentences=1000"], "no feature is in 1000"),
        (["rf_dep", "model.top_overall=0"], "top_overall is 0"),
        (["rf_bert", "model.projection=tsne"], "unknown projection"),
    ],
)
def test_refusals(small_predictor, train, arguments, message):
    with pytest.raises(StageLabError, match=message):
        small_predictor(*arguments).fit(train)


def test_params_reach_the_classifier(small_predictor, train):
    forest = small_predictor("rf_dep", "model.params.n_estimators=7").fit(train).classifier_
    assert len(forest.estimators_) == 7


def test_probabilities_keep_their_place_when_a_count_is_missing(small_predictor, sample):
    train = [example for example in sample["train"] if example.annotation.count in (1, 3)]
    predictions = (
        small_predictor("rf_dep").fit(train).predict([example.sentence for example in train])
    )
    assert {prediction.count for prediction in predictions} == {1, 3}
    for prediction in predictions:
        assert prediction.count_probabilities[1] == 0
        assert prediction.count_probabilities[prediction.count - 1] >= 0.5


def kept(fitted):
    labels = [(name, feature) for name, group in fitted.groups_.items() for feature in group.names_]
    return {labels[column] for column in fitted.columns_}


def best(rows, number):
    ranked = sorted(rows, key=lambda row: -row["importance"])
    return {(row["group"], row["feature"]) for row in ranked[:number]}


def test_selection_keeps_the_best_of_each_group(small_predictor, train):
    reports = Tables()
    fitted = small_predictor("lr_top75", "model.top_per_group=12").fit(train, reports)
    tops = [best(reports[f"importance_{group}"], 12) for group in ("dep", "add", "bert")]
    assert kept(fitted) == set().union(*tops)
    assert fitted.classifier_.n_features_in_ == 12 + 12 + 10


def test_selection_keeps_the_best_overall(small_predictor, train):
    reports = Tables()
    fitted = small_predictor("lr_top200", "model.top_overall=15").fit(train, reports)
    assert kept(fitted) == best(reports["importance_overall"], 15)
    assert ("add", "rule_count") in kept(fitted)


def test_importances_are_charted_without_changing_the_model(small_predictor, train):
    reports = Reports()
    charted = small_predictor("rf_dep", "model.importances=true").fit(train, reports)
    bars = list(reports["importance_dep"].values())
    assert len(bars) == 20 and bars == sorted(bars, reverse=True)
    sentences = [example.sentence for example in train]
    assert charted.predict(sentences) == small_predictor("rf_dep").fit(train).predict(sentences)


@pytest.mark.parametrize("name", ["rf_amr", "rf_add"])
def test_a_strict_corpus_model_refuses_sentences_it_has_no_outputs_for(
    name, small_predictor, shared, train, tmp_path, caplog
):
    corpus = datasets.stage().splits["train"][::40]
    small_predictor(name, "strict=true").fit(corpus).save(tmp_path / "model")
    assert "knows only the corpus's sentences" in caplog.text
    loaded = Predictor.load(tmp_path / "model")
    assert len(loaded.predict([corpus[0].sentence])) == 1
    with pytest.raises(Unavailable, match=r"cannot predict without .* for 1 of 2 sentences"):
        loaded.predict([corpus[0].sentence, train[0].sentence])


def test_a_second_fit_answers_what_the_first_cannot_serve(
    small_predictor, shared, train, tmp_path, caplog
):
    corpus = datasets.stage().splits["train"][::40]
    known, new = [[example.sentence for example in rows[:5]] for rows in (corpus, train)]
    features = "model.features=[dep,amr,add]"
    small_predictor("rf_allfeat", features).fit(corpus).save(tmp_path / "model")
    assert "WARNING" not in caplog.text
    full = small_predictor("rf_allfeat", features, "model.fallback=false").fit(corpus)
    plain = small_predictor("rf_allfeat", features, "model.backends.published=false").fit(corpus)

    answers = Predictor.load(tmp_path / "model").predict([*new[:2], *known, *new[2:]])
    assert answers == [*plain.predict(new[:2]), *full.predict(known), *plain.predict(new[2:])]
    lacking = "amr+complexity+constituency"
    assert [answer.without for answer in answers] == [lacking] * 2 + [""] * 5 + [lacking] * 3


def test_a_model_of_published_features_alone_has_no_second_fit(small_predictor, shared):
    assert small_predictor("rf_amr").fit(datasets.stage().splits["train"][::40]).fallback_ is None


@pytest.mark.slow
def test_a_warm_fit_loads_no_heavy_library(small_predictor, train, tmp_path):
    small_predictor("rf_allfeat").fit(train).save(tmp_path / "model")
    script = f"""
import sys
from stage_lab.corpus.datasets import sample
from stage_lab.predictors.base import Predictor
folder = {str(tmp_path / "model")!r}
Predictor.load(folder).fit(sample().splits["train"][::3]).save(folder)
print({{"torch", "spacy", "umap", "transformers", "textstat"}} & set(sys.modules))
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.stdout.strip() == "set()", result.stderr
