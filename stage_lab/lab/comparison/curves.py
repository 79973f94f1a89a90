"""The points of the ranking, the errors by kind, the learning curve and the calibration."""

import re
from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from stage_lab.lab.comparison.leaderboard import Board, Model
from stage_lab.lab.comparison.prediction_files import SHARE
from stage_lab.metrics.intervals import means_by_topic
from stage_lab.metrics.scores import reliability


class Rank(NamedTuple):
    """`low` and `high` are the reference's score plus the interval of the difference to it."""

    model: str
    metric: str
    score: float
    low: float | None
    high: float | None
    reference: float
    published: float | None
    seeds: str


class Slice(NamedTuple):
    """`low` and `high` bound the MAE at 95%. The last two are shares of the sentences."""

    model: str
    by: str
    kind: str
    sentences: int
    mae: float
    low: float | None
    high: float | None
    overcounted: float
    undercounted: float


class Step(NamedTuple):
    """`sentences` and `score` are means over the seeds, which each draw their own topics."""

    model: str
    train_share: float
    sentences: float
    seeds: int
    metric: str
    score: float
    sd: float | None


class Bin(NamedTuple):
    """Of the sentences that got about this `probability`, `observed` have several statements."""

    model: str
    seed: str
    probability: float
    observed: float
    sentences: int
    calibration_error: float


def ranks(board: Board, models: Sequence[Model]) -> list[Rank]:
    """A model's interval holds the reference's score exactly if the two are tied."""
    metric, found = board.metric, []
    reference = board.reference_model.scores[metric]
    for model in (model for model in models if metric in model.scores):
        gap, score = model.difference, model.scores[metric]
        low, high = [reference + end for end in gap.interval] if gap and gap.bounded else [None] * 2
        published = float(model.published[metric]) if metric in model.published else None
        seeds = " ".join(f"{run[metric]:.6f}" for run in model.seed_scores)
        found.append(Rank(model.name, metric, score, low, high, reference, published, seeds))
    return found


def slices(board: Board, models: Sequence[Model]) -> list[Slice]:
    """Seeds are averaged first, and the intervals resample topics."""
    gold = np.array([example.annotation.count for example in board.examples])
    errors = [np.array([[a.count for a in e.predicted] for e in m.entries]) - gold for m in models]
    absolute = np.column_stack([abs(own).mean(0) for own in errors])
    found: list[list[Slice]] = [[] for _ in models]
    for by, kinds in board.kinds.items():
        for kind, rows in kinds.items():
            maes = means_by_topic(absolute[rows], [board.examples[row].group for row in rows])
            for own, model, error, mae in zip(found, models, errors, maes, strict=True):
                over, under = (float((sign * error[:, rows] > 0).mean()) for sign in (1, -1))
                own.append(Slice(model.label, by, kind, len(rows), *mae, over, under))
    return [row for own in found for row in own]


def learning_curve(board: Board) -> list[Step]:
    """For each model that was run with several values of `train_share`."""
    curves: dict[str, dict[float, Model]] = defaultdict(dict)
    for model in board.given:
        if board.metric in model.scores and (found := SHARE.search(model.name)):
            curves[re.sub(SHARE, "", model.name)][float(found[1])] = model
    metric, steps = board.metric, []
    for name, points in curves.items():
        for share, model in sorted(points.items()):
            sizes = [e.gold.training_rows for e in model.entries if e.gold.training_rows]
            if sizes and len(points) > 1:
                scored = model.scores[metric], model.spread(metric)
                steps.append(Step(name, share, fmean(sizes), len(model.entries), metric, *scored))
    return steps


def calibration(board: Board) -> list[Bin]:
    """For each model that gives probabilities. Its first seed stands for it."""
    several = [example.annotation.count > 1 for example in board.examples]
    found = []
    for model in board.given:
        first = model.entries[0]
        chances = [a.p_multiple for a in first.predicted if a.p_multiple is not None]
        if len(chances) == len(several):
            bins, error = reliability(chances, several)
            found += [Bin(model.name, first.seed, *figures, error) for figures in bins]
    return found
