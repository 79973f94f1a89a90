"""Findings as a person reads them in a terminal."""

import re
from collections.abc import Iterable, Iterator, Sequence

from rich.text import Text

from stage_lab.checker.reports.checked_file import CheckedFile, worst_first
from stage_lab.checker.reports.entries import Entry
from stage_lab.checker.reports.wording import (
    WORDING,
    Language,
    example,
    excerpt,
    landmarks,
    level_name,
    message,
    model_count,
    tally_line,
)

LEVEL_STYLES = {"split": "bold red", "consider": "bold yellow", "note": "bold"}

# A document must not be able to steer the terminal or turn the line around.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_INDENT = "\n    "


def one_line(text: str) -> str:
    return _CONTROLS.sub("", re.sub(r"[^\S\x1f]+", " ", text))


def report(files: Iterable[CheckedFile], as_table: bool, language: Language) -> Iterator[Text]:
    """Each file's issues as soon as it is checked, and then the overview."""
    words = WORDING[language]
    seen = []
    for file in files:
        for index, entry in enumerate(file.shown):
            is_first = not index or file.shown[index - 1].finding is not entry.finding
            yield _entry_text(file.name, entry, is_first, language).append("\n")
        for notice in file.notices:
            yield _about(file.name, notice).append("\n")
        seen.append(file.in_brief())
    if any(file.shown for file in seen):
        yield Text(f"{words['advice']}\n")
    if notes := sum(file.tally.note for file in seen if file.level != "note"):
        yield Text(words["notes_not_shown"].format(count=notes))
    yield from overview(seen, as_table, language)


def _entry_text(name: str, entry: Entry, is_first: bool, language: Language) -> Text:
    """A sentence is quoted with its first issue alone."""
    words, (finding, issue, _) = WORDING[language], entry
    text = Text()
    text.append(f"{one_line(name)}:{finding.line}:{finding.column}: ", "bold")
    text.append(level_name(issue.level, language), LEVEL_STYLES[issue.level])
    text.append(f": {one_line(message(entry, language))}")
    if count := model_count(entry, language):
        text.append(f" ({count})", "dim")
    text.append(f" [{issue.rule}]", "dim")
    if is_first:
        if found_by := landmarks(finding, language):
            text.append(_INDENT + one_line(found_by), "dim")
        text.append(_INDENT + one_line(excerpt(finding, finding.text)))
    text.append(f"{_INDENT}{words['at_fault']}: ", "bold")
    text.append(one_line(excerpt(finding, finding.words_of(issue))), LEVEL_STYLES[issue.level])
    for number, phrase in enumerate(entry.phrases, 1):
        text.append(f"{_INDENT}[{number}] {one_line(phrase)}", "cyan")
    if issue.fix is None:
        return text.append(f"{_INDENT}{words['example']}: {example(issue)}", "dim")
    text.append(f"{_INDENT}{words['suggestion']}:", "bold")
    for line in issue.fix.splitlines():
        text.append(f"{_INDENT}    {one_line(line)}", "green")
    return text


def overview(files: Sequence[CheckedFile], as_table: bool, language: Language) -> Iterator[Text]:
    """A line for each file that was read, or one table of them all."""
    if not as_table:
        yield from (_about(f.name, tally_line(f.tally, language)) for f in files if not f.error)
        return
    words = WORDING[language]
    heads = [words[key] for key in ("level_split", "level_consider", "notes", "sentences")]
    yield Text("  ".join([*heads, words["document"]]), "bold")
    for file in worst_first(files):
        counts = file.tally[: len(heads)] if file.is_checked else "–" * len(heads)
        cells = [str(count).rjust(len(head)) for count, head in zip(counts, heads, strict=True)]
        remark = "" if file.is_checked else f" ({words['not_checked']})"
        yield Text("  ".join([*cells, one_line(file.name) + remark]))


def _about(name: str, message: str) -> Text:
    return Text.assemble((f"{one_line(name)}:", "bold"), " ", one_line(message))
