"""Finding, fetching and loading German spaCy pipelines."""

import functools
import importlib.util
import logging
import re
import shutil
import subprocess
import zipfile
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock

from stage_lab.cache import cache_folder
from stage_lab.corpus.download import download
from stage_lab.errors import Unavailable
from stage_lab.files import atomic, read_json

if TYPE_CHECKING:
    from spacy.language import Language

log = logging.getLogger(__name__)

VERSION = "3.8.0"
RELEASES = "https://github.com/explosion/spacy-models/releases/download"
_OFFICIAL_NAME = re.compile(r"de_(core|dep)_news_(sm|md|lg|trf)")


def find_pipeline(name: str) -> Path | None:
    """The data folder of a pipeline given as a folder, an installed package or a cached name."""
    places = [Path(name).expanduser()]
    if name.isidentifier():
        if (spec := importlib.util.find_spec(name)) and spec.origin:
            places.append(Path(spec.origin).parent)
        places.append(_cached(name))
    for place in places:
        for config in (*place.glob("config.cfg"), *place.glob("*/config.cfg")):
            return config.parent
    return None


def pipeline_folder(name: str) -> Path:
    """Like `find_pipeline`, but fetches a missing official pipeline into the cache."""
    if folder := find_pipeline(name):
        return folder
    if not _OFFICIAL_NAME.fullmatch(name):
        raise Unavailable(
            f"no spaCy pipeline '{name}'; give a pipeline's folder or a name like de_core_news_sm"
        )
    target = _cached(name)
    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{target}.lock"):
        if not target.exists():
            _fetch(name, target)
    return target


def pipeline_version(name: str) -> str:
    folder = pipeline_folder(name)
    meta = read_json(folder / "meta.json")
    version = f"{meta['lang']}_{meta['name']}-{meta['version']}"
    # Self-trained pipelines mostly share one name and version.
    official = _OFFICIAL_NAME.fullmatch(name)
    return version if official else f"{version}-{(folder / 'meta.json').stat().st_mtime_ns}"


@functools.cache
def load_pipeline(name: str) -> "Language":
    import spacy

    try:
        return spacy.load(pipeline_folder(name), exclude=["ner"])
    except ValueError as error:
        raise Unavailable(
            f"the spaCy pipeline '{name}' does not load ({str(error).splitlines()[0][:120]}); "
            f"install it with its dependencies: python -m spacy download {name}"
        ) from error


def _cached(name: str) -> Path:
    return cache_folder() / "spacy" / f"{name}-{VERSION}"


def _fetch(name: str, target: Path) -> None:
    log.info("Fetching the spaCy pipeline %s, once.", name)
    with atomic(target) as draft:
        unpacked = draft.with_name("unpacked")
        if not (_from_release(name, unpacked) or _from_conda_forge(name, unpacked)):
            raise Unavailable(
                f"cannot fetch the spaCy pipeline {name}; "
                f"install it with: python -m spacy download {name}"
            )
        next(unpacked.rglob(f"{name}-{VERSION}/config.cfg")).parent.rename(draft)


def _from_release(name: str, folder: Path) -> bool:
    wheel = folder.with_name("pipeline.whl")
    try:
        download(f"{RELEASES}/{name}-{VERSION}/{name}-{VERSION}-py3-none-any.whl", wheel)
        shutil.unpack_archive(wheel, folder, "zip")
    except (Unavailable, shutil.ReadError, zipfile.BadZipFile):
        return False
    return True


def _from_conda_forge(name: str, folder: Path) -> bool:
    conda = shutil.which("micromamba") or shutil.which("conda")
    if conda is None:
        return False
    options = ["--yes", "--no-deps", "--override-channels", "--channel", "conda-forge"]
    command = [conda, "create", *options, "--prefix", str(folder), f"spacy-model-{name}={VERSION}"]
    return subprocess.run(command, capture_output=True, check=False).returncode == 0
