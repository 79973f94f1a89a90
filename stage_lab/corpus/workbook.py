"""The rows of an .xlsx workbook, in and out."""

import io
import itertools
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import openpyxl
from openpyxl.cell.cell import ERROR_CODES, ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Alignment, Font
from openpyxl.utils.escape import unescape

from stage_lab.corpus.table import HEADER_SEARCH_LINES, Columns, Header, Row
from stage_lab.errors import StageLabError
from stage_lab.files import atomic
from stage_lab.support.text.encoding import read_bytes

MAX_UNPACKED_BYTES = 100 * 2**20
MAX_ROWS, MAX_COLUMNS = 2**20, 100

Sheet = dict[int, list[str]]
"""The rows that hold anything, by number."""


def read_workbook(path: Path, columns: Columns) -> Iterator[Row]:
    """Of the one visible sheet that has the required columns."""
    sheets = _sheets(path)
    headers = {
        title: header
        for title, sheet in sheets.items()
        if (header := _header(sheet, f"{path}, sheet {title}", columns))
    }
    fitting = [title for title in headers if set(columns.required) <= set(headers[title].names)]
    if len(fitting) > 1:
        raise StageLabError(
            f"{path}: the sheets {' and '.join(fitting[:2])} both hold rows; "
            "give each its own file, or hide all but one"
        )
    title = next(iter(fitting or headers), "")
    header = columns.check(headers.get(title), str(path))
    for number, cells in sheets[title].items():
        if number > header.last_line:
            row = Row(header, number, cells + [""] * len(header.names))
            if failed := [column for column in columns.all if row[column] in ERROR_CODES]:
                raise row.error(f"the {failed[0]} is {row[failed[0]]}; correct its formula")
            yield row


def _header(sheet: Sheet, file: str, columns: Columns) -> Header | None:
    head = itertools.islice(sheet.items(), HEADER_SEARCH_LINES)
    rows = [Header(file, number, columns.spell(cells), unit="row") for number, cells in head]
    best = max(rows, key=lambda row: columns.count_in(row.names), default=None)
    return best if best and columns.count_in(best.names) else None


def _sheets(path: Path) -> dict[str, Sheet]:
    data = io.BytesIO(read_bytes(path))
    try:
        if sum(part.file_size for part in zipfile.ZipFile(data).infolist()) > MAX_UNPACKED_BYTES:
            raise StageLabError(
                f"{path}: unpacks to more than {MAX_UNPACKED_BYTES // 2**20} MB; save it as CSV"
            )
        with warnings.catch_warnings(action="ignore"):  # About styles and extensions.
            book = openpyxl.load_workbook(data, read_only=True, data_only=True)
            return {
                # The size that a sheet states for itself is often wrong.
                sheet.title: _filled(sheet.iter_rows(1, MAX_ROWS, 1, MAX_COLUMNS, values_only=True))
                for sheet in book.worksheets
                if sheet.sheet_state == "visible"
            }
    except StageLabError:
        raise
    except Exception as error:  # openpyxl passes on whatever its parsers raise.
        raise StageLabError(
            f"{path}: no workbook, or a damaged or locked one; save it again as .xlsx"
        ) from error


def _filled(rows: Iterable[tuple[object, ...]]) -> Sheet:
    sheet = {}
    for number, values in enumerate(rows, 1):
        if values.count(None) < len(values):
            width = max(index for index, value in enumerate(values, 1) if value is not None)
            cells = ["" if value is None else unescape(str(value)) for value in values[:width]]
            if "".join(cells).strip():
                sheet[number] = cells
    return sheet


def write_workbook(
    path: Path, note: str, widths: Mapping[str, int], rows: Iterable[Sequence[str]]
) -> None:
    """A note above a table. Every cell is text, and so is whatever is typed into it."""
    book = openpyxl.Workbook()
    sheet = book.active
    for number, row in enumerate([[note], list(widths), *rows], 1):
        for column, (text, _) in enumerate(itertools.zip_longest(row, widths), 1):
            cell = sheet.cell(number, column)
            if text:
                cell.value = ILLEGAL_CHARACTERS_RE.sub(" ", text)
                cell.data_type = "s"
            cell.number_format = "@"
            cell.alignment = Alignment(wrap_text=True, vertical="top")
    for cell, width in zip(sheet[2], widths.values(), strict=True):
        cell.font = Font(bold=True)
        sheet.column_dimensions[cell.column_letter].width = width
    sheet.merge_cells("A1:F1")
    sheet.row_dimensions[1].height = 80
    sheet.freeze_panes = "A3"
    with atomic(path) as draft:
        book.save(draft)
