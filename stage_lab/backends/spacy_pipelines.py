"""Finding, fetching and loading German spaCy pipelines."""

import functools
import importlib.util
import logging
import shutil
import subprocess
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from filelock import FileLock

from stage_lab.corpus.download import download
from stage_lab.errors import StageLabError, Unavailable
from stage_lab.files import atomic, read_json, write_json
from stage_lab.support.cache import cache_folder, fingerprint

if TYPE_CHECKING:
    from spacy.language import Language

log = logging.getLogger(__name__)

T = TypeVar("T")

VERSION = "3.8.0"
RELEASES = "https://github.com/explosion/spacy-models/releases/download"
WHEEL_SHA256 = {
    "de_core_news_sm": "fec69fec52b1780f2d269d5af7582a5e28028738bd3190532459aeb473bfa3e7",
    "de_core_news_md": "b903f59220f1e76dd672acdaa7fa454d6703fe056c5ccd6457820e70874116d0",
    "de_core_news_lg": "36fda650e476b54d5e87803635e36dadd1e8e034c4b5962088586d684f4c9fed",
    "de_dep_news_trf": "6da411d41d5b0465beb1725549039e05caf00fec9ae1dc41794c8f7555824905",
}
_LACKS_A_LIBRARY = "[E002]"
_STRINGS = "vocab/strings.json"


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
    if name not in WHEEL_SHA256:
        raise Unavailable(
            f"no spaCy pipeline '{name}'; give a pipeline's folder or a name like de_core_news_sm"
        )
    target = _cached(name)
    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{target}.lock"):
        if not (target / "config.cfg").is_file():
            _fetch(name, target)
    return target


def pipeline_version(name: str) -> str:
    def version(folder: Path) -> str:
        meta = read_json(folder / "meta.json")
        # Self-trained pipelines mostly share one name and version.
        changed = "" if name in WHEEL_SHA256 else f"-{(folder / 'meta.json').stat().st_mtime_ns}"
        return f"{meta['lang']}_{meta['name']}-{meta['version']}{changed}"

    return _read(name, version)


@functools.cache
def load_pipeline(name: str) -> "Language":
    return _read(name, _load)


def words_by_frequency(name: str) -> list[str]:
    """The words that have a vector, which a pipeline lists with the commonest first."""
    from spacy.strings import get_string_id

    strings = _read(name, lambda folder: read_json(folder / _STRINGS))
    by_hash = dict(zip(map(get_string_id, strings), strings, strict=True))
    vocab = load_pipeline(name).vocab  # It has spaCy's symbols, such as "X", which no file lists.
    return [by_hash.get(key) or vocab.strings[key] for key in vocab.vectors.key2row]


def _load(folder: Path) -> "Language":
    import spacy
    from spacy.strings import get_string_id
    from thinc.api import NumpyOps

    # The 700,000 strings would take most of the time and half of the memory. Parsing needs only
    # the labels, and the few strings that a lemmatizer's edit trees name by their hash.
    pipeline = spacy.load(folder, exclude=["ner", "strings"])
    pipes = [pipe for _, pipe in pipeline.pipeline]
    needed = {key for pipe in pipes for tree in _edit_trees(pipe) for key in tree.values()}
    needed |= {get_string_id(str(label)) for pipe in pipes for label in getattr(pipe, "labels", ())}
    for text in _strings(folder, needed):
        pipeline.vocab.strings.add(text)
    # NumPy multiplies matrices faster than spaCy's own library.
    ops = NumpyOps(use_blis=False)
    for model in (pipe.model for pipe in pipes if hasattr(pipe, "model")):
        for layer in model.walk():
            layer.ops = ops
    return pipeline


def _strings(folder: Path, hashes: set[int]) -> list[str]:
    """Those with these hashes. The search takes a quarter of the start-up, so it is made once."""
    from spacy.strings import get_string_id

    kept = cache_folder() / "strings" / f"{fingerprint(sorted(hashes))}.json"
    with suppress(OSError, ValueError):
        return read_json(kept)
    found = [text for text in read_json(folder / _STRINGS) if get_string_id(text) in hashes]
    with suppress(OSError):
        write_json(kept, found)
    return found


def _edit_trees(pipe: object) -> list[dict[str, int]]:
    trees = getattr(pipe, "trees", ())
    return [trees[index] for index in range(len(trees))]


def _read(name: str, read: Callable[[Path], T], may_fetch: bool = True) -> T:
    folder = pipeline_folder(name)
    try:
        return read(folder)
    except (ImportError, MemoryError):
        raise
    except Exception as error:  # Each of its file formats has its own errors for damage.
        is_ours = name in WHEEL_SHA256 and folder == _cached(name)
        if not (may_fetch and is_ours) or _LACKS_A_LIBRARY in str(error):
            raise Unavailable(
                f"the spaCy pipeline in {folder} does not load ({error!r:.120}); "
                f"install it with its dependencies: python -m spacy download {name}"
            ) from error
    log.warning("the spaCy pipeline in %s is damaged", folder)
    with FileLock(f"{folder}.lock"):
        _fetch(name, folder)
    return _read(name, read, may_fetch=False)


def _cached(name: str) -> Path:
    return cache_folder() / "spacy" / f"{name}-{VERSION}"


def _fetch(name: str, target: Path) -> None:
    log.info("Fetching the spaCy pipeline %s, once.", name)
    url = f"{RELEASES}/{target.name}/{target.name}-py3-none-any.whl"
    remedy = f"install the spaCy pipeline with: python -m spacy download {name}"
    with atomic(target) as draft:
        unpacked = draft.with_name("unpacked")
        try:
            wheel = download(url, WHEEL_SHA256[name], draft.with_name("wheel.zip"), remedy)
            shutil.unpack_archive(wheel, unpacked)
        except StageLabError:
            if not _from_conda_forge(name, unpacked):
                raise
        next(unpacked.rglob(f"{target.name}/config.cfg")).parent.rename(draft)


def _from_conda_forge(name: str, folder: Path) -> bool:
    """conda checks the package against the SHA-256 in the channel's index."""
    conda = shutil.which("micromamba") or shutil.which("conda")
    if conda is None:
        return False
    options = ["--yes", "--no-deps", "--override-channels", "--channel", "conda-forge"]
    command = [conda, "create", *options, "--prefix", str(folder), f"spacy-model-{name}={VERSION}"]
    return subprocess.run(command, capture_output=True, check=False).returncode == 0
