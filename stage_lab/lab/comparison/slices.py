"""Each model's errors by kind of sentence."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from stage_lab.lab.comparison.kinds import KINDS
from stage_lab.lab.comparison.leaderboard import Board, Model
from stage_lab.metrics.intervals import interval, resample

# With fewer, a bootstrap interval looks sure where nothing is known.
FEWEST_TOPICS = 5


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
    present = {kind for kinds in board.kinds for kind in kinds}
    names = [(by, kind) for by, kinds in KINDS.items() for kind in kinds if kind in present]
    member = np.array([[kind in kinds for _, kind in names] for kinds in board.kinds])
    gold = np.array([example.annotation.count for example in board.examples])
    errors = [np.array([[a.count for a in e.predicted] for e in m.entries]) - gold for m in models]

    _, topic = np.unique([example.group for example in board.examples], return_inverse=True)
    sums = np.zeros((board.topics, 1 + len(models), len(names)))
    for column, values in enumerate([np.ones(len(gold)), *(abs(e).mean(0) for e in errors)]):
        np.add.at(sums[:, column], topic, values[:, None] * member)
    drawn = resample(sums)

    def bounds(model: int, kind: int) -> tuple[float | None, float | None]:
        if np.count_nonzero(sums[:, 0, kind]) < FEWEST_TOPICS:
            return None, None
        with np.errstate(invalid="ignore"):
            return interval(drawn[:, 1 + model, kind] / drawn[:, 0, kind])

    found = []
    for number, model in enumerate(models):
        for place, (by, kind) in enumerate(names):
            own = errors[number][:, member[:, place]]
            mae, over, under = (float(values.mean()) for values in (abs(own), own > 0, own < 0))
            low, high = bounds(number, place)
            found.append(Slice(model.label, by, kind, own.shape[1], mae, low, high, over, under))
    return found
