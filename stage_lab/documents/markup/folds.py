"""The panels of accordions and tabs, which a page hides only until its reader opens them."""

import re
from collections.abc import Iterator

from stage_lab.documents.markup.html_tree import Node

_FOLD_NAME = re.compile(
    r"accordi[oa]n|akkordeon|collaps|klapp|toggle|spoiler|expand|faq|tabs?[-_]*(pane|content)",
    re.IGNORECASE,
)
_POPUP_NAME = re.compile(r"modal|dialog|popup|overlay|dropdown|menu|\bnav", re.IGNORECASE)
_CONTROLLED = ("aria-controls", "data-target", "data-bs-target")


def folds(root: Node) -> set[Node]:
    """A panel is told by a control that names it, by its own name, or by what stands around it."""
    controlled = {name for node in root.nodes() for name in _controlled_by(node)}
    found = set()
    for parent in root.nodes():
        is_announced = _has_fold_name(parent)
        for node in (child for child in parent.content if isinstance(child, Node)):
            is_named = _has_fold_name(node)
            is_fold = node.get("id") in controlled or (node.is_block and (is_named or is_announced))
            if is_fold and not _POPUP_NAME.search(f"{node.tag} {_names(node)}"):
                found.add(node)
            is_announced = is_named or _has_fold_name(parent) or _is_switch(node)
    return found


def _controlled_by(node: Node) -> Iterator[str]:
    is_link_switch = any("toggle" in name or name == "aria-expanded" for name in node.attrib)
    for attribute in (*_CONTROLLED, "href") if is_link_switch else _CONTROLLED:
        yield from (name.lstrip("#") for name in node.get(attribute, "").split())


def _is_switch(node: Node) -> bool:
    """A button that opens what follows it, or the heading around such a button."""
    return any("aria-expanded" in part.attrib for part in (node, *node[:1]))


def _has_fold_name(node: Node) -> bool:
    return bool(node.attrib and _FOLD_NAME.search(_names(node)))


def _names(node: Node) -> str:
    return f"{node.get('class', '')} {node.get('role', '')}"
