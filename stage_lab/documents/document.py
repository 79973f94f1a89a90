"""A writer's document: its prose, its layout, and the way back to the user's own text."""

import bisect
import itertools
import re
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from typing import Literal, NamedTuple

from stage_lab.documents.notices import Notice

Range = tuple[int, int]
"""The start and end of some characters, as in a slice."""

PartName = Literal["table", "header", "footer", "note", "text box"]

LINE_END = re.compile(r"\r\n?|\n")
WORD_CHARACTER = re.compile(r"[^\W_]")
_HEADING_LENGTH = 200


class Opening(IntEnum):
    """What a line starts. The higher the value, the more it parts the line from the last."""

    LINE = 0
    PARAGRAPH = 1  # Writers press Enter within a sentence, so one may run on.
    BLOCK = 2  # A list item, a table cell, or what follows one. No sentence runs on.
    HEADING = 3  # A block that is listed but not judged.


class Piece(NamedTuple):
    """Prose from `start` to `end` that stands for the source between the other two."""

    start: int
    end: int
    source_start: int
    source_end: int


class Region(NamedTuple):
    """The prose from `start` on. A note's `anchor` is where the prose refers to it."""

    start: int
    page: int | None = None
    part: PartName | None = None
    anchor: int | None = None


class Location(NamedTuple):
    """Where a person finds some words. Each field is None where it is unknown."""

    page: int | None
    heading: str | None
    part: PartName | None


@dataclass(frozen=True)
class Document:
    """`prose` is `source` without markup. Without `pieces`, the two are the same text.

    `openings` and `bold_lines` name lines by where they start in the prose. With an `excerpt`,
    only that stretch of the prose is checked, and the rest is its context. Only a document with a
    `kind` can take edits back; `encoding` is that of its file. `verbatim` has, in order, the
    stretches of prose that the markup calls a quotation, a link's target or another language.
    """

    source: str
    prose: str
    openings: dict[int, Opening] = field(default_factory=dict)
    pieces: list[Piece] = field(default_factory=list)
    bold_lines: frozenset[int] = frozenset()
    regions: list[Region] = field(default_factory=list)
    left_out: tuple[Notice, ...] = ()
    name: str = ""
    excerpt: Range | None = None
    kind: Literal["text", "markdown", "html", "word"] | None = field(default=None, compare=False)
    encoding: str = field(default="utf-8", compare=False)
    verbatim: list[Range] = field(default_factory=list, compare=False)

    @classmethod
    def plain(cls, text: str, name: str = "") -> "Document":
        return cls(text, text, name=name)

    @property
    def notices(self) -> tuple[Notice, ...]:
        """What a person would see but the prose lacks, and whether there is no text at all."""
        if WORD_CHARACTER.search(self.prose):
            return self.left_out
        return (Notice(self.name, "no_text"), *self.left_out)

    def location(self, offset: int) -> Location:
        """The page, the heading above and the part, for an offset in the prose."""
        region = self._region(offset)
        if region.anchor is not None:
            return self.location(region.anchor)._replace(part=region.part)
        above = bisect.bisect_right(self._headings, offset, key=lambda heading: heading[0])
        has_heading = above and region.part not in ("header", "footer", "note")
        heading = self._headings[above - 1][1] if has_heading else None
        return Location(region.page, heading, region.part)

    def source_ranges(self, start: int, end: int) -> list[Range]:
        """Where a stretch of prose stands in the source. Markup within it parts the ranges."""
        if not self.pieces:
            return [(start, end)]
        ranges = self.untrimmed_ranges(start, end)
        return [_trimmed(self.source, *r) for r in ranges if self.source[slice(*r)].strip()]

    def untrimmed_ranges(self, start: int, end: int) -> list[Range]:
        """The same with the blanks at their edges, for a document with markup."""
        if start == end:
            return []
        first = bisect.bisect_right(self.pieces, start, key=lambda piece: piece.end)
        last = bisect.bisect_left(self.pieces, end, key=lambda piece: piece.start)
        ranges: list[Range] = []
        for piece in self.pieces[first:last]:
            left, right = piece.source_start, piece.source_end
            if right - left == piece.end - piece.start:  # Otherwise indivisible, like "&uuml;".
                left += max(0, start - piece.start)
                right -= max(0, piece.end - end)
            if ranges and ranges[-1][1] == left:
                left = ranges.pop()[0]
            ranges.append((left, right))
        return ranges

    def is_heading(self, offset: int) -> bool:
        """Whether an offset in the prose lies in a heading, or at its end."""
        index = bisect.bisect_right(self._blocks, offset)
        return index > 0 and self.openings[self._blocks[index - 1]] == Opening.HEADING

    def place(self, offset: int) -> tuple[int, int]:
        """The line and column of an offset in the source, both from 1."""
        line = bisect.bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1

    def _region(self, offset: int) -> Region:
        index = bisect.bisect_right(self.regions, offset, key=lambda region: region.start)
        return self.regions[index - 1] if index else Region(0)

    @cached_property
    def _blocks(self) -> list[int]:
        return sorted(at for at, opening in self.openings.items() if opening >= Opening.BLOCK)

    @cached_property
    def _headings(self) -> list[tuple[int, str]]:
        return [
            (start, " ".join(self.prose[start:end].replace("\u00ad", "").split())[:_HEADING_LENGTH])
            for start, end in itertools.pairwise([*self._blocks, len(self.prose)])
            if self.openings[start] == Opening.HEADING
            and self._region(start).part in (None, "table")
            and WORD_CHARACTER.search(self.prose, start, end)
        ]

    @cached_property
    def _line_starts(self) -> list[int]:
        return line_starts(self.source)


def line_starts(text: str) -> list[int]:
    return [0, *(match.end() for match in LINE_END.finditer(text))]


def _trimmed(text: str, start: int, end: int) -> Range:
    part = text[start:end]
    return end - len(part.lstrip()), start + len(part.rstrip())
