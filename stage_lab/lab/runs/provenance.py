"""What a run needs on record to be repeated."""

import functools
import hashlib
import json
import site
import subprocess
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from importlib import metadata, util
from pathlib import Path
from typing import Any

from stage_lab.predictors.base import MANIFEST
from stage_lab.support.cache import fingerprint

PACKAGE = Path(__file__).parents[2]
_CODE_FILES = ("*.py", "*.toml", "*.csv")


def run_key(settings: Mapping[str, Any], data_hashes: Mapping[str, str]) -> str:
    """Equal for runs with the same config, data, code and libraries, and files that it names."""
    decisive = {key: value for key, value in settings.items() if key != "record"}
    values = (value for _, value in leaves([settings["model"], settings.get("augment")]))
    files = [_files_named(value) for value in values if isinstance(value, str) and value.strip("/")]
    code = _code(targets(settings))
    return fingerprint(decisive, dict(data_hashes), code, files, libraries(), _installed())


def predictor_code(settings: Mapping[str, Any]) -> str:
    """Changes with stage_lab and with the user's own code that the model names."""
    return _code(targets(settings["model"]))[:8]


def targets(settings: Mapping[str, Any]) -> tuple[str, ...]:
    return tuple(sorted({str(value) for keys, value in leaves(settings) if "_target_" in keys}))


def leaves(node: Any, *keys: str) -> Iterator[tuple[tuple[str, ...], Any]]:
    """Each single value, with the keys that lead to it."""
    if isinstance(node, Mapping):
        for key, value in node.items():
            yield from leaves(value, *keys, key)
    elif isinstance(node, list):
        for value in node:
            yield from leaves(value, *keys)
    else:
        yield keys, node


def _files_named(setting: str) -> list[tuple[str, int, int]]:
    """The size and time of the file that a setting names, or of each file in that folder."""
    with suppress(OSError, RuntimeError, ValueError):  # Most settings are no paths.
        place = Path(setting).expanduser()
        if (place / "model" / MANIFEST).is_file():
            place /= "model"  # Nothing else is read of a run's folder.
        files = filter(Path.is_file, [place, *sorted(place.rglob("*"))])
        return [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    return []


def _installed() -> list[str]:
    """Every library with its version, since a user's own predictor may import any of them."""
    folders = (*site.getsitepackages(), site.getusersitepackages())
    return sorted(entry.name for folder in folders for entry in Path(folder).glob("*-info"))


def _code(named: Iterable[str]) -> str:
    packages = {"stage_lab", *(target.partition(".")[0] for target in named)}
    return fingerprint([_code_hash(package) for package in sorted(packages)])


@functools.cache  # A process goes on with the code that it has imported.
def _code_hash(package: str) -> str:
    spec = None if package == "__main__" else util.find_spec(package)
    if spec is None or not (spec.has_location or spec.submodule_search_locations):
        return ""
    places = [Path(place) for place in spec.submodule_search_locations or [str(spec.origin)]]
    files = {file for place in places for kind in _CODE_FILES for file in place.rglob(kind)}
    home = places[0].parent
    if package != "stage_lab" and not home.name.endswith("-packages"):
        # The user's own code may import whatever lies beside it.
        files |= {*home.glob("*.py"), *home.glob("*/*.py")}
        files |= {file for top in home.glob("*/__init__.py") for file in top.parent.rglob("*.py")}
    sources = filter(Path.is_file, sorted({*places, *files}))
    return fingerprint([hashlib.sha256(file.read_bytes()).hexdigest() for file in sources])


@functools.cache
def commit() -> str:
    """The commit of a checkout (marked if it has changes) or of an install from a git URL."""
    if (PACKAGE.parent / ".git").exists():
        command = ["git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
        try:
            return subprocess.check_output(command, cwd=PACKAGE, text=True).strip()
        except (OSError, subprocess.CalledProcessError):
            return "unknown"
    if not (version := _installed_version()):
        return "unknown"
    return str(_origin().get("vcs_info", {}).get("commit_id", f"release {version}"))


@functools.cache
def libraries() -> str:
    """The versions of those that most often change a model's answers."""
    names = ("numpy", "scikit-learn", "spacy", "torch", "transformers", "umap-learn")
    return " ".join(f"{name}=={metadata.version(name)}" for name in names)


def requirement() -> str:
    """The pip requirement that installs this stage_lab again, from where it came."""
    if not (version := _installed_version()):
        return f"stage_lab @ {PACKAGE.parent.as_uri()}"
    if not (origin := _origin()):
        return f"stage_lab=={version}"
    if vcs := origin.get("vcs_info"):
        return f"stage_lab @ {vcs['vcs']}+{origin['url']}@{vcs['commit_id']}"
    return f"stage_lab @ {origin['url']}"


def _installed_version() -> str | None:
    try:
        return metadata.version("stage_lab")
    except metadata.PackageNotFoundError:
        return None


def _origin() -> Any:
    return json.loads(metadata.distribution("stage_lab").read_text("direct_url.json") or "{}")
