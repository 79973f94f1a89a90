"""The texts, paths and pictures that a page draws, in the order in which it draws them."""

import ctypes
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, repeat
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium
from pypdfium2 import PdfMatrix

from stage_lab.documents.pdf.geometry import Box

PATH, PICTURE = pdfium.FPDF_PAGEOBJ_PATH, pdfium.FPDF_PAGEOBJ_IMAGE

_SKEW = 8  # Degrees. A scan's text layer is never quite level.
# PDFium writes its answers into these. Only one thread at a time may call it anyway.
_RED, _GREEN, _BLUE, _ALPHA = (ctypes.c_uint() for _ in range(4))
_LEFT, _BOTTOM, _RIGHT, _TOP = (ctypes.c_float() for _ in range(4))
_MATRIX = pdfium.FS_MATRIX()


Colour = tuple[int, ...]
"""Red, green, blue and opacity, up to 255."""


class Pen(NamedTuple):
    """How a text is drawn. `mode` tells fill from outline, and `content` links it to its tag."""

    colour: Colour
    mode: int
    content: int
    size: float
    font: bytes


@dataclass(slots=True, eq=False)
class Drawn:
    """One of PDFium's page objects. Its `form` is the group that holds it, if any."""

    raw: Any
    kind: int
    box: Box
    form: "Form | None"

    def and_forms(self) -> Iterator["Drawn"]:
        drawn: Drawn | None = self
        while drawn:
            yield drawn
            drawn = drawn.form

    def marks(self, name: str) -> Iterator[bytes]:
        """What identifies each stretch of marked content of that name around it."""
        wanted = f"{name}\0".encode("utf-16-le")
        for drawn in self.and_forms():
            for index in range(pdfium.FPDFPageObj_CountMarks(drawn.raw)):
                mark = pdfium.FPDFPageObj_GetMark(drawn.raw, index)
                found = (ctypes.c_ushort * (len(name) + 1))()
                pdfium.FPDFPageObjMark_GetName(mark, found, len(wanted), ctypes.c_ulong())
                if bytes(found) == wanted:
                    yield bytes(mark)


@dataclass(slots=True, eq=False)
class Form(Drawn):
    to_page: PdfMatrix


@dataclass(slots=True, eq=False)
class Text(Drawn):
    """It starts at `x` and `y`, and runs at an `angle`, anticlockwise in degrees.

    Browsers draw each letter on its own. Such `parts` make one text, which saves much time.
    """

    parts: list[Any]
    pen: Pen
    size: float
    angle: int
    x: float
    y: float


def drawn_on(page: Any) -> list[Drawn]:
    count = pdfium.FPDFPage_CountObjects(page.raw)
    found = _drawn(map(pdfium.FPDFPage_GetObject, repeat(page.raw), range(count)), None)
    return [drawn for drawn in found if math.isfinite(sum(drawn.box))]


def set_active(texts: Iterable[Text], is_active: bool) -> None:
    """PDFium neither renders nor extracts what is not active."""
    for part in (part for text in texts for part in text.parts):
        pdfium.FPDFPageObj_SetIsActive(part, is_active)


def remove(texts: list[Text]) -> None:
    """They move away too, or PDFium would drop a text in their place as their double."""
    set_active(texts, False)
    for part in (part for text in texts for part in text.parts):
        pdfium.FPDFPageObj_Transform(part, 1, 0, 0, 1, 1e5, 1e5)


def fill_colour(raw: Any) -> Colour:
    pdfium.FPDFPageObj_GetFillColor(raw, _RED, _GREEN, _BLUE, _ALPHA)
    return _RED.value, _GREEN.value, _BLUE.value, _ALPHA.value


def _drawn(objects: Iterator[Any], form: Form | None) -> Iterator[Drawn]:
    for kind, alike in groupby(objects, key=pdfium.FPDFPageObj_GetType):
        if kind == pdfium.FPDF_PAGEOBJ_TEXT:
            yield from _texts(alike, form)
        elif kind != pdfium.FPDF_PAGEOBJ_FORM:
            yield from (Drawn(raw, kind, _box(raw, form), form) for raw in alike)
        else:
            for raw in alike:
                inner = Form(raw, kind, _box(raw, form), form, _matrix(raw, form))
                count = pdfium.FPDFFormObj_CountObjects(raw)
                held = map(pdfium.FPDFFormObj_GetObject, repeat(raw), range(count))
                yield from _drawn(held, inner)


def _texts(objects: Iterator[Any], form: Form | None) -> Iterator[Text]:
    runs: list[tuple[Any, list[Any]]] = []
    size, matrix, last, x = ctypes.c_float(), _MATRIX, None, 0.0
    for raw in objects:
        pdfium.FPDFPageObj_GetMatrix(raw, matrix)
        pdfium.FPDFTextObj_GetFontSize(raw, size)
        pen = (
            fill_colour(raw),
            pdfium.FPDFTextObj_GetTextRenderMode(raw),
            pdfium.FPDFPageObj_GetMarkedContentID(raw),
            size.value,
            bytes(pdfium.FPDFTextObj_GetFont(raw)),
        )
        state, last_x, x = (pen, matrix.a, matrix.f), x, matrix.e
        if state == last and 0 < x - last_x < 1.1 * size.value * matrix.a:
            runs[-1][1].append(raw)
        else:
            runs.append((pen, [raw]))
        last = state
    return (_text(parts, Pen(*pen), form) for pen, parts in runs)


def _text(parts: list[Any], pen: Pen, form: Form | None) -> Text:
    box, matrix = _box(parts[0], form), _matrix(parts[0], form)
    if len(parts) > 1:  # A blank has no height, so the ends alone may not do.
        box = Box.around([box, *(_box(part, form) for part in (parts[1], *parts[-2:]))])
    size = max(round(abs(pen.size) * math.hypot(matrix.c, matrix.d), 1), 1)
    angle = _angle(pen.size * matrix.a, pen.size * matrix.b)
    kind = pdfium.FPDF_PAGEOBJ_TEXT
    return Text(parts[0], kind, box, form, parts, pen, size, angle, matrix.e, matrix.f)


def _box(raw: Any, form: Form | None) -> Box:
    pdfium.FPDFPageObj_GetBounds(raw, _LEFT, _BOTTOM, _RIGHT, _TOP)
    bounds = _LEFT.value, _BOTTOM.value, _RIGHT.value, _TOP.value
    return Box.from_pdf(*(form.to_page.on_rect(*bounds) if form else bounds))


def _matrix(raw: Any, form: Form | None) -> PdfMatrix:
    pdfium.FPDFPageObj_GetMatrix(raw, _MATRIX)
    own = PdfMatrix.from_raw(_MATRIX)
    return own.multiply(form.to_page) if form else own


def _angle(x: float, y: float) -> int:
    if y == 0 < x or not math.isfinite(x + y):
        return 0
    degrees = math.degrees(math.atan2(y, x))
    quarter = 90 * round(degrees / 90)
    return (quarter if abs(degrees - quarter) < _SKEW else 3 * round(degrees / 3)) % 360
