"""Captions, boxes and other text that stands within a sentence, and waits for its end."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterator

from stage_lab.documents.pdf.geometry import grouped
from stage_lab.documents.pdf.layout import LARGER, Line, is_full, runs_on, step

_CAPTION = re.compile(r"(Bild|Abbildung|Abb\.|Foto|Grafik|Tabelle|Tab\.)( ?\d[\d.]*)?:|©")
_SENTENCE_END = re.compile(r"(?:[^\W\d]{4}\.|[!?])[“”«»\")]?$")
# Between the two halves of a sentence; the lines are those in the sentence's own type.
_MOST_BLOCKS, _MOST_LINES = 12, 10

Block = list[Line]


def watermarks(pages: list[list[Line]], text_size: float) -> list[Line]:
    """Large type that lies across the text, and the same words at that place on other pages."""
    alike: dict[tuple[str, int], list[Line]] = defaultdict(list)
    across = set()
    for lines in pages:
        for line in (line for line in lines if line.size > 1.8 * text_size and len(line.text) > 2):
            key = line.text, round(line.box.middle - line.page.box.top)
            alike[key].append(line)
            is_central = abs(line.box.middle - line.page.box.middle) < line.page.box.height / 6
            base, height = line.words[0].base, 0.7 * line.size
            smaller = (other.box for other in lines if 1.8 * other.size < line.size)
            is_behind = any(
                box.shares_column(line.box) and 0 < base - box.middle < height for box in smaller
            )
            if is_behind or (is_central and len(alike[key]) > 1):
                across.add(key)
    return [line for key, lines in alike.items() if key in across for line in lines]


def in_reading_order(lines: list[Line], apart: set[Line], text_size: float) -> list[list[Line]]:
    """Stretches that no sentence runs out of. The lines in `apart` are known to be asides."""
    blocks = grouped(lines, lambda block, line: _is_next(block, line, apart))
    apart = apart.union(*(block for block in blocks if _is_caption(block, text_size)))
    body = [block for block in blocks if block[0] not in apart]
    for index, block in enumerate(body):
        if block[0] not in apart and block[-1].is_open:
            following = body[index + 1 : index + 1 + _MOST_BLOCKS]
            apart.update(*following[: _intruders(block, following, text_size)])
    stretches: list[list[Line]] = [[]]
    waiting: list[list[Line]] = []
    for block in blocks:
        if block[0] in apart:
            waiting.append(block)
            continue
        for line in block:
            if waiting and _is_pause(stretches[-1], line, text_size):
                stretches += [*waiting, []]
                waiting = []
            stretches[-1].append(line)
    return [stretch for stretch in (*stretches, *waiting) if stretch]


def _is_next(block: Block, line: Line, apart: set[Line]) -> bool:
    """A block has lines in one type, each below or beside the last."""
    above = block[-1]
    if (above in apart) != (line in apart):
        return False
    if above.page is not line.page or (above.tag.role == "caption") != (line.tag.role == "caption"):
        return False
    if above.is_beside(line) or (above.in_table and line.in_table):
        return True
    if (
        _CAPTION.match(line.text)
        or not _is_same_size(above, line)
        or above.is_italic != line.is_italic
    ):
        return False
    is_caption = _CAPTION.match(block[0].text)
    widest = 1.6 if is_caption or above.tag.paragraph != line.tag.paragraph else 2.6
    return 0 < step(above, line) < widest and above.box.shares_column(line.box)


def _is_same_size(above: Line, line: Line) -> bool:
    return abs(above.size - line.size) < 0.06 * line.size


def _is_caption(block: Block, text_size: float) -> bool:
    first = block[0]
    if first.tag.role == "caption":
        return True
    if len(block) > 4:
        return False
    is_set_off = first.size < 0.94 * text_size or first.is_italic
    return bool(_CAPTION.match(first.text)) or (is_set_off and _is_under_picture(first))


def _is_under_picture(line: Line) -> bool:
    return any(
        picture.shares_column(line.box) and abs(line.box.top - picture.bottom) < 1.5 * line.size
        for picture in line.page.pictures
    )


def _intruders(block: Block, following: list[Block], text_size: float) -> int:
    """How many of the `following` blocks stand before the rest of the block's open sentence."""
    last = block[-1]
    firsts = [other[0] for other in following if other[0].page.number <= last.page.number + 1]
    if last.tag.paragraph:
        same = (n for n, first in enumerate(firsts) if first.tag.paragraph == last.tag.paragraph)
        if (count := next(same, None)) is not None:
            return count
    is_title = last.size > LARGER * text_size or sum(len(line.words) for line in block) < 2
    if last.in_table or is_title:
        return 0
    right = max(line.box.right for line in block)
    fitting = [
        n
        for n, first in enumerate(firsts)
        if _is_same_size(last, first) and _is_further_on(last, first, right)
    ]
    if not fitting:
        return 0
    count = fitting[0]
    if not firsts[count].starts_in_lower_case:
        count = next(_orphans(following, fitting), count)
    resumed = firsts[count]
    has_heading = any(
        LARGER < first.size / last.size < 1.8 and _is_further_on(last, first, right)
        for first in firsts[:count]
    )
    if has_heading and not (resumed.starts_in_lower_case and is_full(last, resumed)):
        return 0
    return count if runs_on(last, resumed) else 0


def _orphans(blocks: list[Block], fitting: list[int]) -> Iterator[int]:
    """Blocks that start in lower case behind a box or caption, and so belong to an earlier one."""
    passed = 0
    for before, index in itertools.pairwise(fitting):
        box = blocks[before]
        passed += len(box)
        is_whole = not box[-1].is_open or (len(box) < 3 and _is_under_picture(box[0]))
        if passed > _MOST_LINES or not is_whole:
            return
        if blocks[index][0].starts_in_lower_case:
            yield index


def _is_further_on(last: Line, first: Line, right: float) -> bool:
    """Text goes on further down, in a column to the right, or on the next page."""
    if first.page is not last.page:
        return True
    is_below = step(last, first) > 0 and first.box.right > last.box.left
    return is_below or first.box.left > right


def _is_pause(stretch: list[Line], line: Line, text_size: float) -> bool:
    if not stretch:
        return True
    is_heading = line.size > LARGER * text_size > stretch[-1].size
    return not line.starts_in_lower_case and (
        is_heading or bool(_SENTENCE_END.search(stretch[-1].text))
    )
