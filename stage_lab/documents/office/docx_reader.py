"""The prose of a Word file, as it reads with all tracked changes accepted."""

import bisect
import email
import posixpath
import re
from typing import NamedTuple

from stage_lab.documents.document import WORD_CHARACTER, Document, Opening, Range
from stage_lab.documents.office.docx_styles import Properties, Styles, is_on, is_set, own_properties
from stage_lab.documents.office.package import DAMAGE, Element, Package, attributes, local_name
from stage_lab.documents.office.prose import CODE_STYLE, HEADING_STYLE, OfficeProse
from stage_lab.documents.office.symbols import in_font
from stage_lab.documents.raised import raised_text
from stage_lab.documents.unreadable import UnreadableFile
from stage_lab.errors import StageLabError
from stage_lab.support.text.encoding import decode

_CHARACTERS = {
    "tab": "\t",
    "ptab": "\t",
    "br": "\n",
    "cr": "\n",
    "softHyphen": "\u00ad",
    "noBreakHyphen": "-",
}
# A Fallback repeats the text box before it for older programs.
_SKIPPED = frozenset({"del", "moveFrom", "pPr", "rPr", "sdtPr", "rt", "Fallback"})
_DRAWN = ("drawing", "pict", "AlternateContent")
_EMBEDDED = frozenset({"oMath", "chart", "relIds", "OLEObject", "subDoc", "textpath"})


class RunSlice(NamedTuple):
    """Characters `start` to `end` of `holder`, a run's text, tab or symbol, in the XML `part`.

    `offset` is where they start in the prose. An inserted document is held by its altChunk.
    """

    part: str
    holder: Element
    start: int
    end: int
    offset: int

    @property
    def run(self) -> Element | None:
        return next(self.holder.iterancestors("{*}r"), None)


