"""How a paragraph or run of a Word file looks, once its styles are applied."""

from stage_lab.documents.office.package import Element, attributes, local_name

Properties = dict[str, str]


def is_on(properties: Properties, *names: str) -> bool:
    return any(properties.get(name) in ("", "1", "true", "on") for name in names)


def is_set(switch: str, *roots: Element) -> bool:
    found = (element for root in roots for element in root.iter(f"{{*}}{switch}"))
    return any(is_on({"val": "", **attributes(element)}, "val") for element in found)


def own_properties(element: Element | None, kind: str) -> Properties:
    """Those that `element` sets itself, in its "pPr" or "rPr"."""
    found: Properties = {}
    holder = None if element is None else next(element.iterchildren(f"{{*}}{kind}"), None)
    for setting in () if holder is None else holder:
        name, values = local_name(setting), attributes(setting)
        if name == "numPr":
            found |= own_properties(holder, "numPr")
        elif name == "framePr":
            found["dropCap"] = values.get("dropCap", "none")
        elif name != "rFonts":
            found[name] = values.get("val", "")
        elif font := values.get("ascii") or values.get("asciiTheme"):
            found["font"] = font
    return found


class Styles:
    def __init__(self, parts: list[Element]) -> None:
        styles = [(attributes(s), s) for part in parts for s in part.iterfind("{*}style")]
        self._styles = {values.get("styleId", ""): style for values, style in styles}
        self._resolved: dict[tuple[str, str], Properties] = {}
        usual = [v["styleId"] for v, _ in styles if is_on(v, "default") and "styleId" in v]
        defaults = [own_properties(part.find(".//{*}pPrDefault"), "pPr") for part in parts]
        found = (*(self.properties(style, "pPr") for style in usual), *defaults)
        self.default_alignment = next((looks["jc"] for looks in found if "jc" in looks), "")

    def name(self, style: str) -> str:
        return self._setting(style, "name") or style

    def properties(self, style: str, kind: str) -> Properties:
        if style not in self._styles:
            return {}
        if (style, kind) not in self._resolved:
            self._resolved[style, kind] = {}  # Styles in a damaged file may be based on each other.
            inherited = self.properties(self._setting(style, "basedOn"), kind)
            self._resolved[style, kind] = inherited | own_properties(self._styles[style], kind)
        return self._resolved[style, kind]

    def _setting(self, style: str, name: str) -> str:
        found = self._styles[style].find(f"{{*}}{name}") if style in self._styles else None
        return "" if found is None else attributes(found).get("val", "")
