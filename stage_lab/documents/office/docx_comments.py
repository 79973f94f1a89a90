"""A copy of a Word file with comments on stretches of its prose."""

import itertools
import posixpath
from collections.abc import Iterable
from typing import NamedTuple

from lxml import etree

from stage_lab.documents.office.docx_copy import AUTHOR, WordCopy, part_run, plain_control
from stage_lab.documents.office.docx_reader import RunSlice
from stage_lab.documents.office.package import Element, Package, attributes, local_name, opened
from stage_lab.documents.unreadable import UnreadableFile

_MARKS = ("{*}commentRangeStart", "{*}commentRangeEnd", "{*}commentReference")
_CONTENT_TYPES = "[Content_Types].xml"
_COMMENTS_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.comments+xml"
_RELATIONSHIPS = "http://schemas.openxmlformats.org/package/2006/relationships"


class Comment(NamedTuple):
    """`start` and `end` are those of a finding in the same file."""

    start: int
    end: int
    text: str


class _Mark(NamedTuple):
    """The edge of a comment, after `cut` characters of `holder`."""

    offset: int
    is_start: bool
    holder: Element
    cut: int
    id: str


def with_comments(data: bytes, comments: Iterable[Comment], name: str = "document") -> bytes:
    """Only the commented parts, the comments and their registration differ from `data`.

    Our comments from an earlier check go, and other people's stay.
    Word allows no comment in a header, footer, text box or inserted document, and LibreOffice none
    in a note. Such a comment quotes its words, and stands at the nearest paragraph of the body.
    """
    if not data.startswith(b"PK\x03\x04"):
        raise UnreadableFile(name, "not_docx")
    with opened(data, name, "damaged_docx") as package:
        if "mimetype" in package.names:
            raise UnreadableFile(name, "not_docx")
        writer = _CommentWriter(package)
        writer.remove_earlier()
        for comment in sorted(Comment(*comment) for comment in comments):
            writer.add(comment)
        return writer.finish() if writer.changed else data


