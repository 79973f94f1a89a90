"""The prose of a Markdown file. It becomes the same tree as HTML, which it may hold anywhere."""

import bisect
import re
import unicodedata
from collections.abc import Callable
from urllib.parse import unquote

from markdown_it.token import Token

from stage_lab.documents.document import Document, line_starts
from stage_lab.documents.limits import MAX_DEPTH
from stage_lab.documents.markup.html_reader import html_prose
from stage_lab.documents.markup.html_tree import BLOCKS, PARAGRAPHS, SOFT_BREAK, VOID, HtmlTree
from stage_lab.documents.markup.markdown_parser import MAX_LEVEL, markdown_parser
from stage_lab.documents.markup.site_markup import MASK, without_site_markup
from stage_lab.documents.unreadable import UnreadableFile
from stage_lab.german.lexicon import MONTH_NAMES

# The parser would take a gender star for emphasis and a date for a numbered list, and it would
# shorten an escaped bar. It gets a letter in their place, while the prose comes from the source.
_NO_MARKUP = re.compile(
    r"(?<=[a-zäöüß])\*(?=[iI]nnen|(?:[iI]n|e[nr]?|[nrs]|der|die|sie|er|ihre?)\b)"
    rf"|(?<=\d)\.(?=\s(?:{'|'.join(sorted(MONTH_NAMES))})\b)"
    r"|(?<=\\)\||\0"
)
_INSTRUCTION = re.compile(r"\s*+(?:<\?.*?\?>|<!\[CDATA\[.*?\]\]>)", re.DOTALL)
_UNMASKED = re.compile(f"[^{MASK}]+")
# The kind of box is no prose, but its title is. So is "!!! Achtung !!!", which names no kind.
_BOX_TITLE = re.compile(
    r"(?::{3,}\s*+(?:\{?[\w-]++\}?)?|[!?]{3}\+?\s*+(?:[a-z][a-z -]*+(?=\"|$)|[a-z-]++\s"
    r"|[A-Z][a-z]++\s*+(?=\"|$))?)\s*+[\[\"]?(.*)"
)
_LINK_TO_A_HEADING = re.compile(r"(?<=\[\[)#[^\[\]|]+|#[^\s#)\]\"'>]+")
_BOXES = ("admonition_open", "container_box_open")
# Any other tag with no end in its paragraph is only mentioned.
_NEED_NO_END = VOID | PARAGRAPHS | (BLOCKS - {"pre", "dialog"})


def read_markdown(source: str, name: str) -> Document:
    shown, has_templates = without_site_markup(source)
    reader = _MarkdownTree(shown)
    try:
        tokens = reader.parser.parse(reader.masked)
    except RecursionError as error:
        raise UnreadableFile(name, "too_deep", depth=MAX_DEPTH) from error
    if any(token.level + token.nesting >= MAX_LEVEL for token in tokens):
        raise UnreadableFile(name, "too_deep", depth=MAX_DEPTH)
    reader.read(tokens)
    builder = html_prose(reader.tree.finish(), name, set())
    if has_templates:
        builder.leave_out("template")
    if reader.tree.unclosed is not None:
        builder.leave_out("open_markup", str(bisect.bisect(reader.lines, reader.tree.unclosed)))
    return builder.build(source)


