"""Edits in a text, Markdown or HTML file. Every other byte stays."""

import bisect
import html
import itertools
import re
from collections.abc import Iterator, Sequence

from stage_lab.documents.document import LINE_END, Document, Opening, Range
from stage_lab.documents.editing.changes import Change
from stage_lab.documents.editing.edits import Edit, applied, starts_line
from stage_lab.documents.editing.source_spans import CLOSING, OPENING, source_spans

# A line break that can go without leaving half a pair of tags.
_BREAK = r"(?:[\s>\\]|<br ?/?>|</p>\s*<p\b[^>]*>)"
_BETWEEN_LINES = re.compile(rf"(?:{CLOSING})*+(?P<break>{_BREAK}++)(?:{OPENING})*+")
_MARKDOWN_SIGN = re.compile(r"[\\`*_\[\]<|~]|&(?=#?\w+;)")
_BLOCK_SIGN = re.compile(r"\n(\d+(?=[.)](?!\S))|(?=[#>+=-]))")
_PREFIX = re.compile(r"(?:[ \t>]|(?:[-*+]|\d+[.)]|\[\^\w+\]:)(?=\s))*")
_MARKDOWN_START = re.compile(rf"{_PREFIX.pattern}(?:#+ +)?")
_MARKDOWN_END = re.compile(
    r"[ \t#]*(?:(?:\r\n?|\n)(?:[=-]{2,} *(?:\r\n?|\n))?|\Z)(?P<blank>[ \t>]*(?:\r\n?|\n))?"
)
_BLANK_LINE = re.compile(r"(?:\A|\n[ \t>]*\r?\n)\Z")
_ITEM = re.compile(
    r"(?:<li\b[^>]*>(?:\s*<p\b[^>]*>)?|(?<![^\s>])(?:[-*+]|\d+[.)]) )[^|\w]*\Z", re.I
)
_HTML_START = re.compile(r"(?:\r?\n[ \t]*)?<(p|li|h[1-6]|dd|dt)\b[^>]*>\s*\Z", re.IGNORECASE)


