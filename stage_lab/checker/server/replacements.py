"""A fix as an editor can apply it: one stretch of its text for another, with nothing lost."""

import re
from typing import NamedTuple

from stage_lab.checker.findings import Finding
from stage_lab.checker.issues import Issue

# LibreOffice sends a field or a footnote's anchor as one of these. Written back, it is a mere
# character, so a replacement must not cover it.
_ANCHOR = re.compile("[\u200b\ufffc]")
# A Markdown heading or table row, which ends with its line.
_LINE_BOUND = re.compile(r"^[ >]*#{1,6}\s|\|")
_LINE_REACH = 5000


class Replacement(NamedTuple):
    start: int
    end: int
    text: str


def replacement(source: str, finding: Finding, issue: Issue) -> Replacement | None:
    """None where the writer has to make the change by hand."""
    if issue.fix is None or issue.replaces is None:
        return None
    (start, end), old, new = issue.replaces, source[slice(*issue.replaces)], issue.fix
    if old.rstrip(" ") != finding.replaced_by(issue):  # It holds markup.
        return None
    if "\n" in new and _is_line_bound(source, start, end):
        if re.search(r"\n\W", new):  # A list needs its lines.
            return None
        new = new.replace("\n", " ")
    olds, news = _ANCHOR.split(old), _ANCHOR.split(new)
    if len(olds) != len(news):
        return None
    changed = [index for index, part in enumerate(olds) if part != news[index]]
    if len(changed) != 1 or not olds[changed[0]]:
        return None
    start += sum(len(part) + 1 for part in olds[: changed[0]])
    return Replacement(start, start + len(olds[changed[0]]), news[changed[0]])


def _is_line_bound(source: str, start: int, end: int) -> bool:
    before = source[max(0, start - _LINE_REACH) : start].rpartition("\n")[2]
    after = source[end : end + _LINE_REACH].partition("\n")[0]
    return bool(_LINE_BOUND.search(before + source[start:end] + after))
