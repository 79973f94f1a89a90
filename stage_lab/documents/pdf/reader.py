"""The prose of a PDF's text layer. It holds no paragraphs or headings, only placed words."""

import itertools
from collections import Counter
from collections.abc import Iterable

from stage_lab.documents.builder import ProseBuilder
from stage_lab.documents.document import Document, PartName
from stage_lab.documents.pdf import margins
from stage_lab.documents.pdf.asides import in_reading_order, watermarks
from stage_lab.documents.pdf.flow import Flow
from stage_lab.documents.pdf.layout import Line, carry_columns_on, page_lines
from stage_lab.documents.pdf.notes import marked_notes, small_print_notes
from stage_lab.documents.pdf.pages import read_pages
from stage_lab.documents.unreadable import UnreadableFile

_LISTED_PAGES = 10


def read_pdf(data: bytes, name: str) -> Document:
    sides = read_pages(data, name)
    pages = [page for page in sides if not page.is_aside]
    has_line_numbers = margins.remove_line_numbers(pages)
    lines = [page_lines(page) for page in pages]
    text_size = _text_size(list(itertools.chain(*lines)))
    notes = marked_notes(lines, text_size)
    stamps = watermarks(lines, text_size)
    lines = _without(lines, itertools.chain(stamps, *notes))
    running = margins.running_lines(lines, text_size)
    lines = _without(lines, running)
    notes += (note for on_page in lines for note in small_print_notes(on_page, text_size))
    lines = _without(lines, itertools.chain(*notes))
    carry_columns_on(lines)
    artifacts = [line for line in itertools.chain(*lines) if line.tag.role == "artifact"]
    lines = _without(lines, artifacts)
    turned = [line for side in sides if side.is_aside for line in page_lines(side)]
    apart = [*stamps, *artifacts, *turned]
    running |= _returning(apart)
    for line in apart:
        if line not in running:
            lines[line.page.number - 1].append(line)
    body = list(itertools.chain(*lines))
    with_text = {line.page.number for line in itertools.chain(body, *notes)}
    scanned = [page.number for page in pages if page.has_pictures and page.number not in with_text]
    if scanned and not with_text:
        raise UnreadableFile(name, "scanned")
    builder = ProseBuilder(name)
    flow = Flow(builder, body, text_size)
    for stretch in in_reading_order(body, set(apart), text_size):
        flow.read(stretch)
    for note in notes:
        flow.read(note, "note")
    shown: dict[str, Line] = {}
    for line in itertools.filterfalse(margins.is_page_number, running):
        if shown.setdefault(margins.wording(line, text_size), line) is line:
            builder.close_block()
            builder.page, builder.part = line.page.number, running[line]
            builder.add(line.text)
    if any(page.has_hidden_text for page in pages):
        builder.leave_out("hidden")
    if has_line_numbers or len(shown) < len(running):
        builder.leave_out("running_lines")
    if scanned:
        builder.leave_out("pages_without_text", _listed(scanned))
    if unknown := sorted({side.number for side in sides if side.has_unknown_letters}):
        builder.leave_out("unknown_letters", _listed(unknown))
    return builder.build()


def _without(pages: list[list[Line]], lines: Iterable[Line]) -> list[list[Line]]:
    gone = set(lines)
    return [[line for line in on_page if line not in gone] for on_page in pages]


def _returning(apart: list[Line]) -> dict[Line, PartName]:
    """Like a header, a watermark or a line along the edge is read once."""
    pages = Counter(text for text, _ in {(line.text, line.page.number) for line in apart})
    return {
        line: "header" for line in apart if pages[line.text] > 1 or margins.is_page_number(line)
    }


def _listed(pages: list[int]) -> str:
    return ", ".join(map(str, pages[:_LISTED_PAGES])) + " …" * (len(pages) > _LISTED_PAGES)


def _text_size(lines: list[Line]) -> float:
    """The size that most sentences end in, so that small print and headings do not set it."""
    sizes = Counter(line.size for line in lines if line.text.endswith("."))
    sizes = sizes or Counter(line.size for line in lines for _ in line.words)
    return max(sizes, key=lambda size: (sizes[size], size), default=1)
