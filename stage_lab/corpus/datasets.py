"""The datasets behind `data=stage`, `sample`, `auto` and `files`."""

import functools
import logging
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

import pooch

from stage_lab.corpus.download import fetch
from stage_lab.corpus.own_files import Files, OwnNames, OwnSplit, read_splits
from stage_lab.corpus.task_csv import read_examples
from stage_lab.errors import StageLabError, Unavailable
from stage_lab.types import Example

log = logging.getLogger(__name__)

STAGE_FOLDER = "german-easy-to-read/statements/256e8059328e634537884245ac9d3566c7baa378/data"
STAGE_SHA256 = {
    "train": "a1de8a64b23be6319ec2769cd28c68d5cff83f401054f7f97218195f4631661f",
    "trial": "ce38da21b3a1c8002908453160ffb28806395b0b0e9f6d8484f2f7d9b3f50a99",
    "test": "60022c7f5a6184f1e6e07b42213e8f925891fe6b143fa10c39c524b98e85aae3",
    "eval": "5772d58b87ad4291b0abe5a64cab6f51ad8158707d11d6ad1f719c9bce0a9dbf",
}
SAMPLE_FOLDER = Path(__file__).parent / "sample"
EXTRA = "extra"
"""The split of the user's rows that every protocol trains on and none scores."""


@dataclass(frozen=True)
class Dataset:
    """Labelled splits without their count-0 rows, and the SHA-256 of each split's file."""

    name: str
    source: str
    splits: Mapping[str, list[Example]]
    hashes: Mapping[str, str]
    own: Mapping[str, OwnSplit] = field(default_factory=dict)

    @property
    def description(self) -> str:
        added = f", with {self.own[EXTRA]} added to training" if EXTRA in self.own else ""
        return self.source + added

    @property
    def own_files(self) -> list[Path]:
        return [path for split in self.own.values() for path in split.paths]


def stage(extra: Files = None, columns: OwnNames = None) -> Dataset:
    paths = {
        split: fetch(f"{STAGE_FOLDER}/{split}.csv", sha256)
        for split, sha256 in STAGE_SHA256.items()
    }
    dataset = _read("stage", "the StaGE corpus", **paths)
    # Trial repeats rows of train and eval. Each stays in its own split.
    elsewhere = {e.sentence.id for split in ("train", "eval") for e in dataset.splits[split]}
    trial = [e for e in dataset.splits["trial"] if e.sentence.id not in elsewhere]
    return _with_extra(replace(dataset, splits={**dataset.splits, "trial": trial}), extra, columns)


def sample(extra: Files = None, columns: OwnNames = None) -> Dataset:
    paths = {split: SAMPLE_FOLDER / f"{split}.csv" for split in ("train", "test", "eval")}
    dataset = _read("sample", "the bundled model-labelled sample, NOT the StaGE corpus", **paths)
    return _with_extra(dataset, extra, columns)


def auto(extra: Files = None, columns: OwnNames = None) -> Dataset:
    try:
        dataset = stage()
    except Unavailable:
        log.warning("using the bundled sample, as the corpus cannot be had; data=stage tells why")
        dataset = sample()
    return _with_extra(dataset, extra, columns)


def files(
    train: Files,
    test: Files = None,
    eval: Files = None,
    extra: Files = None,
    columns: OwnNames = None,
) -> Dataset:
    if not train and not test:
        raise StageLabError("data=files needs your files; add data.train=FILE data.test=FILE")
    given = {"train": train, "test": test, "eval": eval}
    own = {split: OwnSplit.of(split, files, columns) for split, files in given.items() if files}
    splits = read_splits(*own.values())
    hashes = {split: files.sha256() for split, files in own.items()}
    dataset = Dataset("files", ", ".join(map(str, own.values())), splits, hashes, own)
    return _with_extra(dataset, extra, columns)


def _with_extra(dataset: Dataset, files: Files, columns: OwnNames) -> Dataset:
    if not files:
        return dataset
    own = OwnSplit.of(EXTRA, files, columns)
    # The user's row 7 is not the corpus's.
    rows = [
        replace(e, sentence=replace(e.sentence, id=f"{EXTRA}/{e.sentence.id}"))
        for e in read_splits(own)[EXTRA]
    ]
    if not rows:
        raise StageLabError(f"{own}: no row has a count above 0; add some or drop data.extra")
    return replace(
        dataset,
        splits={**dataset.splits, EXTRA: rows},
        hashes={**dataset.hashes, EXTRA: own.sha256()},
        own={**dataset.own, EXTRA: own},
    )


def _read(name: str, source: str, **paths: Path) -> Dataset:
    hashes = {split: pooch.file_hash(str(path)) for split, path in paths.items()}
    splits = {split: list(_rows(path, hashes[split])) for split, path in paths.items()}
    return Dataset(name, source, splits, hashes)


@functools.cache
def _rows(path: Path, sha256: str) -> list[Example]:
    """Read once for all jobs of a sweep."""
    return [example for example in read_examples(path) if example.annotation.count > 0]
