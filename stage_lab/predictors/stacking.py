"""How far to trust each member of an ensemble, from its answers on sentences that are new to it."""

import copy
from collections.abc import Mapping, Sequence

import numpy as np

from stage_lab.corpus.protocols import split_by_topic, without
from stage_lab.predictors.base import Predictor
from stage_lab.predictors.beliefs import MAX_COUNT, beliefs_of, resized
from stage_lab.types import Example

Chances = Mapping[Example, np.ndarray]
"""A model's chance of each count up to MAX_COUNT, for each labelled sentence."""
Table = list[list[float]]
"""For a model without probabilities: row a has the chance of each count when it answers a."""

FEWEST_ROWS = 50
# A member that adds nothing to the count may be the only one with spans.
LEAST_WEIGHT = 0.01
# Until its answers show otherwise, a model is right about seven times in ten, and seldom far off.
_PRIOR = 0.2 ** abs(np.arange(MAX_COUNT) - np.arange(MAX_COUNT)[:, None])


def chances_on_unseen(model: Predictor, examples: Sequence[Example]) -> Chances:
    rows = model.unseen(examples)
    beliefs = beliefs_of(model, [row.sentence for row in rows])
    return {row: resized(own.counts, MAX_COUNT) for row, own in zip(rows, beliefs, strict=True)}


def cross_validated(model: Predictor, examples: Sequence[Example], folds: int) -> Chances:
    """From copies of the model, each trained without some topics. Augmented rows only train."""
    originals = [example for example in examples if example.source_id is None]
    folds = min(folds, len({example.group for example in originals}))
    chances: dict[Example, np.ndarray] = {}
    for part in split_by_topic(originals, folds) if folds > 1 else ():
        chances |= chances_on_unseen(copy.deepcopy(model).fit(without(examples, part)), part)
    return chances


def answer_table(answers: Chances) -> Table:
    table = _PRIOR + sum(np.outer(answer, _labelled(row)) for row, answer in answers.items())
    return list((table / table.sum(1, keepdims=True)).tolist())


def weights(members: Sequence[Chances]) -> list[float] | None:
    """The mix whose chances of "at most n statements" have the least squared error.

    Unlike the likelihood, that error grows with the distance from the label, as MAE does.
    """
    from scipy.optimize import nnls

    rows = [row for row in members[0] if all(row in member for member in members)]
    if len(rows) < FEWEST_ROWS:
        return None
    said = [np.concatenate([member[row].cumsum() for row in rows]) for member in members]
    true = np.concatenate([_labelled(row).cumsum() for row in rows])
    found = nnls(np.transpose(said), true)[0].clip(min=LEAST_WEIGHT)
    return list((found / found.sum()).tolist())


def _labelled(row: Example) -> np.ndarray:
    return np.asarray(np.eye(MAX_COUNT)[min(row.annotation.count, MAX_COUNT) - 1])
