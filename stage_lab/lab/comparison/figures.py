"""A comparison's figures for print. Each is drawn from the rows that its CSV file holds."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any, TypeVar

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter
from more_itertools import map_reduce

from stage_lab.lab.comparison import curves
from stage_lab.lab.comparison.leaderboard import Board
from stage_lab.lab.comparison.probe_results import Probed
from stage_lab.lab.comparison.speeds import ALONE, Speed, speeds_of
from stage_lab.lab.display.plots import new_figure
from stage_lab.lab.display.printing import ALL_STYLES, COLUMN, PAGE, STYLES, Plot, Style, short
from stage_lab.metrics.scores import LOWER_IS_BETTER, NAMES

Row = TypeVar("Row", bound=Any)
Styles = Mapping[str, Style]


def styles_of(boards: Sequence[Board]) -> Styles:
    """One for each model, in all figures of a comparison."""
    names = [model.name for board in boards for model in board.given]
    names += [step.model for board in boards for step in curves.learning_curve(board)]
    names += [model.name for board in boards for model in board.models]
    return dict(zip(dict.fromkeys(names), itertools.cycle(ALL_STYLES)))


def plots_of(
    board: Board, speeds: Mapping[str, float] | None = None, styles: Styles | None = None
) -> dict[str, Plot]:
    """Those for which the board has data, by name."""
    styles = styles or styles_of([board])
    kinds = [row for row in curves.slices(board, board.given) if row.by in board.by or not board.by]
    plots = {
        "ranking": Plot(curves.ranks(board, board.given), partial(_draw_ranking, styles)),
        "slices": Plot(kinds, partial(_draw_slices, styles)),
        "calibration": Plot(curves.calibration(board), partial(_draw_calibration, styles)),
        "learning-curve": Plot(curves.learning_curve(board), partial(_draw_learning_curve, styles)),
        "speed": speed_plot(board, speeds or {}, styles),
    }
    return {name: plot for name, plot in plots.items() if plot.rows}


def speed_plot(board: Board, speeds: Mapping[str, float], styles: Styles) -> Plot:
    rows = [speed for speed in speeds_of(board, speeds) if speed.accuracy is not None]
    return Plot(rows, partial(_draw_speeds, styles))


def probe_plot(probes: Sequence[Probed]) -> Plot:
    return Plot(probes, _draw_probes)


def _draw_ranking(styles: Styles, rows: Sequence[curves.Rank]) -> Figure:
    figure, axes = new_figure(PAGE, 1 + 0.18 * len(rows))
    axes.axvline(rows[0].reference, color="grey", linestyle=":", label="reference")
    axes.plot([], "o-", color="grey", label="score, and interval of the difference")
    for place, row in enumerate(rows):
        if row.low is not None and row.high is not None:
            axes.hlines(place, row.low, row.high, styles[row.model]["color"])
        axes.plot(row.score, place, **styles[row.model])
        if len(seeds := list(map(float, row.seeds.split()))) > 1:
            axes.plot(seeds, [place] * len(seeds), "|k", markersize=8, label="one seed")
        if row.published is not None:
            axes.plot(row.published, place, "xk", label="published")
    _name_rows(axes, [row.model for row in rows])
    axes.set_xlabel(scale(rows[0].metric))
    return _with_legend(figure, axes, 5)


def _draw_slices(styles: Styles, rows: Sequence[curves.Slice]) -> Figure:
    models = list(_series(styles, rows))
    kinds = {row.kind: f"{row.kind} ({row.sentences})" for row in rows}
    figure = Figure((PAGE, 1 + len(kinds) * (0.12 + 0.06 * len(models))), layout="constrained")
    error, direction = figure.subplots(1, 2, sharey=True)
    step = 0.75 / len(models)
    for number, (name, own, style) in enumerate(models):
        places = np.arange(len(own)) + step * (number - (len(models) - 1) / 2)
        mae, low, high, over, under = np.array([row[-5:] for row in own], dtype=float).T
        error.hlines(places, low, high, style["color"], linewidth=1)
        error.plot(mae, places, linestyle="", markersize=3.5, label=name, **style)
        direction.barh(
            places, 100 * (over + under), 0.85 * step, -100 * under, color=style["color"]
        )
    _name_rows(error, list(kinds.values()))
    groups = list({row.kind: row.by for row in rows}.values())
    for axes in (error, direction):
        for place in range(1, len(groups)):
            starts_group = groups[place] != groups[place - 1]
            axes.axhline(place - 0.5, color="0.3" if starts_group else "0.92", linewidth=0.6)
    error.set(xlabel="MAE,\nwith its 95% interval", ylabel="Kind of sentence (how many)")
    error.set_xlim(left=0)
    direction.axvline(0, color="black", linewidth=0.6)
    direction.set_xlabel("% of sentences\n(← too few, too many →)")
    direction.xaxis.set_major_formatter(lambda value, _: f"{abs(value):g}")
    direction.tick_params(left=False)
    return _with_legend(figure, error, 4 if len(models) < 5 else 3)


def _draw_calibration(styles: Styles, rows: Sequence[curves.Bin]) -> Figure:
    models = list(_series(styles, rows))
    figure, axes = new_figure(COLUMN, 3 + 0.17 * len(models))
    axes.plot([0, 1], [0, 1], ":", color="grey", label="perfect calibration")
    for name, own, style in models:
        said, seen, sizes = np.array([(b.probability, b.observed, b.sentences) for b in own]).T
        axes.plot(said, seen, color=style["color"], linewidth=0.8)
        axes.scatter(said, seen, 4 + 300 * sizes / sizes.sum(), **style)
        axes.plot([], label=f"{name} (error {own[0].calibration_error:.3f})", **style)
    axes.set(xlabel="Probability of several statements", ylabel="Share with several statements")
    axes.text(1, 0, "Larger marks hold\nmore sentences.", ha="right", va="bottom", color="0.3")
    return _with_legend(figure, axes, 1)


def _draw_learning_curve(styles: Styles, rows: Sequence[curves.Step]) -> Figure:
    figure, axes = new_figure(COLUMN, 2.7)
    for name, own, style in _series(styles, rows):
        sizes, scores, sd = np.array([(s.sentences, s.score, s.sd) for s in own], dtype=float).T
        axes.plot(sizes, scores, label=name, **style)
        axes.fill_between(sizes, scores - sd, scores + sd, color=style["color"], alpha=0.2, lw=0)
    if any(row.sd for row in rows):
        axes.fill_between([], [], color="grey", alpha=0.3, lw=0, label="± 1 sd over seeds")
    _logarithmic(axes, (1, 2, 5))
    axes.set(xlabel="Training sentences", ylabel=scale(rows[0].metric))
    return _with_legend(figure, axes, 2)


def _draw_speeds(styles: Styles, rows: Sequence[Speed]) -> Figure:
    figure, axes = new_figure(COLUMN, 2.3 + 0.17 * len(rows))
    for name, per_second, accuracy in rows:
        fill, style = "none" if name.endswith(ALONE) else "full", styles[name.removesuffix(ALONE)]
        axes.plot(per_second, accuracy or 0, ls="", fillstyle=fill, label=short(name), **style)
    _logarithmic(axes, (1,))
    axes.set(xlabel="Sentences a second", ylabel="Accuracy")
    return _with_legend(figure, axes, 1)


def _draw_probes(rows: Sequence[Probed]) -> Figure:
    shares = {(row.label, row.model): 100 * row.share for row in rows}
    labels, models = (list(dict.fromkeys(names)) for names in zip(*shares, strict=True))
    grid = np.array([[shares.get((label, model), np.nan) for model in models] for label in labels])
    figure, axes = new_figure(max(COLUMN, 2.9 + 0.3 * len(models)), 1 + 0.18 * len(labels))
    edges = (np.arange(len(names) + 1) - 0.5 for names in (models, labels))
    cells = axes.pcolormesh(*edges, grid, cmap="Oranges_r", vmin=0, vmax=100)
    for (row, column), share in np.ndenumerate(grid):
        if not np.isnan(share):
            colour = "white" if share < 30 else "black"
            axes.text(column, row, f"{share:.0f}", ha="center", va="center", color=colour)
    _name_rows(axes, labels)
    axes.set_xticks(range(len(models)), list(map(short, models)), rotation=45, ha="left")
    axes.tick_params(labeltop=True, labelbottom=False, length=0)
    figure.colorbar(cells, label="% of cases right", shrink=0.5)
    return figure


def _series(styles: Styles, rows: Sequence[Row]) -> Iterator[tuple[str, list[Row], Style]]:
    """The rows of as many models as can be told apart."""
    for name, own in list(map_reduce(rows, lambda row: row.model).items())[: len(STYLES)]:
        yield short(name), own, styles[name]


def scale(metric: str) -> str:
    return f"{NAMES[metric]} ({'lower' if metric in LOWER_IS_BETTER else 'higher'} is better)"


def _name_rows(axes: Axes, names: Sequence[str]) -> None:
    axes.set_yticks(range(len(names)), list(map(short, names)))
    axes.set_ylim(len(names) - 0.5, -0.5)


def _logarithmic(axes: Axes, ticks_in_a_decade: tuple[int, ...]) -> None:
    axes.set_xscale("log")
    axes.xaxis.set_major_locator(LogLocator(subs=ticks_in_a_decade))
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.xaxis.set_major_formatter("{x:g}")


def _with_legend(figure: Figure, axes: Axes, columns: int) -> Figure:
    labelled = {str(artist.get_label()): artist for artist in axes.get_legend_handles_labels()[0]}
    figure.legend(labelled.values(), labelled, loc="outside upper center", ncols=columns)
    return figure
