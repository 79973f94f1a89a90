"""`stage-lab check`: many files, one report, and an exit status."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from rich.text import Text

from stage_lab.checker.reports import destination, terminal_report
from stage_lab.checker.reports.checked_file import CheckedFile
from stage_lab.checker.reports.csv_report import csv_report
from stage_lab.checker.reports.destination import Format
from stage_lab.checker.reports.file_checks import FileChecks
from stage_lab.checker.reports.folders import STANDARD_INPUT, find_sources, is_folder
from stage_lab.checker.reports.terminal_report import one_line
from stage_lab.checker.reports.wording import WORDING, Language
from stage_lab.documents.unreadable import UnreadableFile
from stage_lab.documents.walk import OWN_TEXT_REPORT
from stage_lab.errors import StageLabError
from stage_lab.support.outputs import Output, guarded
from stage_lab.support.terminal import console, notices, print_error

CLEAN, FINDINGS, ERROR = 0, 1, 2


def check_files(
    names: list[str],
    checks: FileChecks,
    output: Format = "text",
    target: Path | None = None,
    force: bool = False,
) -> int:
    """Report on files and folders, and return the exit status: what is shown decides it.

    The report goes to `target`, or else is printed.
    """
    language = checks.language
    has_folder = any(map(is_folder, names))
    if output == "docx" and (len(names) > 1 or has_folder or not target):
        raise StageLabError(
            "--format docx copies one Word file, as in: "
            "stage-lab check brief.docx --format docx -o geprueft.docx"
        )
    found = find_sources(names)
    sources = [
        s for s in found if s.is_named or not destination.is_standard_output(s.name)
    ] or found
    in_terminal = output == "text" and not target
    files: list[CheckedFile] = []

    def checked() -> Iterator[CheckedFile]:
        for file in replace(checks, keep_data=output == "docx").run(sources):
            _print_problems(file, with_notices=not in_terminal)
            files.append(file.in_brief())
            yield file

    inputs = ["/dev/stdin" if s.name == STANDARD_INPUT else s.name for s in sources]
    kind = "a commented copy" if output == "docx" else "a report"
    with guarded(Output(target, kind), inputs=inputs, force=force):
        if in_terminal:
            if destination.is_redirected():
                console.print(OWN_TEXT_REPORT)
            _print(terminal_report.report(checked(), has_folder, language))
        elif output == "docx":
            _write_commented_copy(*checked(), target=target, language=language)
        else:
            with destination.opened(target) as stream:
                stream.writelines(_report(checked(), output, language))
    if target:
        _print(terminal_report.overview(files, has_folder, language))
    if any(file.error for file in files):
        return ERROR
    if not any(file.is_checked for file in files):
        raise StageLabError(f"{', '.join(names)}: {WORDING[language]['nothing_checked']}")
    return FINDINGS if any(file.shown for file in files) else CLEAN


def _report(files: Iterable[CheckedFile], output: Format, language: Language) -> Iterator[bytes]:
    if output == "json":
        for file in files:
            for finding in file.findings:
                yield f"{json.dumps({'file': file.name, **finding.as_json()})}\n".encode()
    elif output == "csv":
        yield csv_report(list(files), language)
    elif output == "html":
        from stage_lab.checker.reports.html_report import html_report

        yield f"{html_report(list(files), language)}\n".encode()
    else:
        yield f"{OWN_TEXT_REPORT}\n".encode()
        for text in terminal_report.report(files, as_table=True, language=language):
            yield f"{text.plain}\n".encode()


def _write_commented_copy(file: CheckedFile, *, target: Path | None, language: Language) -> None:
    from stage_lab.checker.reports.word_report import commented_copy

    if file.error:
        return
    try:
        copy = commented_copy(file.data, file.findings, language, file.level)
    except UnreadableFile as error:
        named = UnreadableFile(one_line(file.name), error.reason, **error.details)
        raise StageLabError(named.message(language)) from error
    with destination.opened(target) as stream:
        stream.write(copy)


def _print_problems(file: CheckedFile, with_notices: bool) -> None:
    if file.error:
        detail = f" ({file.detail})" if file.detail else ""
        print_error(one_line(f"{file.name}: {file.error}{detail}"))
    for notice in file.notices if with_notices else ():
        notices.print(one_line(f"warning: {file.name}: {notice}"), style="yellow")


def _print(texts: Iterable[Text]) -> None:
    for text in texts:
        console.print(text)
