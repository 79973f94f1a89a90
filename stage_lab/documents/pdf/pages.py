"""What a reader sees on each page of a PDF, from PDFium."""

import ctypes
import re
import threading
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from stage_lab.documents import limits
from stage_lab.documents.pdf.geometry import Box
from stage_lab.documents.pdf.objects import PATH, PICTURE, Text, drawn_on, set_active
from stage_lab.documents.pdf.tags import tags_on
from stage_lab.documents.pdf.visibility import remove_unseen
from stage_lab.documents.pdf.words import Word, WordReader
from stage_lab.documents.unreadable import UnreadableFile

_PDFIUM = threading.Lock()  # It is not safe for threads, even on different files.
_DRAWS_IN_ORDER = re.compile(r"Office|Word|Skia|TeX")
_STREAM = re.compile(rb">>\s*stream\r?\n")
_NO_TEXT = re.compile(rb"/Image\b(?![BCI])|/Length1|/(Type1|CIDFontType0)C|/EmbeddedFile")
_LAYERS = (b"/OCProperties", b"/Encrypt")  # An encrypted file does not show whether it has any.


@dataclass(eq=False)
class Page:
    """Turned so that most of its text is level. Each other angle has a page that `is_aside`.

    One that `is_in_order` comes from a program that draws its text as it is read.
    """

    number: int
    box: Box
    is_in_order: bool
    is_aside: bool
    has_hidden_text: bool
    words: list[Word] = field(default_factory=list)
    shapes: list[Box] = field(default_factory=list)
    pictures: list[Box] = field(default_factory=list)
    has_unknown_letters: bool = False

    @property
    def has_pictures(self) -> bool:
        return bool(self.pictures) or len(self.shapes) > 20  # Letters may be drawn as curves.


def read_pages(data: bytes, name: str) -> list[Page]:
    has_layers = any(key in data for key in _LAYERS)
    for stream in _unpacked_streams(data, name):
        has_layers = has_layers or _LAYERS[0] in stream
    try:
        with _PDFIUM, pypdfium2.PdfDocument(data) as pdf:
            limits.check_pages(name, len(pdf))
            return list(_pages(pdf, name, has_layers))
    except pypdfium2.PdfiumError as error:
        is_locked = error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY)
        raise UnreadableFile(name, "locked" if is_locked else "damaged_pdf") from error


def _unpacked_streams(data: bytes, name: str) -> Iterator[bytes]:
    """Within the limit. PDFium would unpack a page of any size before we could count it."""
    size, end, limit = 0, 0, limits.MAX_UNPACKED_BYTES
    while start := _STREAM.search(data, end):
        head = data[end : start.start()].rpartition(b" obj")[2]
        end = data.find(b"endstream", start.end()) % (len(data) + 1)
        if not _NO_TEXT.search(head):
            stream = data[start.end() : end]
            with suppress(zlib.error):
                stream = zlib.decompressobj().decompress(stream, limit + 1)
            size += len(stream)
            limits.check_unpacked(name, size, limit)
            yield stream


def _pages(pdf: Any, name: str, has_layers: bool) -> Iterator[Page]:
    producer = ctypes.create_string_buffer(1024)  # pypdfium2 would refuse half a surrogate.
    pdfium.FPDF_GetMetaText(pdf.raw, b"Producer\0", producer, len(producer))
    is_in_order = bool(_DRAWS_IN_ORDER.search(producer.raw.decode("utf-16-le", "ignore")))
    is_tagged, reads_tree = pdf.is_tagged(), len(pdf) <= limits.MAX_TAGGED_PAGES
    letters = 0
    for number, source in enumerate(pdf, 1):
        source.set_rotation(0)
        paper, drawn = Box.from_pdf(*source.get_bbox()), drawn_on(source)
        texts, has_hidden = remove_unseen(source, paper, drawn, has_layers)
        tags = tags_on(source, texts, reads_tree) if is_tagged else {}
        for index, (angle, alike) in enumerate(_by_angle(texts)):
            turns = round(angle / 90) % 4
            page = Page(number, paper.turned(turns), is_in_order, index > 0, has_hidden)
            if not page.is_aside:
                shown = [d for d in drawn if paper.overlaps(d.box)]
                page.shapes = [d.box.turned(turns) for d in shown if d.kind == PATH]
                page.pictures = [d.box.turned(turns) for d in shown if d.kind == PICTURE]
            if alike:
                source.set_rotation(90 * turns)  # PDFium sorts by what a screen shows.
                with closing(source.get_textpage()) as textpage:
                    letters += textpage.count_chars()
                    limits.check_unpacked(name, letters, limits.MAX_TEXT_BYTES)
                    reader = WordReader(textpage, alike, tags)
                    words = list(reader.words())
                page.words = [word for word in words if angle % 90 or page.box.overlaps(word.box)]
                page.has_unknown_letters = reader.has_unknown_letters
            yield page
        source.close()


def _by_angle(texts: list[Text]) -> Iterator[tuple[int, list[Text]]]:
    """First the side that most letters stand on. Only the texts at hand are active."""
    found: dict[int, list[Text]] = defaultdict(list)
    for text in texts:
        found[text.angle].append(text)
    main = max((0, 90, 180, 270), key=lambda angle: _length(found.get(angle, [])))
    set_active([text for text in texts if text.angle != main], False)
    last = found.pop(main, [])
    yield main, last
    for angle, alike in found.items():
        set_active(last, False)
        set_active(last := alike, True)
        yield angle, alike


def _length(texts: list[Text]) -> float:
    """About the number of letters."""
    return sum(max(text.box.width, text.box.height) / text.size for text in texts)
