"""Printing boards in each format, and writing their files."""

import logging
import re
import sys
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from rich.console import Console

from stage_lab.files import atomic, write_text
from stage_lab.lab.comparison import report
from stage_lab.lab.comparison.leaderboard import Board
from stage_lab.lab.comparison.print_table import kinds_table, print_table
from stage_lab.lab.comparison.probe_results import Probed, by_draw
from stage_lab.lab.display.tables import Table, to_csv
from stage_lab.lab.runs.gold import PROTOCOLS
from stage_lab.support.terminal import console, notices

log = logging.getLogger(__name__)


def print_boards(boards: Sequence[Board], format: str, metrics: Sequence[str], label: str) -> None:
    if format == "csv":
        sys.stdout.write(to_csv(report.score_records(boards)))
    elif format == "table":
        tables = [t for b in boards for t in (report.ranking(b), report.scores(b, metrics))]
        print_tables(tables, format)
    else:
        tables = [print_table(b, metrics, f"tab:{n}") for n, b in _by_short_name(boards).items()]
        print_tables(tables, format, label)
        _mention_halves(boards, metrics)


def kinds_tables(boards: Sequence[Board]) -> list[Table]:
    return [
        kinds_table(board, by, f"tab:{name}-{re.sub('[^A-Za-z0-9]', '-', by)}")
        for name, board in _by_short_name(boards).items()
        for by in board.by
        if by in board.kinds
    ]


def print_tables(tables: Sequence[Table], format: str, label: str = "") -> None:
    """`label` replaces that of a single table, and stands before those of several."""
    if format == "table":
        # In a pipe there is no width to fit, and folded figures are hard to read.
        screen = console if console.is_terminal else Console(width=200)
        screen.print(*tables, soft_wrap=False)
    elif format == "csv":
        records = [
            ({"table": table.title} if tables[1:] else {})
            | dict(zip(table.columns, row, strict=True))
            for table in tables
            for row in table.rows
        ]
        sys.stdout.write(to_csv(records))
    else:
        if label:
            names = [t.label.replace("tab:", f"{label}-") if tables[1:] else label for t in tables]
            tables = [replace(t, label=name) for t, name in zip(tables, names, strict=True)]
        print(*map(Table.latex if format == "latex" else Table.markdown, tables), sep="\n", end="")


def _mention_halves(boards: Sequence[Board], metrics: Sequence[str]) -> None:
    if not metrics or {"chrf", "jaccard"} & set(metrics):
        for board in boards:
            for model in board.models:
                if model.added and model.name == "halves":
                    log.info(
                        "Span scores can be gamed: on %s, cutting every sentence in half gets chrF "
                        "%.3f and Jaccard %.3f. Add halves to --models to show that row.",
                        *(board.gold.title, model.scores["chrf"], model.scores["jaccard"]),
                    )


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
    from stage_lab.lab.comparison.figures import plots_of, probe_plot, styles_of
    from stage_lab.lab.display.printing import STYLES

    draws, styles = by_draw(probes).values(), styles_of(boards)
    plots = {"probe-results" + f"-{n}" * (n > 1): probe_plot(own) for n, own in enumerate(draws, 1)}
    for prefix, board in _by_short_name(boards).items():
        own = plots_of(board, speeds, styles)
        plots |= {f"{prefix}-{name}": plot for name, plot in own.items()}
    with atomic(folder) as draft:
        draft.mkdir()
        for name, plot in plots.items():
            plot.save(draft, name)
    notices.print(f"Wrote {', '.join(plots)} into {folder}, each as PDF, SVG and CSV")
    if any(len(board.given) > len(STYLES) for board in boards):
        log.info("Slices and curves draw the first %d models; choose with --models.", len(STYLES))
