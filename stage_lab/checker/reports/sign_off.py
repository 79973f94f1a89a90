"""The table by which a text is signed off: what each rule found, and what kept it from more."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from stage_lab.advice.levels import at_least
from stage_lab.advice.rule import Construction, Rule
from stage_lab.advice.rule_book import in_force, rules
from stage_lab.advice.settings import Settings
from stage_lab.checker.reports.checked_file import CheckedFile
from stage_lab.checker.reports.wording import WORDING, Language

_LIMITS = {"long_sentence": "max_words", "long_word": "max_letters"}


class Signed(NamedTuple):
    """A rule's row: its issues from the level up, and those below.

    `caveats` say why the text may break the rule more often than that.
    """

    rule: str
    name: str
    is_off: bool
    caveats: list[str]
    shown: int
    minor: int


def raised_limit(rule: Rule, settings: Settings, language: Language) -> str | None:
    """As in "up to 3 statements allowed", if the settings let more pass than the default does."""
    key = "max_statements" if isinstance(rule, Construction) else _LIMITS.get(rule.id)
    if key and getattr(settings, key) > getattr(Settings, key):
        return WORDING[language][key].format(count=getattr(settings, key))
    return None


def sign_off(files: Sequence[CheckedFile], language: Language) -> list[Signed]:
    """Rules that were switched off come first, and then those with a caveat."""
    words, files = WORDING[language], [file for file in files if file.is_checked]
    counts = Counter(
        (issue.rule, "accepted" if finding.accepted else at_least(issue.level, file.level))
        for file in files
        for finding in file.findings
        for issue in finding.issues
    )

    def row(rule: Rule) -> Signed:
        applied = [file for file in files if rule in in_force(file.settings, file.name)]
        accepted = counts[rule.id, "accepted"]
        caveats = [
            len(applied) < len(files) and words["partly_checked"],
            *dict.fromkeys(raised_limit(rule, file.settings, language) for file in applied),
            accepted and words["in_accepted"].format(count=accepted),
        ]
        return Signed(
            rule.id,
            rule.name.said_in(language),
            not applied,
            [caveat for caveat in caveats if caveat] if applied else [words["not_checked"]],
            counts[rule.id, True],
            counts[rule.id, False],
        )

    return sorted(map(row, rules().values()), key=lambda row: (not row.is_off, not row.caveats))
