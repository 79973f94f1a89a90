"""Make the tables and figures of docs/results.md from the files in experiments/results/.

A table goes between `<!-- table: NAME -->` and `<!-- end -->`. The figures go into docs/figures/,
each as SVG and CSV. It also writes what `stage-lab stats` says of the bundled model's errors.
"""

import re
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

from stage_lab.errors import StageLabError
from stage_lab.files import read_json, write_text
from stage_lab.lab.comparison.figures import plots_of, probe_plot
from stage_lab.lab.comparison.leaderboard import Board, Model, compare
from stage_lab.lab.comparison.print_table import print_table
from stage_lab.lab.comparison.probe_results import read_probes
from stage_lab.lab.comparison.verdict import difference_text, p_text, verdict
from stage_lab.lab.display.printing import Plot
from stage_lab.lab.display.tables import Cell, Table
from stage_lab.lab.measure.stats_report import ACCURACY
from stage_lab.metrics.scores import NAMES
from stage_lab.support.terminal import one_line_errors

RESULTS = Path(__file__).parent / "results"
PAGE = Path(__file__).parents[1] / "docs" / "results.md"
MARKED = re.compile(r"(<!-- table: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
METRICS = ["mae", "accuracy", "chrf", "jaccard", "span_f1"]
BUNDLED = "student-model-labelled"
# The models whose errors and probabilities are drawn.
DRAWN = [BUNDLED, "best-model-labelled", "light", "rf_add", "rules"]
# A reference and a model, for the effect of round trips and of selection on `cv`.
PAIRS = [
    ("rf_allfeat", "rf_allfeat_aug"),
    ("lr_allfeat", "lr_allfeat_aug"),
    ("lr_allfeat_aug", "lr_top200"),
    ("lr_allfeat", "lr_top200"),
]


def protocol_table(board: Board) -> Table:
    """The table for print with the baselines, the published figures and the MAE's interval."""

    def cells(model: Model, name: Cell, *scores: Cell) -> list[Cell]:
        beside = [
            replace(score, mark=f"{score.mark} ({model.published[metric]})")
            if score and metric in model.published
            else score
            for score, metric in zip(scores, METRICS, strict=True)
        ]
        return [name, *beside, "{:.3f}–{:.3f}".format(*model.intervals["mae"])]

    table = print_table(replace(board, given=board.models), METRICS)
    rows = [cells(model, *row) for model, row in zip(board.models, table.rows, strict=True)]
    return Table("", [*table.columns, "MAE interval"], rows, finding=verdict(board))


def ablations_table(results: Path) -> Table:
    table = print_table(compare([str(results / "ablations")])[0], METRICS)
    return Table("", table.columns, table.rows)


def pairs_table(results: Path) -> Table:
    rows = []
    for pair in PAIRS:
        [board] = compare([str(results / name / "cv.csv") for name in pair], against=pair[0])
        [(model, gap)] = [(model, model.difference) for model in board.models if model.difference]
        rows.append([*pair, difference_text(gap), board.standing(model), p_text(gap.p_holm)])
    return Table("", ["A", "B", "Difference in MAE", "Result", "p"], rows)


def probes_table(results: Path) -> Table:
    """The summaries with their intervals, and each further kind of test as a whole."""
    groups = defaultdict(lambda: defaultdict(list))
    for row in read_probes([str(results)]):
        groups[row.model][row.label if row.kind == "summary" else row.kind].append(row)

    def share(rows: list) -> str:
        right = sum(row.right for row in rows) / sum(row.total for row in rows)
        bounds = f" [{rows[0].low:.2f}, {rows[0].high:.2f}]" if rows[0].kind == "summary" else ""
        return f"{right:.2f}{bounds}"

    kinds = list(next(iter(groups.values())))
    rows = [[model, *(share(own[kind]) for kind in kinds)] for model, own in groups.items()]
    return Table("", ["Model", *(kind.replace("_", " ").capitalize() for kind in kinds)], rows)


def other_sources_table(results: Path) -> Table:
    """From each run's metrics.json, since the sentences and their labels are not kept here."""
    shown = ["mae", "chrf", "jaccard"]
    files = {path.parent.name: read_json(path) for path in results.glob("*/other_sources.json")}
    rows = [[name, *map(scores.get, shown)] for name, scores in sorted(files.items())]
    return Table("", ["Model", *map(NAMES.get, shown)], sorted(rows, key=lambda row: row[1]))


FURTHER_TABLES = {
    "ablations": ablations_table,
    "pairs": pairs_table,
    "probes": probes_table,
    "other_sources": other_sources_table,
}


def updated(page: str, results: Path) -> str:
    marked = [match[2] for match in MARKED.finditer(page)]
    tables = {board.gold.protocol: protocol_table(board) for board in compare([str(results)])}
    tables |= {name: make(results) for name, make in FURTHER_TABLES.items() if name in marked}
    if sorted(marked) != sorted(tables):
        raise StageLabError(
            f"{PAGE} marks the tables {', '.join(marked)}; mark each of {', '.join(tables)} once"
        )
    return MARKED.sub(lambda m: "\n".join([m[1], tables[m[2]].markdown(), m[3]]), page)


def count_accuracy(results: Path) -> str:
    """Seed 0 of its three is the bundled model."""
    file = str(results / BUNDLED / "dev.csv")
    [board] = compare([file])
    gold = np.array([example.annotation.count for example in board.examples])
    errors = np.array([answer.count for answer in board.given[0].entries[0].predicted]) - gold
    probed = [
        f" Of the made-up probes with {row.capability} it gets {row.share:.0%} right."
        for row in read_probes([file])
        if row.kind == "summary"
    ]
    return (
        f"On the corpus's dev sentences, the bundled model counts {np.mean(errors == 0):.0%} "
        f"exactly right. Its mean is off by {errors.mean():+.2f}, and by "
        f"{errors[gold > 3].mean():+.2f} for the {sum(gold > 3)} with four statements or more."
        f"{''.join(probed)}\n"
    )


def figures(results: Path) -> dict[str, Plot]:
    [dev] = compare([str(results)], protocol="dev", models=DRAWN)
    [curve] = compare([str(results / "learning_curve")])
    plots, probes = plots_of(dev), read_probes([str(results)])
    return {
        "slices": plots["slices"],
        "calibration": plots["calibration"],
        "learning-curve": plots_of(curve)["learning-curve"],
        **({"probe-results": probe_plot(probes)} if probes else {}),
    }


if __name__ == "__main__":
    with one_line_errors():
        write_text(PAGE, updated(PAGE.read_text(encoding="utf-8"), RESULTS))
        write_text(ACCURACY, count_accuracy(RESULTS))
        for name, plot in figures(RESULTS).items():
            plot.save(PAGE.parent / "figures", name, ["svg"])
