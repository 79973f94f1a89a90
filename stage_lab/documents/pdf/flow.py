"""From lines to prose: what stands between each line and the next."""

import itertools

from stage_lab.documents.builder import ProseBuilder
from stage_lab.documents.document import Opening, PartName
from stage_lab.documents.pdf.geometry import Box
from stage_lab.documents.pdf.hyphens import Spelling
from stage_lab.documents.pdf.layout import LARGER, Line, is_full, runs_on, step
from stage_lab.german.lexicon import MONTH_NAMES


def _leading(lines: list[Line]) -> float:
    """The distance of the lines within a paragraph, in font sizes."""
    steps = sorted(s for s in map(step, lines, lines[1:]) if 0.9 < s < 2.2)
    return steps[len(steps) // 10] if steps else 1.5


class Flow:
    """`lines` are those of the body, which set the measure for all."""

    def __init__(self, builder: ProseBuilder, lines: list[Line], text_size: float) -> None:
        self.builder = builder
        self.text_size = text_size
        self.leading = _leading(lines)
        self._spelling = Spelling(word.text for line in lines for word in line.words)
        self._has_heading_tags = any(line.tag.role == "heading" for line in lines)
        self._item_indent: float | None = None
        self._cell_left: float | None = None
        self._stacked = 0

    def read(self, lines: list[Line], part: PartName | None = None) -> None:
        """A stretch that no sentence runs into or out of."""
        self._cell_left, self._stacked = None, 0
        headings = set() if part else self._headings(lines)
        pending = ""  # The last word waits, as the next line may complete it.
        above: Line | None = None
        for line, following in itertools.zip_longest(lines, lines[1:]):
            opening = self._opening(above, line, following) if above else Opening.BLOCK
            is_heading = line in headings
            if is_heading != (above in headings) or (is_heading and opening > Opening.LINE):
                opening = Opening.BLOCK
            if above:
                self._end_line(pending, above, line, opening)
            self.builder.page = line.page.number
            self.builder.part = part or ("table" if line.in_table else None)
            if opening == Opening.BLOCK:
                self._start_block(line, is_heading)
            for index, word in enumerate(line.words[:-1]):
                is_marker = index == 0 and line.has_marker and opening == Opening.BLOCK
                self.builder.add(word.text + ("\t" if is_marker else " "), bold=word.bold)
            pending, above = line.words[-1].text, line
        self.builder.add(pending)

    def _headings(self, lines: list[Line]) -> set[Line]:
        """Large type with a full stop is a sentence, and is judged like any other."""
        found = {line for line in lines if line.tag.role == "heading"}
        for size, group in itertools.groupby(lines, key=lambda line: line.size):
            alike = list(group)
            is_short = len(alike) <= 4 and not any(line.text.endswith(".") for line in alike)
            if size > LARGER * self.text_size and is_short and len(alike[0].text) > 1:
                found.update(alike)
        for above, line, below in zip([None, *lines], lines, lines[1:], strict=False):
            if line.size >= self.text_size and self._is_bold_heading(above, line, below):
                found.add(line)
        return found

    def _is_bold_heading(self, above: Line | None, line: Line, below: Line) -> bool:
        if self._has_heading_tags or line.in_table or line.has_marker or line.text[-1] in ".,:;!-":
            return False
        if above and above.page is line.page and self._is_close(above, line):
            return False
        is_over_text = not (
            below.main_word.bold or below.is_beside(line) or below.text[0].islower()
        )
        return is_over_text and all(word.bold for word in line.words)

    def _start_block(self, line: Line, is_heading: bool) -> None:
        self.builder.close_block()
        self.builder.open(Opening.HEADING if is_heading else Opening.BLOCK)
        is_item = not is_heading and (line.has_marker or line.has_bullet)
        self._item_indent = line.words[line.has_marker].box.left if is_item else None

    def _end_line(self, word: str, above: Line, line: Line, opening: Opening) -> None:
        first_part = opening < Opening.BLOCK and self._spelling.first_part(word, line.words[0].text)
        self.builder.add(first_part or word, bold=above.words[-1].bold)
        if first_part or opening == Opening.BLOCK:
            return
        if opening == Opening.LINE and is_full(above, line):
            self.builder.add(" ")
        else:
            self.builder.open(opening)
            is_far = above.page is line.page and step(above, line) > 1.9 * max(self.leading, 1.5)
            if is_far and opening == Opening.PARAGRAPH:
                self.builder.add("\n")
            if self._item_indent is not None:
                self.builder.add(" ")  # As in a text file, the rest of an item is indented.

    def _opening(self, above: Line, line: Line, following: Line | None) -> Opening:
        are_tagged = above.tag.place and line.tag.place
        if are_tagged and above.tag.cell != line.tag.cell:
            return Opening.BLOCK
        self._stacked += 1
        if above.tag.paragraph and above.tag.paragraph == line.tag.paragraph:
            return Opening.BLOCK if _starts_item(line) else Opening.LINE
        is_new_page = above.page is not line.page
        is_new_column = not is_new_page and step(above, line) < 0.5
        if is_new_column:
            stacked, self._stacked = self._stacked, 0
            is_column = stacked > 4 or line.text[0].islower()
            if line.in_table or not is_column or above.is_beside(line):
                self._cell_left = line.box.left
                return Opening.BLOCK
        if self._is_new_block(above, line, following, is_new_page or is_new_column):
            self._stacked = 0 if line.in_table else self._stacked
            return Opening.BLOCK
        if is_new_page or is_new_column:
            return Opening.LINE
        goes_on = self._is_close(above, line) or _is_interrupted(above, line)
        return Opening.LINE if goes_on else Opening.PARAGRAPH

    def _is_close(self, above: Line, line: Line) -> bool:
        return step(above, line) < 1.15 * self.leading

    def _is_new_block(self, above: Line, line: Line, following: Line | None, moved: bool) -> bool:
        if self._cell_left is not None and line.box.left < self._cell_left - line.size:
            self._cell_left, self._stacked = None, 0
            return True
        if moved and self._item_indent is not None and runs_on(above, line):
            self._item_indent = min(self._item_indent, line.box.left)
        if self._item_indent is not None and line.box.left < self._item_indent - line.size / 3:
            return True
        starts_row = following and following.is_beside(line)
        is_close = not moved and self._is_close(above, line)
        stays_in_cell = is_close and (self._cell_left is not None or above.text.endswith(","))
        if (starts_row and not stays_in_cell) or _starts_item(line):
            return True
        if above.in_table != line.in_table or abs(above.size - line.size) > 0.12 * line.size:
            return True
        has_rule = not moved and line.shapes.has_rule_between(above.box, line.box)
        return has_rule and not _is_interrupted(above, line)


def _starts_item(line: Line) -> bool:
    """A number or dash may start a wrapped line too, but then no tab follows it."""
    if line.has_bullet or not line.has_marker:
        return line.has_bullet
    marker, first = line.words[:2]
    if marker.text[0].isdecimal() and first.text.rstrip(".,!?") in MONTH_NAMES:
        return False
    is_ambiguous = marker.text[0].isalnum() or marker.text in "–—-%&+=/"
    has_tab = not first.spaced or first.box.left - marker.box.right > first.size / 2
    return has_tab or not is_ambiguous


def _is_interrupted(above: Line, line: Line) -> bool:
    """Whether a picture or a box stands between two lines of one sentence."""
    if step(above, line) < 2.2 or line.in_table or not runs_on(above, line):
        return False
    page = line.page
    between = Box(line.box.left, above.box.bottom - 1, line.limit, line.box.top + 1)
    drawn = itertools.chain(page.pictures, page.shapes, (word.box for word in page.words))
    return any(
        between.top <= box.top < box.bottom - 4
        and box.bottom <= between.bottom
        and between.shares_column(box)
        for box in drawn
    )
