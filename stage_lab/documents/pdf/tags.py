"""What the structure tree of a tagged PDF says about each stretch of text."""

import ctypes
import re
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

import pypdfium2.raw as pdfium

from stage_lab.documents.pdf.objects import Text

Path = tuple[int, ...]
"""The place of an element in the tree, and so in the reading order. It holds across pages."""

Role = Literal["heading", "table", "note", "caption", "artifact"]

_ROLES: dict[str, Role] = {
    **dict.fromkeys(("H", "H1", "H2", "H3", "H4", "H5", "H6", "Title"), "heading"),
    **dict.fromkeys(("TD", "TH"), "table"),
    **dict.fromkeys(("Note", "FENote"), "note"),
    "Caption": "caption",
}
_PARAGRAPH = re.compile(r"P|H\d?|Title|Caption")
_CELLS = ("TD", "TH", "LI", "TOCI", "Note", "FENote")


class Tag(NamedTuple):
    """A `cell` is a table's, a list item or a note: no sentence runs out of it."""

    place: Path = ()
    paragraph: Path = ()
    cell: Path = ()
    role: Role | None = None


UNTAGGED = Tag()


def tags_on(page: Any, texts: list[Text], reads_tree: bool) -> dict[Text, Tag]:
    """Artifacts are marked on the page, and need no tree."""
    found: dict[int, Tag] = {}
    if reads_tree and (tree := pdfium.FPDF_StructTree_GetForPage(page.raw)):
        for index in range(pdfium.FPDF_StructTree_CountChildren(tree)):
            if top := pdfium.FPDF_StructTree_GetChildAtIndex(tree, index):
                found.update(_contents(top, Tag((index,))))
        pdfium.FPDF_StructTree_Close(tree)
    tags = {}
    for text in texts:
        outermost = (text, *text.forms)[-1]  # The tree knows nothing of the numbers within a form.
        id = pdfium.FPDFPageObj_GetMarkedContentID(outermost.raw)
        is_artifact = id < 0 and any(text.marks("Artifact"))
        tags[text] = Tag(role="artifact") if is_artifact else found.get(id, UNTAGGED)
    return tags


def _contents(element: Any, tag: Tag) -> Iterator[tuple[int, Tag]]:
    """The numbers of the page's marked content within an element, each with its tag."""
    buffer = ctypes.create_string_buffer(64)
    size = pdfium.FPDF_StructElement_GetType(element, buffer, len(buffer))
    name = buffer.raw[: size - 2].decode("utf-16-le", "replace")
    path, paragraph, cell, role = tag
    paragraph = path if _PARAGRAPH.fullmatch(name) else paragraph
    cell = path if name in _CELLS else cell
    role = role if role in ("note", "caption") else _ROLES.get(name, role)
    for index in range(pdfium.FPDF_StructElement_CountChildren(element)):
        if child := pdfium.FPDF_StructElement_GetChildAtIndex(element, index):
            yield from _contents(child, Tag((*path, index), paragraph, cell, role))
        elif (id := pdfium.FPDF_StructElement_GetChildMarkedContentID(element, index)) >= 0:
            yield id, Tag((*path, index), paragraph, cell, role)