class _MarkdownTree:
    def __init__(self, source: str) -> None:
        self.source = source
        self.masked = _NO_MARKUP.sub("x", source)
        self.lines = [*line_starts(source), len(source)]
        self.parser = markdown_parser()
        self.tree = HtmlTree()
        self.cursor = 0

    def read(self, tokens: list[Token]) -> None:
        in_title = False
        targets = {_slug(unquote(target)) for target in _LINK_TO_A_HEADING.findall(self.source)}
        for index, token in enumerate(tokens):
            if token.type.startswith("admonition_title"):  # The plug-in makes some up.
                in_title = token.nesting > 0
            elif token.type == "inline":
                if not in_title:
                    self._read_inline(token)
            elif token.type == "html_block" and token.map:
                self._read_html(token.map[0], token.meta["indents"])
            elif token.type in ("fence", "code_block") and token.map:
                self._read_code(token, *token.map)
            elif token.type == "footnote_reference_open":
                self.tree.start("section", {"role": "doc-footnote"})
            elif token.type == "heading_open" and _slug(tokens[index + 1].content) in targets:
                self.tree.start(token.tag, {"translate": "no"})  # Its words make its address.
            elif token.nesting < 0:
                self.tree.end(_tag(token))
            else:
                self.tree.start(_tag(token))
                if token.type in _BOXES and token.map:
                    self._read_title(token.map[0])

    def _read_html(self, first: int, indents: list[int]) -> None:
        """`indents` cover the markers of the lists and quotes around the block."""
        markup = "".join(
            " " * indent + self.source[self.lines[line] + indent : self.lines[line + 1]]
            for line, indent in enumerate(indents, first)
        )
        if code := _INSTRUCTION.match(markup):
            markup = " " * code.end() + markup[code.end() :]
        self.tree.read(markup, self.lines[first])

    def _read_code(self, code: Token, first: int, last: int) -> None:
        is_tag = code.type == "code_block" and code.content.lstrip().startswith("<")
        if is_tag and code.level == 0 and len(self.tree.stack) > 1:
            self._read_html(first, [0] * (last - first))  # Indented HTML after a blank line.
            return
        self.tree.start("pre")
        self.tree.add(code.content)
        self.tree.end("pre")

    def _read_title(self, line: int) -> None:
        found = _BOX_TITLE.search(self.masked[self.lines[line] : self.lines[line + 1]].rstrip())
        if found and (title := found[1].rstrip(':"] ')):
            [inline] = self.parser.parseInline(title)
            inline.map, self.cursor = [line, line + 1], self.lines[line] + found.start(1)
            self.tree.start("summary")
            self._read_inline(inline)
            self.tree.end("summary")

    def _read_inline(self, inline: Token) -> None:
        in_source = self._align(inline)
        closed_tags = set(re.findall(r"</([\w-]+)", inline.content.lower()))
        offset = 0
        in_autolink = False
        for token in inline.children or ():
            if token.type == "position":
                offset = token.meta["offset"]
            elif token.type == "html_inline":
                tag = re.match(r"<([\w-]+)", token.content.lower())
                is_mention = tag and tag[1] not in closed_tags and tag[1] not in _NEED_NO_END
                if not is_mention:
                    self.tree.read(token.content, in_source(offset))
            elif token.type in ("softbreak", "hardbreak"):
                self.tree.start(SOFT_BREAK)
            elif token.type == "code_inline":
                self.tree.start("code")
                self.tree.add(token.content)
                self.tree.end("code")
            elif token.type == "text_special":
                start = in_source(offset)
                written = self.source[start : start + len(token.markup)]
                text = "|" if written == "\\|" else re.sub("[\r\n]", " ", token.content)
                self.tree.add(text, (start, start + len(written)))
            elif token.type == "text" and token.content:
                if in_autolink:  # Its text is a tidied copy of the address.
                    offset, size = offset + 1, inline.content.index(">", offset) - offset - 1
                else:
                    offset, size = inline.content.index(token.content, offset), len(token.content)
                start = in_source(offset)
                for piece in _UNMASKED.finditer(self.source, start, start + size):
                    self.tree.add(piece[0], piece.span())
                offset += size
            elif token.nesting > 0:
                in_autolink = token.markup == "autolink"
                attributes = {name: str(token.attrs.get(name, "")) for name in ("href", "lang")}
                if "label" in token.meta:  # The words of a [link] may be its target.
                    attributes["translate"] = "no"
                self.tree.start(token.tag, attributes)
            elif token.nesting < 0:
                in_autolink = False
                self.tree.end(token.tag)

    def _align(self, inline: Token) -> Callable[[int], int]:
        """From offsets in a block's content to the source, where its lines have prefixes."""
        starts, shifts = [], []
        offset = 0
        first_line = inline.map[0] if inline.map else 0
        for number, line in enumerate(inline.content.split("\n"), first_line):
            text = line.strip()
            found = self.masked.index(text, max(self.cursor, self.lines[number]))
            self.cursor = found + len(text)
            starts.append(offset)
            shifts.append(found - offset - line.index(text))
            offset += len(line) + 1
        return lambda at: at + shifts[bisect.bisect_right(starts, at) - 1]


def _slug(heading: str) -> str:
    """Without all that site generators spell in different ways: signs, digits, umlauts and ß."""
    return re.sub("[^b-df-hj-np-rtv-z]", "", unicodedata.normalize("NFD", heading.lower()))


def _tag(block: Token) -> str:
    """Boxes and notes become sections, which no sentence runs into."""
    return "section" if block.tag in ("", "div") else block.tag
