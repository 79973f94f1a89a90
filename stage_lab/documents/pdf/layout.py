"""From the words of a page to its lines, in reading order.

Offices draw their text in the order in which it is read, so that order is kept where it can be.
"""

import bisect
import itertools
import re
import statistics
from collections import defaultdict

from stage_lab.documents.pdf import spacing
from stage_lab.documents.pdf.geometry import Bands, Box, grouped
from stage_lab.documents.pdf.pages import Page
from stage_lab.documents.pdf.words import Word

_MARKER = re.compile(r"[^\w\"„“(§€]|o|\(?(\d{1,2}|[a-z])[.)]")
_ITALIC = re.compile(r"Italic|Oblique|Kursiv|-(Bold|Light)?It$", re.IGNORECASE)
_CLOSED = re.compile(r"[.!?][“”«»\")]?$")
_GUTTER = 36
LARGER = 1.07
"""Type that is more than so many times the size of other type stands out from it."""


class Line:
    """Words side by side in one column or cell. `limit` is how far right they could reach."""

    def __init__(self, words: list[Word], page: Page, shapes: "Shapes") -> None:
        self.words, self.page, self.shapes = words, page, shapes
        self.text = " ".join(word.text for word in words)
        self.main_word = main = max(words, key=lambda word: len(word.text))
        self.box = Box(words[0].box.left, main.box.top, words[-1].box.right, main.box.bottom)
        self.size, self.tag = main.size, words[-1].tag
        self.has_bullet = shapes.has_bullet(words[0])
        self.in_table = self.has_neighbour = False
        self.limit = page.box.right

    @property
    def has_marker(self) -> bool:
        return len(self.words) > 1 and bool(_MARKER.fullmatch(self.words[0].text))

    @property
    def is_italic(self) -> bool:
        return all(_ITALIC.search(word.font) for word in self.words)

    @property
    def is_open(self) -> bool:
        return not _CLOSED.search(self.text)

    @property
    def starts_in_lower_case(self) -> bool:
        """With a word, and no address or letter of a list."""
        first = self.words[0].text.rstrip(".,!?")
        return first.isalpha() and first.islower() and not self.has_marker

    def is_beside(self, other: "Line") -> bool:
        return self.page is other.page and self.box.is_level_with(other.box)


def step(above: Line, line: Line) -> float:
    """The distance between two lines, in font sizes."""
    return (line.box.middle - above.box.middle) / max(line.size, above.size)


def is_full(above: Line, line: Line) -> bool:
    """Whether the program broke the line, because the next word did not fit."""
    return above.box.right + above.size / 4 + line.words[0].box.width > above.limit


def runs_on(above: Line, line: Line) -> bool:
    """Whether something other than their distance says that two lines share a sentence."""
    ends_within = above.text[-1] in ",-" or above.words[-1].text.islower()
    return above.is_open and (ends_within or line.starts_in_lower_case or is_full(above, line))


class Shapes:
    """The rules of tables, and bullets that are drawn rather than typed."""

    def __init__(self, page: Page) -> None:
        thin = (box for box in page.shapes if min(box.width, box.height) < 8)
        self._at = Bands(page.box, ((box, box) for box in thin)).at

    def uprights(self, box: Box) -> list[float]:
        """Where vertical rules cross the line through `box`."""
        shapes = self._at(box.middle)
        return sorted(s.left for s in shapes if s.top <= box.top + 3 and s.bottom >= box.bottom - 3)

    def has_rule_between(self, above: Box, below: Box) -> bool:
        """An underline is no rule: it lies within the line above."""
        return any(
            above.bottom - 0.5 <= s.middle <= below.top + 1 and s.left < below.left + 1 < s.right
            for height in (above.bottom, (above.bottom + below.top) / 2, below.top)
            for s in self._at(height)
        )

    def has_bullet(self, word: Word) -> bool:
        return any(
            word.box.top < s.top < s.bottom < word.box.bottom
            and 0 < word.box.left - s.right < 2 * word.size
            and 0.15 * word.size < s.right - s.left < 0.6 * word.size
            for s in self._at(word.box.middle)
        )


def page_lines(page: Page) -> list[Line]:
    shapes, has_blanks = Shapes(page), spacing.writes_blanks(page.words)
    words = spacing.without_letter_spacing(page.words, has_blanks)
    aligned = _aligned_words(words) if has_blanks else set()
    pieces: list[list[Word]] = []
    for word in words:
        # An office draws each cell on its own, so a wide gap within a run is justified type.
        is_same_run = pieces and page.is_in_order and has_blanks and pieces[-1][-1].run == word.run
        if is_same_run or (pieces and _continues(pieces[-1], word, shapes, word.box in aligned)):
            spacing.append(pieces[-1], word, has_blanks)
        else:
            pieces.append([word])
    lines = [Line(words, page, shapes) for words in pieces]
    _find_limits(lines, page, shapes)
    if page.is_in_order:
        return lines
    is_tagged = 2 * sum(bool(line.tag.place) for line in lines) > len(lines)
    return _by_tags(lines) if is_tagged else _by_columns(lines)


