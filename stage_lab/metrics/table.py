"""Scores as a terminal table."""

from collections.abc import Mapping, Sequence

from rich import box
from rich.table import Table

from stage_lab.metrics.scores import METRICS, score
from stage_lab.types import Annotation, Example


def score_table(name: str, scores: Mapping[str, float], gold: Sequence[Example]) -> Table:
    """The scores beside those of always answering one statement."""
    all_one = score(gold, [Annotation(1, ())] * len(gold))
    table = Table("", *METRICS, box=box.SIMPLE_HEAD, padding=0, show_edge=False)
    table.columns[0].overflow = "fold"
    for column in table.columns[1:]:
        column.justify, column.no_wrap = "right", True
    for label, row in ((name, scores), ("all-1", all_one)):
        table.add_row(label, *(f"{row[key]:.3f}" if key in row else "-" for key in METRICS))
    return table
