"""Opening a file of rows with the reader that fits it."""

from collections.abc import Iterator
from pathlib import Path

from stage_lab.corpus.json_lines import read_records
from stage_lab.corpus.table import Columns, Row, read_rows
from stage_lab.errors import StageLabError
from stage_lab.support.text.lines import read_lines


def open_rows(path: Path, columns: Columns) -> Iterator[Row]:
    match path.suffix.lower():
        case ".xlsx" | ".xlsm":
            from stage_lab.corpus.workbook import read_workbook

            return read_workbook(path, columns)
        case ".jsonl" | ".ndjson" | ".json":
            return read_records(path, columns)
        case ".xls" | ".xlsb" | ".ods" | ".numbers":
            raise StageLabError(f"{path}: this format cannot be read; save it as .xlsx or CSV")
    return read_rows(read_lines(path), str(path), columns)
