"""The self-contained HTML report, and the templates that it shares with the page."""

from collections.abc import Sequence
from pathlib import Path

import jinja2

from stage_lab.review.findings import Finding, Summary
from stage_lab.review.wording import WORDING, Language, summary_line, verdict

STATIC = Path(__file__).with_name("static")

_templates = jinja2.Environment(
    loader=jinja2.FileSystemLoader([Path(__file__).with_name("templates"), STATIC]),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def render(template: str, language: Language, **values: object) -> str:
    return _templates.get_template(template).render(
        language=language,
        words=WORDING[language],
        verdict=lambda finding: verdict(finding, language),
        summary=lambda findings: summary_line(Summary.of(findings), language),
        **values,
    )


def html_report(
    documents: Sequence[tuple[str, list[Finding]]], errors: Sequence[str], language: Language
) -> str:
    """In ASCII, which survives any shell's redirection."""
    report = render("report.html", language, documents=documents, errors=errors)
    return report.encode("ascii", "xmlcharrefreplace").decode()
