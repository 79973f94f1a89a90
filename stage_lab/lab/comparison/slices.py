"""Each model's errors by kind of sentence."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from stage_lab.lab.comparison.leaderboard import Board, Model
from stage_lab.metrics.intervals import means_by_topic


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
