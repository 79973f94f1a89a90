"""The links, emphasis, notes and objects of Markdown or HTML, in the markup between its words."""

import itertools
import re
from collections.abc import Iterator

from stage_lab.documents.document import Document, Piece, Range
from stage_lab.documents.editing.changes import Span
from stage_lab.documents.markup.html_tree import BLOCKS, HEADINGS, PARAGRAPHS

_INLINE = "(?i:a|b|i|u|em|strong|span|mark|abbr|font|small|q|cite|kbd|var|dfn|time|ins|sub)"
_STARS = "[*_]"
_NOTE = r"\[\^[^\]\s]+\](?!:)|<sup\b[^>]*>.{0,300}?</sup>|<a\b[^>]*><sup\b.{0,100}?</sup></a>"
_TARGET = r"\]\((?:[^()]|\([^()]*\))*\)|\](?:\[[^\]^]*\])?"
_ICONS = r"(?:\s|<img\b[^>]*>|<(?:i|span)\b[^>]*></(?:i|span)>|<svg\b(?s:.*?)</svg>)*+"
CLOSING = rf"{_NOTE}|{_ICONS}</a>|\s*+</{_INLINE}>|{_STARS}|{_TARGET}"
OPENING = rf"<a\b[^>]*>{_ICONS}|<{_INLINE}\b[^>]*>\s*|{_STARS}|\["
_CLOSING, _OPENING = re.compile(CLOSING), re.compile(OPENING)
_OPENINGS = re.compile(rf"(?:{OPENING})++\Z")
_MOST_MARKUP = 2000
_OBJECT = re.compile(
    r"(?P<picture><(?:img|svg|video|iframe)\b|!\[)|`++[^`]++`++|\{[{%].{0,200}?[%}]\}|~~.{1,200}?~~"
    r"|<(code|samp|del|s|strike|math|select|textarea)\b.{0,500}?</\2>|<input\b",
    re.IGNORECASE | re.DOTALL,
)
_LINE_TAG = rf"(?i:</?(?:br|{'|'.join(sorted(BLOCKS | HEADINGS | PARAGRAPHS))})\b)"
_LINE_EDGE = {"html": re.compile(_LINE_TAG), "markdown": re.compile(rf"{_LINE_TAG}|[\r\n|]")}


def source_spans(document: Document) -> dict[Span, tuple[Range, Range]]:
    """Each span with the source that opens it and the source that closes it."""
    source, size = document.source, len(document.prose)
    edges = Piece(0, 0, 0, 0), Piece(size, size, len(source), len(source))
    found: dict[Span, tuple[Range, Range]] = {}
    opened: list[tuple[int, re.Match[str]]] = []
    for before, after in itertools.pairwise([edges[0], *document.pieces, edges[1]]):
        at, end = before.source_end, after.source_start
        if not document.pieces or at >= end:
            continue
        while before.end and (closing := _CLOSING.match(source, at, end)):
            if re.fullmatch(_NOTE, closing[0]):
                span, opening = Span(before.end, before.end, "note"), (at, at)
            elif pair := next(
                (p for p in opened[::-1] if _name(closing[0]) == _name(p[1][0])), None
            ):
                del opened[opened.index(pair) :]
                is_link = _name(pair[1][0]) in ("a", "[")
                span = Span(pair[0], before.end, "link" if is_link else "emphasis")
                opening = pair[1].span()
            else:
                break
            # Two pairs of marks around the same words count as one.
            closing_start = closing.start()
            if span in found:
                opening, closing_start = (opening[0], found[span][0][1]), found[span][1][0]
            found[span] = opening, (closing_start, at := closing.end())
        if document.openings.get(after.start):
            opened.clear()
        if openings := _OPENINGS.search(source, max(at, end - _MOST_MARKUP), end):
            opened += ((after.start, m) for m in _OPENING.finditer(source, *openings.span()))
        rest = source[at : openings.start() if openings else end]
        found |= dict.fromkeys(_objects(document, rest, before.end, after.start), ((at, at),) * 2)
    return found


def _objects(document: Document, markup: str, start: int, end: int) -> Iterator[Span]:
    """Those in the `markup` that stands for the prose from `start` to `end`."""
    is_within_line = start > 0 and "\n" not in document.prose[start:end]
    edges = [edge.start() for edge in _LINE_EDGE[str(document.kind)].finditer(markup)]
    if is_within_line and markup.strip() and not _OBJECT.search(markup):
        yield Span(start, start, "object")  # Nothing is known of it, so it must not move.
    for found in _OBJECT.finditer(markup):
        shown = "picture" if found["picture"] else found[0]
        if start and (not edges or found.start() < edges[0]):
            yield Span(start, start, "object", shown)
        elif not edges or found.start() > edges[-1]:
            yield Span(end, end, "object", shown)
        elif found["picture"] and start < end < len(document.prose) and start:
            yield Span(end - 1, end, "aside", shown)


def _name(mark: str) -> str:
    """A link's icons stand between its tags and its words."""
    if mark[0] == "]":
        return "["
    tag = re.match(r"<(a)\b", mark) or re.search(r"</?(\w+)[^<]*$", mark)
    return tag[1].lower() if tag else mark