def _find_limits(lines: list[Line], page: Page, shapes: Shapes) -> None:
    downwards = sorted(lines, key=lambda line: line.box.middle)
    heights = [line.box.middle for line in downwards]
    rights = sorted(line.box.right for line in lines)
    left = min((line.box.left for line in lines), default=0)
    margin = max([page.box.right - (left - page.box.left), *rights[-1:]])
    for line in lines:
        box, size = line.box, line.words[0].size
        rules = shapes.uprights(box)
        walls = [x for x in rules if x >= box.right - 1]
        first, last = (bisect.bisect(heights, box.middle + d * size) for d in (-1.5, 1.5))
        neighbours = [o.box.left for o in downwards[first:last] if o.box.left > box.right + size]
        if neighbours:  # The column is as wide as its longest line, or ends at the usual gutter.
            gutter = min(neighbours)
            longest = rights[bisect.bisect(rights, gutter) - 1]
            neighbours = [min(gutter - 3, max(longest, gutter - _GUTTER))]
        is_ruled = len(rules) > 2 and rules[0] <= box.left and bool(walls)
        line.in_table = is_ruled or line.tag.role == "table"
        line.has_neighbour = bool(neighbours)
        line.limit = min([margin, *(x - 3 for x in walls), *neighbours])


def carry_columns_on(pages: list[list[Line]]) -> None:
    """A column stays as narrow where the one beside it has ended, and on the last page."""
    limits: dict[int, float] = {}
    for lines in pages:
        columns: dict[int, list[Line]] = defaultdict(list)
        for line in (line for line in lines if not line.in_table):
            columns[round(line.box.left)].append(line)
        for left, column in columns.items():
            beside = [line.limit for line in column if line.has_neighbour]
            if len(beside) > 3:
                limits[left] = statistics.median(beside)
            if left in limits and max(li.box.right for li in column) < limits[left] + _GUTTER / 2:
                for line in (line for line in column if not line.has_neighbour):
                    line.limit = min(line.limit, limits[left])
            else:
                limits.pop(left, None)


def _aligned_words(words: list[Word]) -> set[Box]:
    """Words with no blank before them that line up, as the cells of a tight table do."""
    unspaced = [word for word in words if not word.spaced]
    unspaced.sort(key=lambda word: (round(word.box.left), word.box.top))
    return {
        word.box
        for upper, lower in itertools.pairwise(unspaced)
        if abs(upper.box.left - lower.box.left) < 0.2
        and abs(lower.box.top - upper.box.top) < 6 * upper.size
        for word in (upper, lower)
    }


def _continues(words: list[Word], word: Word, shapes: Shapes, is_aligned: bool) -> bool:
    last = words[-1]
    gap = spacing.gap(last, word)
    if gap < -1 or not last.box.is_level_with(word.box):
        return False
    if gap > 0.1 and (last.tag.cell, last.tag.role) != (word.tag.cell, word.tag.role):
        return "table" not in (last.tag.role, word.tag.role) and gap < 0.5
    if gap > 0.1 and any(last.box.right - 1 < x < word.box.left for x in shapes.uprights(word.box)):
        return False
    if len(words) == 1 and _MARKER.fullmatch(last.text):
        return gap < 4
    is_numbered = len(words) == 1 and last.text.isdigit()
    return gap < (2.5 if word.spaced or is_numbered else 0.1 if is_aligned else 1.2)


def _by_tags(lines: list[Line]) -> list[Line]:
    """A line with no tag stays behind the one that was drawn before it."""
    places: dict[Line, tuple[int, ...]] = {}
    last: tuple[int, ...] = ()
    for line in lines:
        last = places[line] = line.tag.place or last
    return sorted(lines, key=places.__getitem__)


def _by_columns(lines: list[Line]) -> list[Line]:
    """Some programs draw two columns line by line, as if they were a table."""
    rows = grouped(lines, lambda row, li: row[-1].is_beside(li) and li.box.left > row[-1].box.right)
    ordered: list[Line] = []
    start = 0
    while start < len(rows):
        end = start + 1
        if len(rows[start]) > 1:
            while end < len(rows) and _is_next_row(rows[start], rows[end - 1], rows[end]):
                end += 1
        # The columns end with their last common row, or with the sentence that runs on below it.
        while len(rows[end - 1]) == 1 and end - 1 > start and rows[end - 2][0].text[-1] in ".!?":
            end -= 1
        run = list(itertools.chain(*rows[start:end]))
        is_paired = any(len(a) > 1 < len(b) for a, b in itertools.pairwise(rows[start:end]))
        if is_paired and _is_running_text(run):
            edges = [line.box.left - 2 * line.size for line in rows[start][1:]]
            run.sort(key=lambda line: bisect.bisect(edges, line.box.left))
        ordered += run
        start = end
    return ordered


def _is_next_row(first: list[Line], above: list[Line], row: list[Line]) -> bool:
    gutter = first[1].box.left
    return (
        0 < row[0].box.middle - above[0].box.middle < 4 * row[0].size
        and not any(
            line.box.left < gutter - 2 * line.size < line.box.right - 2 * line.size for line in row
        )
        and not any(line.in_table for line in row)
        and not row[0].shapes.has_rule_between(above[0].box, row[0].box)
    )


def _is_running_text(lines: list[Line]) -> bool:
    """The cells of a table without rules are mostly a word or two."""
    return sum(len(line.words) > 2 or line.text[-1] in ".,!?" for line in lines) > 0.7 * len(lines)
