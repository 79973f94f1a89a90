"""The shared task's columns, in and out."""

import csv
import itertools
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from pathlib import Path

from stage_lab.corpus.formats import open_rows
from stage_lab.corpus.offsets import spans_of, tokens_of
from stage_lab.corpus.table import HEADER_SEARCH_LINES, Columns, Row, find_header, read_rows
from stage_lab.errors import StageLabError
from stage_lab.files import atomic
from stage_lab.support.terminal import printable
from stage_lab.support.text.blanks import with_plain_blanks
from stage_lab.support.text.lines import read_lines
from stage_lab.types import MAX_TOKENS, Annotation, Example, Sentence, Span

ID, TOPIC, PHRASE, COUNT, SPANS = "sent-id", "topic", "phrase", "num_statements", "statement_spans"
OFFSETS, ANSWERED = "statement_offsets", "answered"
FIT, P_MULTIPLE, CHANCES = "fit", "p_multiple", "count_probabilities"
COLUMNS = (ID, TOPIC, PHRASE, COUNT, SPANS, OFFSETS)

# Spreadsheets write whole numbers as 2,0 or 2.00. Three zeros could be a thousand.
_WITH_ZEROS = re.compile(r"(\d+)(?:[.,](?:00?|0{4,}))?")
_WITH_EXPONENT = re.compile(r"\d+(?:[.,]\d+)?[eE][+-]?\d\d?")
_NO_SPANS = {"", "none", "na", "nan", "null"}
_SENTENCE_ENDS = (".", "!", "?", ":")
# A spreadsheet would run such a cell as a formula, unless an apostrophe comes first.
_FORMULA = re.compile(r"'*\s*[=+\-@]")

_OTHER_FORMATS = ".json .jsonl .ndjson .yaml .yml .xml .html .htm .conllu .rtf .pdf .docx .xlsx"
# How JSON, XML, HTML, RTF and PDF begin.
_MARKUP = re.compile(
    r"""\s*(?:[\[{]\s*(?:$|\{|["'][^"']*["']\s*[:,\]])|<[?!a-z].*>|\{\\rtf|%PDF)"""
)
# What parts two cells, and would not stand in prose: a tab, or another separator that has no blank
# after it or a row's number beside it. 1,5 is a number.
_CELL_BORDERS = [
    re.compile(r"\w\S*\t+\S"),
    re.compile(r'\S[;|]"?\w|^\s*\d+\s*[;|]|[;|]\s*\d+\s*$'),
    re.compile(r'\S,"?[^\W\d]|\D,\d|^\s*\d+,\s'),
]


def read_examples(
    path: Path, own_names: Mapping[str, str] | None = None, id_prefix: str | None = None
) -> list[Example]:
    """Every labelled row of a CSV, .xlsx or JSONL file, those with count 0 included.

    With `id_prefix`, a row that has no id gets that and its line's number.
    """
    required = [PHRASE] if id_prefix else [ID, PHRASE]
    optional = [column for column in COLUMNS if column not in required]
    rows = open_rows(path, Columns(required, optional, own_names or {}))
    examples = []
    for id, row in rows_by_id(rows, path, id_prefix):
        examples.append(example := full_example_of(id, row))
        # A line of sums below a table has no id either.
        if not row[ID].strip() and example.annotation.count > len(row[PHRASE].split()):
            raise row.error("more statements than words; correct the count or remove the row")
    return examples


def full_example_of(id: str, row: Row) -> Example:
    further = {name: _unguarded(cell) for name, cell in row.apart_from(COLUMNS).items()}
    return replace(example_of(id, row), columns=further)


def example_of(id: str, row: Row) -> Example:
    if OFFSETS in row.header.names and not _spans(row):
        return _example_with_offsets(id, row)
    if COUNT not in row.header.names:
        raise row.header.lacks(COUNT)
    if not _is_empty(row[OFFSETS]) and row[OFFSETS].strip() != "[]":
        raise row.error(f"both {SPANS} and {OFFSETS}; keep one")
    count, spans = count_of(row), _spans(row)
    return Example(sentence_of(id, row), Annotation(count, spans or () if count < 2 else spans))


