"""Reading and checking many files. Small ones share the model's batches."""

import functools
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from rich.progress import BarColumn, MofNCompleteColumn, Progress, SpinnerColumn

from stage_lab.advice.rule_book import in_force
from stage_lab.advice.settings import Settings
from stage_lab.checker.checker import Checker
from stage_lab.checker.findings import Finding
from stage_lab.checker.reports.checked_file import CheckedFile, Tally
from stage_lab.checker.reports.folders import STANDARD_INPUT, Source, labels
from stage_lab.checker.reports.wording import WORDING, Language
from stage_lab.documents.document import Document
from stage_lab.documents.limits import MAX_FILE_BYTES
from stage_lab.documents.readers import read_document
from stage_lab.documents.unreadable import UnreadableFile
from stage_lab.errors import StageLabError
from stage_lab.support.terminal import notices

BATCH_FILES = 100
BATCH_CHARACTERS = 20_000
"""Some hundred sentences, which fill the model's batch."""


class Outcome(NamedTuple):
    """`detail` adds to the file's error in the terminal, and may hold a local path."""

    file: CheckedFile
    data: bytes = b""
    detail: str = ""


class _Opened(NamedTuple):
    outcome: Outcome
    is_named: bool = False
    document: Document = Document.plain("")


@dataclass
class FileChecks:
    """`overrides` change the settings of each file. With `keep_data`, outcomes hold the bytes.

    The model is loaded only once there is something to check.
    """

    load_checker: Callable[[], Checker]
    language: Language
    overrides: Callable[[Settings], Settings] = lambda settings: settings
    whole_page: bool = False
    cores: int = 1
    keep_data: bool = False

    def __post_init__(self) -> None:
        self._settings_in = functools.cache(Settings.beside)
        self._checker = functools.cache(self.load_checker)

    def run(self, sources: Sequence[Source]) -> Iterator[Outcome]:
        """An outcome for each source, in their order. A bad file does not stop the others."""
        waiting = deque(zip(sources, labels(sources), strict=True))
        bar = Progress(
            SpinnerColumn(),
            *((BarColumn(), MofNCompleteColumn()) if len(sources) > 1 else ()),
            console=notices,
            transient=True,
            redirect_stdout=False,
            disable=not notices.is_interactive,
        )
        task = bar.add_task("", total=len(sources))
        while waiting:
            with bar:  # Gone again whenever the caller prints.
                outcomes = self._check(self._open_batch(waiting))
                bar.advance(task, len(outcomes))
            yield from outcomes

    def _open_batch(self, waiting: deque[tuple[Source, str]]) -> list[_Opened]:
        batch: list[_Opened] = []
        size = 0
        while waiting and size < BATCH_CHARACTERS and len(batch) < BATCH_FILES:
            batch.append(self._open(*waiting.popleft()))
            size += len(batch[-1].document.prose)
        return batch

    def _open(self, source: Source, label: str) -> _Opened:
        words = WORDING[self.language]
        if source.name == STANDARD_INPUT:
            label = words["standard_input"]
        file = CheckedFile(source.name, label)

        def failed(error: str, detail: str = "") -> _Opened:
            return _Opened(Outcome(replace(file, error=error), detail=detail))

        if source.problem:
            return failed(words[source.problem])
        try:
            data = _read(source.name)
            document = read_document(data, source.name, self.whole_page)
        except FileNotFoundError:
            return failed(words["missing_file"])
        except OSError as error:
            return failed(words["closed_file"], error.strerror or "")
        except UnreadableFile as error:
            return failed(error.message(self.language).removeprefix(f"{source.name}: "))
        try:
            settings = self.overrides(self._settings_in(Path(source.name).parent))
        except StageLabError as error:
            return failed(words["bad_settings"], str(error))
        said = tuple(replace(notice, name="").message(self.language) for notice in document.notices)
        rules = tuple(rule.id for rule in in_force(settings, source.name))
        file = replace(file, settings=settings, notices=said, rules=rules)
        return _Opened(Outcome(file, data if self.keep_data else b""), source.is_named, document)

    def _check(self, batch: list[_Opened]) -> list[Outcome]:
        texts = [(each.document, each.outcome.file.settings) for each in batch]
        found = self._checker().analyze_documents(texts, None, self.cores)
        return list(map(self._outcome, batch, found))

    def _outcome(self, opened: _Opened, findings: list[Finding]) -> Outcome:
        words = WORDING[self.language]
        file = replace(opened.outcome.file, findings=findings, tally=Tally.of(findings))
        if findings and not file.tally.sentences:
            file = replace(file, notices=(*file.notices, words["no_sentences"]))
        if opened.is_named and not file.is_checked:
            joint = "; " if self.language == "en" else " "
            file = replace(
                file, notices=(), error=joint.join([*file.notices, words["nothing_checked"]])
            )
        return opened.outcome._replace(file=file)


def _read(name: str) -> bytes:
    """At most one byte past the limit, at which the reader refuses."""
    if name == STANDARD_INPUT:
        return sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
    with Path(name).open("rb") as file:
        return file.read(MAX_FILE_BYTES + 1)
