"""What comments and tracked changes share: new elements, parted runs, and the packed copy."""

import copy
import itertools
import re
from collections.abc import Iterator
from functools import cached_property

from stage_lab.documents.office.docx_reader import WordFile
from stage_lab.documents.office.docx_styles import own_properties
from stage_lab.documents.office.package import Element, Package, local_name

AUTHOR = "stage-lab"
_KEEP_SPACES = "{http://www.w3.org/XML/1998/namespace}space"
NOT_IN_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
# Content controls that hold one plain value.
_PLAIN = {"text", "dataBinding", "date", "dropDownList", "comboBox"}
_LOCKED = ("contentLocked", "sdtContentLocked")


class WordCopy:
    """A Word file that is being changed. Only the parts in `changed` are written anew."""

    def __init__(self, package: Package) -> None:
        self.package, self.word = package, WordFile(package)
        self.root = package.xml(self.word.main)
        self.namespace = str(self.root.tag).removesuffix("document")
        self.changed: dict[str, Element] = {}

    def change(self, part: str) -> Element:
        return self.changed.setdefault(part, self.package.xml(part))

    def element(self, name: str, *children: Element, **values: str) -> Element:
        named = {self.namespace + key: value for key, value in values.items()}
        element = self.root.makeelement(self.namespace + name, named)
        element.extend(children)
        return element

    def text(self, text: str) -> Element:
        return _with_text(self.element("t"), NOT_IN_XML.sub("", text))

    def free_id(self) -> str:
        """For a tracked change, which shares its numbers with bookmarks and comments."""
        return str(next(self._free_ids))

    @cached_property
    def _free_ids(self) -> Iterator[int]:
        parts = {self.word.main, *(part for part, _ in self.word.paragraph_ends.values())}
        key = f"{self.namespace}id"
        taken = (e.get(key, "") for part in parts for e in self.package.xml(part).iter())
        return itertools.count(max(map(int, filter(str.isdigit, taken)), default=0) + 1)

    def packed(self) -> bytes:
        # Both halves of a parted run or insertion came with the number of its tracked change.
        key, seen = f"{self.namespace}id", set()
        for root in self.changed.values():
            for tracked in root.iter("{*}ins", "{*}moveTo", "{*}rPrChange"):
                if tracked.get(key) in seen:
                    tracked.set(key, self.free_id())
                seen.add(tracked.get(key))
        return self.package.repacked(self.changed)


def part_run(holder: Element, cut: int) -> tuple[Element | None, Element | None]:
    """Part a run after `cut` characters of `holder`, which stays in the first half if it can.

    Gives the two halves, with None for one that would be empty.
    """
    run = next(holder.iterancestors())
    if cut == 0 and all(local_name(e) == "rPr" for e in holder.itersiblings(preceding=True)):
        return None, run
    rest = [holder] if cut == 0 else []
    if 0 < cut < len(text := holder.text or ""):
        rest = [_with_text(holder.makeelement(holder.tag), text[cut:])]
        _with_text(holder, text[:cut])
    if not (rest := [*rest, *holder.itersiblings()]):
        return run, None
    second = run.makeelement(run.tag, run.attrib)
    second.extend([*map(copy.deepcopy, run.iterfind("{*}rPr")), *rest])
    run.addnext(second)
    return run, second


def plain_control(element: Element) -> Element | None:
    """The outermost form field around `element` that is locked or holds a plain value."""
    plain = None
    for control in element.iterancestors("{*}sdt"):
        own = own_properties(control, "sdtPr")
        if own.keys() & _PLAIN or own.get("lock") in _LOCKED:
            plain = control
    return plain


def _with_text(element: Element, text: str) -> Element:
    element.text = text
    element.set(_KEEP_SPACES, "preserve")
    return element
