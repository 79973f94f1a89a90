"""The self-contained HTML report."""

from collections.abc import Sequence
from datetime import date
from pathlib import Path

import jinja2

from stage_lab.advice.levels import LEVELS
from stage_lab.checker.reports import wording
from stage_lab.checker.reports.checked_file import CheckedFile, worst_first
from stage_lab.checker.reports.entries import cards
from stage_lab.checker.reports.sign_off import sign_off
from stage_lab.checker.reports.wording import WORDING, Language

_templates = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def html_report(files: Sequence[CheckedFile], language: Language) -> str:
    """In ASCII, which survives any shell's redirection."""
    report = _templates.get_template("report.html").render(
        language=language,
        words=WORDING[language],
        files=worst_first(files),
        sign_off=sign_off(files, language),
        cards=cards,
        today=date.today(),
        levels=LEVELS,
        say=wording,
    )
    return report.encode("ascii", "xmlcharrefreplace").decode()
