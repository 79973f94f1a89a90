"""Collecting the prose that a reader finds among markup."""

import bisect
from collections.abc import Iterator
from contextlib import contextmanager

from stage_lab.documents.document import (
    LINE_END,
    WORD_CHARACTER,
    Document,
    Opening,
    PartName,
    Piece,
    Range,
    Region,
    line_starts,
)
from stage_lab.documents.notices import Notice


class ProseBuilder:
    """`page`, `part` and `anchor` describe the text that is added next."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.size = 0
        self.last_character = "\n"
        self.page: int | None = None
        self.part: PartName | None = None
        self.anchor: int | None = None
        self._texts: list[str] = []
        self._openings: dict[int, Opening] = {}
        self._pieces: list[Piece] = []
        self._regions = [Region(0)]
        self._line_start = 0
        self._is_bold: dict[int, bool] = {}
        self._notices: dict[str, Notice] = {}
        self._verbatim: list[Range] = []

    def add(self, text: str, origin: Range | None = None, bold: bool = False) -> None:
        """Add text within a line, or the end of the line on its own."""
        if not text:
            return
        if origin:
            self._pieces.append(Piece(self.size, self.size + len(text), *origin))
        if self._regions[-1][1:] != (self.page, self.part, self.anchor):
            self._regions.append(Region(self.size, self.page, self.part, self.anchor))
        if text == "\n":
            self._line_start = self.size + 1
        elif self._is_bold.get(self._line_start, True) and WORD_CHARACTER.search(text):
            self._is_bold[self._line_start] = bold
        self._texts.append(text)
        self.size += len(text)
        self.last_character = text[-1]

    def keep_verbatim(self, start: int) -> None:
        """Mark the text from `start` on. The mark takes in those within it."""
        del self._verbatim[bisect.bisect_left(self._verbatim, (start, start)) :]
        self._verbatim.append((start, self.size))

    def last_words(self) -> str:
        """The last few characters, enough to tell what raised ones belong to."""
        return "".join(text[-8:] for text in self._texts[-8:])[-8:]

    def add_space(self, origin: Range | None = None) -> None:
        """White space as a browser shows it: once, and never at the start of a line."""
        if self.last_character not in " \n":
            self.add(" ", origin)

    def open(self, opening: Opening) -> None:
        """Start a new line, unless the present one is still empty."""
        if self.last_character != "\n":
            self.add("\n")
        self._openings[self.size] = max(opening, self._openings.get(self.size, opening))

    def close_block(self) -> None:
        self.open(Opening.BLOCK)
        self._openings[self.size] = Opening.BLOCK  # An empty heading must not claim what follows.

    @contextmanager
    def within(self, part: PartName | None) -> Iterator[None]:
        """Text that no sentence runs into or out of. A table in a header counts as the header."""
        outer = self.part
        self.close_block()
        self.part = part if outer in (None, "table") and part else outer
        yield
        self.close_block()
        self.part = outer

    def include(self, document: Document) -> None:
        outer = self.part
        lines = LINE_END.split(document.prose)
        for start, line in zip(line_starts(document.prose), lines, strict=True):
            self.open(document.openings.get(start, Opening.LINE))
            self.part = outer or document.location(start).part
            self.add(line, bold=start in document.bold_lines)
            self.add("\n")
        self.part = outer
        for notice in document.left_out:
            self.leave_out(notice.reason, notice.place)

    def leave_out(self, reason: str, place: str = "") -> None:
        self._notices.setdefault(reason, Notice(self.name, reason, place))

    def page_at(self, offset: int) -> int | None:
        index = bisect.bisect_right(self._regions, offset, key=lambda region: region.start)
        return self._regions[index - 1].page

    def forget_pages(self) -> None:
        self._regions = [region._replace(page=None) for region in self._regions]

    def build(self, source: str | None = None) -> Document:
        """Without a source, offsets index the prose itself."""
        prose = "".join(self._texts)
        return Document(
            source=prose if source is None else source,
            prose=prose,
            openings=self._openings,
            pieces=self._pieces,
            bold_lines=frozenset(start for start, bold in self._is_bold.items() if bold),
            regions=self._regions,
            left_out=tuple(self._notices.values()),
            name=self.name,
            verbatim=self._verbatim,
        )
