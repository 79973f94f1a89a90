"""The figures that the papers and the organisers report, by our name for each approach."""

import csv
import logging
from pathlib import Path
from typing import NamedTuple

from stage_lab.backends.published import LLAMA
from stage_lab.corpus import datasets
from stage_lab.errors import Unavailable
from stage_lab.metrics.scores import score
from stage_lab.predictors.baselines import ConjunctionSplit
from stage_lab.types import Annotation

log = logging.getLogger(__name__)

THEIRS = "(theirs)"


class PaperRow(NamedTuple):
    label: str
    model: str | None
    figures: dict[str, str]
    protocol: str


def _read() -> dict[str, list[PaperRow]]:
    """The figures stay text, so that they keep the digits they were printed with."""
    rows: dict[str, list[PaperRow]] = {}
    for cells in csv.DictReader(Path(__file__).with_suffix(".csv").read_text().splitlines()):
        source, label, model, protocol = map(cells.pop, ("source", "label", "model", "protocol"))
        figures = {metric: figure for metric, figure in cells.items() if figure}
        rows.setdefault(source, []).append(PaperRow(label, model or None, figures, protocol))
    return rows


PAPERS = _read()
OUTSIDE_THE_TABLES = PAPERS.pop("fright section 4")
TITLES = {"klartextcoders": "KlarTextCoders, Table 2", "fright": "StaGE FriGHt, Table 2"}
LLM_NOTE = (
    "Row 14 is Llama-3-70B in the paper. Ours is whichever model llm ran with; "
    "(theirs) is our scorer on the answers that the authors published."
)


def published(model: str, protocol: str) -> dict[str, str]:
    """Where both papers give a figure, that of KlarTextCoders has more digits and wins."""
    rows = [*OUTSIDE_THE_TABLES, *PAPERS["fright"], *PAPERS["klartextcoders"]]
    matching = [row for row in rows if (row.model, row.protocol) == (model, protocol)]
    return {metric: figure for row in matching for metric, figure in row.figures.items()}


def rescored(model: str) -> dict[str, float]:
    """The scores of two rows that need no run, and whose answers are not ours to hand on."""
    try:
        if model == "conjunction":  # Its predictions equal the organisers' baseline file.
            gold = datasets.stage().splits["eval"]
            return score(gold, ConjunctionSplit().predict([e.sentence for e in gold]))
        if model == THEIRS:
            gold = datasets.stage().splits["test"]
            counts = LLAMA.analyse([e.sentence for e in gold])
            return score(gold, [Annotation(int(str(count))) for count in counts])
    except Unavailable as error:
        log.warning("the row of %s stays empty: %s", model, error)
    return {}
