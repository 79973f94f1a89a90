"""Which labelled sentences a model has learned from, so that it is never scored on them."""

import functools
from collections.abc import Collection
from pathlib import Path

from stage_lab.files import read_json, write_json
from stage_lab.support.cache import fingerprint
from stage_lab.support.text.words import PlainText, letters
from stage_lab.types import Example, Sentence

_FILE = "trained_on.json"
UNKNOWN = "unknown"
"""Stands in a record for the rows of a model that has none."""
MODEL_LABELLED = "model-labelled"
"""Stands in the record of a model that learned from such rows, or from a model that did."""


def hashes(examples: Collection[Example]) -> set[str]:
    marks = {MODEL_LABELLED for example in examples if example.is_model_labelled}
    return {_hash(example.sentence.phrase) for example in examples} | marks


@functools.lru_cache(maxsize=2**15)
def _hash(phrase: str) -> str:
    """Cached, as every fold and every trial of a search trains on the same rows."""
    return fingerprint(letters(phrase))[:12]


def holds(record: set[str], sentence: Sentence) -> bool:
    """Older models hashed a sentence with its capitals and marks, and so know only that form."""
    as_written = fingerprint(PlainText.of(sentence).text)[:12]
    return _hash(sentence.phrase) in record or as_written in record


def read(model: Path) -> set[str]:
    try:
        return set(read_json(model / _FILE))
    except (OSError, ValueError, TypeError):
        return {UNKNOWN}


def is_model_labelled(model: Path) -> bool:
    return MODEL_LABELLED in read(model)


def write(model: Path, record: Collection[str]) -> None:
    if set(record) != {UNKNOWN}:
        write_json(model / _FILE, sorted(record))
