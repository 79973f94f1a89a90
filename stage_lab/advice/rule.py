"""What a rule is. Each is one file in `checks/`."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from stage_lab.advice.levels import Level
from stage_lab.advice.parsed import Parsed
from stage_lab.documents.document import Range
from stage_lab.german.parse import Word
from stage_lab.german.surface import Words

STATEMENTS = "statements"

Found = dict[Word, Words]
"""The words of each further statement, by the one that heads it."""


class Message(NamedTuple):
    en: str
    de: str

    def said_in(self, language: str) -> str:
        return self.de if language == "de" else self.en


class Fault(NamedTuple):
    """One place where a sentence breaks a rule. Ranges index the sentence as it is written.

    `fix` takes the place of `replaces`, or else of all from the first range to the last.
    `level` and `message` are for a case that differs from the rule's usual one.
    A fix is a suggestion, which a person accepts, unless it is `sure`: then it cannot change the
    meaning or the grammar, and `--fix` applies it.
    """

    ranges: tuple[Range, ...]
    fix: str | None = None
    replaces: Range | None = None
    level: Level | None = None
    message: Message | None = None
    sure: bool = False


@dataclass(frozen=True, kw_only=True, eq=False)
class Rule:
    """`id` is stable. `find` sees every passage, also headings and fragments.

    `pattern` is a worked example, before and after, for the faults that get no fix. Settings may
    name a whole `group`. A rule that `needs_lines` is left out for Word, OpenDocument and PDF.
    One that `yields_to_splits` is only a note in a sentence that has to be split anyway.
    One that is `about_words` judges a word without its sentence, and leaves names, addresses and
    `terms` alone.

    `examples` and `traps` are the rule's tests. An example has the words at fault in square
    brackets, and maps to the sentence with the fix, or to None if it must get none. The rule must
    find nothing in a trap. Within a level, the lowest `rank` leads.
    """

    id: str
    name: Message
    level: Level
    en: str
    de: str
    pattern: tuple[str, str]
    find: Callable[[Parsed], Iterable[Fault]] = lambda sentence: ()
    examples: Mapping[str, str | None] = field(default_factory=dict)
    traps: tuple[str, ...] = ()
    rank: int = 100
    group: str | None = None
    needs_lines: bool = False
    yields_to_splits: bool = False
    about_words: bool = False


@dataclass(frozen=True, kw_only=True, eq=False)
class Construction(Rule):
    """A way to add a statement. It is a fault only in a sentence that holds too many.

    One that `is_plain` counts whatever the model says. `rewrite` gives new sentences, or None.
    They are a suggestion, unless `is_sure` holds for the sentence.
    """

    statements: Callable[[Parsed], Found] = lambda sentence: {}
    rewrite: Callable[[Parsed], list[str] | None] = lambda sentence: None
    is_sure: Callable[[Parsed], bool] = lambda sentence: False
    is_plain: bool = False
    group: str | None = STATEMENTS
