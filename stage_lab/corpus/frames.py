"""Data frames with the columns of the task's files, read by the same rules as those."""

import json
from collections.abc import Iterator, Sequence
from typing import Any, TypeAlias

import pandas as pd

from stage_lab.corpus import task_csv
from stage_lab.corpus.table import Columns, Header, Row
from stage_lab.corpus.task_csv import COLUMNS, COUNT, FIT, ID, P_MULTIPLE, PHRASE, SPANS, TOPIC
from stage_lab.errors import StageLabError
from stage_lab.types import Annotation, Example, Sentence

Labelled: TypeAlias = pd.DataFrame | Sequence[Example]


def example_frame(examples: Sequence[Example]) -> pd.DataFrame:
    rows = [
        (s.id, s.topic, s.phrase, a.count, None if a.spans is None else list(map(list, a.spans)))
        for s, a in ((example.sentence, example.annotation) for example in examples)
    ]
    further = pd.DataFrame([example.columns for example in examples])
    return pd.DataFrame(rows, columns=[ID, TOPIC, PHRASE, COUNT, SPANS]).join(further)


def prediction_frame(
    sentences: Sequence[Sentence], predicted: Sequence[Annotation]
) -> pd.DataFrame:
    frame = example_frame(list(map(Example, sentences, predicted)))
    if not all(answered := [annotation.answered for annotation in predicted]):
        for column in (COUNT, SPANS):
            frame[column] = frame[column].astype(object).where(answered, None)
    frame[P_MULTIPLE] = pd.Series([annotation.p_multiple for annotation in predicted], dtype=float)
    frame["rules"] = pd.Series([list(annotation.rules) for annotation in predicted], dtype=object)
    if any(annotation.without is not None for annotation in predicted):
        frame[FIT] = list(map(task_csv.fit_of, predicted))
    return frame


def examples_of(rows: Labelled, name: str = "the labelled rows") -> list[Example]:
    if not isinstance(rows, pd.DataFrame) and all(isinstance(row, Example) for row in rows):
        return list(rows)
    return [task_csv.example_of(id, row) for id, row in _rows(rows, name, PHRASE)]


def sentences_of(rows: pd.DataFrame, name: str = "the sentences") -> list[Sentence]:
    return [task_csv.sentence_of(id, row) for id, row in _rows(rows, name, PHRASE)]


def predictions_of(rows: pd.DataFrame, name: str) -> dict[str, Annotation]:
    return {id: task_csv.prediction_of(row) for id, row in _rows(rows, name, COUNT)}


def _rows(frame: pd.DataFrame, name: str, required: str) -> Iterator[tuple[str, Row]]:
    """A row without an id goes by its label in the index, which survives filtering and sorting."""
    if not isinstance(frame, pd.DataFrame):
        raise StageLabError(f"{name}: this is a {type(frame).__name__}; give a data frame")
    columns = Columns([required], [column for column in COLUMNS if column != required])
    names = columns.spell(list(map(str, frame.columns)))
    columns.check(Header(name, 0, names, unit="header"), name)
    has_ids = ID in names
    header = Header(name, 0, names if has_ids else [*names, ID], unit="row at position")
    rows = [
        Row(header, position, list(map(_cell, cells if has_ids else [*cells, label])))
        for position, (label, *cells) in enumerate(frame.itertuples(name=None))
    ]
    return task_csv.rows_by_id(rows, name) if rows else iter(())


def _cell(value: Any) -> str:
    """As a CSV file would hold it."""
    if pd.api.types.is_list_like(value):
        return json.dumps(value, default=_plain)
    return "" if pd.isna(value) else str(value)


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else str(value)
