"""What a page's own CSS says about each element. Linked style sheets are not fetched."""

import functools
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import cssselect2
import tinycss2

from stage_lab.documents.markup.html_tree import Node

_WANTED = frozenset(
    {"display", "visibility", "font-weight", "font-family", "text-decoration"}
    | {"text-decoration-line", "mso-element", "mso-list", "mso-hide", "vertical-align"}
)
# States such as :hover do not hold in a saved page, and siblings are slow to match.
_UNMATCHED = re.compile(r"[~+](?!=)|:(?!not\()")


def apply_styles(root: Node) -> None:
    """Give each element its own declarations, after the cascade and without inheritance."""
    unused = {inner for node in root.iter("noscript") for inner in node.iter("style")}
    sheets = [
        "".join(node.texts())
        for node in root.nodes()
        if node.tag == "style" and node.get("media") != "print" and node not in unused
    ]
    matcher = cssselect2.Matcher()
    distinct = list(dict.fromkeys(reversed(sheets)))[::-1]  # Each widget may repeat its sheet.
    for selector, declarations in (found for sheet in distinct for found in _rules(sheet)):
        matcher.add_selector(selector, declarations)
    inline = functools.cache(_declarations)
    for element in cssselect2.ElementWrapper.from_html_root(root).iter_subtree():
        node = element.etree_element
        found = [d for *_, declared in (matcher.match(element) if sheets else ()) for d in declared]
        found += inline(node.get("style", ""))
        node.style = {name: value for _, name, value in sorted(found, key=lambda d: d[0])}


def _rules(sheet: Any, is_conditional: bool = False) -> Iterator[tuple[Any, list[Any]]]:
    for rule in tinycss2.parse_stylesheet(sheet, skip_comments=True, skip_whitespace=True):
        if rule.type == "at-rule" and rule.content and not is_conditional:
            if rule.lower_at_keyword == "media" and "print" not in tinycss2.serialize(rule.prelude):
                yield from _rules(rule.content, is_conditional=True)
        elif rule.type == "qualified-rule" and (declarations := _declarations(rule.content)):
            if is_conditional:  # What some screens show is read, and what some hide is too.
                declarations = [d for d in declarations if d[2] not in ("none", "hidden")]
            for written in tinycss2.serialize(rule.prelude).split(","):
                if not _UNMATCHED.search(written):
                    with suppress(cssselect2.SelectorError):
                        selectors = cssselect2.compile_selector_list(written)
                        yield from ((selector, declarations) for selector in selectors)


def _declarations(content: Any) -> list[tuple[bool, str, str]]:
    return [
        (found.important, found.lower_name, tinycss2.serialize(found.value).strip().lower())
        for found in tinycss2.parse_blocks_contents(content, skip_comments=True)
        if found.type == "declaration" and found.lower_name in _WANTED
    ]
