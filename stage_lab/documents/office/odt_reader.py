"""The prose of an OpenDocument text, as it reads with all tracked changes accepted."""

import re

from stage_lab.documents import limits
from stage_lab.documents.document import WORD_CHARACTER, Document, Opening
from stage_lab.documents.office.package import (
    DAMAGE,
    Element,
    Package,
    attributes,
    local_name,
    parsed,
)
from stage_lab.documents.office.prose import CODE_STYLE, HEADING_STYLE, OfficeProse
from stage_lab.documents.office.symbols import in_font
from stage_lab.documents.raised import raised_text
from stage_lab.documents.unreadable import UnreadableFile

Looks = dict[str, str]

_CHARACTERS = {"s": " ", "tab": "\t", "line-break": "\n"}
_SKIPPED = re.compile(
    r"annotation|tracked-changes|note-citation|number|ruby-text|binary-data|forms|script"
    r"|desc|hidden-paragraph|.*-source|.*-decls"
)
_EMBEDDED = frozenset({"object", "object-ole", "floating-frame", "control"})
_WATERMARK = "PowerPlusWaterMarkObject"  # Drawn as curves, like the WordArt that it is in Word.
_PICTURE = re.compile(rb"(<\w+:binary-data>)[^<]+")
_RAISED = re.compile(r"super|[1-9]\d")  # Or by how many per cent.
_WHITE_SPACE = re.compile(r"[ \t\r\n]+")


def read_odt(package: Package) -> Document:
    manifest = "META-INF/manifest.xml"
    if manifest in package.names and b"encryption-data" in package.read(manifest):
        raise UnreadableFile(package.name, "locked")
    roots = [*package.roots("meta.xml", "styles.xml"), package.xml("content.xml")]
    return _OpenDocumentProse(package.name).read(roots)


def read_flat_odt(data: bytes, name: str) -> Document:
    """A .fodt holds all the parts in one XML file, and the pictures too."""
    xml = _PICTURE.sub(rb"\1", data)
    limits.check_unpacked(name, len(xml), limits.MAX_UNPACKED_BYTES)
    try:
        return _OpenDocumentProse(name).read([parsed(xml)])
    except DAMAGE as error:
        raise UnreadableFile(name, "damaged_odt") from error


