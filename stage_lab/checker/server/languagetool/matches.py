"""Findings as LanguageTool's matches."""

import re
from typing import Any

from stage_lab.advice.levels import Level, at_least
from stage_lab.advice.rule_book import rules
from stage_lab.checker.findings import Finding
from stage_lab.checker.issues import extent
from stage_lab.checker.reports.wording import WORDING, Language, example, level_name
from stage_lab.checker.server.languagetool.question import Question
from stage_lab.checker.server.replacements import replacement
from stage_lab.checker.server.utf16 import utf16_offsets

CATEGORY = "STYLE"  # Clients choose the underline's colour by it.
CONTEXT_CHARACTERS = 40


def matches(question: Question, findings: list[Finding], level: Level) -> list[dict[str, Any]]:
    source = question.document.source
    units = utf16_offsets(source)
    language: Language = "en" if question.fields.get("motherTongue", "")[:2] == "en" else "de"
    if question.fields.get("level") == "picky":
        level = "note"
    found: list[dict[str, Any]] = []
    for finding, issue in ((f, issue) for f in findings for issue in f.issues_from("note")):
        rule, id = rules()[issue.rule], f"STAGE_LAB_{issue.rule}".upper()
        is_shown = at_least(issue.level, level) or question.asks_for(id)
        if not (is_shown and question.wants(id, CATEGORY, rule.about_words)):
            continue
        # A client replaces the whole stretch that it marks.
        edit = replacement(source, finding, issue)
        start, end = (edit.start, edit.end) if edit else extent(issue.ranges)
        message = issue.explain(language)
        if not edit:
            message += f" {WORDING[language]['example']}: {example(issue)}"
        left = max(0, start - CONTEXT_CHARACTERS)
        length = units(end) - units(start)
        found.append(
            {
                "message": message,
                "shortMessage": f"Leichte Sprache: {level_name(issue.level, language)}",
                "offset": units(start),
                "length": length,
                "replacements": [{"value": edit.text}] if edit else [],
                "context": {
                    "text": re.sub("[\r\n]", " ", source[left : end + CONTEXT_CHARACTERS]),
                    "offset": units(start) - units(left),
                    "length": length,
                },
                "sentence": finding.text,
                "type": {"typeName": "Hint"},
                "rule": {
                    "id": id,
                    "description": rule.name.said_in(language),
                    "issueType": "style",
                    "category": {"id": CATEGORY, "name": "Leichte Sprache"},
                },
                "ignoreForIncompleteSentence": False,
                "contextForSureMatch": 0,
            }
        )
    return sorted(found, key=lambda match: match["offset"])
