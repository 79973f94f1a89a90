"""Public data files, fetched from their owners at a fixed commit and checked."""

import os
import shutil
from pathlib import Path

import pooch
import requests

from stage_lab.cache import cache_folder
from stage_lab.errors import StageLabError, Unavailable
from stage_lab.files import atomic

DEFAULT_SOURCE = "https://raw.githubusercontent.com"
TIMEOUT_SECONDS = 20


def cached_path(name: str) -> Path:
    return cache_folder() / "downloads" / name


def download(url: str, target: Path) -> None:
    try:
        pooch.HTTPDownloader(timeout=TIMEOUT_SECONDS)(url, str(target), None)
    except requests.HTTPError as error:
        raise Unavailable(f"{url} answered {error.response.status_code}") from error
    except requests.RequestException as error:
        raise Unavailable(f"cannot reach {url} ({type(error).__name__})") from error


def fetch(name: str, sha256: str) -> Path:
    """The local copy of `<owner>/<repo>/<commit>/<path>`."""
    target = cached_path(name)
    if target.is_file() and pooch.file_hash(str(target)) == sha256:
        return target
    source = os.environ.get("STAGE_LAB_MIRROR") or DEFAULT_SOURCE
    origin = f"{source.rstrip('/')}/{name}"
    with atomic(target) as draft:
        try:
            _copy(origin, draft)
        except Unavailable as error:
            raise Unavailable(
                f"{error}; go online, or set STAGE_LAB_MIRROR to a folder or URL that has the file"
            ) from error
        # Not `Unavailable`: a wrong file must stop the run, not switch it to other data.
        if pooch.file_hash(str(draft)) != sha256:
            raise StageLabError(
                f"{origin}: wrong SHA-256 checksum; replace the file with the original "
                "or set STAGE_LAB_MIRROR to another copy"
            )
    return target


def _copy(origin: str, target: Path) -> None:
    if origin.startswith(("http://", "https://")):
        download(origin, target)
    elif (path := Path(origin).expanduser()).is_file():
        shutil.copyfile(path, target)
    else:
        raise Unavailable(f"{origin} does not exist")
