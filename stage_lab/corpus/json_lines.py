"""The objects of a JSONL file, as the rows of a table."""

import json
from collections.abc import Iterator
from pathlib import Path

from stage_lab.corpus.table import Columns, Header, Row
from stage_lab.errors import StageLabError
from stage_lab.support.text.lines import read_lines

# What labelling tools call our columns.
USUAL_KEYS = {"id": "sent-id", "text": "phrase", "spans": "statement_offsets"}


def read_records(path: Path, columns: Columns) -> Iterator[Row]:
    lines = enumerate(read_lines(path), 1)
    records = {
        number: _cells(line, path, number, columns) for number, line in lines if line.strip()
    }
    if records:
        names = list(dict.fromkeys(name for cells in records.values() for name in cells))
        header = columns.check(Header(str(path), min(records), names), str(path))
        for number, cells in records.items():
            yield Row(header, number, [cells.get(name, "") for name in names])


def _cells(line: str, path: Path, number: int, columns: Columns) -> dict[str, str]:
    place = f"{path}, line {number}"
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        record = None
    if not isinstance(record, dict):
        raise StageLabError(f"{place}: not a JSON object; write one whole {{...}} on each line")
    names = columns.spell(list(record))
    cells = {}
    for name, value in zip(names, record.values(), strict=True):
        if (usual := USUAL_KEYS.get(name.casefold())) and usual not in names:
            name = usual
        if value is None:
            continue
        if name in cells and name in columns.all:
            raise StageLabError(f"{place}: two keys for '{name}'; remove one")
        if name == "phrase" and not isinstance(value, str):
            raise StageLabError(f"{place}: the phrase is no string; write it as one")
        cells[name] = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        if any(c == "\0" or "\ud800" <= c <= "\udfff" for c in cells[name]):
            if name in columns.all:
                raise StageLabError(f"{place}: the {name} holds a broken character; remove it")
            cells[name] = ascii(cells[name])
    return cells
