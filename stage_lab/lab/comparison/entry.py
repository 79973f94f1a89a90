"""One set of predictions in a comparison."""

import logging
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated

from pydantic import Field, TypeAdapter

from stage_lab.corpus.formats import open_rows
from stage_lab.corpus.table import Columns
from stage_lab.corpus.task_csv import CHANCES, ID, P_MULTIPLE, read_predictions, rows_by_id
from stage_lab.errors import StageLabError
from stage_lab.lab.runs.gold import Gold
from stage_lab.metrics.scores import join_by_id
from stage_lab.types import Annotation

log = logging.getLogger(__name__)

RUN_ID = re.compile("[0-9a-f]{32}")
_CHANCES: TypeAdapter = TypeAdapter(tuple[Annotated[float, Field(ge=0, le=1)], ...])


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
    # The settings that tell it from its namesakes, each as its name spells it.
    swept: Mapping[str, str] = field(default_factory=dict, repr=False)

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
    """Where `explained` has only `p_multiple`, an answer knows only the chance of count 1."""
    predictions = read_predictions(path)
    found = dict(predictions)
    rows = open_rows(explained, Columns([ID], [P_MULTIPLE, CHANCES]))
    for id, row in rows_by_id(rows, explained):
        several, each = row[P_MULTIPLE].strip().replace(",", "."), row[CHANCES].strip()
        try:
            chances = _CHANCES.validate_json(each or f"[{1 - float(several)}]")
        except ValueError:
            if each or several:
                log.warning(
                    "%s: this is no probability, so those of the file are unused", row.place
                )
            return predictions
        if id in found:
            found[id] = replace(found[id], count_probabilities=chances)
    return found


@contextmanager
def skip_if_broken(name: str) -> Iterator[None]:
    """One old run whose files are gone must not block the comparison of the others."""
    try:
        yield
    except (StageLabError, OSError) as error:
        log.warning("leaving out %s: %s", name, error)
