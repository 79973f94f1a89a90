"""The words of a page, each with its place and its type."""

import ctypes
import itertools
import math
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from stage_lab.documents.office.symbols import in_font
from stage_lab.documents.pdf.geometry import Box
from stage_lab.documents.pdf.glyphs import GONE, LAST_HYPHEN, UNKNOWN, letters_of
from stage_lab.documents.pdf.objects import Text
from stage_lab.documents.pdf.tags import UNTAGGED, Tag

_WORD = re.compile(rf"[^\s{GONE}{LAST_HYPHEN}]+{LAST_HYPHEN}?|{LAST_HYPHEN}")
_SPELLINGS = str.maketrans({LAST_HYPHEN: "-", "\uf001": "fi", "\uf002": "fl"})
_BOLD = re.compile(r"bold|black|heavy|demi|fett", re.IGNORECASE)
_PUNCTUATION = ".,:;!?“”)"


class Word(NamedTuple):
    """A `spaced` word follows a blank that the file holds, and none that PDFium inferred.

    Words of one `run` were drawn in one go, and `base` is the height of their baseline.
    A note's number is its `mark` where it follows the word,
    and its `label` where it starts the line.
    """

    size: float
    base: float
    font: str
    bold: bool
    tag: Tag
    run: int
    text: str = ""
    box: Box = Box(0, 0, 0, 0)
    spaced: bool = False
    mark: str = ""
    label: str = ""


class WordReader:
    """Reads the active `texts` of a page, which all run at one angle, as if they were level."""

    def __init__(self, textpage: Any, texts: list[Text], tags: dict[Text, Tag]) -> None:
        self._raw = textpage.raw
        self._letters = letters_of(textpage)
        self.has_unknown_letters = UNKNOWN in self._letters
        self._angle = texts[0].angle
        self._cos, self._sin = (f(math.radians(self._angle)) for f in (math.cos, math.sin))
        self._texts = {bytes(part): text for text in texts for part in text.parts}
        self._tags = tags
        self._types: dict[Text | None, Word] = {}
        self._edges = pdfium.FS_RECTF()

    def words(self) -> Iterator[Word]:
        letters, raw = self._letters, self._raw
        for start, end, type in self._stretches():
            if end - start > 2 and pdfium.FPDFText_HasUnicodeMapError(raw, start) == 1:
                self.has_unknown_letters = True
            before = start - 1
            spaced = letters[before].isspace() and not pdfium.FPDFText_IsGenerated(raw, before)
            halves = letters[start:end].translate(_SPELLINGS).encode("utf-16", "surrogatepass")
            text = in_font(halves.decode("utf-16", "replace"), type.font)
            yield type._replace(text=text, box=self._box(start, end, type.size), spaced=spaced)

    def _stretches(self) -> Iterator[tuple[int, int, Word]]:
        """The words, cut where a part is raised. That is at their start, or before punctuation."""
        for word in _WORD.finditer(self._letters):
            start, end = word.span()
            last = start + max(len(word[0].rstrip(_PUNCTUATION)) - 1, 1)
            if (first := self._type(start)) is None:
                continue
            if last == end or self._height(last) == first[:2]:
                yield start, end, first
                continue
            for _, alike in itertools.groupby(range(start, end), key=self._height):
                indices = list(alike)
                yield indices[0], indices[-1] + 1, self._type(indices[0]) or first

    def _height(self, index: int) -> tuple[float, float] | None:
        return found[:2] if (found := self._type(index)) else None

    def _type(self, index: int) -> Word | None:
        """A word that is still empty, with all that it takes from the text that draws it."""
        text = self._texts.get(bytes(pdfium.FPDFText_GetTextObject(self._raw, index)))
        if text and text not in self._types:
            name = ctypes.create_string_buffer(128)
            pdfium.FPDFText_GetFontInfo(self._raw, index, name, len(name), None)
            font = name.value.decode("latin-1")
            base = round(text.x * self._sin - text.y * self._cos, 1)
            tag = self._tags.get(text, UNTAGGED)
            self._types[text] = Word(text.size, base, font, bool(_BOLD.search(font)), tag, index)
        return self._types.get(text)

    def _box(self, start: int, end: int, size: float) -> Box:
        first, last = self._letter_box(start, size), self._letter_box(end - 1, size)
        return first._replace(left=min(first.left, last.left), right=max(first.right, last.right))

    def _letter_box(self, index: int, size: float) -> Box:
        edges = self._edges
        pdfium.FPDFText_GetLooseCharBox(self._raw, index, edges)
        box = Box(edges.left, -edges.top, edges.right, -edges.bottom)
        if self._angle % 90 == 0:
            return box.turned(self._angle // 90)
        # PDFium gives the upright box around a slanted letter. Both have the same middle.
        x, y = ctypes.c_double(), ctypes.c_double()
        pdfium.FPDFText_GetCharOrigin(self._raw, index, x, y)
        left = x.value * self._cos + y.value * self._sin
        base = x.value * self._sin - y.value * self._cos
        middle = (box.left + box.right) / 2 * self._cos - box.middle * self._sin
        return Box(left, base - 0.9 * size, 2 * middle - left, base + 0.2 * size)
