"""What the student learns from: a teacher's beliefs about unlabelled text, and the gold rows."""

import hashlib
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from stage_lab.augment.unlabelled.selection import SHORT
from stage_lab.errors import StageLabError
from stage_lab.predictors.base import Predictor
from stage_lab.predictors.beliefs import Beliefs, beliefs_of
from stage_lab.predictors.decoder import Decoder
from stage_lab.support.cache import ResultCache, fingerprint
from stage_lab.types import Example, Sentence

log = logging.getLogger(__name__)

SAVED_EVERY = 512
DIGITS = 3
CONFIDENT = 0.8


def teacher_beliefs(folder: Path, sentences: Sequence[Sentence]) -> list[Beliefs]:
    """Answers are cached as they come, so a killed run goes on where it stopped."""
    teacher = Predictor.load(folder)
    if not teacher.predict([Sentence("probe", ("Ja.",))])[0].count_probabilities:
        raise StageLabError(
            f"{folder}: gives no probabilities, so it cannot teach; use a model such as best"
        )

    def ask(phrases: list[str]) -> list[list[object]]:
        answers = beliefs_of(teacher, [Sentence.from_phrase("", text) for text in phrases])
        return [
            [None if part is None else part.round(DIGITS).tolist() for part in vars(one).values()]
            for one in answers
        ]

    log.info("Asking the teacher about %d sentences, unless it has answered.", len(sentences))
    cache = ResultCache("teacher", _content_hash(folder))
    stored = cache.map([sentence.phrase for sentence in sentences], ask, SAVED_EVERY)
    return [Beliefs(*map(_array, parts)) for parts in stored]


def confidently_taught(sentences: Sequence[Sentence], beliefs: Sequence[Beliefs]) -> list[Example]:
    """The short sentences whose count the teacher is sure of, with its answers as labels."""
    rows = [
        row
        for row, (sentence, own) in enumerate(zip(sentences, beliefs, strict=True))
        if len(sentence.tokens) <= SHORT
        # From a teacher with no spans, only a count of 1 is a whole label.
        and (own.counts[0] if own.pair is None else own.counts.max()) >= CONFIDENT
    ]
    sure = [sentences[row] for row in rows]
    return list(map(Example, sure, Decoder(beam=8).decode_all(sure, [beliefs[r] for r in rows])))


def _array(part: object) -> Any:
    return None if part is None else np.array(part, np.float32)


def _content_hash(folder: Path) -> str:
    hashes = []
    for path in sorted(filter(Path.is_file, folder.rglob("*"))):
        with path.open("rb") as file:
            hashes.append(hashlib.file_digest(file, "sha256").hexdigest())
    return fingerprint(hashes)