class _CommentWriter(WordCopy):
    def __init__(self, package: Package) -> None:
        super().__init__(package)
        self._marks: list[_Mark] = []
        self._linked = list(package.links(self.word.main, "comments").values())
        beside = posixpath.join(posixpath.dirname(self.word.main), "comments.xml")
        self._part = self._linked[0] if self._linked else beside
        if self._part in self.package.names:
            self._comments = self.package.xml(self._part)
        else:
            nsmap = {"w": self.namespace.strip("{}")}
            self._comments = etree.Element(f"{self.namespace}comments", nsmap=nsmap)
        taken = (attributes(comment).get("id", "") for comment in self._comments)
        self._ids = itertools.count(max((int(i) for i in taken if i.isdigit()), default=-1) + 1)

    def remove_earlier(self) -> None:
        ours = [c for c in self._comments if attributes(c).get("author") == AUTHOR]
        if not ours:
            return
        ids = {attributes(comment).get("id") for comment in ours}
        paragraphs = {attributes(p).get("paraId") for comment in ours for p in comment} - {None}
        for comment in ours:
            self._comments.remove(comment)
        self.change(self.word.main)
        notes = *self.word.related("footnotes"), *self.word.related("endnotes")
        for part in (self.word.main, *notes):
            for mark in list(self.package.xml(part).iter(*_MARKS)):
                if attributes(mark).get("id") in ids:
                    run = next(mark.iterancestors())
                    is_alone = local_name(run) == "r" and len(run) == 1 + len(run.findall("{*}rPr"))
                    gone = run if is_alone else mark
                    next(gone.iterancestors()).remove(gone)
                    self.change(part)
        # Word keeps threads in parts of their own. A reply to one of ours becomes a comment.
        for part in (*self.word.related("commentsExtended"), *self.word.related("commentsIds")):
            for entry in list(self.change(part)):
                if attributes(entry).get("paraId") in paragraphs:
                    self.change(part).remove(entry)
                elif attributes(entry).get("paraIdParent") in paragraphs:
                    etree.strip_attributes(entry, "{*}paraIdParent")

    def add(self, comment: Comment) -> None:
        prose = self.word.document.prose
        if not 0 <= comment.start < comment.end <= len(prose):
            raise IndexError(f"{comment.start}:{comment.end} is no range of this document's prose")
        held = self.word.runs(comment.start, comment.end)
        number, text = str(next(self._ids)), comment.text
        if held and self._takes_comments(held[0]) and self._takes_comments(held[-1]):
            first, last = held[0], held[-1]
            end = last.offset + last.end - last.start
            self._marks.append(_Mark(first.offset, True, first.holder, first.start, number))
            self._marks.append(_Mark(end, False, last.holder, last.end, number))
        else:
            text = f"„{' '.join(prose[comment.start : comment.end].split())}“\n{text}"
            edges = self._edge(number, is_start=True) + self._edge(number, is_start=False)
            self._nearest_paragraph(held).extend(edges)
        self.change(self.word.main)
        self._write(number, text)

    def finish(self) -> bytes:
        # From the end, so that each cut leaves the earlier characters where they were noted.
        for mark in sorted(self._marks, key=lambda mark: mark[:2], reverse=True):
            _insert(mark.holder, mark.cut, self._edge(mark.id, mark.is_start), mark.is_start)
        if not self._linked:
            self._register()
        self.changed[self._part] = self._comments
        return self.packed()

    def _takes_comments(self, held: RunSlice) -> bool:
        box = next(held.holder.iterancestors("{*}txbxContent"), None)
        control = plain_control(held.holder)
        is_whole_block = control is not None and control.find(".//{*}p") is not None
        is_in_body = held.part == self.word.main and box is None
        return held.run is not None and is_in_body and not is_whole_block

    def _nearest_paragraph(self, held: list[RunSlice]) -> Element:
        regions = [r for r in self.word.document.regions if held and r.start <= held[0].offset]
        if regions and (anchor := regions[-1].anchor) is not None:  # Where a note is referred to.
            held = self.word.runs(anchor, anchor + 1)
        if held and held[0].part == self.word.main:
            control = plain_control(held[0].holder)
            holder = held[0].holder if control is None else control
            if around := list(holder.iterancestors("{*}p")):
                return around[-1]
            if (following := next(holder.itersiblings("{*}p"), None)) is not None:
                return following
        free = (p for p in self.root.iter("{*}p") if plain_control(p) is None)
        if (first := next(free, None)) is None:
            first = self.element("p")
            body = self.root.findall("{*}body")[0]
            body.insert(len(body) - len(body.findall("{*}sectPr")), first)
        return first

    def _edge(self, number: str, is_start: bool) -> list[Element]:
        if is_start:
            return [self.element("commentRangeStart", id=number)]
        reference = self.element("r", self.element("commentReference", id=number))
        return [self.element("commentRangeEnd", id=number), reference]

    def _write(self, number: str, text: str) -> None:
        comment = self.element("comment", id=number, author=AUTHOR, initials="SL")
        for line in text.splitlines() or [""]:
            comment.append(self.element("p", self.element("r", self.text(line))))
        self._comments.append(comment)

    def _register(self) -> None:
        index = self.package.links_part(self.word.main)
        empty = etree.fromstring(f'<Relationships xmlns="{_RELATIONSHIPS}"/>')
        [relations] = self.package.roots(index) or [empty]
        self.changed[index] = relations
        taken = {link.get("Id") for link in relations}
        free = next(f"rId{n}" for n in itertools.count(1) if f"rId{n}" not in taken)
        # Strict files have namespaces of their own.
        kinds = self.namespace.strip("{}").replace("wordprocessingml", "officeDocument")
        kind = kinds.removesuffix("main") + "relationships/comments"
        link = {"Id": free, "Type": kind, "Target": "comments.xml"}
        etree.SubElement(relations, str(relations.tag).removesuffix("s"), link)
        if _CONTENT_TYPES in self.package.names:
            types = self.change(_CONTENT_TYPES)
            if all(entry.get("PartName") != f"/{self._part}" for entry in types):
                override = {"PartName": f"/{self._part}", "ContentType": _COMMENTS_TYPE}
                etree.SubElement(types, str(types.tag).replace("}Types", "}Override"), override)


def _insert(holder: Element, cut: int, marks: list[Element], is_start: bool) -> None:
    """After `cut` characters of `holder`. In a form field, LibreOffice would drop the text."""
    if (control := plain_control(holder)) is None:
        before, after = part_run(holder, cut)
    else:
        before, after = (None, control) if is_start else (control, None)
    if before is not None:
        for mark in reversed(marks):
            before.addnext(mark)
    elif after is not None:
        for mark in marks:
            after.addprevious(mark)
