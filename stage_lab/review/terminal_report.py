"""Findings as a person reads them in a terminal."""

import re

from rich.text import Text

from stage_lab.review.findings import Finding, Summary
from stage_lab.review.wording import Language, summary_line, verdict

COLOURS = ("cyan", "yellow", "magenta", "green", "bright_blue", "red")
EXCERPT = 100

# A document must not be able to steer the terminal or turn the line around.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def one_line(text: str) -> str:
    return _CONTROLS.sub("", re.sub(r"[^\S\x1f]+", " ", text))


def finding_text(name: str, finding: Finding, language: Language) -> Text:
    text = Text()
    text.append(f"{one_line(name)}:{finding.line}:{finding.column}:", "bold")
    text.append(f" {verdict(finding, language)}\n    ")
    if finding.count is None:
        return text.append(f"{one_line(finding.text[:EXCERPT])} …")
    for part in finding.parts:
        text.append(one_line(part.text), _colour(part.statements[0]) if part.statements else "")
    for number, words in enumerate(finding.statement_texts(), 1):
        text.append(f"\n    [{number}] {one_line(words)}", _colour(number))
    return text


def summary_text(name: str, summary: Summary, language: Language) -> Text:
    return Text.assemble((f"{one_line(name)}:", "bold"), " ", summary_line(summary, language))


def _colour(number: int) -> str:
    return COLOURS[(number - 1) % len(COLOURS)]
