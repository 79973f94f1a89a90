"""Findings as a table that a German Excel opens by a double click."""

import csv
import io
import re
from collections.abc import Iterator, Sequence

from stage_lab.checker.reports.checked_file import CheckedFile, worst_first
from stage_lab.checker.reports.entries import Entry
from stage_lab.checker.reports.terminal_report import one_line
from stage_lab.checker.reports.wording import (
    WORDING,
    Language,
    example,
    excerpt,
    grade,
    level_name,
    message,
)

COLUMNS = (
    *("document", "result", "sentence", "reason", "suggestion"),
    *("page", "heading", "part", "line", "at_fault", "rule", "example", "grade"),
)
MAX_CELL = 32_000
"""Excel spills a cell of more than 32,767 characters into the next row."""

_MONTH = "(?:jan|jän|feb|mär|mar|mrz|apr|mai|may|jun|jul|aug|sep|okt|oct|nov|dez|dec)[a-z]*"
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")
# What a spreadsheet takes for a number, date, time or truth value: "1.2", "Mai 2024", "WAHR".
_VALUE = re.compile(rf"(?=.*\d)(?:[\W\d]|e|[ap]m|{_MONTH})++|wahr|falsch|true|false|#.*", re.I)


def csv_report(files: Sequence[CheckedFile], language: Language) -> bytes:
    """A row for each issue that is shown, notice and error, and at least one for each document."""
    words = WORDING[language]
    table = io.StringIO()
    writer = csv.DictWriter(table, COLUMNS, delimiter=";")
    writer.writerow({column: words[column] for column in COLUMNS})
    for file in worst_first(files):
        for row in _rows(file, language):
            cells = {"document": file.label, **row}
            writer.writerow({column: _cell(value) for column, value in cells.items()})
    return table.getvalue().encode("utf-8-sig")  # Without the mark, Excel reads Windows-1252.


def _rows(file: CheckedFile, language: Language) -> Iterator[dict[str, object]]:
    words = WORDING[language]
    if file.error:
        yield {"result": words["error"], "reason": file.error}
    for notice in file.notices:
        yield {"result": words["not_checked"], "reason": notice}
    for entry in file.shown:
        yield _row(entry, file.has_lines, language)
    if file.tally.sentences and not file.shown:
        yield {"result": words["none_flagged"]}


def _row(entry: Entry, has_lines: bool, language: Language) -> dict[str, object]:
    finding, issue, _ = entry
    return {
        "result": level_name(issue.level, language),
        "sentence": one_line(excerpt(finding, finding.text)),
        "reason": message(entry, language),
        "suggestion": issue.applied_to(finding.text),
        "page": finding.page,
        "heading": finding.heading,
        "part": finding.part and WORDING[language][f"part_{finding.part}"],
        "line": finding.line if has_lines else None,
        "at_fault": excerpt(finding, finding.words_of(issue)),
        "rule": issue.rule,
        "example": example(issue) if issue.fix is None else None,
        "grade": None if issue.fix is None else grade(issue, language),
    }


def _cell(value: object) -> object:
    if not isinstance(value, str):
        return value
    text = "\n".join(map(one_line, value[:MAX_CELL].splitlines()))
    return f"'{text}" if _FORMULA.match(text) or _VALUE.fullmatch(text) else text