class WordFile(OfficeProse):
    """A parsed Word file: its `document`, and the runs that hold each stretch of the prose."""

    def __init__(self, package: Package) -> None:
        super().__init__(package.name)
        self.package = package
        main = list(package.links("", "officeDocument").values())
        self.main = self._part = main[0] if main else "word/document.xml"
        is_missing = not (package.has(self.main) or main)
        if is_missing or local_name(package.xml(self.main)) != "document":
            raise UnreadableFile(package.name, "other_office")
        self._styles = Styles(package.roots(*self.related("styles")))
        self._chunks = package.links(self.main, "aFChunk")
        self._slices: list[RunSlice] = []
        self.paragraph_ends: dict[int, tuple[str, Element]] = {}
        """The part and the paragraph of each new line in the prose that is a paragraph's mark."""
        self.note_marks: list[int] = []
        self.items: set[int] = set()
        self.justified: set[Element] = set()
        self.objects: list[tuple[int, str]] = []
        """What stands among the words but is no prose, with its text or its kind."""
        self.asides: list[tuple[Range, str]] = []
        """The same for pictures that float, and for page breaks."""
        self._paragraph_style = ""
        self._note_anchors: dict[tuple[str, str], int | None] = {}
        self._in_instruction: list[bool] = []  # One for each open field.
        self._fields_end = True
        self._read_parts()
        self.document = self.builder.build()

    def runs(self, start: int, end: int) -> list[RunSlice]:
        """What holds the prose from `start` to `end`, in order."""
        first = bisect.bisect_right(self._slices, start, key=lambda held: held.offset + held.end)
        last = bisect.bisect_left(self._slices, end, key=lambda held: held.offset)
        return [
            held._replace(
                start=max(0, start - held.offset),
                end=min(held.end, end - held.offset),
                offset=max(start, held.offset),
            )
            for held in self._slices[first:last]
        ]

    def related(self, kind: str) -> list[str]:
        targets = self.package.links(self.main, kind).values()
        return list(filter(self.package.has, dict.fromkeys(targets)))

    def _enter(self, part: str) -> Element:
        root = self.package.xml(part)
        marks = [attributes(mark).get("fldCharType") for mark in root.iter("{*}fldChar")]
        self._part, self._in_instruction = part, []
        self._fields_end = marks.count("begin") == marks.count("end")
        return root

    def _read_parts(self) -> None:
        self.read_story(self._enter(self.main))
        counts = self.package.links("", "extended-properties").values()
        stated = (root.findtext("{*}Pages") for root in self.package.roots(*counts))
        self.settle_pages(next(stated, None))
        references = self.package.xml(self.main).iter("{*}footnoteReference", "{*}endnoteReference")
        gone = set(map(_note_key, references)) - self._note_anchors.keys()  # Deleted or hidden.
        for part in (*self.related("footnotes"), *self.related("endnotes")):
            for note in self._enter(part):
                is_rule = attributes(note).get("type", "normal") != "normal"  # Above the notes.
                if not is_rule and _note_key(note) not in gone:
                    self.builder.anchor = self._note_anchors.get(_note_key(note))
                    self.read_story(note, "note")
        for margin in ("header", "footer"):
            for part in self._shown(margin):
                self.read_margin(self._enter(part), margin)

    def _shown(self, margin: str) -> list[str]:
        """Word keeps the headers of first and even pages even while they are switched off."""
        body = self.package.xml(self.main)
        settings = self.package.roots(*self.related("settings"))
        shown = {"first": is_set("titlePg", body), "even": is_set("evenAndOddHeaders", *settings)}
        uses = [attributes(use) for use in body.iter(f"{{*}}{margin}Reference")]
        unused = {use.get("id") for use in uses}
        unused -= {use.get("id") for use in uses if shown.get(use.get("type", ""), True)}
        found = self.package.links(self.main, margin)
        return [part for id, part in found.items() if id not in unused and self.package.has(part)]

    def read_children(self, parent: Element) -> None:
        for element in parent:
            self._read(element)

    def _read(self, element: Element) -> None:
        name = local_name(element)
        if name == "r":
            self._read_run(element)
        elif name == "p":
            self._read_paragraph(element)
        elif name == "tr":
            self.read_row(element.iterchildren("{*}tc", "{*}sdt", "{*}customXml"))
        elif name == "tc":
            self.read_story(element, "table")
        elif name == "txbxContent":
            self.boxes.append(element)
        elif name == "altChunk":
            self._read_chunk(element)
        elif name in _EMBEDDED:
            self.builder.leave_out("embedded")
            self.objects.append((self.builder.size, ""))
        elif name == "sdt" and "showingPlcHdr" in own_properties(element, "sdtPr"):
            self.objects.append((self.builder.size, "…"))  # Word's prompt in an empty form field.
        elif name not in _SKIPPED:
            self.read_children(element)

    def _read_paragraph(self, paragraph: Element) -> None:
        own = own_properties(paragraph, "pPr")
        style = self._paragraph_style = own.get("pStyle", "")
        looks = self._styles.properties(style, "pPr") | own
        opening = self._opening(style, looks)
        if is_on(looks, "pageBreakBefore"):
            self.turn_page()
        if self.builder.last_character == "\n":
            self.builder.open(opening)
        if looks.get("numId", "0") != "0":
            self.items.add(self.builder.size)
        if looks.get("jc", self._styles.default_alignment) in ("both", "distribute"):
            self.justified.add(paragraph)
        self.read_children(paragraph)
        if not self._fields_end:  # A field that never ends must not hide the rest.
            self._in_instruction.clear()
        mark = self._styles.properties(style, "rPr")
        mark = mark | own_properties(paragraph.find("{*}pPr"), "rPr")
        is_gone = "del" in mark or "moveFrom" in mark or any(self._in_instruction)
        is_hidden = is_on(mark, "vanish") and not is_on(mark, "specVanish")
        if is_gone or is_hidden or looks.get("dropCap", "none") != "none":
            # Without its mark, the paragraph joins the next.
            if opening >= Opening.BLOCK and self.builder.last_character == "\n":
                self.builder.close_block()
            return
        self.paragraph_ends[self.builder.size] = self._part, paragraph
        self.end_paragraph(opening)

    def _opening(self, style: str, looks: Properties) -> Opening:
        name = self._styles.name(style)
        if looks.get("outlineLvl", "9") != "9" or HEADING_STYLE.fullmatch(name):
            return Opening.HEADING
        if looks.get("numId", "0") != "0" or CODE_STYLE.fullmatch(name):
            return Opening.BLOCK
        return Opening.PARAGRAPH

    def _read_run(self, run: Element) -> None:
        own = own_properties(run, "rPr")
        styles = self._paragraph_style, own.get("rStyle", "")
        looks = self._styles.properties(styles[0], "rPr")
        looks = looks | self._styles.properties(styles[1], "rPr") | own
        left_out = self._reason_to_leave_out(styles, looks)
        has_own_mark = False
        for element in run:
            name = local_name(element)
            if left_out != "hidden":
                self._note_object(element, is_left_out=bool(left_out))
            if name == "fldChar":
                self._read_field_mark(element)
            elif name == "lastRenderedPageBreak":
                self.turn_page(rendered=True)
            elif any(self._in_instruction):  # A nested field's result is part of the instruction.
                continue
            elif name in ("footnoteReference", "endnoteReference") and left_out != "hidden":
                self._note_anchors[_note_key(element)] = self.note_anchor()
                self.note_marks.append(self.builder.size)
                has_own_mark = is_on(attributes(element), "customMarkFollows")
            elif left_out and not (left_out != "hidden" and name in ("br", "drawing", "pict")):
                if name == "t" and WORD_CHARACTER.search(element.text or ""):
                    self.builder.leave_out(left_out)
            elif has_own_mark:
                continue
            elif name in ("t", "sym") or name in _CHARACTERS:
                text = _text(element, looks)
                if looks.get("vertAlign") == "superscript":
                    text = raised_text(text, self.builder.last_words(), _going_on(run))
                self._add_held(text, element, is_on(looks, "b"))
                if name == "br" and attributes(element).get("type") == "page":
                    self.turn_page(even_if_blank=True)
            else:
                self._read(element)

    def _note_object(self, element: Element, is_left_out: bool) -> None:
        at, name = self.builder.size, local_name(element)
        if name == "t" and is_left_out:
            self.objects.append((at, element.text or ""))
        elif name == "br" and attributes(element).get("type") == "page":
            self.asides.append(((at, at + 1), "page_break"))
        elif element.find(".//{*}inline") is not None:
            self.objects.append((at, "picture"))
        elif name in _DRAWN and element.find(".//{*}txbxContent") is None:
            self.asides.append(((at, at), "picture"))

    def _reason_to_leave_out(self, styles: tuple[str, str], looks: Properties) -> str | None:
        if is_on(looks, "vanish"):
            return "hidden"
        if is_on(looks, "strike", "dstrike"):
            return "struck_out"
        return "code" if any(CODE_STYLE.fullmatch(self._styles.name(s)) for s in styles) else None

    def _read_field_mark(self, mark: Element) -> None:
        kind = attributes(mark).get("fldCharType")
        if kind == "begin":
            if mark.find("{*}ffData/{*}checkBox") is not None:
                self.add("☐")
            self._in_instruction.append(True)
        elif self._in_instruction:
            self._in_instruction[-1:] = [False] if kind == "separate" else []

    def _add_held(self, text: str, holder: Element, bold: bool) -> None:
        if text:
            self._slices.append(RunSlice(self._part, holder, 0, len(text), self.builder.size))
            self.add(text, bold)

    def _read_chunk(self, chunk: Element) -> None:
        """Text in another format, which Word converts on opening."""
        part = self._chunks.get(attributes(chunk).get("id", ""), "")
        data = self.package.read(part) if part in self.package.names else None
        try:
            inserted = _inserted_document(data, part, self.package) if data is not None else None
        except (StageLabError, *DAMAGE):
            inserted = None
        if inserted is None:
            self.builder.leave_out("chunk")
            return
        with self.builder.within(None):
            start = self.builder.size
            self.builder.include(inserted)
            self._slices.append(RunSlice(self._part, chunk, 0, self.builder.size - start, start))


