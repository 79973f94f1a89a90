import sys
from functools import partial

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.pipeline import make_union
from sklearn.preprocessing import MinMaxScaler

from stage_lab.backends.analysis import Backend
from stage_lab.backends.dependency import parse
from stage_lab.backends.embeddings import cls_vectors
from stage_lab.corpus import datasets
from stage_lab.errors import StageLabError, Unavailable
from stage_lab.german.parse import Parse, Word
from stage_lab.predictors.features import embedding
from stage_lab.predictors.features.additional import (
    AdditionalFeatures,
    tree_features,
    word_features,
)
from stage_lab.predictors.features.amr import amr_features
from stage_lab.predictors.features.dependency import DependencyFeatures, dependency_features
from stage_lab.predictors.features.embedding import EmbeddingFeatures
from stage_lab.support.cache import ResultCache, caching_disabled, remembering
from stage_lab.types import Sentence


def sentence(phrase):
    return Sentence.from_phrase(phrase, phrase)


@pytest.fixture(scope="module")
def sentences(sample):
    return [example.sentence for example in sample["train"][::3]]


def test_figure_1_of_the_paper():
    rows = [
        ("Viele", "DET", "nk", 1),
        ("Zeitungen", "NOUN", "sb", 2),
        ("haben", "AUX", "ROOT", 2),
        ("über", "ADP", "op", 6),
        ("den", "DET", "nk", 5),
        ("Hund", "NOUN", "nk", 3),
        ("berichtet", "VERB", "oc", 2),
        (".", "PUNCT", "punct", 2),
    ]
    tree = Parse([Word(i, i, w, w, pos, "", "", *arc) for i, (w, pos, *arc) in enumerate(rows)])
    figure = sentence("Viele Zeitungen haben über den Hund berichtet.")
    paths = "oc# oc#op# oc#op#nk# oc#op#nk#nk# oc#op#nk#nk#DET punct# punct#PUNCT"
    expected = dict.fromkeys([*paths.split(), "sb#", "sb#nk#", "sb#nk#DET"], 1) | {
        "max_dep_length": 4,
        "mean_dep_length": pytest.approx(7 / 3),
        "min_dep_length": 1,
        "num_dep_paths": 3,
        "num_root": 1,
        "num_root_childs": 3,
    }
    assert dependency_features(figure, tree) == expected


def test_figure_2_of_the_paper():
    graph = "(r / report-01 :ARG0 (n / newspaper :quant (m / many)) :ARG1 (d / dog))"
    paths = [
        "arg0:",
        "arg0:instance:",
        "arg0:quant:",
        "arg0:quant:instance:",
        "arg0:quant:instance:many",
        "arg1:",
        "arg1:instance:",
        "instance:",
    ]
    assert amr_features(graph) == dict.fromkeys(paths, 1) | {"amr_length": 7}


def test_every_graph_of_a_sentence_counts_and_cycles_end():
    text = "# ::snt (A\n(a / ask :ARG0 (b / boy :poss a))\n\n(g / go :polarity -)"
    features = amr_features(text)
    assert features["amr_length"] == 6
    assert {"arg0:poss:", "polarity:-"} <= set(features)
    assert "arg0:poss:a" not in features


@pytest.mark.parametrize("text", ["", "()", "(a / ask :ARG0", "no graph"])
def test_an_unreadable_graph_is_empty(text):
    assert amr_features(text) == {"amr_length": 0}


def test_tree_features_read_a_forest_and_count_only_words():
    big = "(NP (ART das) (NN Haus) (PP (APPR an) (ART dem) (ADJA alten) (NN See)))"
    small = "(NP (ART ein) (XY  ) (FM \\newline) (NN Hotel))"
    features = tree_features(f"(S {big} (VAFIN ist) {small}) ($. .) (AVP (ADV sehr) (ADV oft))")
    assert {name: value for name, value in features.items() if value} == {
        "is_sent": 1,
        "big_np_count": 1,
        "big_pp_count": 1,
        "num_S": 1,
        "num_NP": 2,
        "num_PP": 1,
        "num_AVP": 1,
    }
    assert tree_features(small)["is_sent"] == 0


def test_word_features():
    text = sentence("Anna und Ali nehmen den Fahr-stuhl \\newline oder die Roll·treppe.")
    features = word_features(text, parse([text], "de_core_news_sm")[0])
    names = ("verb_count", "conj_count", "disj_count", "num_compound", "num_DET", "num_PUNCT")
    assert [features[name] for name in names] == [1, 1, 1, 2, 2, 1]
    assert features["rule_count"] > 1