def _example_with_offsets(id: str, row: Row) -> Example:
    """The count may be left to the offsets."""
    text, topic = _unguarded(row.exactly(PHRASE)), sentence_of(id, row).topic
    has_offsets = not _is_empty(row[OFFSETS])
    count = count_of(row) if row[COUNT].strip() or not has_offsets else None
    try:
        sentence = Sentence.from_phrase(id, " ".join(tokens_of(text)), topic)
        spans = spans_of(text, row[OFFSETS], count) if has_offsets else ()
    except StageLabError as error:
        raise row.error(str(error)) from None
    if count is None:
        count = max(len(spans), 1)
    if spans and len(spans) != count:
        raise row.error(f"{COUNT} is {count}, but {OFFSETS} holds {len(spans)}; correct one")
    return Example(sentence, Annotation(count, (spans or None) if count > 1 else ()))


def read_predictions(path: Path) -> dict[str, Annotation]:
    rows = open_rows(path, Columns([ID, COUNT], [SPANS, ANSWERED]))
    return {id: prediction_of(row) for id, row in rows_by_id(rows, path)}


def prediction_of(row: Row) -> Annotation:
    if not row[COUNT].strip() and not _spans(row):
        return Annotation(1, answered=False)
    return Annotation(count_of(row), _spans(row), answered=row[ANSWERED].strip().casefold() != "no")


def read_sentences(path: Path) -> Iterator[Sentence]:
    """The sentences of a task file, or of a text with one a line; there the line is the id."""
    remedy = f"give a text with one sentence a line, or a CSV with the columns {ID} and {PHRASE}"
    if (suffix := path.suffix.lower()) in _OTHER_FORMATS.split():
        raise StageLabError(f"{path}: sentences cannot be read from a {suffix} file; {remedy}")
    rest = read_lines(path)
    head = list(itertools.islice(rest, HEADER_SEARCH_LINES))
    lines = itertools.chain(head, rest)
    filled = [line for line in head if line.strip()]
    if filled and _MARKUP.match(filled[0]):
        raise StageLabError(f"{path}: this is JSON or markup, not plain sentences; {remedy}")
    header = find_header(head, str(path), Columns([ID, PHRASE]))
    if suffix in {".csv", ".tsv"} or (header and (ID in header.names or header.last_line == 1)):
        rows = read_rows(lines, str(path), Columns([ID, PHRASE], [TOPIC]))
        yield from itertools.starmap(sentence_of, rows_by_id(rows, path))
    elif _is_table(filled):
        raise StageLabError(
            f"{path}: this looks like a table, but no row names the columns {ID} and {PHRASE}; "
            "name them so, or keep only the sentences"
        )
    else:
        yield from _one_a_line(lines, path)


def _is_table(lines: Sequence[str]) -> bool:
    """Not every line need have cells, as there may be a title or a row with only one."""
    most = max(sum(bool(border.search(line)) for line in lines) for border in _CELL_BORDERS)
    return most > 1 and most > len(lines) / 2


def _one_a_line(lines: Iterable[str], path: Path) -> Iterator[Sentence]:
    for number, line in enumerate(lines, 1):
        if line.strip():
            try:
                sentence = Sentence.from_phrase(str(number), with_plain_blanks(line.rstrip()))
            except StageLabError as error:
                raise StageLabError(f"{path}, line {number}: {error}") from None
            yield sentence


