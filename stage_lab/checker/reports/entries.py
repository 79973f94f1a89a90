"""Issues as the reports for people list them: a card for each sentence, with an entry for each."""

import itertools
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from stage_lab.advice.levels import Level
from stage_lab.advice.rule import STATEMENTS
from stage_lab.advice.rule_book import rules
from stage_lab.checker.findings import Finding
from stage_lab.checker.issues import Issue
from stage_lab.support.text.words import letters

_ABOUT_THE_SENTENCE = ("long_sentence", "sentence_per_line")


class Entry(NamedTuple):
    """An issue, and how many more places have the same words and get the same advice."""

    finding: Finding
    issue: Issue
    repeats: int = 0

    @property
    def leads_statements(self) -> bool:
        """Whether this is the sentence's weightiest issue about its statements."""
        return self.issue is next(filter(_is_about_statements, self.finding.issues), None)

    @property
    def phrases(self) -> tuple[str, ...]:
        """The model's statements, where they help: they are whole, and there is no fix."""
        are_whole = not any("…" in phrase for phrase in self.finding.phrases)
        helps = self.leads_statements and are_whole and not self.issue.fix
        return self.finding.phrases if helps else ()

    @property
    def words(self) -> str:
        """Those at fault, unless they are the whole sentence."""
        words = self.finding.words_of(self.issue)
        is_all = concerns_sentence(self.issue) and letters(words) == letters(self.finding.text)
        return "" if is_all else words

    @property
    def offer(self) -> str | None:
        """The fix, within its sentence where it says little alone."""
        if self.issue.fix and not concerns_sentence(self.issue):
            return self.issue.fix
        return self.issue.applied_to(self.finding.text)


class Card(NamedTuple):
    """A sentence with its entries, the weightiest first."""

    finding: Finding
    entries: list[Entry]

    @property
    def margin(self) -> Level | None:
        """The level of what concerns the whole sentence."""
        return next((e.issue.level for e in self.entries if concerns_sentence(e.issue)), None)

    def stretches(self) -> Iterator[tuple[str, list[Level]]]:
        """The sentence in pieces, each with the levels of the issues that underline it."""
        text = self.finding.text
        issues = [entry.issue for entry in self.entries if not concerns_sentence(entry.issue)]
        marks = [(start, end, issue.level) for issue in issues for start, end in issue.marks]
        cuts = sorted({0, len(text), *(edge for mark in marks for edge in mark[:2])})
        for left, right in itertools.pairwise(cuts):
            yield text[left:right], [level for start, end, level in marks if start <= left < end]


def concerns_sentence(issue: Issue) -> bool:
    """Whether it is marked in the margin. Only the words of the other issues are underlined."""
    return _is_about_statements(issue) or issue.rule in _ABOUT_THE_SENTENCE


def repeat_key(finding: Finding, issue: Issue) -> str | None:
    """The same for issues that are shown as one. Each sentence to split stands by itself."""
    if _is_about_statements(issue):
        return None
    return f"{issue.rule}|{issue.level}|{finding.words_of(issue)}|{issue.fix}".casefold()


def entries(issues: Iterable[tuple[Finding, Issue]]) -> list[Entry]:
    """A repeated word once, at its first place."""
    found: dict[str | int, Entry] = {}
    for number, (finding, issue) in enumerate(issues):
        key = repeat_key(finding, issue) or number
        first = found.get(key)
        found[key] = first._replace(repeats=first.repeats + 1) if first else Entry(finding, issue)
    return list(found.values())


def cards(entries: Iterable[Entry]) -> dict[int, Card]:
    """Those of one text, by where their sentence starts."""
    found: dict[int, Card] = {}
    for entry in entries:
        found.setdefault(entry.finding.offset, Card(entry.finding, [])).entries.append(entry)
    return found


def _is_about_statements(issue: Issue) -> bool:
    return rules()[issue.rule].group == STATEMENTS
