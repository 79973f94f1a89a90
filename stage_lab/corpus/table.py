"""Rows of a CSV file as people save or type it: any usual separator, titles, blank rows."""

import csv
import itertools
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from stage_lab.errors import StageLabError

SEPARATORS = ",;\t|"
HEADER_SEARCH_LINES = 50
# The csv module must skip blanks to see the quote in `1, "a"`, but others may belong to the cell.
# So while it parses, those hide behind a character that no text holds.
_HIDDEN_BLANK = "\0"
_UNUSED = "(unused)"


class MissingColumn(StageLabError):
    column = ""


@dataclass(frozen=True)
class Columns:
    """What a reader looks for. `own_names` holds what the user calls some of them."""

    required: Sequence[str]
    optional: Sequence[str] = ()
    own_names: Mapping[str, str] = field(default_factory=dict)

    @property
    def all(self) -> list[str]:
        return [*self.required, *self.optional]

    def spell(self, cells: Sequence[str]) -> list[str]:
        """A header's cells, with ours spelled as we do. The user's name comes before ours."""
        keys = list(map(_column_key, cells))
        known = {_column_key(column): column for column in self.all}
        own = {_column_key(name): column for column, name in self.own_names.items()}
        known |= {_column_key(own[key]): _UNUSED for key in keys if key in own} | own
        return [known.get(key, cell.strip()) for key, cell in zip(keys, cells, strict=True)]

    def count_in(self, names: Sequence[str]) -> int:
        return len(set(names) & set(self.all))

    def check(self, header: "Header | None", file: str) -> "Header":
        if header is None:
            wanted = " and ".join(self.own_names.get(column, column) for column in self.required)
            raise MissingColumn(
                f"{file}: no row names the columns that are needed, {wanted}; "
                "rename your columns so, or add a header row"
            )
        for column in self.all:
            name = self.own_names.get(column, column)
            if header.names.count(column) > 1:
                raise StageLabError(f"{header.place}: two '{name}' columns; remove one")
            if column not in header.names and (column in self.required or column in self.own_names):
                raise header.lacks(column, name)
        return header


@dataclass(frozen=True)
class Header:
    file: str
    last_line: int
    names: list[str]
    separator: str = ""
    indents: Sequence[int] = ()
    """The number of blanks before each name."""
    rows_are_padded: bool = False
    """Whether a blank follows the first separator in each of the early rows."""
    unit: str = "line"

    @property
    def place(self) -> str:
        return f"{self.file}, {self.unit} {self.last_line}"

    def lacks(self, column: str, name: str = "") -> MissingColumn:
        error = MissingColumn(f"{self.place}: no '{name or column}' column; add it")
        error.column = column
        return error


@dataclass(slots=True)
class Row:
    header: Header
    line: int
    _cells: list[str]

    def __getitem__(self, column: str) -> str:
        """The cell as typed; empty if there is no such column."""
        names = self.header.names
        return (
            self._cells[names.index(column)].replace(_HIDDEN_BLANK, " ") if column in names else ""
        )

    def apart_from(self, columns: Sequence[str]) -> dict[str, str]:
        """The filled cells of all other columns."""
        names = (name for name in self.header.names if name not in (*columns, _UNUSED, ""))
        return {name: cell for name in names if (cell := self[name].strip())}

    def exactly(self, column: str) -> str:
        """A cell whose own leading blanks matter, without those that only follow the separator."""
        cell, index = self[column], self.header.names.index(column)
        if not index or not self._cells[index].startswith(_HIDDEN_BLANK):
            return cell
        indent = self.header.indents[index]
        # A cell that needs quotes tells nothing, as the blank before them is gone.
        telling = [c for c in self._cells[1:] if c and not set(c) & {self.header.separator, *'"\n'}]
        padded = [other.startswith(_HIDDEN_BLANK) for other in telling]
        if all(padded) and (indent or len(padded) > 1):
            padding = max(indent, 1)
            cell = cell[:padding].lstrip(" ") + cell[padding:]
            is_clear = not cell.startswith("  ")  # More likely aligned columns than its own.
        else:
            is_clear = not indent and not (all(padded) and self.header.rows_are_padded)
        if not is_clear:
            raise self.error(
                f"it is unclear whether the blanks after the separator belong to the {column}; "
                f"remove them or put the {column} in quotes"
            )
        return cell

    @property
    def place(self) -> str:
        return f"{self.header.file}, {self.header.unit} {self.line}"

    def error(self, message: str) -> StageLabError:
        return StageLabError(f"{self.place}: {message}")


def _column_key(name: str) -> str:
    return re.sub(r"[\W_]", "", name).casefold()


def _parse(lines: Iterable[str], separator: str, strict: bool) -> Any:
    blank = re.compile(f'{re.escape(separator)} (?! *")')
    hidden = separator + _HIDDEN_BLANK

    def hide(line: str) -> str:
        if line.startswith(" ") and not line.lstrip(" ").startswith('"'):
            line = _HIDDEN_BLANK + line[1:]
        return blank.sub(hidden, line)

    return csv.reader(map(hide, lines), delimiter=separator, skipinitialspace=True, strict=strict)


def find_header(head: Sequence[str], file: str, columns: Columns) -> Header | None:
    """The row in the lines `head` that names the most of `columns`."""
    best, most = None, 0
    for start, separator in itertools.product(range(len(head)), SEPARATORS):
        reader = _parse(head[start:], separator, strict=False)
        try:
            cells = [cell.replace(_HIDDEN_BLANK, " ") for cell in next(reader)]
        except csv.Error:
            continue
        names = columns.spell(cells)
        if (found := columns.count_in(names)) > most:
            indents = [len(cell) - len(cell.lstrip(" ")) for cell in cells]
            best, most = Header(file, start + reader.line_num, names, separator, indents), found
        if most == len(columns.all):
            break
    return best


def read_rows(lines: Iterator[str], file: str, columns: Columns) -> Iterator[Row]:
    head = list(itertools.islice(lines, HEADER_SEARCH_LINES))
    header = _checked_header(head, file, columns)
    width = max(index for index, column in enumerate(header.names, 1) if column)
    reader = _parse(itertools.chain(head[header.last_line :], lines), header.separator, strict=True)
    line = header.last_line + 1
    try:
        for cells in reader:
            row = Row(header, line, cells)
            if len(cells) > width and _holds_text(cells[width:]):
                raise row.error(
                    "more cells than the header has; "
                    f"put quotes around cells that hold {header.separator!r}"
                )
            if _holds_text(cells):
                cells += [""] * (width - len(cells))
                yield row
            line = header.last_line + reader.line_num + 1
    except csv.Error as error:
        raise StageLabError(
            f"{file}, line {line}: broken CSV ({error}); check its quotes"
        ) from error


def _holds_text(cells: list[str]) -> bool:
    return bool("".join(cells).replace(_HIDDEN_BLANK, "").strip())


def _checked_header(head: Sequence[str], file: str, columns: Columns) -> Header:
    header = columns.check(find_header(head, file, columns), file)
    parted = (line.partition(header.separator) for line in head[header.last_line :])
    padded = [rest.startswith(" ") for _, _, rest in parted if rest.strip()]
    return replace(header, rows_are_padded=len(padded) > 1 and all(padded))
