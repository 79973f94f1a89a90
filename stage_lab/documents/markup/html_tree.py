"""HTML as a tree whose texts know their place in the source.

The standard library's parser is the one that tells positions, but it leaves the nesting to us.
"""

import html
import re
from collections import Counter
from collections.abc import Iterator
from html.parser import HTMLParser
from typing import NamedTuple
from xml.etree.ElementTree import Element

from stage_lab.documents.document import WORD_CHARACTER, Range
from stage_lab.documents.markup.site_markup import MASK


def tags(names: str) -> frozenset[str]:
    return frozenset(names.split())


HEADINGS = tags("h1 h2 h3 h4 h5 h6")
PARAGRAPHS = tags("p div center")
BLOCKS = tags(
    "address article aside blockquote body caption dd details dialog dl dt fieldset figcaption "
    "figure footer form header hgroup hr legend li main menu nav ol pre search section summary "
    "table td th tr ul"
)
SOFT_BREAK = "#soft-break"
"""The tag for Markdown's end of a line, which adds nothing to a <br> before it."""

VOID = tags(f"area base br col embed hr img input link meta param source track wbr {SOFT_BREAK}")
# A browser shows something else in place of what these hold.
OPAQUE = tags(
    "script style title template xml svg math textarea select datalist iframe object video audio "
    "canvas noscript noembed noframes"
)
_STRUCTURE = HEADINGS | PARAGRAPHS | BLOCKS
_CELLS = tags("td th caption table")
# A start tag ends these elements, unless one of the second kind is in between.
_ENDS = {
    "li": (tags("li"), tags("ul ol menu") | _CELLS),
    **dict.fromkeys(("dt", "dd"), (tags("dt dd"), tags("dl") | _CELLS)),
    **dict.fromkeys(("td", "th"), (tags("td th caption"), tags("table"))),
    "tr": (tags("tr caption"), tags("table")),
    **dict.fromkeys(("rt", "rp", "rb"), (tags("rt rp rb"), tags("ruby"))),
    **dict.fromkeys(HEADINGS, (HEADINGS, BLOCKS)),
    "a": (tags("a"), _STRUCTURE),
    "body": (tags("head"), tags("")),
}
_DEEPEST = 250  # As in browsers, what is deeper becomes a sibling.
_PIECE = re.compile(rf"(?P<space>[ \t\r\n\f]+)|(?P<entity>&#?\w{{1,32}};?)|&|[^&{MASK} \t\r\n\f]+")


class Text(NamedTuple):
    text: str
    origin: Range


class Node(Element):
    """`content` holds the children and the texts between them. `style` is its own CSS."""

    def __init__(self, tag: str, attributes: dict[str, str], start: int) -> None:
        super().__init__(tag, attributes)
        self.start = start
        self.content: list[Node | Text] = []
        self.style: dict[str, str] = {}
        self.is_block = tag in BLOCKS or tag in PARAGRAPHS

    def texts(self) -> Iterator[str]:
        for child in self.content:
            if isinstance(child, Text):
                yield child.text
            elif child.tag not in ("script", "style", "template", "title", "desc"):
                yield from child.texts()

    def has_words(self) -> bool:
        return any(map(WORD_CHARACTER.search, self.texts()))

    def nodes(self) -> Iterator["Node"]:
        return (node for node in self.iter() if isinstance(node, Node))


class HtmlTree(HTMLParser):
    """Takes stretches of HTML, and the elements that Markdown makes between them.

    `unclosed` is the offset of a tag, comment or script that swallows the rest.
    """

    def __init__(self) -> None:
        super().__init__()
        self.root = Node("#root", {}, 0)
        self.unclosed: int | None = None
        self.stack = [self.root]
        self._open: Counter[str] = Counter()

    def read(self, markup: str, offset: int = 0) -> None:
        self._markup, self._shift = markup, offset
        self._line_starts = [0, *(match.end() for match in re.finditer("\n", markup))]
        self.reset()
        # Hiding the entities keeps each text as long as its source, and Word's <![if ...]>
        # becomes a comment, as in a browser.
        self.feed(markup.replace("&", "_").replace("<![", "<!_").replace(MASK, " ") + "\n")
        if self.rawdata.strip() and self.unclosed is None:
            self.unclosed = self._shift + self._position()

    def finish(self) -> Node:
        opaque = [node.start for node in self.stack if node.tag in OPAQUE and node.has_words()]
        if opaque and self.unclosed is None:
            self.unclosed = opaque[0]
        return self.root

    def add(self, text: str, origin: Range = (0, 0)) -> None:
        """Code and scripts need no `origin`, as they never become prose."""
        self.stack[-1].content.append(Text(text, origin))

    def start(self, tag: str, attributes: dict[str, str] | None = None, offset: int = 0) -> None:
        if tag in _STRUCTURE and tag != "body":
            self._close(tags("p"), _CELLS | OPAQUE | {"button"})
        if tag in _ENDS:
            self._close(*_ENDS[tag])
        if len(self.stack) > _DEEPEST:
            self._open[self.stack.pop().tag] -= 1
        node = Node(tag, attributes or {}, offset)
        self.stack[-1].append(node)
        self.stack[-1].content.append(node)
        if tag not in VOID:
            self.stack.append(node)
            self._open[tag] += 1

    def end(self, tag: str) -> None:
        if tag in ("body", "html"):  # What follows them is shown all the same.
            return
        closed = self._close(
            HEADINGS if tag in HEADINGS else frozenset({tag}),
            tags("") if tag in OPAQUE or tag == "table" else tags("table"),
        )
        if not closed and tag in ("br", "p"):  # Browsers take these for start tags.
            self.start(tag)
            self._close(tags("p") & {tag}, tags(""))

    handle_endtag = end

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = {name: value or "" for name, value in reversed(attrs)}
        self.start(tag, values, self._shift + self._position())

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.handle_starttag(tag, attrs)
        if tag not in VOID:
            self.end(tag)

    def handle_data(self, data: str) -> None:
        start = self._position()
        end = min(start + len(data), len(self._markup))
        if self.stack[-1].tag in ("script", "style"):
            self.add(self._markup[start:end].replace(MASK, " "))
            return
        for piece in _PIECE.finditer(self._markup, start, end):
            text = html.unescape(piece[0]) if piece["entity"] else piece[0]
            is_space = piece["space"] or text in ("\r", "\n")
            origin = self._shift + piece.start(), self._shift + piece.end()
            self.add(" " if is_space else text, origin)

    def _close(self, wanted: frozenset[str], barriers: frozenset[str]) -> bool:
        if not any(self._open[tag] for tag in wanted):
            return False
        for index in range(len(self.stack) - 1, 0, -1):
            if self.stack[index].tag in wanted:
                self._open.subtract(node.tag for node in self.stack[index:])
                del self.stack[index:]
                return True
            if self.stack[index].tag in barriers:
                break
        return False

    def _position(self) -> int:
        line, column = self.getpos()
        return self._line_starts[line - 1] + column
