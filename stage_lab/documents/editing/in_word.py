"""Edits in a Word file, as tracked changes."""

import copy
import itertools
from collections.abc import Sequence
from datetime import datetime

from stage_lab.documents.editing.changes import Change
from stage_lab.documents.editing.word_spans import Wrappers, word_spans
from stage_lab.documents.office.docx_copy import AUTHOR, WordCopy, part_run, plain_control
from stage_lab.documents.office.docx_reader import RunSlice, WordFile
from stage_lab.documents.office.package import Element, Package, local_name, opened

_CHARACTERS = {"\n": "br", "\t": "tab", "\u00ad": "softHyphen"}
_DELETED = {"t": "delText", "instrText": "delInstrText"}
_TRACKING = ("rPrChange", "ins", "del", "moveFrom", "moveTo")


class _NoPlace(Exception):
    """Word cannot track a change there."""


class TrackedFile:
    def __init__(self, data: bytes, name: str) -> None:
        self._data, self._name = data, name
        with opened(data, name, "damaged_docx") as package:
            word = WordFile(package)
            self.spans, self._items = word_spans(word), word.items

    def is_item(self, offset: int) -> bool:
        return offset in self._items

    def with_changes(self, changes: Sequence[Change]) -> bytes | None:
        with opened(self._data, self._name, "damaged_docx") as package:
            writer = _ChangeWriter(package)
            try:
                # From the end, so that each cut leaves the earlier characters where they were read.
                for change in reversed(changes):
                    writer.add(change)
            except _NoPlace:
                return None
            return writer.finish()


