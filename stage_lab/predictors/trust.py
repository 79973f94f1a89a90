"""Which class a manifest may name. A saved model is data, and opening it runs none of its code."""

import importlib
import importlib.util
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any

from stage_lab.errors import StageLabError
from stage_lab.support.cache import cache_folder

OUR_PREDICTORS = "stage_lab.predictors."

_open_folders: ContextVar[tuple[Path, ...]] = ContextVar("open_model_folders", default=())
_trusted: ContextVar[bool] = ContextVar("model_is_trusted", default=False)


def download_folder() -> Path:
    return cache_folder() / "hub"


@contextmanager
def opening(folder: Path, trust: bool = False) -> Iterator[None]:
    """The folder and the trust also hold for the models that are opened within the block."""
    folders = _open_folders.set((*_open_folders.get(), folder.resolve()))
    trusted = _trusted.set(trust or _trusted.get())
    try:
        yield
    finally:
        _open_folders.reset(folders)
        _trusted.reset(trusted)


def is_given() -> bool:
    return _trusted.get()


def named_class(name: str, folder: Path) -> Any:
    module, _, attribute = name.rpartition(".")
    _reach_working_folder(name, folder)
    is_foreign = folder.resolve().is_relative_to(download_folder().resolve()) and not _trusted.get()
    if module.startswith(OUR_PREDICTORS):
        found = getattr(importlib.import_module(module), attribute)
        if not (is_foreign and getattr(found, "needs_trust", True)):
            return found
    elif any(p.is_relative_to(top) for p in _places(module) for top in _open_folders.get()):
        raise StageLabError(
            f"{folder}: its class {name} lies inside the model's own folder, where no code is "
            "run; if you trust that code, move it out and put it on Python's path"
        )
    elif not is_foreign:
        if module == "__main__" and not hasattr(sys.modules[module], attribute):
            raise StageLabError(
                f"{folder}: its class {attribute} was defined in a script or notebook; define it "
                "before loading, or move it to a module and train the model again"
            )
        return getattr(importlib.import_module(module), attribute)
    raise StageLabError(
        f"{folder}: the downloaded model names {name}, which may run other code or send text "
        "away; add --trust (in Python: trust=True) if you trust its authors"
    )


def _reach_working_folder(name: str, folder: Path) -> None:
    """Only on trust, since a model from elsewhere may be unpacked beside code of its own."""
    top, here = name.partition(".")[0], str(Path.cwd())
    if top in sys.modules or importlib.util.find_spec(top) or not PathFinder.find_spec(top, [here]):
        return
    if not is_given():
        raise StageLabError(
            f"{folder}: its class {name} lies in the working folder; to run that code, add --trust "
            "(in Python: trust=True) or set PYTHONPATH=."
        )
    sys.path.append(here)


def _places(module: str) -> Iterator[Path]:
    """Where Python would look for the module and its packages. This imports none of them."""
    top, *below = module.split(".")
    # A running script or notebook has no spec, which `find_spec` takes for an error.
    spec = sys.modules[top].__spec__ if top in sys.modules else importlib.util.find_spec(top)
    while spec:
        folders = list(spec.submodule_search_locations or ())
        for place in map(
            Path, [*folders, *([spec.origin] if spec.has_location and spec.origin else [])]
        ):
            # Both, since a link may lead into the folder or out of it.
            yield from (place.resolve(), place.parent.resolve() / place.name)
        spec = PathFinder.find_spec(below.pop(0), folders) if below and folders else None
