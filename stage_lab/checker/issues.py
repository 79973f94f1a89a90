"""One place where a sentence breaks a rule."""

import re
from dataclasses import dataclass, field, fields
from typing import Any

from pydantic.json_schema import SkipJsonSchema

from stage_lab.advice.levels import Level
from stage_lab.advice.rule import Fault, Message, Rule
from stage_lab.advice.rule_book import rules
from stage_lab.documents.document import Range
from stage_lab.documents.sentences.reading import Reading

_BLANKS = re.compile(" +")


@dataclass(frozen=True)
class Issue:
    """`ranges` are those of the words at fault, in the user's own text. `message` is English.

    `fix` takes the place of the range `replaces`; both are None where there is none. A fix that
    is `sure` cannot change meaning or grammar. Any other is a suggestion for a person to accept.
    `marks` and `edit` are `ranges` and `replaces` again, as offsets into the finding's `text`.

    >>> from stage_lab import load
    >>> [issue.rule for issue in load().analyze("Anna liest, weil es regnet.")[0].issues]
    ['subordinate']
    """

    rule: str
    level: Level
    ranges: tuple[Range, ...]
    message: str
    fix: str | None
    replaces: Range | None
    german: SkipJsonSchema[str] = field(repr=False)
    marks: SkipJsonSchema[tuple[Range, ...]] = field(repr=False)
    edit: SkipJsonSchema[Range | None] = field(repr=False)
    sure: bool = False

    @classmethod
    def of(cls, rule: Rule, fault: Fault, reading: Reading) -> "Issue":
        message, marks = fault.message or Message(rule.en, rule.de), fault.ranges
        level, ranges = fault.level or rule.level, reading.in_source(marks)
        fix, edit, sure = fault.fix, fault.replaces, fault.sure
        replaces = extent(reading.in_source([edit])) if edit else None
        if replaces and fix and fix.endswith("\n"):  # Else the next line would open with a blank.
            blanks = _BLANKS.match(reading.document.source, replaces[1])
            replaces = replaces[0], blanks.end() if blanks else replaces[1]
        return cls(rule.id, level, ranges, message.en, fix, replaces, message.de, marks, edit, sure)

    def explain(self, language: str) -> str:
        """The message in "en" or "de"."""
        return self.german if language == "de" else self.message

    @property
    def pattern(self) -> tuple[str, str]:
        """The rule's worked example, before and after."""
        return rules()[self.rule].pattern

    def applied_to(self, text: str) -> str | None:
        """The finding's `text` with the fix."""
        return f"{text[: self.edit[0]]}{self.fix}{text[self.edit[1] :]}" if self.edit else None

    def as_json(self, language: str = "en") -> dict[str, Any]:
        return shown_fields(self) | {"message": self.explain(language)}


def extent(ranges: tuple[Range, ...]) -> Range:
    return ranges[0][0], ranges[-1][1]


def shown_fields(record: Any) -> dict[str, Any]:
    """Those of a dataclass that its repr shows. The others only serve the reports."""
    return {each.name: getattr(record, each.name) for each in fields(record) if each.repr}
