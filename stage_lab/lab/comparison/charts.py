"""Where the marks of the page's plots go, in percent, so that their text never shrinks."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from matplotlib.ticker import MaxNLocator

from stage_lab.lab.comparison.leaderboard import Board, Model
from stage_lab.lab.comparison.speeds import Speed
from stage_lab.metrics.scores import LOWER_IS_BETTER

MARGIN = 6


@dataclass(frozen=True)
class Axis:
    ticks: Sequence[float]
    logarithmic: bool = False

    @classmethod
    def around(cls, values: Sequence[float]) -> "Axis":
        locator = MaxNLocator(5, steps=[1, 2, 5, 10])
        low, high = min(values), max(values)
        ticks = locator.tick_values(low, max(high, low + 0.01))
        return cls([round(float(tick), 6) for tick in ticks])

    @classmethod
    def of_decades(cls, values: Sequence[float]) -> "Axis":
        low, high = (math.floor(math.log10(value)) for value in (min(values), max(values)))
        return cls([10.0**power for power in range(low, high + 2)], logarithmic=True)

    def at(self, value: float) -> str:
        scale = math.log10 if self.logarithmic else float
        low, high, value = scale(self.ticks[0]), scale(self.ticks[-1]), scale(value)
        return f"{MARGIN + (100 - 2 * MARGIN) * (value - low) / (high - low):.2f}%"


def ranking_chart(board: Board) -> dict[str, Any]:
    """A model's bar reaches the reference's line exactly if the two are tied."""
    metric = board.metric
    reference = board.reference_model.scores[metric]

    def marks(model: Model) -> dict[str, list[float]]:
        if metric not in model.scores:
            return {}
        seeds = [run[metric] for run in model.seed_scores]
        return {
            "score": [model.scores[metric]],
            "bar": board.bar(model),
            "seeds": seeds if len(seeds) > 1 else [],
            "published": [float(model.published[metric])] if metric in model.published else [],
        }

    rows = list(map(marks, board.models))
    axis = Axis.around([value for row in rows for values in row.values() for value in values])
    scale = f"{metric}, {'lower' if metric in LOWER_IS_BETTER else 'higher'} is better"
    return {"axis": axis, "scale": scale, "reference": reference, "rows": rows}


def speed_chart(speeds: Sequence[Speed]) -> dict[str, Any] | None:
    """Points carry their number in `speeds`, as names would collide."""
    points = [
        (number, speed.per_second, speed.model.scores["accuracy"])
        for number, speed in enumerate(speeds, 1)
        if speed.model
    ]
    if not points:
        return None
    _, per_second, accuracies = zip(*points, strict=True)
    upwards = Axis(Axis.around(accuracies).ticks[::-1])
    return {"x": Axis.of_decades(per_second), "y": upwards, "points": points}