class SourceFile:
    def __init__(self, data: bytes, document: Document) -> None:
        self._document, self._source = document, document.source
        self._marks = source_spans(document)
        self.spans = list(self._marks)
        self._line_end = found[0] if (found := LINE_END.search(self._source)) else "\n"
        self._byte_order_mark = data.decode(document.encoding).removesuffix(self._source)
        # A page without a byte above 127 may declare any charset.
        is_ascii = document.kind == "html" and data.isascii()
        self._encoding = "ascii" if is_ascii else document.encoding

    def is_item(self, offset: int) -> bool:
        """Whether the block that starts there is one of a list."""
        markup = self._source[slice(*self._gap(offset))][-500:]
        return bool(_ITEM.search(re.sub(rf"(?:{OPENING})++\Z", "", markup)))

    def with_changes(self, changes: Sequence[Change]) -> bytes | None:
        """None where the file's encoding lacks a letter."""
        has_markup = bool(self._document.pieces)
        if has_markup:
            changed = self._changed(changes)
        else:
            edits = (c.edit._replace(new=LINE_END.sub(self._line_end, c.edit.new)) for c in changes)
            changed = applied(self._source, edits)
        try:
            return (self._byte_order_mark + changed).encode(
                self._encoding, "xmlcharrefreplace" if has_markup else "strict"
            )
        except UnicodeEncodeError:
            return None

    def _changed(self, changes: Sequence[Change]) -> str:
        characters = [*self._source, ""]
        added: dict[int, str] = {}
        edges = {at for change in changes for at in (change.edit.start, change.edit.end - 1)}
        for change in changes:
            change = self._with_blanks(change, edges)
            for start, end in self._removed(change):
                characters[start:end] = [""] * (end - start)
            at = self._point(change)
            added[at] = added.get(at, "") + self._written(change, at)
        for at, text in added.items():
            characters[at] = text + characters[at]
        return "".join(characters)

    def _with_blanks(self, change: Change, taken: set[int]) -> Change:
        """Markdown's emphasis must not start or end with a blank, so that moves out of it."""
        (start, old, new), end, prose = change.edit, change.edit.end, self._document.prose
        cut = [span for span in change.near if old and span not in change.inside]
        before, after = (
            " " * (prose[at : at + 1] == " " and at not in taken and is_cut)
            for at, is_cut in (
                (start - 1, any(span.start < start < span.end <= end for span in cut)),
                (end, any(start <= span.start < end < span.end for span in cut)),
            )
        )
        return change._replace(
            edit=Edit(start - len(before), before + old + after, before + new + after),
            parts=[(before, None), *change.parts, (after, None)],
        )

    def _removed(self, change: Change) -> Iterator[Range]:
        edit, document = change.edit, self._document
        yield from document.untrimmed_ranges(edit.start, edit.end)
        for span in change.emptied:
            yield from self._marks[span]
        ends = [edit.start + found.start() for found in re.finditer("\n", edit.old)]
        if not edit.new and edit.old.endswith("\n") and starts_line(document.prose, edit.start):
            # Whole lines leave their blocks apart, and a block goes with the last of its lines.
            starts = [edit.start, *(end + 1 for end in ends if self._starts_block(end + 1))]
            ends = [end for end in ends if not self._starts_block(end + 1)]
            for start, following in itertools.pairwise(starts):
                yield self._block(start, following - 1, change)
        for end in ends:
            if gap := _BETWEEN_LINES.fullmatch(self._source, *self._gap(end)):
                yield gap.span("break") if gap.end() < len(self._source) else (0, 0)

    def _starts_block(self, offset: int) -> bool:
        is_edge = offset in (0, len(self._document.prose))
        return is_edge or self._document.openings.get(offset, Opening.LINE) > Opening.LINE

    def _block(self, start: int, end: int, change: Change) -> Range:
        """The source of a paragraph, heading or list item, if nothing but this prose is in it."""
        source, ranges = self._source, self._document.untrimmed_ranges(start, end)
        for span in change.emptied:
            ranges += self._marks[span] if start <= span.start < end else ()
        if not ranges:
            return 0, 0
        first, last = min(ranges)[0], max(ranges)[1]
        if tag := _HTML_START.search(source, max(first - 500, 0), first):
            closing = re.compile(rf"\s*</{tag[1]}>").match(source, last)
            return (tag.start(), closing.end()) if closing else (0, 0)
        line = first - self._document.place(first)[1] + 1
        rest = _MARKDOWN_END.match(source, last)
        if self._document.kind == "html" or not rest:
            return 0, 0
        if not _MARKDOWN_START.fullmatch(source, line, first):
            return 0, 0
        keeps_blank = rest["blank"] and not _BLANK_LINE.search(source, max(line - 80, 0), line)
        return line, rest.start("blank") if keeps_blank else rest.end()

    def _gap(self, offset: int) -> Range:
        """The markup between the prose before `offset` and the prose from there on."""
        pieces = self._document.pieces
        index = bisect.bisect_right(pieces, offset, key=lambda piece: piece.end)
        if index < len(pieces) and pieces[index].start < offset:
            inside = pieces[index].source_start + offset - pieces[index].start
            return inside, inside
        start = pieces[index - 1].source_end if index else pieces[0].source_start
        return start, pieces[index].source_start if index < len(pieces) else len(self._source)

    def _point(self, change: Change) -> int:
        """Where the new words go."""
        edit, prose = change.edit, self._document.prose
        goes_on = bool(edit.old) and edit.old[0] != "\n"
        leads = goes_on or (starts_line(prose, edit.start) and edit.start < len(prose))
        at = self._gap(edit.start)[leads]
        for span in change.near:
            opening, closing = self._marks[span]
            if span in change.inside:
                at = min(max(at, opening[1]), closing[0])
            elif span.start == edit.start < span.end:
                at = min(at, opening[0])
            elif span.end == edit.start or span.start < edit.start < span.end <= edit.end:
                at = max(at, closing[1])
        return at

    def _written(self, change: Change, at: int) -> str:
        """The new words as markup spells them."""
        document, text = self._document, ""
        for words, span in change.parts:
            marks = [self._source[slice(*mark)] for mark in self._marks[span]] if span else ["", ""]
            if document.kind == "html":
                text += html.escape(words, quote=False).join(marks)
            else:
                text += _MARKDOWN_SIGN.sub(r"\\\g<0>", words).join(marks)
        if document.kind == "html":
            return text.replace("\n", "<br>")
        line, start = self._source[at - document.place(at)[1] + 1 : at], change.edit.start
        prefix = found[0] if (found := _PREFIX.match(line)) else ""
        is_in_html = line[len(prefix) :].startswith("<")
        if is_in_html or document.is_heading(start) or document.location(start).part == "table":
            return text.replace("\n", "<br>")  # A new line would end the heading or the row.
        lead = "\n" * (line == prefix)
        text = _BLOCK_SIGN.sub(r"\g<0>\\", lead + re.sub(" +\n", "\n", text)).removeprefix(lead)
        indent = re.sub("[^>\t]", " ", prefix)
        return re.sub(
            "\n+",
            lambda ends: "  " * (ends[0] == "\n") + (self._line_end + indent) * len(ends[0]),
            text,
        )
