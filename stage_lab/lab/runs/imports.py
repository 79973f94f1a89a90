"""The source files that a module leads to, found without running any of them."""

import ast
import functools
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib import util
from importlib.machinery import ModuleSpec, all_suffixes
from pathlib import Path

_LIBRARY_FOLDERS = {"site-packages", "dist-packages"}
_STANDARD_LIBRARY = sysconfig.get_path("stdlib")


def source_files(targets: Iterable[str]) -> dict[str, Path]:
    """The file of each module that these dotted names need, libraries aside."""
    waiting = list(targets)
    files: dict[str, Path] = {}
    seen: set[str] = set()
    while waiting:
        if (name := waiting.pop()) in seen:
            continue
        seen.add(name)
        if is_library(name.partition(".")[0]):
            continue
        if "." in name:
            waiting.append(name.rpartition(".")[0])
        # The top of stage_lab offers all of it, which is no reason to count all of it.
        if name != "stage_lab" and (file := _source_of(name)):
            files[name] = file
            waiting += _imported(file, name if file.stem == "__init__" else name.rpartition(".")[0])
    return files


def is_library(top: str) -> bool:
    if top == "stage_lab":
        return False
    if top in sys.stdlib_module_names or not (spec := _top_spec(top)):
        return True
    place = Path(spec.origin or next(iter(spec.submodule_search_locations or ()), ""))
    return place.is_relative_to(_STANDARD_LIBRARY) or bool(_LIBRARY_FOLDERS & set(place.parts))


def _top_spec(name: str) -> ModuleSpec | None:
    try:
        return util.find_spec(name)
    except ValueError:  # A running script has no spec, and a notebook not even a file.
        file = getattr(sys.modules.get(name), "__file__", None)
        return util.spec_from_file_location(name, file) if file else None


def _source_of(name: str) -> Path | None:
    top, *rest = name.split(".")
    if not (spec := _top_spec(top)):
        return None
    if not rest:
        return Path(str(spec.origin)) if spec.has_location else None
    places = (Path(folder, *rest) for folder in spec.submodule_search_locations or ())
    files = (Path(f"{place}{end}") for place in places for end in ("/__init__.py", *all_suffixes()))
    return next(filter(Path.is_file, files), None)


def _imported(file: Path, package: str) -> Iterator[str]:
    for node in _import_statements(file.read_bytes()) if file.suffix == ".py" else ():
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif not node.level or node.level <= len(package.split(".") if package else ()):
            module = util.resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


@functools.cache
def _import_statements(source: bytes) -> list[ast.Import | ast.ImportFrom]:
    try:
        nodes = ast.walk(ast.parse(source))
    except (SyntaxError, ValueError):  # Python will report it, if it is ever imported.
        return []
    return [node for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)]
