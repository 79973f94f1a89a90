"""Reading and checking many files. Small ones share the model's batches."""

import functools
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from rich.progress import BarColumn, MofNCompleteColumn, Progress, SpinnerColumn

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


@dataclass
class FileChecks:
    """`overrides` change the settings of each file. With `keep_data`, results hold the bytes.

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

    def run(self, sources: Sequence[Source]) -> Iterator[CheckedFile]:
        """One for each source, in their order. A bad file does not stop the others."""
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
                files = self._check_batch(waiting)
                bar.advance(task, len(files))
            yield from files

    def _check_batch(self, waiting: deque[tuple[Source, str]]) -> list[CheckedFile]:
        sources: list[Source] = []
        files: list[CheckedFile] = []
        texts, size = [], 0
        while waiting and size < BATCH_CHARACTERS and len(files) < BATCH_FILES:
            sources.append(waiting[0][0])
            file, document = self._open(*waiting.popleft())
            files.append(file)
            texts.append((document, file.settings))
            size += len(document.prose)
        found = self._checker().analyze_documents(texts, None, self.cores)
        return list(map(self._with_findings, sources, files, found))

    def _open(self, source: Source, label: str) -> tuple[CheckedFile, Document]:
        words, name = WORDING[self.language], source.name
        file = CheckedFile(name, words["standard_input"] if name == STANDARD_INPUT else label)

        def failed(error: str, detail: str = "") -> tuple[CheckedFile, Document]:
            return replace(file, error=error, detail=detail), Document.plain("")

        if source.problem:
            return failed(words[source.problem])
        try:
            data = _read(name)
            document = read_document(data, name, self.whole_page)
        except FileNotFoundError:
            return failed(words["missing_file"])
        except OSError as error:
            return failed(words["closed_file"], error.strerror or "")
        except UnreadableFile as error:
            return failed(error.message(self.language).removeprefix(f"{name}: "))
        try:
            settings = self.overrides(self._settings_in(Path(name).parent))
        except StageLabError as error:
            return failed(words["bad_settings"], str(error))
        said = tuple(replace(notice, name="").message(self.language) for notice in document.notices)
        kept = data if self.keep_data else b""
        return replace(file, settings=settings, notices=said, data=kept), document

    def _with_findings(
        self, source: Source, file: CheckedFile, found: list[Finding]
    ) -> CheckedFile:
        words = WORDING[self.language]
        file = replace(file, findings=found, tally=Tally.of(found))
        if found and not file.tally.sentences:
            file = replace(file, notices=(*file.notices, words["no_sentences"]))
        if source.is_named and not (file.is_checked or file.error):
            joint = "; " if self.language == "en" else " "
            error = joint.join([*file.notices, words["nothing_checked"]])
            file = replace(file, notices=(), error=error)
        return file


def _read(name: str) -> bytes:
    """At most one byte past the limit, at which the reader refuses."""
    if name == STANDARD_INPUT:
        return sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
    with Path(name).open("rb") as file:
        return file.read(MAX_FILE_BYTES + 1)