class _OpenDocumentProse(OfficeProse):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._styles: dict[tuple[str, str], Element] = {}
        self._resolved: dict[tuple[str, str], Looks] = {}
        self._notes: list[tuple[Element, int | None]] = []
        self._page_styles: list[str] = []

    def read(self, roots: list[Element]) -> Document:
        """The last root holds the body."""
        counts = (count for root in roots for count in root.iterfind("*/{*}document-statistic"))
        stated = next((attributes(count).get("page-count") for count in counts), None)
        limits.check_pages(self.builder.name, int(stated) if stated and stated.isdecimal() else 0)
        if (body := roots[-1].find("{*}body/{*}text")) is None:
            raise UnreadableFile(self.builder.name, "other_office")
        self._use_styles(*roots)
        self.read_story(body)
        limits.check_pages(self.builder.name, self.builder.page or 0)
        self.settle_pages(stated)
        for note, anchor in list(self._notes):
            self.builder.anchor = anchor
            self.read_story(note, "note")
        for root in roots:
            if root.find("{*}master-styles") is not None:
                self._read_margins(root)
        return self.builder.build()

    def _use_styles(self, *roots: Element) -> None:
        """Automatic styles are numbered anew in each part, so later roots win."""
        self._resolved = {}
        for style in (style for root in roots for style in root.iterfind("*/{*}style")):
            values = attributes(style)
            self._styles[values.get("family", ""), values.get("name", "")] = style

    def _read_margins(self, root: Element) -> None:
        self._use_styles(root)
        pages = {attributes(p).get("name", ""): p for p in root.iterfind("*/{*}master-page")}
        first = ["Standard"] if "Standard" in pages else list(pages)[:1]
        used = {*first, *self._page_styles} & pages.keys()
        used |= {attributes(pages[name]).get("next-style-name", "") for name in used}
        for part in ("header", "footer"):
            for story in (story for name in pages if name in used for story in pages[name]):
                is_shown = attributes(story).get("display") != "false"
                if is_shown and local_name(story).startswith(part):
                    self.read_margin(story, part)

    def read_children(self, parent: Element, in_list: bool = False) -> None:
        for element in parent:
            name = local_name(element)
            if name in ("p", "h"):
                self._read_paragraph(element, in_list)
            elif name == "table-row":
                self.read_row(element.iterchildren("{*}table-cell"))
            elif name == "soft-page-break":
                self.turn_page(rendered=True)
            elif name == "section" and _is_hidden(attributes(element)):
                self.builder.leave_out("hidden")
            elif _is_drawing(element):
                self._read_drawing(element)
            elif not _SKIPPED.fullmatch(name):
                if name == "table":
                    self._break_before(self._looks("table", element))
                self.read_children(element, in_list or name in ("list", "numbered-paragraph"))

    def _read_paragraph(self, paragraph: Element, in_list: bool) -> None:
        looks = self._looks("paragraph", paragraph)
        hiders = paragraph.iterchildren("{*}hidden-paragraph")
        if _is_hidden(looks) or any(_is_hidden(attributes(hider)) for hider in hiders):
            self.builder.leave_out("hidden")
            return
        if local_name(paragraph) == "h" or "heading" in looks:
            opening = Opening.HEADING
        else:
            opening = Opening.BLOCK if in_list or "code" in looks else Opening.PARAGRAPH
        self._break_before(looks)
        self.builder.open(opening)
        self._read_inline(paragraph, looks)
        self.end_paragraph(opening)
        if looks.get("break-after") == "page":
            self.turn_page()

    def _break_before(self, looks: Looks) -> None:
        if page_style := looks.get("master-page-name"):
            self._page_styles.append(page_style)
        if page_style or looks.get("break-before") == "page":
            self.turn_page()

    def _read_inline(self, parent: Element, looks: Looks) -> None:
        self._add_text(parent.text, looks)
        for element in parent:
            name = local_name(element)
            if name in _CHARACTERS:
                if not _is_hidden(looks):
                    self.add(_CHARACTERS[name])
            elif name == "soft-page-break":
                self.turn_page(rendered=True)
            elif name == "note":
                if not _is_hidden(looks):
                    self._notes.append((element, self.note_anchor()))
            elif _is_drawing(element):
                self._read_drawing(element)
            elif not _SKIPPED.fullmatch(name):
                own = {"display": "none"} if _is_hidden(attributes(element)) else {}
                self._read_inline(element, looks | self._looks("text", element) | own)
            self._add_text(element.tail, looks)

    def _read_drawing(self, drawing: Element) -> None:
        is_watermark = attributes(drawing).get("name", "").startswith(_WATERMARK)
        if local_name(drawing) in _EMBEDDED or is_watermark:
            self.builder.leave_out("embedded")
        elif local_name(drawing) in ("frame", "g", "a"):
            for element in filter(_is_drawing, drawing):
                self._read_drawing(element)
        elif any(p.text or len(p) for p in drawing.iter("{*}p", "{*}h")):
            self.boxes.append(drawing)

    def _add_text(self, text: str | None, looks: Looks) -> None:
        if not text:
            return
        reason = "hidden" if _is_hidden(looks) else "code" if "code" in looks else None
        if looks.get("text-line-through-style", "none") != "none":
            reason = reason or "struck_out"
        if reason is None:
            text = _WHITE_SPACE.sub(" ", text)
            text = text.lstrip(" ") if self.builder.last_character in " \n" else text
            if _RAISED.match(looks.get("text-position", "")):
                text = raised_text(text, self.builder.last_words())
            is_bold = looks.get("font-weight") in ("bold", "600", "700", "800", "900")
            self.add(in_font(text, looks.get("font-name", "").rstrip("123456789")), is_bold)
        elif WORD_CHARACTER.search(text):
            self.builder.leave_out(reason)

    def _looks(self, family: str, element: Element) -> Looks:
        return self._resolve(family, attributes(element).get("style-name", ""))

    def _resolve(self, family: str, name: str) -> Looks:
        if (family, name) not in self._resolved:
            looks: Looks = {}
            self._resolved[family, name] = {}  # Styles in a damaged file may form a ring.
            if (style := self._styles.get((family, name))) is not None:
                values = attributes(style)
                looks |= self._resolve(family, values.get("parent-style-name", ""))
                looks["master-page-name"] = values.get("master-page-name", "")
                for properties in style:
                    looks |= attributes(properties)
            for mark, names in (("heading", HEADING_STYLE), ("code", CODE_STYLE)):
                if names.fullmatch(name.replace("_20_", " ")):
                    looks[mark] = ""
            self._resolved[family, name] = looks
        return self._resolved[family, name]


def _is_hidden(values: Looks) -> bool:
    return values.get("display") == "none" or values.get("is-hidden") == "true"


def _is_drawing(element: Element) -> bool:
    return ":drawing:" in str(element.tag)
