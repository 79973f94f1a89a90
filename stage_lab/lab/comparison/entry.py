"""One set of predictions in a comparison."""

import logging
import math
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from stage_lab.corpus.formats import open_rows
from stage_lab.corpus.table import Columns
from stage_lab.corpus.task_csv import ID, read_predictions, rows_by_id
from stage_lab.errors import StageLabError
from stage_lab.lab.runs.gold import Gold
from stage_lab.metrics.scores import join_by_id
from stage_lab.types import Annotation

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Entry:
    """`source` is a run's id or a file's path. `predicted` has the order of the gold's rows."""

    name: str
    seed: str
    source: str
    gold: Gold
    predicted: list[Annotation] = field(repr=False)
    # Only a run has them.
    settings: Mapping[str, str] = field(default_factory=dict, repr=False)

    @classmethod
    def of(
        cls, name: str, seed: str, source: str, gold: Gold, answers: Mapping[str, Annotation]
    ) -> "Entry":
        scored, predicted = join_by_id(gold.examples, answers, source)
        return cls(name, seed, source, replace(gold, examples=scored), predicted)

    @property
    def answers(self) -> tuple[object, ...]:
        """Without the probabilities, which not every copy of a run holds."""
        return tuple((answer.count, answer.spans) for answer in self.predicted)


def split_seed(name: str, seed: str = "0") -> tuple[str, str]:
    match = re.fullmatch(r"(.+)-seed(\d+)", name)
    return (match[1], match[2]) if match else (name, seed)


def read_answers(path: Path, explained: Path) -> dict[str, Annotation]:
    """A file knows only the probability of several statements, so that stands for count 2."""
    predictions = read_predictions(path)
    found = dict(predictions)
    for id, row in rows_by_id(open_rows(explained, Columns([ID], ["p_multiple"])), explained):
        cell, chance = row["p_multiple"].strip(), math.nan
        with suppress(ValueError):
            chance = float(cell.replace(",", "."))
        if not 0 <= chance <= 1:
            if cell:
                log.warning("%s: p_multiple is no probability, so that column is unused", row.place)
            return predictions
        if id in found:
            found[id] = replace(found[id], count_probabilities=(1 - chance, chance))
    return found


@contextmanager
def skip_if_broken(name: str) -> Iterator[None]:
    """One old run whose files are gone must not block the comparison of the others."""
    try:
        yield
    except (StageLabError, OSError) as error:
        log.warning("leaving out %s: %s", name, error)
