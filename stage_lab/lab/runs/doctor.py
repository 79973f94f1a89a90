"""Which data, models and back ends are ready. Downloads nothing and loads no model."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from stage_lab.backends import published
from stage_lab.backends.analysis import Backends
from stage_lab.backends.huggingface import require_hub_model
from stage_lab.backends.spacy_pipelines import find_pipeline
from stage_lab.corpus.datasets import STAGE_FOLDER, STAGE_SHA256
from stage_lab.corpus.download import cached_path
from stage_lab.errors import Unavailable
from stage_lab.lab.runs.config import CONFIG_FOLDER

READY, LATER, MISSING = "ready", "on first use", "missing"


class Finding(NamedTuple):
    item: str
    state: str
    remedy: str = ""

    def __str__(self) -> str:
        # Not a table, whose wrapping would break the commands apart.
        line = f"{self.state:14}{self.item}"
        return f"{line}\n{'':16}{self.remedy}" if self.remedy else line


def examine() -> Iterator[Finding]:
    yield _download("StaGE corpus", (f"{STAGE_FOLDER}/{split}.csv" for split in STAGE_SHA256))
    outputs = (published.AMR, published.CONSTITUENCY, published.COMPLEXITY)
    yield _download("published tool outputs", (name for tool in outputs for name in tool.files))
    yield _download("published round trips", [published.ROUND_TRIP_FILE])
    for name in _configured("pipeline"):
        if find_pipeline(name):
            yield Finding(f"spaCy {name}", READY)
        else:
            yield Finding(f"spaCy {name}", LATER, f"or run: python -m spacy download {name}")
    for name in _configured("encoder"):
        yield _checked(f"encoder {name}", partial(require_hub_model, name), LATER)
    backends = Backends()
    yield _checked("live constituency", backends.trees().live.check)
    yield _checked("live AMR", backends.graphs().live.check)
    yield _checked("live complexity", backends.complexity_scores().live.check)
    for name in _configured(r"\w+-\w+", "augment"):
        yield _checked(f"translator {name}", partial(require_hub_model, name))


def _configured(key: str, group: str = "model") -> list[str]:
    """The models that the bundled configs name under a key."""
    setting = re.compile(rf"^\s*{key}: ([\w.-]+[_/][\w.-]+)", re.MULTILINE)
    files = (CONFIG_FOLDER / group).rglob("*.yaml")
    return sorted({name for file in files for name in setting.findall(file.read_text("utf-8"))})


def _download(item: str, names: Iterable[str]) -> Finding:
    if all(cached_path(name).is_file() for name in names):
        return Finding(item, READY)
    return Finding(item, LATER, "be online, or set STAGE_LAB_MIRROR")


def _checked(item: str, check: Callable[[], None], otherwise: str = MISSING) -> Finding:
    try:
        check()
    except Unavailable as error:
        return Finding(item, otherwise, str(error))
    return Finding(item, READY)
