"""`stage-lab check --fix`: a copy of one file with the sure fixes, and a check of what is left."""

from collections.abc import Container, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from stage_lab.advice.levels import DEFAULT_LEVEL, Level
from stage_lab.advice.settings import Settings
from stage_lab.checker.findings import Finding
from stage_lab.checker.reports import destination
from stage_lab.checker.reports.check import check_files
from stage_lab.checker.reports.file_checks import FileChecks
from stage_lab.checker.reports.terminal_report import one_line
from stage_lab.checker.reports.word_report import commented_copy
from stage_lab.checker.reports.wording import WORDING
from stage_lab.documents.document import Document
from stage_lab.documents.editing.edits import Edit
from stage_lab.documents.editing.plain_copy import plain_docx, plain_text
from stage_lab.documents.editing.write_back import with_edits
from stage_lab.documents.limits import MAX_FILE_BYTES
from stage_lab.documents.readers import read_document
from stage_lab.errors import StageLabError
from stage_lab.support.outputs import Output, guarded
from stage_lab.support.terminal import notices
from stage_lab.support.text.encoding import read_bytes

ROUNDS = 4
"""Fixes overlap, as a word's does with its sentence's, so the lesser waits for the next check."""


def fix_file(path: Path, target: Path, checks: FileChecks, force: bool = False) -> int:
    """Returns the exit status of checking the copy."""
    settings = checks.overrides(Settings.beside(path))
    level, words = settings.level or DEFAULT_LEVEL, WORDING[checks.language]
    with guarded(Output(target, "a corrected copy"), inputs=[path], force=force):
        data = _starting_point(path, target, checks.whole_page)
        checker = checks.load_checker()

        def check(data: bytes) -> tuple[Document, list[Finding]]:
            document = read_document(data, str(target), checks.whole_page)
            return document, checker.analyze_documents([(document, settings)], None)[0]

        (document, findings), applied = check(data), 0
        refused: set[tuple[str, str]] = set()
        for _ in range(ROUNDS):
            edits = list(_fixes(findings, level, refused))
            if not edits:
                break
            data, unplaced = with_edits(data, document, edits, checks.whole_page)
            refused |= {(edit.old, edit.new) for edit in unplaced}
            applied += len(edits) - len(unplaced)
            document, findings = check(data)
        if document.kind == "word":
            data = commented_copy(data, findings, checks.language, level)
        with destination.opened(target) as stream:
            stream.write(data)
    for old, _ in sorted(refused):
        notices.print(one_line(words["unplaced"].format(name=path, words=old)), style="yellow")
    notices.print(one_line(words["fixed"].format(name=target, count=applied)))
    issues = (issue for finding in findings for issue in finding.issues_from(level))
    if left := sum(issue.fix is not None and not issue.sure for issue in issues):
        notices.print(one_line(words["suggestions_left"].format(count=left)))
    again = replace(checks, load_checker=lambda: checker, overrides=lambda _: settings)
    return check_files([str(target)], again)


def _starting_point(path: Path, target: Path, whole_page: bool) -> bytes:
    """The file itself, or its text alone where the copy has another format."""
    data = read_bytes(path, MAX_FILE_BYTES)
    document, suffix = read_document(data, str(path), whole_page), target.suffix.lower()
    if document.kind and suffix == path.suffix.lower():
        return data
    if suffix not in (".docx", ".txt"):
        same = f"{path.suffix} to keep its format, or in " if document.kind else ""
        raise StageLabError(f"{target}: end the name in {same}.docx or .txt for the text alone")
    for notice in document.notices:
        notices.print(one_line(f"warning: {notice}"), style="yellow")
    return plain_docx(document) if suffix == ".docx" else plain_text(document)


def _fixes(
    findings: Iterable[Finding], level: Level, refused: Container[tuple[str, str]]
) -> Iterator[Edit]:
    """Of those that overlap, the weightiest that the file has not refused."""
    for finding in findings:
        taken: list[Edit] = []
        for issue in finding.issues_from(level):
            if issue.sure and issue.edit and issue.fix is not None:
                edit = Edit(finding.offset + issue.edit[0], finding.replaced_by(issue), issue.fix)
                is_free = all(edit.end < other.start or other.end < edit.start for other in taken)
                if is_free and (edit.old, edit.new) not in refused:
                    taken.append(edit)
        yield from sorted(taken)
