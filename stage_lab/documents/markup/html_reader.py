"""The prose of an HTML page, as a browser shows it."""

import re
from dataclasses import replace
from typing import NamedTuple

import webencodings
from bs4.dammit import EncodingDetector

from stage_lab.documents.builder import ProseBuilder
from stage_lab.documents.document import WORD_CHARACTER, Document, Opening, PartName, line_starts
from stage_lab.documents.markup.folds import folds
from stage_lab.documents.markup.html_styles import apply_styles
from stage_lab.documents.markup.html_tree import (
    BLOCKS,
    HEADINGS,
    OPAQUE,
    SOFT_BREAK,
    HtmlTree,
    Node,
    Text,
    tags,
)
from stage_lab.documents.markup.site_markup import without_template_markup
from stage_lab.documents.markup.web_page import furniture, holders, is_main
from stage_lab.documents.office.symbols import in_font
from stage_lab.documents.raised import is_note_mark, raised_text
from stage_lab.documents.unreadable import UnreadableFile
from stage_lab.support.text.encoding import decoded

_LEFT_OUT = {
    **dict.fromkeys(tags("code pre samp"), "code"),
    **dict.fromkeys(tags("del s strike"), "struck_out"),
    **dict.fromkeys(tags("svg math textarea select"), "embedded"),
}
_QUOTING = tags("blockquote q cite address kbd")
_FRAMES = tags("iframe object embed frame")
# These stand alone, unless they are named within a sentence.
_CONTROLS = tags("button label")
_BLOCK_DISPLAY = re.compile(r"block|flex|grid|list-item|table.*")
# Word and LibreOffice mark titles, lists, notes and margin comments by class or style.
_HEADING_CLASS = re.compile(r"\bMso(Title|Subtitle|Toc\d)")
_ITEM_CLASS = re.compile(r"\bMsoList(Bullet|Number)")
_MARK_CLASS = re.compile(r"\bMso(Comment|Footnote|Endnote)Reference|\bsd(foot|end)note(anc|sym)")
_ICON_CLASS = re.compile(r"\bmaterial-(icons|symbols)")
_NOTE = re.compile(r"\b(sd|doc-)?(foot|end)notes?\d*(?![\w-])")


def read_html(data: bytes, name: str, whole_page: bool = False) -> Document:
    # As in browsers, the label ISO-8859-1 means Windows-1252, and UTF-16 needs its mark.
    declared = webencodings.lookup(EncodingDetector.find_declared_encoding(data, True) or "")
    is_legacy = declared and not declared.name.startswith("utf")
    legacy = declared.codec_info.name if is_legacy else "windows-1252"
    source, encoding = decoded(data, name, legacy)
    shown, has_templates = without_template_markup(source)
    tree = HtmlTree()
    tree.read(shown)
    root = tree.finish()
    if tree.unclosed is not None:
        raise UnreadableFile(name, "open_markup", line=len(line_starts(source[: tree.unclosed])))
    around = set() if whole_page else furniture(root)
    builder = html_prose(root, name, around)
    if around and not WORD_CHARACTER.search(builder.build().prose):
        builder = html_prose(root, name, set())
    if has_templates:
        builder.leave_out("template")
    return replace(builder.build(source), kind="html", encoding=encoding)


def html_prose(root: Node, name: str, left_out: set[Node | Text]) -> ProseBuilder:
    apply_styles(root)
    prose = _HtmlProse(root, name, left_out)
    prose.read_content(root, _Inherited())
    return prose.builder


class _Inherited(NamedTuple):
    bold: bool = False
    invisible: bool = False
    in_navigation: bool = False
    font: str = ""
    raised: bool = False


