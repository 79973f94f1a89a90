"""Which labels a cross-validated model doubts, and how the labels drift through their files."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure

from stage_lab.errors import StageLabError
from stage_lab.lab.comparison.entry import Entry
from stage_lab.lab.comparison.sources import read_entries
from stage_lab.lab.display.plots import new_figure
from stage_lab.lab.display.printing import PAGE, STYLES, Plot
from stage_lab.lab.labelling.spreadsheet import write_review
from stage_lab.metrics.intervals import means_by_topic
from stage_lab.types import Annotation, Example

BATCHES = 8


class Doubt(NamedTuple):
    """`chance` is the probability that the model gave to the labelled count."""

    example: Example
    answer: Annotation
    chance: float


class Batch(NamedTuple):
    """`residual` is the mean of the label minus the expected count. The bounds are at 95%."""

    rows: str
    sentences: int
    residual: float
    low: float | None
    high: float | None


def read_run(source: str) -> Entry:
    """Only a model that has not seen a label can doubt it."""
    run, *others = read_entries([source])
    if others:
        raise StageLabError(f"{source}: holds {1 + len(others)} runs; give the folder or id of one")
    if run.gold.protocol != "cv":
        raise StageLabError(f"{source}: is not cross-validated; run it again with protocol=cv")
    if not all(math.isclose(sum(a.count_probabilities), 1, abs_tol=0.01) for a in run.predicted):
        raise StageLabError(
            f"{source}: has no probability for each count; make a new run with a model that "
            "gives them, as in `python -m stage_lab model=light protocol=cv`"
        )
    return run


def doubts(run: Entry) -> list[Doubt]:
    """Every row, the least likely label first: the self-confidence of Northcutt et al. (2021)."""
    found = []
    for example, answer in zip(run.gold.examples, run.predicted, strict=True):
        # A model's highest count stands for all above it.
        chance = answer.count_probabilities[: example.annotation.count][-1]
        found.append(Doubt(example, answer, chance))
    return sorted(found, key=lambda doubt: doubt.chance)


def write_doubts(path: Path, doubted: Sequence[Doubt]) -> None:
    hint = "Labelled {}, to which the model gives {:.1%}. The model counts {}."
    rows = [(e, hint.format(e.annotation.count, p, answer.count)) for e, answer, p in doubted]
    write_review(path, rows)


def drift(run: Entry) -> Plot:
    """The largest split is cut in eight, in the order of its files, and the others alike."""
    examples, batches, start = run.gold.examples, [], 0
    expected = [sum(n * p for n, p in enumerate(a.count_probabilities, 1)) for a in run.predicted]
    residuals = np.array([example.annotation.count for example in examples]) - expected
    for split, size in run.gold.split_sizes.items():
        parts = min(size, max(1, round(BATCHES * size / max(run.gold.split_sizes.values()))))
        for number, rows in enumerate(np.array_split(np.arange(start, start + size), parts), 1):
            [figures] = means_by_topic(residuals[rows, None], [examples[i].group for i in rows])
            batches.append(Batch(split + f" {number}/{parts}" * (parts > 1), len(rows), *figures))
        start += size
    return Plot(batches, _draw_drift)


def _draw_drift(batches: Sequence[Batch]) -> Figure:
    figure, axes = new_figure(PAGE, 2.8)
    names = [f"{batch.rows}\n({batch.sentences})" for batch in batches]
    residuals, low, high = np.array([batch[2:] for batch in batches], dtype=float).T
    axes.axhline(0, color="grey", linestyle=":")
    axes.plot(names, residuals, linestyle="", **STYLES[0])
    axes.vlines(names, low, high, STYLES[0]["color"])
    axes.set_xlabel("Rows in the order of their files (how many)")
    axes.set_ylabel("Label minus expected count,\nwith its 95% interval")
    return figure
