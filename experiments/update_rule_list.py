"""Write docs/rule-list.md from the rules' own files."""

from pathlib import Path

from stage_lab.advice.rule_book import rules

PAGE = Path(__file__).parents[1] / "docs/rule-list.md"
HEAD = """# The checker's rules

`python experiments/update_rule_list.py` makes this page from the rules' own files. `stage-lab
rules ID` shows more examples of one rule, and what it leaves alone. The level is a rule's usual
one; a milder case can be a `note`. The id `statements` stands for all rules of that group.
[Levels and settings](checker.md#levels) explains how to choose rules.

| Id | Group | Level | Message | Before | After |
|---|---|---|---|---|---|
"""


def page():
    rows = ([f"`{r.id}`", r.group or "", r.level, r.en, *r.pattern] for r in rules().values())
    return HEAD + "".join(f"| {' | '.join(row)} |".replace("\n", "<br>") + "\n" for row in rows)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
