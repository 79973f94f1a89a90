"""The texts, paths and pictures that a page draws, in the order in which it draws them."""

import ctypes
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, repeat
from typing import Any

import pypdfium2.raw as pdfium
from pypdfium2 import PdfMatrix

from stage_lab.documents.pdf.geometry import Box

PATH, PICTURE, _TEXT = pdfium.FPDF_PAGEOBJ_PATH, pdfium.FPDF_PAGEOBJ_IMAGE, pdfium.FPDF_PAGEOBJ_TEXT

_SKEW = 8  # Degrees. A scan's text layer is never quite level.
# PDFium writes its answers into these. Only one thread at a time may call it anyway.
_RED, _GREEN, _BLUE, _ALPHA = (ctypes.c_uint() for _ in range(4))
_LEFT, _BOTTOM, _RIGHT, _TOP = (ctypes.c_float() for _ in range(4))
_MATRIX = pdfium.FS_MATRIX()


Colour = tuple[int, ...]
"""Red, green, blue and opacity, up to 255."""


@dataclass(eq=False)
class Drawn:
    """One of PDFium's page objects. `forms` are the groups that hold it, from the inside out."""

    raw: Any
    kind: int
    box: Box
    forms: tuple["Drawn", ...]
    to_page: PdfMatrix

    @cached_property
    def fill(self) -> Colour | None:
        """The colour of a filled path."""
        mode = ctypes.c_int()
        pdfium.FPDFPath_GetDrawMode(self.raw, mode, ctypes.c_int())
        return _colour(self.raw) if mode.value else None

    def marks(self, name: str) -> Iterator[bytes]:
        """What identifies each stretch of marked content of that name around it."""
        wanted = f"{name}\0".encode("utf-16-le")
        for drawn in (self, *self.forms):
            for index in range(pdfium.FPDFPageObj_CountMarks(drawn.raw)):
                mark = pdfium.FPDFPageObj_GetMark(drawn.raw, index)
                found = (ctypes.c_ushort * (len(name) + 1))()
                pdfium.FPDFPageObjMark_GetName(mark, found, len(wanted), ctypes.c_ulong())
                if bytes(found) == wanted:
                    yield bytes(mark)


@dataclass(eq=False)
class Text(Drawn):
    """It starts at `x` and `y`, and runs at an `angle`, anticlockwise in degrees.

    Browsers draw each letter on its own. Such `parts` make one text, which saves much time.
    `mode` tells fill from outline.
    """

    parts: list[Any]
    colour: Colour
    mode: int
    size: float
    angle: int
    x: float
    y: float


def drawn_on(page: Any) -> list[Drawn]:
    count = pdfium.FPDFPage_CountObjects(page.raw)
    objects = map(pdfium.FPDFPage_GetObject, repeat(page.raw), range(count))
    return [drawn for drawn in _drawn(objects, (), PdfMatrix()) if math.isfinite(sum(drawn.box))]


def set_active(texts: Iterable[Text], is_active: bool) -> None:
    """PDFium neither renders nor extracts what is not active."""
    for part in (part for text in texts for part in text.parts):
        pdfium.FPDFPageObj_SetIsActive(part, is_active)


def remove(texts: list[Text]) -> None:
    """They move away too, or PDFium would drop a text in their place as their double."""
    set_active(texts, False)
    for part in (part for text in texts for part in text.parts):
        pdfium.FPDFPageObj_Transform(part, 1, 0, 0, 1, 1e5, 1e5)


def _colour(raw: Any) -> Colour:
    pdfium.FPDFPageObj_GetFillColor(raw, _RED, _GREEN, _BLUE, _ALPHA)
    return _RED.value, _GREEN.value, _BLUE.value, _ALPHA.value


def _drawn(objects: Iterator[Any], forms: tuple[Drawn, ...], to_page: PdfMatrix) -> Iterator[Drawn]:
    for kind, alike in groupby(objects, key=pdfium.FPDFPageObj_GetType):
        if kind == _TEXT:
            yield from (_text(parts, pen, forms, to_page) for pen, parts in _runs(alike))
            continue
        for raw in alike:
            drawn = Drawn(raw, kind, _box(raw, to_page), forms, to_page)
            if kind == pdfium.FPDF_PAGEOBJ_FORM:
                count = pdfium.FPDFFormObj_CountObjects(raw)
                held = map(pdfium.FPDFFormObj_GetObject, repeat(raw), range(count))
                yield from _drawn(held, (drawn, *forms), _matrix(raw).multiply(to_page))
            else:
                yield drawn


def _runs(objects: Iterator[Any]) -> list[tuple[Any, list[Any]]]:
    """Texts that follow each other closely on one line, with the pen that draws them all."""
    runs: list[tuple[Any, list[Any]]] = []
    size, matrix, last, x = ctypes.c_float(), _MATRIX, None, 0.0
    for raw in objects:
        pdfium.FPDFPageObj_GetMatrix(raw, matrix)
        pdfium.FPDFTextObj_GetFontSize(raw, size)
        pen = _colour(raw), pdfium.FPDFTextObj_GetTextRenderMode(raw), size.value
        font, tag = pdfium.FPDFTextObj_GetFont(raw), pdfium.FPDFPageObj_GetMarkedContentID(raw)
        state, last_x, x = (pen, bytes(font), tag, matrix.a, matrix.f), x, matrix.e
        if state != last or not 0 < x - last_x < 1.1 * size.value * matrix.a:
            runs.append((pen, []))
        runs[-1][1].append(raw)
        last = state
    return runs


def _text(parts: list[Any], pen: Any, forms: tuple[Drawn, ...], to_page: PdfMatrix) -> Text:
    colour, mode, font_size = pen
    box = _box(parts[0], to_page)
    if len(parts) > 1:  # A blank has no height, so the ends alone may not do.
        box = Box.around([box, *(_box(part, to_page) for part in (parts[1], *parts[-2:]))])
    a, b, c, d, x, y = _matrix(parts[0]).multiply(to_page).get()
    size = max(round(abs(font_size) * math.hypot(c, d), 1), 1)
    angle = _angle(font_size * a, font_size * b)
    return Text(parts[0], _TEXT, box, forms, to_page, parts, colour, mode, size, angle, x, y)


def _box(raw: Any, to_page: PdfMatrix) -> Box:
    pdfium.FPDFPageObj_GetBounds(raw, _LEFT, _BOTTOM, _RIGHT, _TOP)
    return Box.from_pdf(*to_page.on_rect(_LEFT.value, _BOTTOM.value, _RIGHT.value, _TOP.value))


def _matrix(raw: Any) -> PdfMatrix:
    pdfium.FPDFPageObj_GetMatrix(raw, _MATRIX)
    return PdfMatrix.from_raw(_MATRIX)


def _angle(x: float, y: float) -> int:
    if y == 0 < x or not math.isfinite(x + y):
        return 0
    degrees = math.degrees(math.atan2(y, x))
    quarter = 90 * round(degrees / 90)
    return (quarter if abs(degrees - quarter) < _SKEW else 3 * round(degrees / 3)) % 360
