"""Rows of a CSV file as spreadsheets save it: any usual separator, titles, blank rows."""

import csv
import io
import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from stage_lab.errors import StageLabError

SEPARATORS = ",;\t|"
HEADER_SEARCH_LINES = 50


@dataclass(frozen=True)
class Row:
    place: str
    cells: dict[str, str]

    def error(self, message: str) -> StageLabError:
        return StageLabError(f"{self.place}: {message}")


@dataclass(frozen=True)
class Header:
    line: int
    separator: str
    names: list[str]


def _column_key(name: str) -> str:
    return re.sub(r"[\W_]", "", name).casefold()


def find_header(text: str, columns: Sequence[str]) -> Header | None:
    """The early line that names the most of `columns`, spelled as in `columns`."""
    known = {_column_key(column): column for column in columns}
    best, most = None, 0
    lines = itertools.islice(io.StringIO(text, newline=""), HEADER_SEARCH_LINES)
    for (number, line), separator in itertools.product(enumerate(lines, 1), SEPARATORS):
        names = [known.get(_column_key(cell), cell.strip()) for cell in line.split(separator)]
        if (found := len(set(names) & set(columns))) > most:
            best, most = Header(number, separator, names), found
    return best


def read_rows(
    text: str, name: str, required: Sequence[str], optional: Sequence[str] = ()
) -> Iterator[Row]:
    columns = [*required, *optional]
    header = find_header(text, columns)
    if header is None:
        raise StageLabError(f"{name}: no header row; add one that names {', '.join(required)}")
    for column in columns:
        if header.names.count(column) > 1:
            raise StageLabError(f"{name}, line {header.line}: two '{column}' columns; remove one")
        if column in required and column not in header.names:
            raise StageLabError(f"{name}, line {header.line}: no '{column}' column; add it")

    width = max(index for index, column in enumerate(header.names, 1) if column)
    lines = itertools.islice(io.StringIO(text, newline=""), header.line, None)
    reader = csv.reader(lines, delimiter=header.separator, strict=True)
    while True:
        place = f"{name}, line {header.line + reader.line_num + 1}"
        try:
            cells = next(reader, None)
        except csv.Error as error:
            raise StageLabError(f"{place}: broken CSV ({error}); check its quotes") from error
        if cells is None:
            return
        if any(cell.strip() for cell in cells[width:]):
            raise StageLabError(
                f"{place}: more cells than the header has; "
                f"put quotes around cells that hold {header.separator!r}"
            )
        if any(cell.strip() for cell in cells):
            yield Row(place, dict(zip(header.names, cells + [""] * width, strict=False)))