def test_all_32_additional_features_vary_on_the_corpus(shared):
    train = [example.sentence for example in datasets.stage().splits["train"][::16]]
    group = AdditionalFeatures(min_sentences=1).fit(train)
    assert len(group.names_) == 32
    assert all(low < high for low, high in zip(group.low_, group.high_, strict=True))


def test_a_feature_needs_five_training_sentences():
    train = [sentence("Er liest das Buch.")] * 5 + [sentence("Er wohnt in Berlin.")] * 4
    names = DependencyFeatures().fit(train).get_feature_names_out()
    assert "oa#" in names
    assert "mo#" not in names


def test_scaling_is_min_max_by_the_training_rows(sentences):
    train, new = sentences[:40], sentences[40:]
    group = AdditionalFeatures().fit(train)

    def raw(rows):
        return [[row[name] for name in group.names_] for row in group.measure(rows)]

    expected = MinMaxScaler().fit(raw(train)).transform(raw(new))
    np.testing.assert_allclose(group.transform(new).toarray(), expected, atol=1e-12)


def test_remembered_features_are_those_of_a_fresh_fit(sentences, tiny_encoder, monkeypatch):
    groups = [
        *(DependencyFeatures(min_sentences=least) for least in (2, 5)),
        *(EmbeddingFeatures(tiny_encoder, "pca", size) for size in (2, 3)),
    ]

    def matrices():
        return [
            clone(group).fit(train).transform(sentences[-9:]).toarray().tolist()
            for group in groups
            for train in (sentences[:20], sentences[20:40])
        ]

    fresh = matrices()
    with remembering():
        assert matrices() == fresh
        monkeypatch.setattr(ResultCache, "map", lambda *_: pytest.fail("looked up again"))
        assert matrices() == fresh


def test_groups_combine_as_scikit_learn_transformers(sentences):
    union = clone(make_union(DependencyFeatures(), AdditionalFeatures(min_sentences=2)))
    matrix = union.fit_transform(sentences)
    assert matrix.shape == (len(sentences), len(union.get_feature_names_out()))
    assert (matrix != union.transform(sentences)).nnz == 0


def test_a_vector_does_not_depend_on_its_batch(sentences, tiny_encoder):
    with caching_disabled():
        alone = np.concatenate([cls_vectors([one], tiny_encoder) for one in sentences])
    np.testing.assert_array_equal(alone, cls_vectors(sentences, tiny_encoder))


@pytest.mark.slow
def test_umap_repeats_cold_or_warm_and_treats_all_sentences_alike(
    sentences, tiny_encoder, monkeypatch
):
    sentences = sentences[:16]
    with caching_disabled():
        cold = EmbeddingFeatures(tiny_encoder).fit_transform(sentences).toarray()
    assert "umap" not in sys.modules  # Here it would set the number of torch's threads.
    EmbeddingFeatures(tiny_encoder).fit(sentences)
    monkeypatch.setitem(embedding.LAYOUTS, "umap", lambda *_: pytest.fail("fitted again"))
    warm = EmbeddingFeatures(tiny_encoder).fit(sentences)
    assert cold.shape == (len(sentences), 10)
    np.testing.assert_array_equal(cold, [warm.transform([s]).toarray()[0] for s in sentences])


def test_too_few_sentences_to_project(sentences, tiny_encoder):
    with pytest.raises(StageLabError, match="cannot project 8 distinct sentences"):
        EmbeddingFeatures(tiny_encoder, "pca").fit(sentences[:8])


class Knows:
    def __init__(self, answers):
        self.answers, self.asked = answers, []

    def analyse(self, sentences):
        self.asked += [one.id for one in sentences]
        return [self.answers.get(one.id) for one in sentences]


class Needs(Knows):
    def analyse(self, sentences):
        if None in (answers := super().analyse(sentences)):
            raise Unavailable("get the model")
        return answers


def test_the_live_tool_gets_only_the_open_sentences():
    first, second = Knows({"a": 0.0}), Needs({"a": 1.0, "b": 2.0})
    backend = Backend("score", first, second)
    assert backend.analyse([sentence("a"), sentence("b")]) == [0.0, 2.0]
    assert second.asked == ["b"]
    with pytest.raises(Unavailable, match=r"no score for 1 of 2 sentences \(first: id c\)"):
        backend.analyse([sentence("a"), sentence("c")])


def test_encoding_leaves_torchs_threads_as_they_were(sentences, tiny_encoder, request):
    import torch

    request.addfinalizer(partial(torch.set_num_threads, torch.get_num_threads()))
    with caching_disabled():
        alone = cls_vectors(sentences, tiny_encoder)
        torch.set_num_threads(3)
        np.testing.assert_array_equal(cls_vectors(sentences, tiny_encoder), alone)
    assert torch.get_num_threads() == 3
