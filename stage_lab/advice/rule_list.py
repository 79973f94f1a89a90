"""A rule described for people, from its own file."""

import re
from collections.abc import Iterator

from stage_lab.advice.rule import Message, Rule

_LONGEST_EXAMPLE = 200


def description(rule: Rule, language: str) -> Iterator[str]:
    """Its message, its worked example, what it marks with the fix, and what it leaves alone."""
    yield f"{rule.id} ({rule.level}): {rule.name.said_in(language)}"
    yield Message(rule.en, rule.de).said_in(language)
    pairs = [rule.pattern, *(p for p in rule.examples.items() if len(p[0]) < _LONGEST_EXAMPLE)]
    for before, after in pairs:
        yield f"\n  ✗ {_in_one_line(before)}" + (f"\n  ✓ {_in_one_line(after)}" if after else "")
    if rule.traps:
        yield Message("\nNot marked:", "\nDas markieren wir nicht:").said_in(language)
        yield from (f"  ✓ {_in_one_line(trap)}" for trap in rule.traps)


def _in_one_line(text: str) -> str:
    return re.sub(r"\s*\n", " ", text)
