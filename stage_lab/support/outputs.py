"""The guard that every output of a command goes through.

An output replaces only an empty file, or what a command wrote there as the same kind of output
and nobody has changed since. To tell, the cache keeps a receipt of hashes for each output.
"""

import hashlib
import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from stage_lab.errors import StageLabError
from stage_lab.files import is_stream, read_json
from stage_lab.support.cache import cache_folder, fingerprint

Inputs = Iterable[Path | str | None]


class Output(NamedTuple):
    """`kind` is a phrase for messages, such as "a report". A `path` of None is no output.

    A folder with the file `known_by` may be forced even without a receipt, as after a move.
    """

    path: Path | None
    kind: str
    is_folder: bool = False
    known_by: str = ""


def refuse_losses(*outputs: Output, inputs: Inputs = (), force: bool = False) -> dict[Path, str]:
    """Refuse outputs that would destroy something. Returns the kind for each resolved path.

    Not even `force` replaces an input or a user's folder.
    """
    read = [_resolved(path) for path in inputs if path]
    kinds: dict[Path, str] = {}
    losses = []
    for output in outputs:
        if output.path is None or is_stream(output.path):
            continue
        place = _resolved(output.path)
        if place in kinds:
            raise StageLabError(f"{output.path}: given for two outputs; give each its own name")
        if obstacle := _obstacle(place, output, read):
            raise StageLabError(f"{output.path}: {obstacle}")
        if not force and (reason := _loss(place, output.kind)):
            losses.append(f"{output.path}: {reason}")
        kinds[place] = output.kind
    if losses:  # Said last, as --force would not help against an obstacle.
        raise StageLabError(
            f"{losses[0]}; give the output another name, or add --force to replace it"
        )
    return kinds


@contextmanager
def guarded(*outputs: Output, inputs: Inputs = (), force: bool = False) -> Iterator[None]:
    """Around a command's work: `refuse_losses`, and then a receipt for what it has written."""
    kinds = refuse_losses(*outputs, inputs=inputs, force=force)
    before = {place: _version(place) for place in kinds}
    yield
    for place, kind in kinds.items():
        if _version(place) != before[place]:
            with suppress(OSError):  # Without a receipt, the next command asks for --force.
                (receipt := _receipt_path(place)).parent.mkdir(parents=True, exist_ok=True)
                receipt.write_text(json.dumps({"kind": kind, "hash": _hash(place)}))


def is_earlier_output(path: Path) -> bool:
    """Whether a command wrote this, and nobody has changed it since."""
    place = _resolved(path)
    with suppress(OSError):
        return (receipt := _receipt(place)) is not None and receipt["hash"] == _hash(place)
    return False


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
        return "exists, and may hold someone's work"
    if receipt["kind"] != kind:
        return f"holds {receipt['kind']}"
    return None if receipt["hash"] == _hash(place) else "has changed since it was written"


def _resolved(path: Path | str) -> Path:
    return Path(os.path.realpath(path))  # Unlike Path.resolve, this survives a loop of links.


def _version(place: Path) -> tuple[int, int] | None:
    return (place.stat().st_ino, place.stat().st_mtime_ns) if place.exists() else None


def _receipt_path(place: Path) -> Path:
    return cache_folder() / "outputs" / fingerprint(str(place))


def _receipt(place: Path) -> dict[str, str] | None:
    with suppress(OSError, ValueError):
        return read_json(_receipt_path(place))
    return None


def _hash(place: Path) -> str:
    if place.is_dir():
        return fingerprint({part.name: _hash(part) for part in place.iterdir()})
    with place.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
