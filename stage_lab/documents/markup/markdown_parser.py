"""markdown-it, set up for the dialects of site generators and to tell positions."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, html_block
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.attrs import attrs_plugin
from mdit_py_plugins.container import container_plugin
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.footnote import footnote_plugin

from stage_lab.documents.document import WORD_CHARACTER
from stage_lab.documents.limits import MAX_DEPTH

MAX_LEVEL = 2 * MAX_DEPTH + 4
"""A list and its item count as a level each. Past this one, the parser drops the text."""

_CLOSERS = {"<!--": "-->", "<?": "?>", "<![cdata[": "]]>"}
_OPENER = re.compile(
    r"<!--|<!\[cdata\[|<(script|style|pre|textarea)(?=[\s>]|$)|<[a-z/?!]", re.IGNORECASE
)
_MARKDOWN_BLOCK = re.compile(r"(?:[-*+>]|#{1,6}|\d{1,3}[.)])\s")


def markdown_parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": MAX_LEVEL, "store_labels": True})
    parser.enable(["table", "strikethrough"]).disable(["text_join", "fragments_join"])
    parser.use(admon_plugin).use(deflist_plugin).use(attrs_plugin, spans=True)
    parser.use(container_plugin, "box", validate=lambda *_: True)
    parser.use(footnote_plugin, inline=False, move_to_end=False)
    parser.inline.ruler.before("text", "position", _note_position)
    parser.block.ruler.at(
        "html_block", _html_lines, {"alt": ["paragraph", "reference", "blockquote"]}
    )
    return parser


def _note_position(state: StateInline, silent: bool) -> bool:
    """An inline rule that reads nothing. The parser itself only knows the lines of blocks."""
    if not silent:
        state.push("position", "", 0).meta["offset"] = state.pos
    return False


def _html_lines(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    """An HTML block as its writer means it, rather than up to the next blank line.

    A comment or script goes on to its end, and Markdown resumes after a line of bare tags.
    """
    if not html_block(state, first, first + 1, silent):
        return False
    if silent:
        return True
    indents: list[int] = []
    closer, has_text = "", False
    for line in range(first, last):
        start = state.bMarks[line] + state.tShift[line]
        text = state.src[start : state.eMarks[line]]
        if text and line > first and state.sCount[line] < state.blkIndent:
            break
        if line > first and closer in ("", ">") and not text:
            break
        is_markdown = _MARKDOWN_BLOCK.match(text) or not (has_text or text.startswith("<"))
        if line > first and not closer and is_markdown and not state.is_code_block(line):
            break
        indents.append(start - (state.eMarks[line - 1] + 1 if line else 0))
        closer, shown = _scan(text, closer)
        has_text |= shown
    state.line = first + len(indents)
    state.tokens[-1].map = [first, state.line]
    state.tokens[-1].meta["indents"] = indents
    return True


def _scan(line: str, closer: str) -> tuple[str, bool]:
    """What is still open at the end of the line, and whether it has words outside its tags."""
    line, position, has_text = line.lower(), 0, False
    while True:
        if closer:
            if (end := line.find(closer, position)) < 0:
                return closer, has_text
            position = end + len(closer)
        opener = _OPENER.search(line, position)
        stop = opener.start() if opener else len(line)
        has_text |= bool(WORD_CHARACTER.search(line, position, stop))
        if opener is None:
            return "", has_text
        closer = f"</{opener[1]}>" if opener[1] else _CLOSERS.get(opener[0], ">")
        position = opener.start() + 2
