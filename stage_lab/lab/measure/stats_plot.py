"""The statistics of texts as a plot."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from stage_lab.lab.display.printing import COLUMN, PAGE, STYLES, Plot, short
from stage_lab.lab.measure.stats import Stats
from stage_lab.lab.measure.stats_estimates import SHARES, Estimate
from stage_lab.lab.measure.stats_report import COUNTS


def plot_of(stats: Stats) -> Plot:
    return Plot([stats], _draw)


def _draw(rows: Sequence[Stats]) -> Figure:
    [stats] = rows
    size = (PAGE if stats.differences else 1.4 * COLUMN, 2.6 + 0.09 * len(stats.texts))
    figure = Figure(size, layout="constrained")
    shares, *beside = figure.subplots(1, 2 if stats.differences else 1, squeeze=False)[0]
    width, bars = 0.8 / len(stats.texts), {}
    for number, text in enumerate(stats.texts):
        if not text.mean:
            continue
        style = STYLES[number % len(STYLES)]
        places = np.arange(SHARES) - 0.4 + (number + 0.5) * width
        values, errors = _with_errors(text.shares, 100)
        look = {"color": style["color"], "hatch": "//" * (number // len(STYLES))}
        label = f"{short(text.name)}: mean {text.mean.value:.2f}"
        bars[label] = shares.bar(places, values, width, yerr=errors, error_kw={"lw": 0.7}, **look)
        if beside:
            kept = stats.differences[number - 1].statements_kept if number else Estimate(1, 1, 1)
            if kept:
                (x, x_error), (y, y_error) = _with_errors([kept], 100), _with_errors([text.mean])
                beside[0].errorbar(x, y, y_error, x_error, linewidth=0.7, **style)
    shares.set_xticks(range(SHARES), COUNTS)
    shares.set(xlabel="Statements", ylabel="% of sentences, with 95% interval")
    for axes in beside:
        axes.set(xlabel="% of statements kept", ylabel="Statements a sentence", xlim=(0, 104))
    figure.legend(bars.values(), bars, loc="outside upper center", ncols=2)
    return figure


def _with_errors(estimates: Sequence[Estimate], scale: int = 1) -> tuple[np.ndarray, np.ndarray]:
    value, low, high = scale * np.array([[e.value, e.low, e.high] for e in estimates]).T
    return value, abs(np.array([low, high]) - value)
