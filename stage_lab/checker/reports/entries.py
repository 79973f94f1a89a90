"""Issues as the reports for people list them, and the table by which a text is signed off."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from stage_lab.advice.levels import Level, at_least
from stage_lab.advice.rule import STATEMENTS
from stage_lab.advice.rule_book import rules
from stage_lab.checker.findings import Finding
from stage_lab.checker.issues import Issue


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


class Signed(NamedTuple):
    """A rule's row of the sign-off: its issues from the level up, and those below."""

    rule: str
    name: str
    is_checked: bool
    shown: int
    minor: int


def sign_off(
    checks: Iterable[tuple[Iterable[Finding], Iterable[str], Level]], language: str
) -> list[Signed]:
    """`checks` has each text's findings, the ids of the rules applied to it, and its level.

    A rule counts as checked only if it was applied to every text.
    """
    checked: list[set[str]] = []
    counts: Counter[tuple[str, bool]] = Counter()
    for findings, ids, level in checks:
        checked.append(set(ids))
        issues = (issue for finding in findings for issue in finding.issues_from("note"))
        counts.update((issue.rule, at_least(issue.level, level)) for issue in issues)
    everywhere = set.intersection(*checked) if checked else set()
    return [
        Signed(
            id, rule.name.said_in(language), id in everywhere, counts[id, True], counts[id, False]
        )
        for id, rule in rules().items()
    ]


def _is_about_statements(issue: Issue) -> bool:
    return rules()[issue.rule].group == STATEMENTS
