"""The page's shaded tables. In each, a darker cell is a worse one."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from stage_lab.lab.comparison.leaderboard import Board
from stage_lab.lab.comparison.probe_results import Probed
from stage_lab.lab.comparison.slices import slices

DARKEST_MAE = 1.5


class HeatCell(NamedTuple):
    """`shade` runs from 0 to 1."""

    shade: float
    text: str
    details: list[str]


class Heat(NamedTuple):
    """`cells` goes by row and then by column. `key` names the lightest and the darkest shade."""

    title: str
    corner: str
    columns: list[str]
    cells: dict[str, dict[str, HeatCell]]
    key: tuple[str, str]
    examples: Mapping[str, str] = {}


def of_slices(board: Board) -> list[Heat]:
    tables: dict[str, dict[str, dict[str, HeatCell]]] = defaultdict(lambda: defaultdict(dict))
    for row in slices(board, board.models):
        bounds = "few topics" if row.low is None else f"{row.low:.2f}–{row.high:.2f}"
        details = [bounds, f"↑{row.overcounted:.0%} ↓{row.undercounted:.0%}"]
        cell = HeatCell(min(row.mae / DARKEST_MAE, 1), f"{row.mae:.2f}", details)
        tables[row.by][row.model][f"{row.kind.removeprefix(row.by + ':')} (n={row.sentences})"] = (
            cell
        )
    key = "MAE 0", f"{DARKEST_MAE} or more"
    return [Heat(f"MAE by {by}", "model", _columns(rows), rows, key) for by, rows in tables.items()]


def of_probes(draw: str, probes: Sequence[Probed]) -> Heat:
    rows: dict[str, dict[str, HeatCell]] = defaultdict(dict)
    for row in probes:
        bounds = f"{100 * row.low:.0f}–{row.high:.0%}"
        cell = HeatCell(1 - row.share, f"{row.share:.0%}", [bounds])
        rows[row.label][row.model] = cell
    title, examples = f"Share right (cases: {draw})", {row.label: row.example for row in probes}
    return Heat(title, "capability", _columns(rows), rows, ("all right", "none"), examples)


def _columns(rows: dict[str, dict[str, HeatCell]]) -> list[str]:
    return list(dict.fromkeys(column for cells in rows.values() for column in cells))
