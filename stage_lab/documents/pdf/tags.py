"""What the structure tree of a tagged PDF says about each stretch of text."""

import ctypes
import itertools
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


class Tags:
    """Reads the pages in their order. Artifacts are marked on the page, and need no tree."""

    def __init__(self, reads_tree: bool) -> None:
        self._reads_tree = reads_tree
        self._tags: dict[int, Tag] = {}
        self._wanted: set[int] = set()
        self._reached: dict[Path, int] = {}
        self._name = ctypes.create_string_buffer(64)

    def on_page(self, page: Any, texts: list[Text]) -> dict[Text, Tag]:
        # The tree of a page knows nothing of the numbers within a form.
        ids = {t: pdfium.FPDFPageObj_GetMarkedContentID((t, *t.forms)[-1].raw) for t in texts}
        self._tags, self._wanted = {}, set(ids.values()) - {-1}
        is_needed = self._reads_tree and self._wanted
        if is_needed and (tree := pdfium.FPDF_StructTree_GetForPage(page.raw)):
            for index in self._children((), pdfium.FPDF_StructTree_CountChildren(tree)):
                if top := pdfium.FPDF_StructTree_GetChildAtIndex(tree, index):
                    self._read(top, Tag((index,)))
            pdfium.FPDF_StructTree_Close(tree)
        artifacts = (text for text, id in ids.items() if id < 0 and any(text.marks("Artifact")))
        tags = {text: self._tags.get(id, UNTAGGED) for text, id in ids.items()}
        return tags | dict.fromkeys(artifacts, Tag(role="artifact"))

    def _children(self, parent: Path, count: int) -> Iterator[int]:
        """Those of all pages are listed, so the search starts where the last page's ended."""
        start = min(self._reached.get(parent, 0), count)
        indices = itertools.chain(range(start, count), reversed(range(start)))
        return itertools.takewhile(lambda _: self._wanted, indices)

    def _read(self, element: Any, tag: Tag) -> None:
        size = pdfium.FPDF_StructElement_GetType(element, self._name, len(self._name))
        name = self._name.raw[: size - 2].decode("utf-16-le", "replace")
        path, paragraph, cell, role = tag
        self._reached[path[:-1]] = path[-1]
        paragraph = path if _PARAGRAPH.fullmatch(name) else paragraph
        cell = path if name in _CELLS else cell
        role = role if role in ("note", "caption") else _ROLES.get(name, role)
        for index in self._children(path, pdfium.FPDF_StructElement_CountChildren(element)):
            inner = Tag((*path, index), paragraph, cell, role)
            if child := pdfium.FPDF_StructElement_GetChildAtIndex(element, index):
                self._read(child, inner)
            elif (id := pdfium.FPDF_StructElement_GetChildMarkedContentID(element, index)) >= 0:
                self._tags[id] = inner
                self._wanted.discard(id)
