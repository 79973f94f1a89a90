import itertools

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from stage_lab.augment.composed import compose
from stage_lab.errors import StageLabError
from stage_lab.predictors.base import Predictor
from stage_lab.predictors.beliefs import Beliefs, mix, mix_steps, summed_counts
from stage_lab.predictors.neural.networks import summed_count_loss
from stage_lab.predictors.saved.loading import NAMED
from stage_lab.types import Sentence

SHOPPING = "Wir brauchen Mehl, Zucker, Milch, Butter, Eier, Honig, Reis und Salz."


@given(st.lists(st.floats(0.01, 0.99), min_size=1, max_size=6))
def test_the_sum_and_its_loss_match_a_list_of_all_outcomes(chances):
    chances, expected = np.array(chances), np.zeros(len(chances) + 1)
    for votes in itertools.product([False, True], repeat=len(chances)):
        expected[sum(votes)] += np.where(votes, chances, 1 - chances).prod()
    assert summed_counts(chances) == pytest.approx(expected)
    loss = summed_count_loss(torch.tensor(chances).logit()[None], torch.eye(len(expected))[1:2])
    assert loss.item() == pytest.approx(-np.log(expected[1]), abs=1e-5)


def test_a_partner_decides_close_calls_but_holds_no_long_count_down():
    stops_at_three = np.array([0.02, 0.58, 0.4])
    assert mix_steps(summed_counts(np.full(7, 0.99)), stops_at_three, [0.8, 0.5])[7] > 0.9
    unsure = summed_counts(np.array([0.4, 0.01]))
    assert mix_steps(unsure, stops_at_three, [0.8, 0.5]).argmax() == 1
    assert mix_steps(unsure, stops_at_three, []) == pytest.approx(unsure, abs=1e-6)


def test_distributions_of_any_length_mix():
    mixed = mix([Beliefs(np.array([1.0])), Beliefs(np.array([0, 0, 1.0]))], [3, 1])
    assert mixed.counts.tolist() == [0.75, 0, 0.25]


@pytest.mark.slow
def test_it_counts_past_six_and_takes_its_partners_spans(small_predictor, sample, tmp_path):
    rows = sample["train"] + compose(sample["train"], 600, "de_core_news_sm", seed=0)
    model = small_predictor("sum", "model.epochs=8", f"model.partner={NAMED['student']}")
    model.fit(rows).save(tmp_path)
    [answer] = Predictor.load(tmp_path).predict([Sentence.from_phrase("", SHOPPING)])
    assert answer.count == len(answer.spans) == 8


def test_a_partner_must_give_probabilities_of_spans(small_predictor):
    with pytest.raises(StageLabError, match="no probabilities of spans"):
        small_predictor("sum", f"model.partner={NAMED['conjunction']}").fit([])
