"""Figures for a run."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from stage_lab.metrics.scores import reliability


def new_figure(width: float, height: float, fitted: bool = True) -> tuple[Figure, Axes]:
    """Fitting the margins to the labels doubles the time to draw."""
    figure = Figure(figsize=(width, height), layout="constrained" if fitted else None)
    return figure, figure.subplots()


def confusion_matrix(gold: Sequence[int], predicted: Sequence[int], title: str) -> Figure:
    counts = sorted({*gold, *predicted})
    pairs = Counter(zip(gold, predicted, strict=True))
    matrix = np.array([[pairs[row, column] for column in counts] for row in counts])
    shares = matrix / matrix.sum(axis=1, keepdims=True).clip(min=1)

    figure, axes = new_figure(5.5, 4.5, fitted=False)
    image = axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    for (row, column), cell in np.ndenumerate(matrix):
        colour = "white" if shares[row, column] > 0.6 else "black"
        axes.text(column, row, cell, ha="center", va="center", color=colour)
    places = range(len(counts))
    axes.set(xticks=places, xticklabels=counts, yticks=places, yticklabels=counts)
    axes.set(xlabel="predicted statements", ylabel="gold statements", title=title)
    figure.colorbar(image, label="share of the gold row")
    return figure


def bar_chart(values: Mapping[str, float], title: str) -> Figure:
    figure, axes = new_figure(7, 1.2 + 0.28 * len(values))
    axes.barh(list(values), list(values.values()))
    axes.invert_yaxis()
    axes.set_title(title)
    return figure


def score_against_setting(
    setting: str, metric: str, values: Sequence[str], scores: Sequence[float], models: Sequence[str]
) -> Figure:
    """A point per run and a colour per model. Lines show the mean at each value."""
    figure, axes = new_figure(6.5, 4)
    try:
        places = np.array(values, dtype=float)
    except ValueError:
        names = list(dict.fromkeys(values))
        places, line = np.array([names.index(value) for value in values]), "_"
        axes.set_xticks(range(len(names)), names, rotation=25, ha="right", parse_math=False)
        axes.set_xlim(-0.5, len(names) - 0.5)
    else:
        line = "-"
        if 0 < places.min() <= places.max() / 25:
            axes.set_xscale("log")
    for model in dict.fromkeys(models):
        own = np.array(models) == model
        x, y = places[own], np.array(scores)[own]
        [points] = axes.plot(x, y, "o", alpha=0.5, label=f" {model}")  # Not hidden by a _.
        distinct = np.unique(x)
        means = [y[x == place].mean() for place in distinct]
        axes.plot(distinct, means, line, color=points.get_color(), markersize=24, alpha=0.7)
    if 1 < len(set(models)) <= 10:
        axes.legend()
    axes.set(xlabel=setting, ylabel=metric)
    axes.grid(alpha=0.3)
    return figure


def calibration(probabilities: Sequence[float], outcomes: Sequence[bool]) -> tuple[Figure, float]:
    """The reliability diagram over ten bins, and the expected calibration error."""
    points, error = reliability(probabilities, outcomes)
    figure, axes = new_figure(5, 5, fitted=False)
    axes.plot([0, 1], [0, 1], "--", color="grey", label="perfect calibration")
    axes.plot(*list(zip(*points, strict=True))[:2], "o-", label="model (sentences per bin)")
    for x, y, size in points:
        axes.annotate(str(size), (x, y), textcoords="offset points", xytext=(5, -11))
    axes.set(
        xlabel="predicted probability of more than one statement",
        ylabel="share with more than one statement",
        title=f"Expected calibration error {error:.3f}",
    )
    axes.legend(loc="upper left")
    return figure, error
