"""The tool outputs that the KlarTextCoders team published for the StaGE corpus.

Their files also carry the gold labels. Only the columns named here are ever used.
"""

import ast
import csv
import functools
import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from stage_lab.corpus.datasets import STAGE_FOLDER, STAGE_SHA256
from stage_lab.corpus.download import fetch
from stage_lab.errors import Unavailable
from stage_lab.types import Sentence

log = logging.getLogger(__name__)

_ORIGINAL = "ansost/easy-to-read/c67939054a7c9c9aa9591fe8b6408acf1ea9b6fc/data"
_AUGMENTED = "ansost/easy-to-read/03ab5c050ca9b9625923d76547222889915eab1d/data"

_AMR_FILES = {
    f"{_ORIGINAL}/metrics/eval_amr.csv": (
        "ff992663d9c45df3008bfd7f0167548407f51cc1503661bb24694ee4c1d9cd31"
    ),
    f"{_ORIGINAL}/metrics/test_amr.csv": (
        "f41d01885480f31dfa453b1333e588b982372e994f3d66562ec0924ff887f070"
    ),
    f"{_ORIGINAL}/metrics/train_amr.csv": (
        "141447474c3ad8b152cafba87665fc6774a8b6381dc4e86d65b9cba75848c634"
    ),
    f"{_AUGMENTED}/metrics/augmented_amr.csv": (
        "5a183c806a7366095b8713f01f0209a005885f7bd233560e6d6b81ed0f9e7155"
    ),
}
_TREE_FILES = {
    f"{_ORIGINAL}/metrics/benepar_features_eval.csv": (
        "b7f122d7905f2df3b0836d5ec1c86be790279fd7feb5cac011d5636eca11b3c5"
    ),
    f"{_ORIGINAL}/metrics/benepar_features_test.csv": (
        "886bcff733b9524f78db5ecd3578b84d64f39eb511963d3ab0b4f30265721cd1"
    ),
    f"{_ORIGINAL}/metrics/benepar_features_train.csv": (
        "d8b99dfae575a2ec7027901a3381d70bcda4552bb50cceb33f9366cb578959b6"
    ),
    f"{_ORIGINAL}/metrics/benepar_features_trial.csv": (
        "523590826c00168b2b0bfa9213433d33ab961a2417b01adbb368ace4798b0bf4"
    ),
    f"{_AUGMENTED}/metrics/benepar_features_augmented.csv": (
        "5121e84a8577abf21ccd4616ced0198ea8797608a08a07bbc356d7a3cfd11fa8"
    ),
}
_COMPLEXITY_FILES = {
    f"{_ORIGINAL}/metrics/eval_basics.csv": (
        "24140bdf72d03c3b2f6b807025a8cea35dec9bbce950186aff7dcd91c512aeaf"
    ),
    f"{_ORIGINAL}/metrics/test_basics.csv": (
        "740ded8f1408f3ac14c6e3f708e988a483fe455195e10de72f6f57b6b9195e1f"
    ),
    f"{_ORIGINAL}/metrics/train_basics.csv": (
        "08c25ad47ddaec0c144fbfab67b49d4312c216fbbbb61a44dfa95c9ca3fca0db"
    ),
    f"{_ORIGINAL}/metrics/trial_basics.csv": (
        "f5facaeac24b2df2e6cac4e6320d1b85de9d613f96079ef478c1be46ddad0382"
    ),
    f"{_AUGMENTED}/metrics/augmented_basics.csv": (
        "13a7c7593dbe47d3cb9986420c1d0c10c1b33ffa66a3799446bfc82fcb77dc18"
    ),
}
ROUND_TRIP_FILE = f"{_ORIGINAL}/augmented.csv"
_ROUND_TRIP_SHA256 = "30c2c2d7b1f9bcbbcc6f7e8620367e1eeb353001cb719bc64e0713a3a3247ee8"
# A round trip's id is its source's plus this.
_ID_OFFSETS = {"fi": 1_000_000, "zh": 10_000_000}


def _fold(text: str) -> str:
    return " ".join(text.split())


def _fetch(name: str, sha256: str) -> Path:
    try:
        return fetch(name, sha256)
    except Unavailable as error:
        raise Unavailable(
            "the files published for the corpus cannot be fetched; "
            "go online or set STAGE_LAB_MIRROR"
        ) from error


@functools.cache
def _column(path: Path, name: str) -> list[tuple[str, str]]:
    """Each row's sentence with its cell in one column."""
    with path.open(encoding="utf-8", newline="") as file:
        rows = csv.reader(file)
        header = next(rows)
        text = header.index("phrase" if "phrase" in header else "sentence")
        cell = header.index(name)
        return [(_fold(row[text]), row[cell]) for row in rows]


@dataclass(frozen=True)
class PublishedOutputs:
    files: dict[str, str]
    column: str
    convert: Callable[[str], object]

    def analyse(self, sentences: Sequence[Sentence]) -> list[object]:
        """Each sentence's output, or None where it is not from the corpus."""
        cells: dict[str, str] = {}
        for name, sha256 in self.files.items():
            cells = dict(_column(_fetch(name, sha256), self.column)) | cells
        found = (cells.get(_fold(sentence.phrase)) for sentence in sentences)
        return [None if cell is None else self.convert(cell) for cell in found]


def _join_graphs(cell: str) -> str:
    return "\n\n".join(filter(None, ast.literal_eval(cell)))


AMR = PublishedOutputs(_AMR_FILES, "amr", _join_graphs)
CONSTITUENCY = PublishedOutputs(_TREE_FILES, "tree", str)
COMPLEXITY = PublishedOutputs(_COMPLEXITY_FILES, "class_score", float)


class PublishedRoundTrips:
    """The authors' Finnish and Mandarin round trips. They cover the train and trial splits."""

    def round_trips(self, sentences: Sequence[Sentence], pivot: str) -> list[str | None]:
        try:
            copies = self._by_source_text(pivot) if pivot in _ID_OFFSETS else {}
        except Unavailable as error:
            log.warning("no round trips through %s: %s", pivot, error)
            copies = {}
        return [copies.get(_fold(sentence.phrase)) for sentence in sentences]

    def _by_source_text(self, pivot: str) -> dict[str, str]:
        # Not by id: a user's own sentence may have the id of a corpus sentence.
        rows = _column(_fetch(ROUND_TRIP_FILE, _ROUND_TRIP_SHA256), "sent-id")
        copies = {str(int(id) - _ID_OFFSETS[pivot]): text for text, id in rows}
        return {
            text: copies[id]
            for split in ("trial", "train")
            for text, id in _column(
                _fetch(f"{STAGE_FOLDER}/{split}.csv", STAGE_SHA256[split]), "sent-id"
            )
            if id in copies
        }