class _ChangeWriter(WordCopy):
    def __init__(self, package: Package) -> None:
        super().__init__(package)
        self._wrappers = Wrappers(self.word)
        # Word writes the Z, and still reads local time.
        self._date = f"{datetime.now():%Y-%m-%dT%H:%M:%SZ}"

    def add(self, change: Change) -> None:
        edit = change.edit
        insertion = self._insertion(change)
        in_link = any(span.kind == "link" for span in change.inside)
        held = self.word.runs(edit.start, edit.end) if edit.old else []
        beside = [in_link or self._wrappers.around(each) is None for each in held]
        if any(each.run is None for each in held):
            raise _NoPlace
        deleted = [self._delete(each) for each in reversed(held)][::-1]
        for span in change.emptied:
            if span.kind != "emphasis":
                self._delete_code(self.word.runs(span.start, span.end)[0])
        for offset in range(edit.start, edit.end):
            if offset in self.word.paragraph_ends:
                self._delete_mark(*self.word.paragraph_ends[offset])
        if edit.new and (places := list(itertools.compress(deleted, beside))):
            together = [each for each in places if each.getparent() is places[0].getparent()]
            _add_after(together[-1], insertion)
        elif edit.new:
            self._insert(edit.start, insertion, in_link)

    def finish(self) -> bytes:
        ours = f"[@{self.namespace}author='{AUTHOR}']"
        for root in self.changed.values():
            for insertion in root.findall(f".//{{*}}ins{ours}"):
                # As in Word, what its own author deletes again leaves no trace.
                for deletion in insertion.findall(f"{{*}}del{ours}"):
                    insertion.remove(deletion)
                if not len(insertion):
                    next(insertion.iterancestors()).remove(insertion)
                elif next(insertion.iterancestors("{*}p")) in self.word.justified:
                    self._end_lines_with_tabs(insertion)
        return self.packed()

    def _end_lines_with_tabs(self, insertion: Element) -> None:
        """Or a justified paragraph would stretch each of them across the page."""
        for end in insertion.findall("{*}r/{*}br"):
            if (before := end.getprevious()) is None or local_name(before) != "tab":
                end.addprevious(self.element("tab"))

    def _tracked(self, name: str, *children: Element) -> Element:
        return self.element(name, *children, id=self.free_id(), author=AUTHOR, date=self._date)

    def _delete(self, held: RunSlice) -> Element:
        self.change(held.part)
        part_run(held.holder, held.end)
        _, run = part_run(held.holder, held.start)
        assert run is not None
        return self._delete_run(run)

    def _delete_run(self, run: Element) -> Element:
        for text in run.iterchildren("{*}t", "{*}instrText"):
            text.tag = self.namespace + _DELETED[local_name(text)]
        run.addprevious(deletion := self._tracked("del"))
        deletion.append(run)
        return deletion

    def _delete_code(self, held: RunSlice) -> None:
        """Word would fill in a field again that only lost its text."""
        wrapper = self._wrappers.around(held)
        assert wrapper is not None
        if wrapper.kind == "field" and not wrapper.marks:
            raise _NoPlace
        for mark in wrapper.marks:
            run = next(mark.iterancestors())
            if local_name(next(run.iterancestors())) != "del":
                self._delete_run(run)

    def _delete_mark(self, part: str, paragraph: Element) -> None:
        """The last paragraph of a cell, a note or a section has to stay."""
        following = next(paragraph.itersiblings("{*}p", "{*}tbl", "{*}sdt"), paragraph.getparent())
        if following is None or local_name(following) != "p":
            return
        if paragraph.find("{*}pPr/{*}sectPr") is not None:
            return
        self.change(part)
        if (properties := paragraph.find("{*}pPr")) is None:
            paragraph.insert(0, properties := self.element("pPr"))
        if (looks := properties.find("{*}rPr")) is None:
            place = len(properties) - len(properties.findall("{*}pPrChange"))
            properties.insert(place, looks := self.element("rPr"))
        looks.insert(len(looks.findall("{*}ins")), self._tracked("del"))

    def _insert(self, offset: int, insertion: Element, in_link: bool) -> None:
        """After the character before it, or at a paragraph's start before the one after."""
        before = self.word.runs(offset - 1, offset) if offset else []
        held = next((h for h in before or self.word.runs(offset, offset + 1)), None)
        if held is None or held.run is None:
            part, paragraph = self.word.paragraph_ends.get(offset, ("", None))
            if paragraph is None or plain_control(paragraph) is not None:
                raise _NoPlace
            self.change(part)
            paragraph.append(insertion)
            return
        self.change(held.part)
        wrapper = None if in_link else self._wrappers.around(held)
        if before:
            run = wrapper.last if wrapper else part_run(held.holder, held.end)[0]
            assert run is not None
            _add_after(_past_notes(run), insertion)
        else:
            run = wrapper.first if wrapper else part_run(held.holder, held.start)[1]
            assert run is not None
            # An edit that follows at once may have deleted the run.
            (run if local_name(up := next(run.iterancestors())) != "del" else up).addprevious(
                insertion
            )
            _leave_other_change(insertion)
        if next(insertion.iterancestors("{*}p"), None) is None:
            raise _NoPlace

    def _insertion(self, change: Change) -> Element:
        """A new line is a line break, so a heading, a list item and a cell stay one."""
        runs = []
        for text, span in (part for part in change.parts if part[0]):
            like = self.word.runs(span.start, span.end)[0].run if span else self._model(change)
            looks = [] if like is None else list(map(copy.deepcopy, like.iterfind("{*}rPr")))
            for properties in looks:
                properties[:] = [each for each in properties if local_name(each) not in _TRACKING]
            runs.append(run := self.element("r", *looks))
            for name, characters in itertools.groupby(text, _CHARACTERS.get):
                if name:
                    run.extend([self.element(name) for _ in characters])
                else:
                    run.append(self.text("".join(characters)))
        return self._tracked("ins", *runs)

    def _model(self, change: Change) -> Element | None:
        """What holds the looks of new words: the nearest run of their line with the same spans."""
        start, prose = change.edit.start, self.word.document.prose
        line = prose.rfind("\n", 0, start) + 1
        after = self.word.runs(start, prose.find("\n", start))
        before = self.word.runs(line, start)[::-1] if line < start else []
        nearest = after + before if change.edit.old else before + after
        for held in nearest:
            spans = [span for span in change.near if span.start <= held.offset < span.end]
            if spans == change.inside and held.start < held.end:
                return held.run
        if nearest:
            return nearest[0].run
        _, paragraph = self.word.paragraph_ends.get(start, ("", None))
        return None if paragraph is None else paragraph.find("{*}pPr")


def _past_notes(run: Element) -> Element:
    """The mark of a note stays with the word before it."""
    for following in run.itersiblings():
        if following.find(".//{*}t") is not None:
            break
        if next(following.iter("{*}footnoteReference", "{*}endnoteReference"), None) is not None:
            run = following
    return run


def _add_after(element: Element, insertion: Element) -> None:
    element.addnext(insertion)
    _leave_other_change(insertion)


def _leave_other_change(insertion: Element) -> None:
    """Word allows no insertion within another, so that one is parted around it."""
    outer = next(insertion.iterancestors())
    if local_name(outer) in ("ins", "moveTo"):
        if rest := list(insertion.itersiblings()):
            outer.addnext(second := outer.makeelement(outer.tag, outer.attrib))
            second.extend(rest)
        outer.addnext(insertion)
