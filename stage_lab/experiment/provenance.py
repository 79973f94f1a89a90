"""What a run needs on record to be repeated."""

import json
import subprocess
from importlib import metadata
from pathlib import Path

PACKAGE = Path(__file__).parent.parent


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