def _note_key(note_or_reference: Element) -> tuple[str, str]:
    kind = local_name(note_or_reference).removesuffix("Reference")
    return kind, attributes(note_or_reference).get("id", "")


def _going_on(run: Element) -> str:
    """The text of the next run that has any, if that looks the same."""
    for other in run.itersiblings("{*}r"):
        if text := other.findtext("{*}t"):
            return text if own_properties(other, "rPr") == own_properties(run, "rPr") else ""
    return ""


def _text(element: Element, looks: Properties) -> str:
    name = local_name(element)
    if name == "t":
        return in_font(re.sub("[\r\n]", " ", element.text or ""), looks.get("font", ""))
    if name == "sym":
        values = attributes(element)
        return in_font(chr(int(values.get("char", "20")[-4:], 16)), values.get("font", ""))
    return _CHARACTERS[name]


def _inserted_document(data: bytes, part: str, package: Package) -> Document | None:
    from stage_lab.documents.markup.html_reader import read_html

    suffix = posixpath.splitext(part)[1].lower()
    if data.startswith(b"PK\x03\x04"):
        return None if package.outer else WordFile(Package(data, package.name, package)).document
    if suffix in (".mht", ".mhtml") or data.startswith(b"MIME-Version:"):
        parts = email.message_from_bytes(data).walk()
        page = next((p for p in parts if p.get_content_type() == "text/html"), None)
        content = page.get_payload(decode=True) if page else None
        return read_html(content, package.name, True) if isinstance(content, bytes) else None
    if suffix == ".txt":
        return Document.plain(decode(data, part))
    if suffix in (".html", ".htm", ".xhtml") or re.search(rb"(?i)<html", data[:1024]):
        return read_html(data, package.name, whole_page=True)
    return None
