"""A document as the page's editor holds it: plain text, with marks for its layout.

The editor moves the marks along with each edit and sends those of the lines back. So a file's text
gives the same findings there as the file does.
"""

import re
from typing import Any

from pydantic import BaseModel

from stage_lab.checker.server.utf16 import utf16_offsets
from stage_lab.documents.document import LINE_END, Document, Location, Opening, line_starts
from stage_lab.documents.editing.plain_copy import with_bullets
from stage_lab.documents.editing.write_back import editable

HIDDEN = "\u2060"
"""Stands for each character of a tag. Nothing reads it, and offsets stay as they are."""
_INLINE_TAG = re.compile(
    r"</?(?:a|abbr|b|br|code|em|i|mark|small|span|strong|sub|sup|u)(?: [^<>\n]{0,500})?/?>",
    re.IGNORECASE,
)


class Line(BaseModel):
    opening: Opening = Opening.LINE
    heading: bool = False
    bold: bool = False


def for_editor(data: bytes, document: Document) -> dict[str, Any]:
    text = LINE_END.sub("\n", document.prose)
    if not document.openings:
        return {"text": text}
    text = text if document.kind else with_bullets(text)
    text = text.removesuffix("\n")  # An empty last line would belong to no block.
    units, starts = utf16_offsets(text), line_starts(text)
    file = editable(data, document) if document.kind and text else None
    lines = [
        {
            "at": units(start),
            "opening": (opening := document.openings.get(start, Opening.LINE)),
            "heading": document.is_heading(start),
            "bold": start in document.bold_lines,
            "item": bool(file and opening == Opening.BLOCK and file.is_item(start)),
        }
        for start in starts
    ]
    places, last = [], Location(None, None, None)
    for start in sorted({*starts, *(region.start for region in document.regions)}):
        if (location := document.location(start)) != last:
            places.append({"at": units(start), **location._asdict()})
        last = location
    things = [
        {"at": units(span.start), "shown": span.shown, "ends_line": span.start < span.end}
        for span in (file.spans if file else ())
        if span.shown and span.start <= len(text)
    ]
    verbatim = [[units(min(at, len(text))) for at in edges] for edges in document.verbatim]
    layout = {"lines": lines, "places": places, "things": things, "verbatim": verbatim}
    return {"text": text, "layout": layout}


def without_tags(text: str) -> str:
    """A stray tag in prose would cling to a word, and mislead the parser."""

    def hidden(tag: re.Match[str]) -> str:
        return (" " if tag[0].lower().startswith("<br") else "").ljust(len(tag[0]), HIDDEN)

    return _INLINE_TAG.sub(hidden, text)


def from_editor(text: str, lines: dict[int, Line]) -> Document:
    """`lines` is by line number, from 1. Plain text has none, and nor has a line that she added."""
    if not lines:
        return Document.plain(text)
    openings, bold_lines, above = {}, set(), Line()
    for number, start in enumerate(line_starts(text), 1):
        line = lines.get(number) or Line(heading=above.heading, bold=above.bold)
        openings[start] = line.opening
        # Edits may have taken the line that began or ended a heading.
        if line.heading != above.heading:
            openings[start] = Opening.HEADING if line.heading else Opening.BLOCK
        if line.bold:
            bold_lines.add(start)
        above = line
    return Document(text, text, openings, bold_lines=frozenset(bold_lines))
