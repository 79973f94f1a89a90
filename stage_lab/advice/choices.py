"""What an organisation has decided about its texts, as the rules read it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from stage_lab.advice.levels import Level
from stage_lab.advice.terms import Terms
from stage_lab.documents.sentences.spelling import corpus_spelling


@dataclass(frozen=True)
class Choices:
    """`level` is the least that reports show and that fails a check; None means `consider`.

    `terms` raise no issue, and a sentence in `accepted` is marked as accepted. `select` and
    `ignore` name rules or their group; `levels` gives a rule another level. `separator` joins the
    parts of a long word, and None follows the document. `replacements` maps words to plain ones.
    """

    level: Level | None = None
    terms: tuple[str, ...] = ()
    accepted: tuple[str, ...] = ()
    select: tuple[str, ...] | None = None
    ignore: tuple[str, ...] = ()
    levels: Mapping[str, Level] = field(default_factory=dict, hash=False)
    max_statements: int = 1
    max_words: int = 12
    max_letters: int = 15
    separator: str | None = None
    replacements: Mapping[str, str] = field(default_factory=dict, hash=False)

    def accepts(self, sentence: str) -> bool:
        return bool(self.accepted) and _wording(sentence) in self._accepted

    @cached_property
    def known_terms(self) -> Terms:
        return Terms(self.terms)

    @cached_property
    def _accepted(self) -> frozenset[str]:
        return frozenset(map(_wording, self.accepted))


def _wording(sentence: str) -> str:
    """The same whatever the line breaks, hyphens, kind of quotes, letter case and full stop."""
    spelt = "".join(map(corpus_spelling, sentence.split())).casefold()
    return "".join(c for c in spelt if c.isalnum() or c in ",;:?()")
