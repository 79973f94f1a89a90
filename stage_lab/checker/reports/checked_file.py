"""What a check found in one file, and which of it is shown and fails."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from stage_lab.advice.levels import DEFAULT_LEVEL, LEVELS, Level, at_least
from stage_lab.advice.settings import Settings
from stage_lab.checker.findings import Finding, Summary
from stage_lab.checker.reports.entries import Entry, entries
from stage_lab.documents import readers


class Tally(NamedTuple):
    """The issues of each level, but for those of accepted sentences, and then sentences."""

    split: int = 0
    consider: int = 0
    note: int = 0
    sentences: int = 0
    fragments: int = 0
    accepted: int = 0

    @classmethod
    def of(cls, findings: Sequence[Finding]) -> "Tally":
        levels = Counter(i.level for finding in findings for i in finding.issues_from("note"))
        summary, accepted = Summary.of(findings), sum(finding.accepted for finding in findings)
        counts = (levels[level] for level in LEVELS)
        return cls._make((*counts, summary.sentences, summary.fragments, accepted))


@dataclass(frozen=True)
class CheckedFile:
    """`label` is `name` without the local path, for reports that are passed on.

    `notices` and `error` are in the report's language, and do not name the file. `detail` adds to
    the error in the terminal, and may hold a local path.
    """

    name: str
    label: str
    findings: Sequence[Finding] = ()
    tally: Tally = Tally()  # noqa: RUF009 (a tuple)
    settings: Settings = Settings()  # noqa: RUF009 (frozen)
    notices: tuple[str, ...] = ()
    error: str | None = None
    detail: str = ""
    data: bytes = b""

    @property
    def level(self) -> Level:
        """Issues from this level up are shown, and fail the check."""
        return self.settings.level or DEFAULT_LEVEL

    @property
    def has_lines(self) -> bool:
        """Whether a person can go to a line of this file."""
        return readers.has_lines(self.name)

    @property
    def is_checked(self) -> bool:
        return bool(self.tally.sentences or self.shown)

    @cached_property
    def shown(self) -> list[Entry]:
        return entries((f, issue) for f in self.findings for issue in f.issues_from(self.level))

    @cached_property
    def minor(self) -> list[Entry]:
        """The issues below the level."""
        every = ((f, issue) for f in self.findings for issue in f.issues_from("note"))
        return entries((f, issue) for f, issue in every if not at_least(issue.level, self.level))

    def in_brief(self) -> "CheckedFile":
        """Enough for the overview and the status. A folder's findings would fill the memory."""
        return replace(self, findings=[entry.finding for entry in self.shown[:1]])


def worst_first(files: Iterable[CheckedFile]) -> list[CheckedFile]:
    """By their leading findings. Files that could not be read come last."""

    def rank(file: CheckedFile) -> tuple[bool, int, int, int]:
        tally = file.tally
        return bool(file.error), -tally.split - tally.consider, -tally.split, -tally.note

    return sorted(files, key=rank)
