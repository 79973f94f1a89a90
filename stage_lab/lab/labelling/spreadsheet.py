"""A spreadsheet to fill in, with a column for the words of each statement."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from stage_lab.corpus import task_csv
from stage_lab.corpus.formats import open_rows
from stage_lab.corpus.offsets import shown, tokens_of
from stage_lab.corpus.table import Columns, Row
from stage_lab.corpus.task_csv import COUNT, ID, OFFSETS, PHRASE, SPANS, TOPIC
from stage_lab.corpus.workbook import write_workbook
from stage_lab.errors import StageLabError
from stage_lab.lab.labelling.label import Label
from stage_lab.lab.labelling.typed_spans import as_span, as_words
from stage_lab.types import Annotation, Example, Sentence

log = logging.getLogger(__name__)

STATEMENTS = [f"statement {number}" for number in range(1, 51)]
HINT, CONFIRMED = "hint", "confirmed"
_SUGGESTION = "model:"
_YES, _NO = {"yes", "y", "ja", "j", "x", "ok", "1", "true", "wahr"}, {"", "no", "nein", "0"}
_SHOWN = 9
_NOTE = (
    f"Write each sentence's number of statements under {COUNT}. Only then does its row count. "
    "With two or more, give each statement a cell with its words, in the order of the sentence. "
    "A word may stand in several statements. Write … for a gap, and der#2 for the second “der”."
)
_ABOUT_SUGGESTIONS = (
    " The filled cells are a model's suggestion. "
    f"Correct them, or write yes under {CONFIRMED} if they are right."
)


def write_sheet(path: Path, rows: Iterable[tuple[Sentence, str]]) -> None:
    """Each sentence with a hint, and nothing filled in."""
    _write(path, _NOTE, [COUNT], [(sentence, hint, []) for sentence, hint in rows])


def write_suggestions(path: Path, examples: Iterable[Example]) -> None:
    """The hint repeats the statements, so that a row shows later whether anyone changed them."""
    rows = []
    for example in examples:
        cells = [as_words(example.sentence, span) for span in example.annotation.spans or ()]
        rows.append((example.sentence, _hint(example.annotation.count, cells), ["", "", *cells]))
    _write(path, _NOTE + _ABOUT_SUGGESTIONS, [COUNT, CONFIRMED], rows)


def write_review(path: Path, rows: Iterable[tuple[Example, str]]) -> None:
    """Each row with a hint and its labelled statements, so that keeping a count keeps them too."""
    cells = [
        (e.sentence, hint, ["", *(as_words(e.sentence, span) for span in e.training_spans or ())])
        for e, hint in rows
    ]
    _write(path, f"{_NOTE} The filled cells are the present label.", [COUNT], cells)


def _hint(count: int, cells: Iterable[str]) -> str:
    return " ".join([_SUGGESTION, str(count), *(f"[{cell}]" for cell in cells)])


def _write(
    path: Path, note: str, answers: list[str], rows: Sequence[tuple[Sentence, str, list[str]]]
) -> None:
    table = [[s.id, s.topic, shown(s), hint, *cells] for s, hint, cells in rows]
    hint_width = 50 if any(hint for _, hint, _ in rows) else 6
    widths = {ID: 14, TOPIC: 14, PHRASE: 50, HINT: hint_width} | dict.fromkeys(answers, 17)
    statements = max(_SHOWN, *(len(row) - len(widths) for row in table))
    write_workbook(path, note, widths | dict.fromkeys(STATEMENTS[:statements], 28), table)


def open_sheet(path: Path) -> Iterator[tuple[str, Row]]:
    columns = Columns([ID, PHRASE], [TOPIC, COUNT, SPANS, OFFSETS, HINT, CONFIRMED, *STATEMENTS])
    return task_csv.rows_by_id(open_rows(path, columns), path)


def read_sheet(path: Path) -> Iterator[Label]:
    """The rows that have a count, of a filled sheet or a task file."""
    rows = list(open_sheet(path))
    unanswered = unconfirmed = 0
    for id, row in rows:
        is_ours = STATEMENTS[0] in row.header.names
        if COUNT in row.header.names and not (row[COUNT] + row[OFFSETS]).strip():
            unanswered += 1
            continue
        example = _typed_example(id, row) if is_ours else task_csv.full_example_of(id, row)
        if example.annotation.spans and _is_unconfirmed(row, example.annotation.count):
            unconfirmed += 1
            example = Example(example.sentence, Annotation(example.annotation.count))
        if example.has_odd_spans:
            log.warning("%s: the spans do not fit the sentence or its count", row.place)
        yield Label(str(path), row.place, example.sentence, example.annotation, example.columns)
    if 0 < unanswered < len(rows):
        log.warning("%s: left out %d rows that have no %s", path, unanswered, COUNT)
    if unconfirmed:
        log.warning(
            "%s: left out the suggested statements of %d rows, as nobody confirmed or changed "
            "them, and kept only the counts; write yes in a column '%s' where they are right",
            *(path, unconfirmed, CONFIRMED),
        )


def _is_unconfirmed(row: Row, count: int) -> bool:
    """Whether the statement cells hold the model's suggestion, and nobody has vouched for it."""
    if (answer := row[CONFIRMED].strip().casefold()) not in _YES | _NO:
        raise row.error(f"{CONFIRMED} is {answer[:40]!r}; write yes, or leave it empty")
    if answer in _YES:
        return False
    cells = [row[column] for column in STATEMENTS if row[column].strip()]
    # A hint that gives only the count cannot show a change of the cells, so they need a yes.
    return _bare(row[HINT]) in (_bare(_hint(count, cells)), _bare(_hint(count, [])))


def _bare(hint: str) -> str:
    """Without what a spreadsheet's autocorrection may change."""
    return re.sub(r"[^\w\[#]", "", hint).casefold()


def _typed_example(id: str, row: Row) -> Example:
    sentence, count = task_csv.sentence_of(id, row), task_csv.count_of(row)
    sentence = replace(sentence, tokens=tuple(tokens_of(sentence.phrase)))
    if count < 2:
        return Example(sentence, Annotation(count, ()))
    spans = []
    for column in STATEMENTS:
        if row[column].strip():
            try:
                spans.append(as_span(sentence, row[column]))
            except StageLabError as error:
                raise StageLabError(f"{row.place}, {column}: {error}") from None
    if spans and len(spans) != count:
        raise row.error(
            f"{COUNT} is {count}, but {len(spans)} statement cells are filled; "
            "correct one, or empty them all"
        )
    return Example(sentence, Annotation(count, tuple(spans) or None))
