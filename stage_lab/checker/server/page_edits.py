"""The editor's edits as those of a file's prose."""

import itertools
import re

from stage_lab.checker.server.page_requests import EditedFile
from stage_lab.documents.document import LINE_END, Document, Opening, line_starts
from stage_lab.documents.editing.edits import WORD, Edit, applied, trimmed

_SENTENCE_END = re.compile(r"[.!?:]\s|\n\s*\n")
# The editor takes "\r\n" for one character, and an emoji for two.
_UNIT = re.compile(r"\r\n|(?=[\U00010000-\U0010ffff])|.", re.DOTALL)


def edits_of(document: Document, sent: EditedFile) -> list[Edit] | None:
    """One for each edited sentence, as half of its changes could garble it.

    None where the editor's text does not come from this prose.
    """
    prose = document.prose
    places = [*(unit.start() for unit in _UNIT.finditer(prose)), len(prose)]
    edits = [
        Edit(places[start], prose[places[start] : places[end]], new)
        for start, end, new in sent.edits
        if start <= end < len(places)
    ]
    if LINE_END.sub("\n", applied(prose, edits)).rstrip("\n") != sent.text.rstrip("\n"):
        return _line_by_line(document, sent)
    whole = (_with_whole_words(edit, prose) for edit in _by_sentence(document, edits))
    return [edit for edit in whole if edit.old != edit.new]


def _by_sentence(document: Document, edits: list[Edit]) -> list[Edit]:
    found: list[Edit] = []
    for edit in sorted(edits):
        if found and _belong_together(document, first := found[-1], edit):
            between = document.prose[found.pop().end : edit.start]
            edit = Edit(first.start, first.old + between + edit.old, first.new + between + edit.new)
        found.append(edit)
    return found


def _belong_together(document: Document, first: Edit, second: Edit) -> bool:
    passed = range(first.end + 1, second.start + 1)
    opens = max((document.openings.get(at, Opening.LINE) for at in passed), default=Opening.LINE)
    between = document.prose[first.end : second.start]
    if between == "\n" and not first.new and not second.new:  # Each would take that line end.
        return opens < Opening.BLOCK
    return not opens and not _SENTENCE_END.search(first.old[-1:] + between)


def _with_whole_words(edit: Edit, prose: str) -> Edit:
    start, end = edit.start, edit.end
    before, after = prose[start - 1 : start], prose[end : end + 1]
    if any(WORD.match((text + after)[:1]) for text in (edit.old, edit.new)):
        while start and WORD.match(prose[start - 1]):
            start -= 1
    if any(WORD.match((before + text)[-1:]) for text in (edit.old, edit.new)):
        end = rest.end() if (rest := WORD.match(prose, end)) else end
    new = prose[start : edit.start] + edit.new + prose[edit.end : end]
    return Edit(start, prose[start:end], new)


def _line_by_line(document: Document, sent: EditedFile) -> list[Edit] | None:
    """Drafts of 000d900 and earlier hold no edits, but a mark for each line of the file."""
    if not document.openings:
        return [trimmed(Edit(0, document.prose, sent.text))]
    lines, numbers = sent.text.split("\n"), sorted(sent.lines)
    starts, old = line_starts(document.prose), LINE_END.split(document.prose)
    if len(numbers) != len(old):
        return None
    new = (
        "\n".join(lines[a - 1 : b - 1])
        for a, b in itertools.pairwise([1, *numbers[1:], len(lines) + 1])
    )
    return [Edit(*edit) for edit in zip(starts, old, new, strict=True) if edit[1] != edit[2]]
