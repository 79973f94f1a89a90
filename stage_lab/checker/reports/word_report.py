"""Findings as comments in a copy of the writer's Word file."""

from collections.abc import Iterable

from stage_lab.advice.levels import Level
from stage_lab.checker.findings import Finding
from stage_lab.checker.issues import extent
from stage_lab.checker.reports.entries import Entry, entries
from stage_lab.checker.reports.wording import WORDING, Language, example, grade, level_name, message
from stage_lab.documents.office.docx_comments import Comment, with_comments


def commented_copy(
    data: bytes, findings: Iterable[Finding], language: Language, level: Level
) -> bytes:
    """`findings` are those of `data`. Each issue from `level` up gets a comment on its words."""
    issues = ((finding, issue) for finding in findings for issue in finding.issues_from(level))
    comments = [
        Comment(*extent(entry.issue.ranges), _comment(entry, language)) for entry in entries(issues)
    ]
    return with_comments(data, comments)


def _comment(entry: Entry, language: Language) -> str:
    words, issue = WORDING[language], entry.issue
    lines = [f"{level_name(issue.level, language)}: {message(entry, language)}"]
    lines += [f"[{number}] {phrase}" for number, phrase in enumerate(entry.phrases, 1)]
    if issue.fix is None:
        return "\n".join([*lines, f"{words['example']}: {example(issue)}"])
    return "\n".join([*lines, f"{grade(issue, language)}:", issue.fix])