def write_predictions(
    path: Path,
    predictions: Iterable[tuple[str, Annotation]],
    explain: bool = False,
    leave_empty: bool = False,
) -> int:
    """Write id, count and spans, and return how many. `explain` adds probabilities and rules.

    An unanswered row is left empty, or else marked in a further column: a submission needs counts.
    """
    columns = [ID, COUNT, SPANS, *([P_MULTIPLE, "rules"] if explain else [])]
    if not leave_empty:
        predictions = list(predictions)
        columns += [] if all(given.answered for _, given in predictions) else [ANSWERED]
    # A model names its fit in all answers or in none. A run's submission has no place for it.
    first = list(itertools.islice(rest := iter(predictions), 1))
    if (explain or leave_empty) and any(given.without is not None for _, given in first):
        columns.append(FIT)
    columns += [CHANCES] if explain else []
    total = 0
    with atomic(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(columns)
        for id, annotation in itertools.chain(first, rest):
            spans = "" if annotation.spans is None else json.dumps(annotation.spans)
            cells = (
                [annotation.count, spans] if annotation.answered or not leave_empty else ["", ""]
            )
            if explain:
                chance = annotation.p_multiple
                cells += ["" if chance is None else f"{chance:.4f}", " ".join(annotation.rules)]
            if ANSWERED in columns:
                cells.append("yes" if annotation.answered else "no")
            if FIT in columns:
                cells.append(fit_of(annotation))
            if explain:
                chances = [float(f"{chance:.4g}") for chance in annotation.count_probabilities]
                cells.append(json.dumps(chances) if chances else "")
            writer.writerow([id, *cells])
            total += 1
    return total


def fit_of(annotation: Annotation) -> str:
    return f"without {annotation.without}" if annotation.without else "all features"


def write_examples(path: Path, examples: Sequence[Example]) -> None:
    further = list(dict.fromkeys(name for example in examples for name in example.columns))
    with atomic(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow([ID, TOPIC, PHRASE, COUNT, SPANS, *map(_guarded, further)])
        for example in examples:
            sentence, annotation = example.sentence, example.annotation
            texts = map(_guarded, (sentence.topic, sentence.phrase))
            spans = json.dumps(annotation.spans) if annotation.spans else ""
            cells = (_guarded(example.columns.get(name, "")) for name in further)
            writer.writerow([sentence.id, *texts, annotation.count, spans, *cells])


def _guarded(text: str) -> str:
    return "'" + text if _FORMULA.match(text) else text


def _unguarded(cell: str) -> str:
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell


def rows_by_id(
    rows: Iterable[Row], path: Path | str, id_prefix: str | None = None
) -> Iterator[tuple[str, Row]]:
    seen: set[str] = set()
    for row in rows:
        id = row[ID].strip() or (f"{id_prefix}{row.line}" if id_prefix else "")
        # A spreadsheet always writes the exponent's sign, and 12e3 may be a name.
        if not id.isalnum():
            id = _whole_number(id) or id
        if not id:
            raise row.error(f"no {ID}; give the row one")
        # Ids are written back to CSV files, where a spreadsheet would run these as formulas.
        if id[0] in "=+-@":
            raise row.error(f"{ID} {id!r} looks like a formula; start it with a letter or digit")
        if printable(id) != id:
            raise row.error(f"{ID} {id} holds a control character; remove it")
        if id in seen:
            raise row.error(f"duplicate {ID} {id}; give each row its own")
        seen.add(id)
        yield id, row
    if not seen:
        raise StageLabError(f"{path}: no rows below the header; add some")


def sentence_of(id: str, row: Row) -> Sentence:
    phrase, topic = _unguarded(row.exactly(PHRASE)), _unguarded(row[TOPIC])
    if not (trimmed := phrase.strip()):
        raise row.error(f"the {PHRASE} is empty; fill it in or remove the row")
    ends_in_topic = topic.startswith(" ") and topic.rstrip().endswith(_SENTENCE_ENDS)
    if ends_in_topic and not trimmed.endswith(_SENTENCE_ENDS):
        raise row.error(f"the {TOPIC} looks like the rest of the {PHRASE}; put each in quotes")
    # Among plain blanks, a no-break space lies within a token, as in the corpus.
    if " " not in trimmed:
        phrase = with_plain_blanks(phrase)
    try:
        return Sentence.from_phrase(id, phrase, topic.strip())
    except StageLabError as error:
        raise row.error(str(error)) from None


def _whole_number(cell: str) -> str | None:
    """Its digits, however a spreadsheet has dressed them."""
    if _WITH_EXPONENT.fullmatch(cell):
        number = Decimal(cell.replace(",", "."))
        return str(int(number)) if number == int(number) else None
    return found[1] if (found := _WITH_ZEROS.fullmatch(cell)) else None


def count_of(row: Row) -> int:
    cell = row[COUNT].strip()
    digits = _whole_number(cell)
    if not digits or (count := float(digits)) > MAX_TOKENS:
        raise row.error(f"{COUNT} is {cell[:40]!r}; write a whole number from 0 to {MAX_TOKENS}")
    return int(count)


def _is_empty(cell: str) -> bool:
    return cell.strip().casefold() in _NO_SPANS or _whole_number(cell.strip()) == "0"


def _spans(row: Row) -> tuple[Span, ...] | None:
    cell = " ".join(row[SPANS].split())
    if _is_empty(cell):
        return None
    try:
        spans = json.loads(cell)
    except (ValueError, RecursionError):
        spans = None
    if not isinstance(spans, list) or not all(map(is_index_list, spans)):
        raise row.error(
            f"malformed {SPANS} {cell[:40]!r}; write lists of token indices "
            f"below {MAX_TOKENS}, like [[0, 1], [3]]"
        )
    return tuple(tuple(span) for span in spans)


def is_index_list(span: object, size: int = MAX_TOKENS) -> bool:
    return isinstance(span, list) and all(type(i) is int and 0 <= i < size for i in span)
