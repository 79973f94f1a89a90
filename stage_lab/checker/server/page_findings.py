"""Findings as the page gets them."""

import html
from collections.abc import Callable
from typing import Any

from stage_lab.advice.rule_book import rules
from stage_lab.checker.findings import Finding
from stage_lab.checker.issues import Issue
from stage_lab.checker.reports.entries import Entry, concerns_sentence, repeat_key
from stage_lab.checker.reports.wording import Language
from stage_lab.checker.server.languages import is_foreign
from stage_lab.checker.server.page_layout import HIDDEN
from stage_lab.checker.server.replacements import Replacement, replacement
from stage_lab.documents.document import Document

_MOST_UNDERLINED = 3


def for_page(
    finding: Finding, document: Document, units: Callable[[int], int], language: Language
) -> dict[str, Any]:
    """Its issues' offsets count from the sentence's start, so that they move along with it."""
    start = units(finding.start)

    def described(issue: Issue) -> dict[str, Any]:
        if document.pieces:
            edit = _in_html(document.source, issue)
        else:
            edit = replacement(document.source, finding, issue)
        words = finding.words_of(issue).replace(HIDDEN, "")
        return issue.as_json(language) | {
            "ranges": [[units(edge) - start for edge in edges] for edges in issue.ranges],
            "replaces": [units(edge) - start for edge in edit[:2]] if edit else [],
            "replacement": edit.text if edit else None,
            "in_margin": concerns_sentence(issue) or _is_wide(issue, finding),
            "words": Entry(finding, issue).words.replace(HIDDEN, ""),
            "phrases": Entry(finding, issue).phrases,
            "repeats": repeat_key(finding, issue),
            "term": words if rules()[issue.rule].about_words else None,
        }

    return {
        "start": start,
        "end": units(finding.end),
        "wording": " ".join(finding.text.replace(HIDDEN, "").split()),
        "accepted": finding.accepted,
        "is_sentence": finding.count != 0,
        "is_foreign": is_foreign(finding.text),
        "issues": list(map(described, finding.issues)),
    }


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
