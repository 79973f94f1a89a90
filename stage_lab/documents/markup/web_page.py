"""Telling a saved web page's main content from what surrounds it."""

import re
from collections.abc import Iterator

from stage_lab.documents.markup.html_tree import Node, Text, tags

_AROUND = tags("header footer aside")
_AROUND_ROLES = tags("banner contentinfo complementary")
_NAVIGATION_ROLES = tags("navigation menu menubar search")
_AROUND_NAME = re.compile(r"((site|page)[-_]?)?(header|footer)|sidebar")
_NAVIGATION_NAME = re.compile(
    r"((main|top|sub|meta|site|haupt)[-_]?)?(nav|navi|navbar|navigation|menu|menue)"
    r"|breadcrumbs?|skip[-_]?links?"
)
_COOKIES = re.compile(r"cookie|consent|gdpr|usercentrics|onetrust|cmpbox|\bcc-window|\bklaro\b")
_NOTICE = re.compile(r"banner|bar\b|notice|hinweis|consent|popup|modal|dialog|overlay|layer")


def is_main(node: Node) -> bool:
    return (node.tag == "main" or node.get("role") == "main") and "hidden" not in node.attrib


def furniture(root: Node) -> set[Node | Text]:
    """Navigation, cookie notices and all else outside the main content.

    A fragment, such as an editor's source view, is content throughout.
    """
    mains = {node for node in root.nodes() if is_main(node) and node.has_words()}
    if not mains and not any(node.tag in ("html", "head", "body", "title") for node in root):
        return set()
    kept = holders(root, mains or {node for node in root.nodes() if node.tag == "h1"})
    return set(_furniture(root, kept, mains, in_content=False))


def holders(root: Node, nodes: set[Node]) -> set[Node]:
    """`nodes` and all their ancestors."""
    found = set(nodes)
    for node in reversed(list(root.nodes())):
        if any(child in found for child in node):
            found.add(node)
    return found


def _furniture(
    parent: Node, kept: set[Node], mains: set[Node], in_content: bool
) -> Iterator[Node | Text]:
    for child in parent.content:
        if mains and not in_content and child not in kept:
            yield child
        elif isinstance(child, Node):
            if child not in kept and _is_furniture(child, in_content):
                yield child
            else:
                is_content = child in mains if mains else child.tag in ("article", "section")
                yield from _furniture(child, kept, mains, in_content or is_content)


def _is_furniture(node: Node, in_content: bool) -> bool:
    role = node.get("role")
    if node.tag in ("nav", "search") or role in _NAVIGATION_ROLES:
        return True
    if node.tag == "body" or not (node.is_block or node.tag == "a"):
        return False
    names = f"{node.get('id', '')} {node.get('class', '')}".lower()
    is_named = any(map(_NAVIGATION_NAME.fullmatch, names.split()))
    if is_named and node.find(".//a") is not None:
        return True
    # A privacy page has a section on cookies too, but that one has no button.
    label = f"{names} {node.get('aria-label', '').lower()}"
    if _COOKIES.search(label) and (_NOTICE.search(label) or node.find(".//button") is not None):
        return True
    is_around = node.tag in _AROUND or any(map(_AROUND_NAME.fullmatch, names.split()))
    return not in_content and (is_around or role in _AROUND_ROLES)
