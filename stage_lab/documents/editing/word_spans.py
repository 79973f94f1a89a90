"""The links, fields, emphasis, note marks and objects of a Word file."""

import itertools
from collections.abc import Iterator
from typing import Literal, NamedTuple

from stage_lab.documents.editing.changes import Span
from stage_lab.documents.editing.edits import WORD
from stage_lab.documents.office.docx_copy import plain_control
from stage_lab.documents.office.docx_reader import RunSlice, WordFile
from stage_lab.documents.office.docx_styles import own_properties
from stage_lab.documents.office.package import Element, attributes, local_name

_EMPHASIS = ("b", "i", "u", "caps", "smallCaps", "color", "highlight", "rStyle", "vertAlign")


class Wrapper(NamedTuple):
    """A link or a field, from its `first` element to its `last`. `marks` make up its code."""

    kind: Literal["link", "field"]
    first: Element
    last: Element
    marks: tuple[Element, ...] = ()


class Wrappers:
    def __init__(self, word: WordFile) -> None:
        self._fields: dict[Element, Wrapper] = {}
        for part in {part for part, _ in word.paragraph_ends.values()}:
            self._read_fields(word.package.xml(part))

    def around(self, held: RunSlice) -> Wrapper | None:
        """A form field and an inserted document count as fields."""
        holder = held.holder
        field = self._fields.get(holder)
        locked = holder if held.run is None else plain_control(holder)
        if locked is not None:
            return Wrapper("field", locked, locked)
        if field is None:
            for outer in holder.iterancestors("{*}fldSimple", "{*}hyperlink", "{*}p"):
                if local_name(outer) == "p":
                    break
                return Wrapper(_kind(attributes(outer).get("instr", "HYPERLINK")), outer, outer)
        return field

    def _read_fields(self, root: Element) -> None:
        """A field within another belongs to the outer one."""
        depth = 0
        marks: list[Element] = []
        shown: list[Element] = []
        for element in (each for run in root.iter("{*}r") for each in run):
            is_mark = local_name(element) == "fldChar"
            kind = attributes(element).get("fldCharType") if is_mark else None
            if not (depth := depth + (kind == "begin")):
                continue
            (marks if is_mark or local_name(element) == "instrText" else shown).append(element)
            if not (depth := depth - (kind == "end")):
                first, last = (next(mark.iterancestors()) for mark in (marks[0], marks[-1]))
                code = "".join(mark.text or "" for mark in marks)
                self._fields |= dict.fromkeys(
                    shown, Wrapper(_kind(code), first, last, tuple(marks))
                )
                marks, shown = [], []


def word_spans(word: WordFile) -> list[Span]:
    slices = word.runs(0, len(word.document.prose))
    spans = [Span(offset, offset, "note") for offset in word.note_marks]
    spans += (Span(at, at, "object", shown) for at, shown in word.objects)
    spans += (Span(*extent, "aside", shown) for extent, shown in word.asides)
    for wrapper, held in itertools.groupby(slices, Wrappers(word).around):
        if wrapper:
            spans.append(Span(*_extent(list(held)), wrapper.kind))
    for _, held in itertools.groupby(slices, lambda h: next(h.holder.iterancestors("{*}p"), None)):
        spans += _emphasis(list(held), word.document.prose)
    return spans


def _kind(instruction: str) -> Literal["link", "field"]:
    return "link" if instruction.lstrip().upper().startswith("HYPERLINK") else "field"


def _emphasis(paragraph: list[RunSlice], prose: str) -> Iterator[Span]:
    """What all words of a paragraph share is no emphasis."""
    looks = {held: _looks(held) for held in paragraph}
    of_words = [looks[held] for held in paragraph if WORD.search(prose, *_extent([held]))]
    shared = frozenset.intersection(*of_words) if of_words else frozenset()
    for own, held in itertools.groupby(paragraph, lambda held: looks[held] - shared):
        if own:
            yield Span(*_extent(list(held)), "emphasis")


def _looks(held: RunSlice) -> frozenset[tuple[str, str]]:
    own = own_properties(held.run, "rPr")
    return frozenset((name, own[name]) for name in _EMPHASIS if name in own)


def _extent(slices: list[RunSlice]) -> tuple[int, int]:
    return slices[0].offset, slices[-1].offset + slices[-1].end