class _HtmlProse:
    def __init__(self, root: Node, name: str, around: set[Node | Text]) -> None:
        self.builder = ProseBuilder(name)
        self._around = around
        self._folds = folds(root)
        self._main = holders(root, set(filter(is_main, root.nodes())))
        self._last_link: tuple[int, str | None] = (-1, None)

    def read_content(self, parent: Node, inherited: _Inherited) -> None:
        is_flexible = parent.style.get("display", "").endswith(("flex", "grid"))
        is_row = (is_flexible or _is_row_of_links(parent)) and not _has_own_words(parent)
        for child in parent.content:
            if isinstance(child, Node):
                if not self._leaves_out(child):
                    start = self.builder.size
                    self._read(child, inherited, is_row)
                    if _is_verbatim(child):
                        self.builder.keep_verbatim(start)
            elif child in self._around or inherited.invisible:
                if WORD_CHARACTER.search(child.text):
                    self.builder.leave_out("hidden" if inherited.invisible else "page_furniture")
            elif child.text == " ":
                self.builder.add_space(child.origin)
            else:
                text = in_font(child.text, inherited.font)
                text = raised_text(text, self.builder.last_words()) if inherited.raised else text
                self.builder.add(text, child.origin, inherited.bold)

    def _read(self, node: Node, inherited: _Inherited, in_row: bool) -> None:
        inherited = _inherit(inherited, node, node in self._folds)
        opening = self._opening(node, in_row or (node.tag == "a" and inherited.in_navigation))
        if part := _part(node):
            with self.builder.within(part):
                self.read_content(node, inherited)
            return
        if opening is not None:
            self.builder.open(opening)
        elif node.tag == "br":
            self.builder.add("\n")
        elif node.tag in ("img", "input") or (node.tag == "a" and self._touches_other_link(node)):
            self.builder.add_space()
        start = self.builder.size
        self.read_content(node, inherited)
        if node.tag == "a" and "href" in node.attrib and self.builder.size > start:
            self._last_link = self.builder.size, node.get("href")
        if opening is not None and opening >= Opening.BLOCK:
            self.builder.close_block()
        elif opening is not None:
            self.builder.open(opening)

    def _touches_other_link(self, link: Node) -> bool:
        """Editors cut one link into several, even within a word, so the target counts."""
        end, target = self._last_link
        return end == self.builder.size and link.get("href", target) != target

    def _opening(self, node: Node, stands_alone: bool) -> Opening | None:
        classes = node.get("class", "")
        if node.tag in HEADINGS or node.get("role") == "heading" or _HEADING_CLASS.search(classes):
            return Opening.HEADING
        is_item = re.match(r"l\d", node.style.get("mso-list", "")) or _ITEM_CLASS.search(classes)
        is_control = node.tag in _CONTROLS and self.builder.last_character in "\n.!?"
        # A folded panel is read like the content of <details>.
        is_folded = node in self._folds and node.tag == "div" and self._is_hidden(node)
        if node.tag in BLOCKS or is_item or is_control or is_folded:
            return Opening.BLOCK
        if node.is_block:
            return None if node.style.get("display") == "inline" else Opening.PARAGRAPH
        if node.tag == SOFT_BREAK:
            return Opening.LINE
        if stands_alone:
            return Opening.BLOCK
        return Opening.LINE if _BLOCK_DISPLAY.fullmatch(node.style.get("display", "")) else None

    def _leaves_out(self, node: Node) -> bool:
        if self._is_hidden(node) and node not in self._folds:
            # An icon's name is no loss, but a folded-away answer may be.
            if len("".join(node.texts()).split()) > 2 and node.tag not in OPAQUE:
                self.builder.leave_out("hidden")
            return True
        lines = (node.style.get(name, "") for name in ("text-decoration", "text-decoration-line"))
        reason = "struck_out" if "line-through" in "".join(lines) else _LEFT_OUT.get(node.tag)
        reason = "page_furniture" if node in self._around else reason
        if node.tag in _FRAMES and node not in self._around:
            self.builder.leave_out("embedded")
        elif reason and node.has_words():
            self.builder.leave_out(reason)
        if reason and node.is_block:
            self.builder.close_block()
        return bool(reason) or node.tag in OPAQUE or self._is_mark(node)

    def _is_hidden(self, node: Node) -> bool:
        # Pages hide all of themselves while they load, or behind an open cookie notice.
        if node in self._main or node.tag in ("html", "body"):
            return False
        return (
            node.get("hidden", "until-found") != "until-found"
            or node.get("aria-hidden", "").lower() == "true"
            or (node.tag == "dialog" and "open" not in node.attrib)
            or node.style.get("display") == "none"
            or node.style.get("mso-hide") == "all"
        )

    def _is_mark(self, node: Node) -> bool:
        """A note's number, a bullet, an icon, a reading aid or a margin comment."""
        if _is_raised(node):
            raised = "".join(node.texts())
            is_linked = node.tag == "a" or node.find("a") is not None
            if is_linked or is_note_mark(raised, self.builder.last_words()):
                if raised.endswith(" "):
                    self.builder.add_space()
                return True
        classes = node.get("class", "")
        return (
            node.tag in ("rt", "rp")
            or node.style.get("mso-list") == "ignore"
            or node.style.get("mso-element", "").startswith("comment")
            or bool(_MARK_CLASS.search(classes) or _ICON_CLASS.search(classes))
        )


def _inherit(outer: _Inherited, node: Node, is_fold: bool) -> _Inherited:
    bold = outer.bold or node.tag in ("b", "strong")
    if weight := node.style.get("font-weight"):
        bold = weight in ("bold", "bolder", "600", "700", "800", "900")
    visibility = None if node.tag in ("html", "body") or is_fold else node.style.get("visibility")
    return _Inherited(
        bold,
        visibility in ("hidden", "collapse") if visibility else outer.invisible,
        outer.in_navigation or node.tag == "nav" or node.get("role") == "navigation",
        node.style.get("font-family", node.get("face", outer.font)).strip("\"'"),
        outer.raised or _is_raised(node),
    )


def _is_verbatim(node: Node) -> bool:
    # Many a German page has kept its template's lang="en".
    language = "" if node.tag in ("html", "body") else node.get("lang", "").lower()
    is_foreign = language[:2] not in ("", "de")
    return is_foreign or node.tag in _QUOTING or node.get("translate") == "no"


def _is_raised(node: Node) -> bool:
    return node.tag == "sup" or node.style.get("vertical-align") == "super"


def _part(node: Node) -> PartName | None:
    if node.tag == "table":
        return None if node.get("role") in ("presentation", "none") else "table"
    if node.tag not in BLOCKS and node.tag != "div":
        return None
    names = node.tag, node.get("title"), node.style.get("mso-element")
    if "header" in names:
        return "header" if node.find(".//h1") is None and node.find(".//h2") is None else None
    if "footer" in names:
        return "footer"
    marks = (node.get("id"), node.get("class"), node.get("role"), node.style.get("mso-element"))
    return "note" if any(_NOTE.search(mark) for mark in marks if mark) else None


def _has_own_words(node: Node) -> bool:
    return any(isinstance(c, Text) and re.search(r"[\w.,!?]", c.text) for c in node.content)


def _is_row_of_links(node: Node) -> bool:
    """A menu rather than a sentence: nothing but links, each with a capital."""
    links = [child for child in node.content if isinstance(child, Node) and child.tag != "br"]
    if len({link.get("href") for link in links}) < 2 or node.tag in HEADINGS:
        return False
    return all(
        link.tag == "a" and not "".join(link.texts()).lstrip()[:1].islower() for link in links
    )
