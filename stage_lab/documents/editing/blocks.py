"""A document's paragraphs, headings, list items and cells, which no edit may leave."""

import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from stage_lab.documents.document import LINE_END, Document, Opening, PartName
from stage_lab.documents.editing.edits import Edit, starts_line


class Block(NamedTuple):
    """Markup keeps no runs of blanks, so the `lines` have none."""

    is_heading: bool
    part: PartName | None
    lines: tuple[str, ...]


def blocks(document: Document, edits: Sequence[Edit] = ()) -> Iterator[tuple[int, Block]]:
    """Each block as it reads after the edits, with its start before them.

    An empty line parts two blocks. Only plain paragraphs can be joined.
    """
    characters, joined = [*document.prose, ""], set[int]()
    for edit in edits:
        characters[edit.start : edit.end] = [""] * len(edit.old)
        takes_lines = all(starts_line(document.prose, at) for at in (edit.start, edit.end))
        if edit.new or not takes_lines:
            joined.update(range(edit.start + 1, edit.end + 1))
    for edit in reversed(edits):
        characters[edit.start] = edit.new + characters[edit.start]
    starts = {
        at
        for at, opening in document.openings.items()
        if opening > (Opening.PARAGRAPH if at in joined else Opening.LINE)
    }
    for start, end in itertools.pairwise([*sorted({0, *starts}), len(characters)]):
        text = re.sub("[ \t]+", " ", "".join(characters[start:end]))
        kind = document.is_heading(start), document.location(start).part
        for has_text, lines in itertools.groupby(map(str.strip, LINE_END.split(text)), bool):
            if has_text:
                yield start, Block(*kind, tuple(lines))


def stays_in_block(document: Document, edit: Edit) -> bool:
    """A sentence may run on from one plain paragraph into the next, and so may its edit."""
    passed = range(edit.start + 1, edit.end + 1)
    return all(document.openings.get(at, Opening.LINE) < Opening.BLOCK for at in passed)


def with_line_end(document: Document, edit: Edit) -> Edit:
    """Lines that are deleted go with a line end of their own block, and an empty block goes."""
    prose, start, end = document.prose, edit.start, edit.end
    if edit.new or not edit.old or not document.openings:
        return edit
    if not starts_line(prose, start):
        start += edit.old[0] == "\n"
    elif edit.old[-1] == "\n":
        end -= 1
    if not starts_line(prose, start) or prose[end : end + 1] != "\n":
        return edit
    if start and not document.openings.get(start):
        return Edit(start - 1, prose[start - 1 : end], "")
    return Edit(start, prose[start : end + 1], "")
