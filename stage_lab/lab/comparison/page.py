"""The comparison as one HTML file that loads nothing else."""

import base64
import hashlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import jinja2

from stage_lab.lab.comparison import charts, heat, report
from stage_lab.lab.comparison.kinds import KINDS
from stage_lab.lab.comparison.leaderboard import Board
from stage_lab.lab.comparison.probe_results import Probed
from stage_lab.lab.comparison.speeds import Speed, speeds_of
from stage_lab.lab.display.tables import Cell, Table
from stage_lab.metrics.spans import statement_sets
from stage_lab.types import Annotation, Example

TEMPLATES = Path(__file__).parent / "templates"


def render_page(
    boards: Sequence[Board], speeds: Mapping[str, float], probes: Sequence[Probed]
) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES), autoescape=True, undefined=jinja2.StrictUndefined
    )
    script = (TEMPLATES / "page.js").read_text(encoding="utf-8")
    return environment.get_template("page.html").render(
        sections=[_section(board, speeds_of(board, speeds)) for board in boards],
        data=list(map(_sentence_data, boards)),
        kinds=KINDS,
        probes=heat.of_probes(probes) if probes else None,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _section(board: Board, speeds: Sequence[Speed]) -> dict[str, Any]:
    return {
        "board": board,
        "ranking": report.ranking(board),
        "chart": charts.ranking_chart(board),
        "scores": report.scores(board),
        "speeds": _speed_table(speeds),
        "speed_chart": charts.speed_chart(speeds),
        "slices": heat.of_slices(board),
    }


def _speed_table(speeds: Sequence[Speed]) -> Table:
    rows: list[list[Cell]] = [
        [f"{n}. {s.label}", f"{s.per_second:.1f}", s.model.scores["accuracy"] if s.model else None]
        for n, s in enumerate(speeds, 1)
    ]
    notes = [] if all(s.model for s in speeds) else ["-: not among the models scored here."]
    return Table("Speed", ["model", "sentences/s", "accuracy"], rows, notes)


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


def _sentence_data(board: Board) -> dict[str, Any]:
    return {
        "sentences": [
            {
                "id": example.sentence.id,
                "topic": example.sentence.topic,
                "tokens": example.sentence.tokens,
                "gold": [example.annotation.count, example.annotation.spans],
                "slices": kinds,
            }
            for example, kinds in zip(board.examples, board.kinds, strict=True)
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
