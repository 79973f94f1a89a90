"""Printing boards in each format, and writing their files."""

import logging
import sys
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from rich.console import Console

from stage_lab.files import atomic, write_text
from stage_lab.lab.comparison import report
from stage_lab.lab.comparison.leaderboard import Board
from stage_lab.lab.comparison.print_table import print_table
from stage_lab.lab.comparison.probe_results import Probed
from stage_lab.lab.display.tables import Table, to_csv
from stage_lab.lab.runs.gold import PROTOCOLS
from stage_lab.support.terminal import console, notices

log = logging.getLogger(__name__)


def print_boards(
    boards: Sequence[Board], format: str, paper: str | None, metrics: Sequence[str], label: str
) -> None:
    if paper:
        tables = [report.paper_table(boards, paper, label)]
    elif format in ("markdown", "latex"):
        tables = _tables_for_print(boards, metrics, label)
    else:
        tables = [t for b in boards for t in (report.ranking(b), report.scores(b, metrics))]
    if format == "table":
        # In a pipe there is no width to fit, and folded figures are hard to read.
        screen = console if console.is_terminal else Console(width=200)
        screen.print(*tables, soft_wrap=False)
    elif format == "csv":
        rows = [dict(zip(tables[0].columns, row, strict=True)) for row in tables[0].rows]
        sys.stdout.write(to_csv(rows if paper else report.score_records(boards)))
    else:
        write = Table.markdown if format == "markdown" else Table.latex
        sys.stdout.write("\n".join(map(write, tables)))


def _tables_for_print(boards: Sequence[Board], metrics: Sequence[str], label: str) -> list[Table]:
    tables = []
    for name, board in _by_short_name(boards).items():
        own_label = label if len(boards) == 1 else label and f"{label}-{name}"
        tables.append(print_table(board, metrics, own_label or f"tab:{name}"))
    if not metrics or {"chrf", "jaccard"} & set(metrics):
        for board in boards:
            for model in board.models:
                if model.added and model.name == "halves":
                    log.info(
                        "Span scores can be gamed: on %s, cutting every sentence in half gets chrF "
                        "%.3f and Jaccard %.3f. Add halves to --models to show that row.",
                        *(board.gold.title, model.scores["chrf"], model.scores["jaccard"]),
                    )
    return tables


def _by_short_name(boards: Sequence[Board]) -> dict[str, Board]:
    """Names for labels and files: dev, final, dev-2."""
    named, uses = {}, Counter[str]()
    for board in boards:
        name = board.gold.protocol if board.gold.protocol in PROTOCOLS else "results"
        uses[name] += 1
        named[name if uses[name] == 1 else f"{name}-{uses[name]}"] = board
    return named


def write(path: Path, text: str) -> None:
    write_text(path, text)
    notices.print(f"Wrote {path}")


def write_figures(
    boards: Sequence[Board], folder: Path, speeds: Mapping[str, float], probes: Sequence[Probed]
) -> None:
    from stage_lab.lab.comparison.figures import plots_of, probe_plot
    from stage_lab.lab.display.printing import STYLES

    plots = {"probe-results": probe_plot(probes)} if probes else {}
    for prefix, board in _by_short_name(boards).items():
        plots |= {f"{prefix}-{name}": plot for name, plot in plots_of(board, speeds).items()}
    with atomic(folder) as draft:
        draft.mkdir()
        for name, plot in plots.items():
            plot.save(draft, name)
    notices.print(f"Wrote {', '.join(plots)} into {folder}, each as PDF, SVG and CSV")
    if any(len(board.given) > len(STYLES) for board in boards):
        log.info("Slices and curves draw the first %d models; choose with --models.", len(STYLES))
