"""Findings as the page gets them."""

import html
from typing import Any

from stage_lab.advice.rule_book import rules
from stage_lab.checker.findings import Finding
from stage_lab.checker.issues import Issue
from stage_lab.checker.reports.entries import Entry, concerns_sentence, repeat_key
from stage_lab.checker.server.languages import is_foreign
from stage_lab.checker.server.page_layout import HIDDEN
from stage_lab.checker.server.page_requests import EditorText
from stage_lab.checker.server.replacements import Replacement, replacement
from stage_lab.checker.server.utf16 import utf16_offsets
from stage_lab.documents.document import Document

_MOST_UNDERLINED = 3


def for_page(findings: list[Finding], document: Document, sent: EditorText) -> list[dict[str, Any]]:
    """An issue's offsets count from its sentence's start, so that they move along with it."""
    units, dropped = utf16_offsets(sent.text), len(sent.text) - len(document.source)

    def described(finding: Finding, issue: Issue) -> dict[str, Any]:
        if document.pieces:
            edit = _in_html(document.source, issue)
        else:
            edit = replacement(document.source, finding, issue)
        start, entry = units(finding.start + dropped), Entry(finding, issue)
        words = finding.words_of(issue).replace(HIDDEN, "")
        return issue.as_json(sent.language) | {
            "ranges": [[units(at + dropped) - start for at in edges] for edges in issue.ranges],
            "replaces": [units(at + dropped) - start for at in edit[:2]] if edit else [],
            "replacement": edit.text if edit else None,
            "in_margin": concerns_sentence(issue) or _is_wide(issue, finding),
            "words": entry.words.replace(HIDDEN, ""),
            "phrases": entry.phrases,
            "repeats": repeat_key(finding, issue),
            "term": words if rules()[issue.rule].about_words else None,
        }

    return [
        {
            "start": units(finding.start + dropped),
            "end": units(finding.end + dropped),
            "wording": " ".join(finding.text.replace(HIDDEN, "").split()),
            "accepted": finding.accepted,
            "is_sentence": finding.count != 0,
            "is_foreign": is_foreign(finding.text),
            "issues": [described(finding, issue) for issue in finding.issues],
        }
        for finding in findings
    ]


def _is_wide(issue: Issue, finding: Finding) -> bool:
    """Whether its underline would hide another, or run over more than a few words."""
    others = [m for other in finding.issues if not concerns_sentence(other) for m in other.marks]
    return any(
        len(finding.text[start:end].split()) > _MOST_UNDERLINED
        or any(start <= a and b <= end and b - a < end - start for a, b in others)
        for start, end in issue.marks
    )


def _in_html(source: str, issue: Issue) -> Replacement | None:
    """Replacing a stretch with a tag in it would lose a link, or leave half of one."""
    if issue.fix is None or issue.replaces is None or "<" in source[slice(*issue.replaces)]:
        return None
    escaped = html.escape(issue.fix, quote=False).replace("\u00a0", "&nbsp;")
    return Replacement(*issue.replaces, escaped.replace("\n", "<br>\n"))
