"""The comparison as one HTML file that loads nothing else."""

import base64
import hashlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
from matplotlib.ticker import MaxNLocator

from stage_lab.lab.comparison import curves, figures, report
from stage_lab.lab.comparison.kinds import Kinds
from stage_lab.lab.comparison.leaderboard import Board
from stage_lab.lab.comparison.probe_results import Probed, by_draw, probe_tables
from stage_lab.lab.comparison.speeds import speeds_of
from stage_lab.lab.display.tables import Cell, Shaded, Table, crossed
from stage_lab.metrics.spans import statement_sets
from stage_lab.types import Annotation, Example

TEMPLATES = Path(__file__).parent / "templates"
MARGIN = 6
DARKEST_MAE = 1.5
MOST_COLUMNS = 8  # More would not fit on paper.


def render_page(
    boards: Sequence[Board], speeds: Mapping[str, float], probes: Sequence[Probed]
) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES), autoescape=True, undefined=jinja2.StrictUndefined
    )
    styles = figures.styles_of(boards)
    script = (TEMPLATES / "page.js").read_text(encoding="utf-8")
    return environment.get_template("page.html").render(
        sections=[_section(board, speeds, styles) for board in boards],
        data=list(map(_sentence_data, boards)),
        kinds=_kinds(boards),
        probes=[
            (probe_tables(own, MOST_COLUMNS), {row.label: row.example for row in own})
            for own in by_draw(probes).values()
        ],
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _section(board: Board, speeds: Mapping[str, float], styles: figures.Styles) -> dict[str, Any]:
    timed, plot = speeds_of(board, speeds), figures.speed_plot(board, speeds, styles)
    rows: list[list[Cell]] = [[s.model, f"{s.per_second:.1f}", s.accuracy] for s in timed]
    notes = ["-: not among the models scored here."] if len(plot.rows) < len(timed) else []
    return {
        "board": board,
        "ranking": report.ranking(board),
        "chart": _ranking_chart(board),
        "scores": report.scores(board),
        "speeds": Table("Speed", ["model", "sentences/s", "accuracy"], rows, notes),
        "speed_plot": base64.b64encode(plot.image("svg")).decode() if plot.rows else "",
        "slices": _slice_tables(board),
    }


def _slice_tables(board: Board) -> list[Table]:
    cells: dict[str, dict[tuple[str, str], Cell]] = defaultdict(dict)
    for row in curves.slices(board, board.models):
        bounds = "few topics" if row.low is None else f"{row.low:.2f}–{row.high:.2f}"
        details = [bounds, f"↑{row.overcounted:.0%} ↓{row.undercounted:.0%}"]
        kind = f"{row.kind.removeprefix(f'{row.by}: ')} (n={row.sentences})"
        shade = min(row.mae / DARKEST_MAE, 1)
        cells[row.by][row.model, kind] = Shaded(f"{row.mae:.2f}", details, shade)
    return [t for by in cells for t in crossed(f"MAE by {by}", "model", cells[by], MOST_COLUMNS)]


def _ranking_chart(board: Board) -> dict[str, Any]:
    """The marks are placed in percent, so that their text never shrinks."""
    ranks = {rank.model: rank for rank in curves.ranks(board, board.models)}
    marks = (x for r in ranks.values() for x in (r.low, r.high, r.published, *r.seeds.split()))
    values = [float(mark) for mark in marks if mark is not None]
    locator = MaxNLocator(5, steps=[1, 2, 5, 10])
    ticks = np.round(locator.tick_values(min(values), max(*values, min(values) + 0.01)), 6)

    def at(value: float) -> str:
        return f"{np.interp(value, (ticks[0], ticks[-1]), (MARGIN, 100 - MARGIN)):.2f}%"

    return {"ranks": ranks, "ticks": ticks, "at": at, "scale": figures.scale(board.metric)}


def _answers(board: Board, predicted: Sequence[Annotation]) -> list[list[object]]:
    """The count, the spans and whether those are right, for each sentence."""
    has_spans = any(answer.spans is not None for answer in predicted)
    return [
        [answer.count, answer.spans, _spans_are_right(example, answer) if has_spans else None]
        for example, answer in zip(board.examples, predicted, strict=True)
    ]


def _spans_are_right(example: Example, answer: Annotation) -> bool | None:
    """Right as span F1 counts it, for every statement. None where the gold has no spans."""
    gold, size = example.annotation, len(example.sentence.tokens)
    if gold.count > 1 and not gold.spans:
        return None
    return answer.count == gold.count and statement_sets(answer, size) == statement_sets(gold, size)


def _kinds(boards: Sequence[Board]) -> Kinds:
    """The filter serves every board."""
    ways = dict.fromkeys(by for board in boards for by in board.kinds)
    return {by: {k: v for b in boards for k, v in b.kinds.get(by, {}).items()} for by in ways}


def _sentence_data(board: Board) -> dict[str, Any]:
    kinds_by_sentence = board.kinds_by_sentence(board.kinds)
    return {
        "sentences": [
            {
                "id": example.sentence.id,
                "topic": example.sentence.topic,
                "tokens": example.sentence.tokens,
                "gold": [example.annotation.count, example.annotation.spans],
                "slices": kinds,
            }
            for example, kinds in zip(board.examples, kinds_by_sentence, strict=True)
        ],
        # Of several seeds, the first stands for the model.
        "models": [
            {
                "id": m.name,
                "name": m.label + (f" (seed {m.entries[0].seed})" if len(m.entries) > 1 else ""),
                "answers": _answers(board, m.entries[0].predicted),
            }
            for m in board.models
        ],
    }
