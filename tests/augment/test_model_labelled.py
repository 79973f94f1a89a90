import json
from dataclasses import replace

import pytest

from stage_lab.augment.model_labelled import ModelLabelled, read
from stage_lab.corpus import datasets
from stage_lab.corpus.protocols import Fold, Protocol, hold_out
from stage_lab.errors import StageLabError
from stage_lab.lab.runs.leakage import is_proven_unseen
from stage_lab.predictors.beliefs import from_example
from stage_lab.predictors.length import LengthTable
from stage_lab.types import Annotation, Example, Sentence

WRITTEN = ["encyclopedia", "everyday", "many_statements"]
AUGMENT = ["augment=model_labelled", "augment.files=[encyclopedia]"]


@pytest.mark.parametrize("name", WRITTEN)
def test_each_row_has_its_spans_and_its_chances(name):
    for row in read(name):
        assert row.training_spans is not None and not row.has_odd_spans
        assert sum(row.annotation.count_probabilities) == pytest.approx(1)


def test_a_doubtful_row_teaches_its_doubt_and_its_split():
    beliefs = from_example(next(row for row in read("everyday") if row.spans_if_several))
    assert 0.5 <= beliefs.counts[0] < 1 and beliefs.member.any()


@pytest.mark.parametrize("name", ["light", "sum", "syntax", "best"])
def test_a_model_learns_the_labellers_chance_and_not_its_count(name, small_predictor):
    sentence = Sentence.from_phrase("", "Wir lesen im Park.")
    rows = [Example(sentence, Annotation(1, (), count_probabilities=(0.6, 0.4)))] * 128
    model = small_predictor(name, f"model.{'training.' * (name == 'best')}epochs=12").fit(rows)
    assert model.predict([sentence])[0].p_multiple == pytest.approx(0.4, abs=0.12)


def test_no_added_row_is_scored_or_validated_on(sample):
    first = next(read("everyday")).sentence
    scored = [Example(replace(first, tokens=first.phrase.rstrip(".").split()), Annotation(1))]
    train = ModelLabelled(["everyday"]).augment(Fold(sample["train"], scored)).train
    assert len(train) > 1500 and first not in [row.sentence for row in train]
    assert not any(row.is_model_labelled for row in hold_out(train, 0.5, 0).scored)


def test_the_rows_that_the_labeller_read_are_never_scored(shared, tmp_path):
    corpus, augmenter = datasets.stage(), ModelLabelled(["klexikon"])
    [dev] = Protocol("dev", ["train"], "test").folds(corpus)
    added = augmenter.augment(dev).train[len(dev.train) :]
    assert len(added) == 2798 and not any(row.has_odd_spans for row in added)
    cv = Protocol("cv", ["train"]).folds(corpus)[0]
    with pytest.raises(StageLabError, match="read the labels of"):
        augmenter.augment(cv)
    LengthTable().fit(added).save(tmp_path / "model")
    with pytest.raises(StageLabError, match="read the labels of"):
        is_proven_unseen("model", tmp_path / "model", cv.scored, "", strict=True)


def test_a_run_says_that_it_used_them_even_through_a_saved_model(command, tmp_path, blank_figures):
    trained = command("train", "model=length", "data=sample", *AUGMENT, "hydra.run.dir=first")
    assert "length-model-labelled-sample-dev" in trained.stdout
    command("stage-lab", "evaluate", "first", "dev", "--corpus", "sample", "-o", "second")
    for folder in ("first", "second"):
        tags = json.loads((tmp_path / folder / "run.json").read_text())
        assert tags["labels"] == "model-labelled" and tags["model"].endswith("-model-labelled")
