"""Text that a PDF draws but nobody sees.

Layers, colours, clipping and what lies on top only raise a doubt. PDFium settles it: the place is
rendered with and without the text. That is too slow to do for every text.
"""

import ctypes
from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import Any

import pypdfium2.raw as pdfium

from stage_lab.documents.pdf.geometry import Bands, Box
from stage_lab.documents.pdf.objects import PATH, PICTURE, Drawn, Text, remove, set_active

_WHITE = (255, 255, 255, 255)
_UNSEEN = 12  # Of 255: a difference in colour that the eye misses.
_NO_INK = (pdfium.FPDF_TEXTRENDERMODE_INVISIBLE, pdfium.FPDF_TEXTRENDERMODE_CLIP)
_SMALLEST = 2  # Points.
_MOST_DOUBTS = 100  # On one page. Any further text counts as seen.
_MOST_AREAS = 300  # The topmost ones at the height of a text.
_MOST_PIXELS = 2000  # Along one side.


def remove_unseen(
    page: Any, paper: Box, drawn: list[Drawn], has_layers: bool
) -> tuple[list[Text], bool]:
    """The texts that stay on the page, and whether any on the paper was hidden."""
    texts = [text for text in drawn if isinstance(text, Text)]
    remove([text for text in texts if not text.box.overlaps(paper) and text.box.height])
    texts = [text for text in texts if text.box.overlaps(paper) or not text.box.height]
    order = {thing: index for index, thing in enumerate(drawn)}
    large = (d for d in drawn if not isinstance(d, Text) and min(d.box.width, d.box.height) > 3)
    areas = Bands(paper, ((area.box, area) for area in large))
    doubted: dict[Hashable, list[Text]] = defaultdict(list)
    for text in (text for text in texts if text.box.height):  # A blank has none.
        for reason in _doubts(text, areas, order, has_layers):
            doubted[reason].append(text)
    blank = doubted.pop(_NO_INK, [])
    hidden = set(blank if len(blank) < len(texts) else ())
    for alike in list(doubted.values())[:_MOST_DOUBTS]:
        alike = [text for text in alike if text not in hidden]
        if alike and not any(_shows(page, paper, some) for some in (alike[:1], alike)):
            set_active(alike, False)
            hidden.update(alike)
    gone = hidden | set(_doubles([text for text in texts if text not in hidden]))
    remove(list(gone))
    return [text for text in texts if text not in gone], bool(hidden)


def _doubts(
    text: Text, areas: Bands[Drawn], order: dict[Drawn, int], has_layers: bool
) -> Iterator[Hashable]:
    """The reasons why it may be unseen. Texts that share one are rendered together."""
    beneath = on_top = None
    colour, mode = text.colour, text.mode
    has_ink = mode not in _NO_INK and (mode or colour[3] > _UNSEEN) and text.size >= _SMALLEST
    for area in areas.at(text.box.middle)[-_MOST_AREAS:]:
        if area.box.holds_middle_of(text.box) and (area.kind != PATH or area.fill):
            is_later = order[area] > order[text]
            if area.kind == PICTURE and (is_later or not has_ink):
                return  # It may be a scan's text layer.
            beneath, on_top = (beneath, area) if is_later else (area, on_top)
    if not has_ink:
        yield _NO_INK  # The one reason that needs no proof.
        return
    ground = beneath.fill if beneath else _WHITE
    if ground and max(abs(colour[i] - ground[i]) for i in range(3)) <= _UNSEEN:
        yield colour, beneath
    if on_top and on_top.box.left <= text.box.left and text.box.right <= on_top.box.right:
        yield on_top
    if clip := _clip_that_hides(text):
        yield clip
    if has_layers and (layers := (*text.marks("OC"), *text.forms)):
        yield layers  # A form may be a layer, and PDFium does not tell.


def _clip_that_hides(text: Text) -> Box | None:
    """PDFium has already dropped each rectangle that holds all of its object."""
    for drawn in (text, *text.forms):
        clip = pdfium.FPDFPageObj_GetClipPath(drawn.raw)
        for path in range(pdfium.FPDFClipPath_CountPaths(clip)):
            if 3 < (count := pdfium.FPDFClipPath_CountPathSegments(clip, path)) < 7:
                box = Box.around(_corner(drawn, clip, path, index) for index in (0, count // 2))
                if not (box.shares_column(text.box) and box.top <= text.box.middle <= box.bottom):
                    return box
    return None


def _corner(drawn: Drawn, clip: Any, path: int, index: int) -> Box:
    x, y = ctypes.c_float(), ctypes.c_float()
    pdfium.FPDFPathSegment_GetPoint(pdfium.FPDFClipPath_GetPathSegment(clip, path, index), x, y)
    point = drawn.to_page.on_point(x.value, y.value)
    return Box.from_pdf(*point, *point)


def _shows(page: Any, paper: Box, texts: list[Text]) -> bool:
    box = Box.around(text.box for text in texts)
    scale = min(1, _MOST_PIXELS / max(paper.width, paper.height))
    cut = box.left - paper.left, paper.bottom - box.bottom, paper.right - box.right
    crop = [max(0, side - 2 / scale) for side in (*cut, box.top - paper.top)]
    pictures = []
    for is_active in (False, True):
        set_active(texts, is_active)
        bitmap = page.render(scale, crop=crop, draw_annots=False, may_draw_forms=False)
        pictures.append(bitmap.to_numpy().astype("int16"))
        bitmap.close()
    return bool(abs(pictures[0] - pictures[1]).max() > _UNSEEN)


def _doubles(texts: list[Text]) -> Iterator[Text]:
    """A shadow, an outline or false bold repeats a text at almost the same place."""
    earlier: dict[tuple[float, float], list[Text]] = {}
    for text in texts:
        x, y, side = text.x, text.y, text.size
        reach = side * (0.35 if text.box.width > 2 * side else 0.15)  # Less than a narrow letter.
        columns = {(x - reach) // side, (x + reach) // side}
        rows = {(y - reach) // side, (y + reach) // side}
        near = [other for c in columns for r in rows for other in earlier.get((c, r), ())]
        if near and any(_is_double(text, other, reach) for other in near[:20]):
            yield text
        elif text.box.bottom > text.box.top:
            earlier.setdefault((x // side, y // side), []).append(text)


def _is_double(text: Text, other: Text, reach: float) -> bool:
    """An accent starts where its letter does, but it is not as high."""
    return (
        abs(text.x - other.x) < reach > abs(text.y - other.y)
        and (text.size, text.angle) == (other.size, other.angle)
        and abs(text.box.width - other.box.width) < reach > abs(text.box.height - other.box.height)
    )
