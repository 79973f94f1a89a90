"""The guard that every output of a command goes through.

An output replaces only an empty file, or what a command wrote there as the same kind of output
and nobody has changed since. To tell, the cache keeps a receipt of hashes for each output.
In a folder that is replaced, all files stay that no command wrote.
"""

import hashlib
import json
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from stage_lab.errors import StageLabError
from stage_lab.files import is_stream, last_look, read_json
from stage_lab.support.cache import cache_folder, fingerprint

Inputs = Iterable[Path | str | None]
_UNKNOWN = "exists, and may hold someone's work"
_LOADED = (".json", ".json.gz", ".onnx", ".safetensors", ".skops")
_REMEDY = "give the output another name, or add --force to replace it"


class Output(NamedTuple):
    """`kind` is a phrase for messages, such as "a report". A `path` of None is no output.

    A folder with the file `known_by` may be forced even without a receipt, as after a move. Its
    other files then stay. If it `is_model`, weights and JSON go, which the new one might load.
    """

    path: Path | None
    kind: str
    is_folder: bool = False
    known_by: str = ""
    is_model: bool = False


def refuse_losses(*outputs: Output, inputs: Inputs = (), force: bool = False) -> dict[Path, Output]:
    """Refuse outputs that would destroy something. Returns them by their resolved paths.

    Not even `force` replaces an input or a user's folder.
    """
    read = [_resolved(path) for path in inputs if path]
    places: dict[Path, Output] = {}
    for output in outputs:
        if output.path is None or is_stream(output.path):
            continue
        place = _resolved(output.path)
        if place in places:
            raise StageLabError(f"{output.path}: given for two outputs; give each its own name")
        if obstacle := _obstacle(place, output, read):
            raise StageLabError(f"{output.path}: {obstacle}")
        places[place] = output
    for place, output in places.items():  # Said last, as --force would not help above.
        if not force and (reason := _loss(place, output.kind)):
            raise StageLabError(f"{output.path}: {reason}; {_REMEDY}")
    return places


@contextmanager
def guarded(*outputs: Output, inputs: Inputs = (), force: bool = False) -> Iterator[None]:
    """Around a command's work: `refuse_losses` first, and again as `atomic` writes each output."""
    places, outer = refuse_losses(*outputs, inputs=inputs, force=force), last_look.get(None)

    def look(place: Path, draft: Path) -> None:
        if output := places.get(place):
            refuse_losses(output, force=force)
            receipt = json.dumps({"kind": output.kind, "hash": _hash(draft)})
            if place.is_dir():
                _keep_strays(place, draft, output, force)
            # Before the output, so that a command that is killed knows what it has written.
            with suppress(OSError):  # Without a receipt, the next command asks for --force.
                _receipt_path(place).parent.mkdir(parents=True, exist_ok=True)
                _receipt_path(place).write_text(receipt)
        elif outer:
            outer(place, draft)

    token = last_look.set(look)
    try:
        yield
    finally:
        last_look.reset(token)


def _keep_strays(folder: Path, draft: Path, output: Output, force: bool) -> None:
    """Copy what we did not write, or what someone has changed since, into the new folder."""
    written, found = _receipt(folder).get("hash"), _hash(folder)
    if not isinstance(written, dict):
        written = {
            name: found[name] for name in found if output.is_model and name.endswith(_LOADED)
        }
    for name, now in found.items():
        if written.get(name) == now:
            continue
        if not (draft / name).exists():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(folder / name, draft / name, follow_symlinks=False)
        elif not force:
            raise StageLabError(f"{folder / name}: {_UNKNOWN}; {_REMEDY}")


def _obstacle(place: Path, output: Output, inputs: list[Path]) -> str | None:
    """What --force cannot overcome."""
    if place.is_dir() and not output.is_folder:
        return "this is a folder; give the name of a file"
    if place.is_file() and output.is_folder:
        return "this is a file; give the name of a folder"
    for read in inputs:
        if read.is_relative_to(place) or (
            read.exists() and place.exists() and place.samefile(read)
        ):
            return "this is an input; give the output another name"
    parent = next(folder for folder in place.parents if folder.exists())
    if not parent.is_dir() or not os.access(parent, os.W_OK):
        return f"cannot write into {parent}; give the output another place"
    is_ours = _receipt(place) or (place / output.known_by).is_file()
    if place.is_dir() and any(place.iterdir()) and not is_ours:
        return "this folder holds other files, which even --force leaves alone; move it away"
    return None


def _loss(place: Path, kind: str) -> str | None:
    if not place.exists():
        return None
    if not (place.stat().st_mode & 0o222 and os.access(place, os.W_OK)):
        return "is read-only"
    if not (any(place.iterdir()) if place.is_dir() else place.stat().st_size):
        return None
    if not (receipt := _receipt(place)):
        return _UNKNOWN
    if receipt["kind"] != kind:
        return f"holds {receipt['kind']}"
    then, now = receipt["hash"], _hash(place)
    if isinstance(then, dict) and isinstance(now, dict):
        then = now | {name: then[name] for name in then.keys() & now.keys()}
    return None if then == now else "has changed since it was written"


def _resolved(path: Path | str) -> Path:
    return Path(os.path.realpath(path))  # Unlike Path.resolve, this survives a loop of links.


def _receipt_path(place: Path) -> Path:
    return cache_folder() / "outputs" / fingerprint(str(place))


def _receipt(place: Path) -> dict[str, Any]:
    with suppress(OSError, ValueError):
        return read_json(_receipt_path(place))
    return {}


def _hash(place: Path) -> Any:
    """Of a folder, that of each file or link in it, by name."""
    if place.is_symlink():
        return str(place.readlink())
    if place.is_dir():
        parts = (part for part in place.rglob("*") if part.is_symlink() or part.is_file())
        return {part.relative_to(place).as_posix(): _hash(part) for part in parts}
    with place.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
