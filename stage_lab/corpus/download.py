"""Public files, fetched from their owners and checked against a checksum."""

import hashlib
import os
import shutil
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pooch
import requests

from stage_lab.errors import StageLabError, Unavailable
from stage_lab.files import write_bytes
from stage_lab.support.cache import cache_folder

DEFAULT_SOURCE = "https://raw.githubusercontent.com"
TIMEOUT_SECONDS = 20
PARALLEL_DOWNLOADS = 4
REMEDY = "go online, or set STAGE_LAB_MIRROR to a folder or URL that has the original file"


def cached_path(name: str) -> Path:
    return cache_folder() / "downloads" / name


def fetch(name: str, sha256: str | None) -> Path:
    """The local copy of `<owner>/<repo>/<commit>/<path>`."""
    source = os.environ.get("STAGE_LAB_MIRROR") or DEFAULT_SOURCE
    return download(f"{source.rstrip('/')}/{name}", sha256, cached_path(name), REMEDY)


def fetch_joined(folder: str, names: Sequence[str], sha256: str) -> Path:
    """Many small files as one, with a line end between them and one checksum for all."""
    target = cached_path(f"{folder}.txt")
    if target.is_file() and pooch.file_hash(str(target)) == sha256:
        return target
    with ThreadPoolExecutor(PARALLEL_DOWNLOADS) as pool:
        # The parts stay until all have come, so that a broken download resumes.
        parts = pool.map(lambda name: fetch(f"{folder}/{name}", None).read_bytes(), names)
        joined = b"\n".join(parts)
    shutil.rmtree(cached_path(folder), ignore_errors=True)
    if hashlib.sha256(joined).hexdigest() != sha256:
        raise StageLabError(f"{folder}: wrong SHA-256 checksum; {REMEDY}")
    write_bytes(target, joined)
    return target


def download(origin: str, sha256: str | None, target: Path, remedy: str) -> Path:
    """Make `target` a checked copy of a URL or a file, unless it is one already."""
    remote = origin.startswith(("http://", "https://"))
    downloader = pooch.HTTPDownloader(timeout=TIMEOUT_SECONDS) if remote else _copy
    pooch.get_logger().setLevel("WARNING")
    try:
        return Path(pooch.retrieve(origin, sha256, target.name, target.parent, None, downloader))
    except requests.HTTPError as error:
        raise Unavailable(f"{origin} answered {error.response.status_code}; {remedy}") from error
    except (requests.RequestException, FileNotFoundError, NotADirectoryError) as error:
        raise Unavailable(f"cannot reach {origin} ({type(error).__name__}); {remedy}") from error
    except PermissionError as error:
        raise StageLabError(f"{error}; check its rights, or set STAGE_LAB_CACHE") from error
    except ValueError as error:
        # Not `Unavailable`: a wrong file must stop the run, not switch it to other data.
        raise StageLabError(f"{origin}: wrong SHA-256 checksum; {remedy}") from error


def _copy(origin: str, target: str, _: object) -> None:
    shutil.copyfile(Path(origin).expanduser(), target)
