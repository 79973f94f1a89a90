"""What a run needs on record to be repeated."""

import functools
import hashlib
import json
import subprocess
from collections.abc import Mapping
from importlib import metadata, util
from pathlib import Path
from typing import Any

from stage_lab.cache import fingerprint

PACKAGE = Path(__file__).parent.parent


def run_key(settings: Mapping[str, Any], data_hashes: Mapping[str, str]) -> str:
    """Equal for runs with the same config, data and code."""
    decisive = {key: value for key, value in settings.items() if key != "record"}
    # The model may come from the user's own package.
    packages = {"stage_lab", settings["model"].get("_target_", "stage_lab").partition(".")[0]}
    return fingerprint(decisive, dict(data_hashes), list(map(_code_hash, sorted(packages))))


@functools.cache
def _code_hash(package: str) -> str:
    spec = util.find_spec(package)
    if spec is None:
        return ""
    if folders := spec.submodule_search_locations:
        patterns = ("*.py", "*.toml", "*.csv")
        files = sorted(f for folder in folders for p in patterns for f in Path(folder).rglob(p))
    else:
        files = [Path(str(spec.origin))]
    return fingerprint([hashlib.sha256(file.read_bytes()).hexdigest() for file in files])


def commit() -> str:
    """The commit of a checkout (marked if it has changes) or of an install from a git URL."""
    if (PACKAGE.parent / ".git").exists():
        command = ["git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
        try:
            return subprocess.check_output(command, cwd=PACKAGE, text=True).strip()
        except (OSError, subprocess.CalledProcessError):
            return "unknown"
    try:
        package = metadata.distribution("stage_lab")
    except metadata.PackageNotFoundError:
        return "unknown"
    origin = json.loads(package.read_text("direct_url.json") or "{}")
    return str(origin.get("vcs_info", {}).get("commit_id", f"release {package.version}"))
