"""Baselines that read little or nothing of the sentence."""

import itertools
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from stage_lab.files import read_json, write_json
from stage_lab.monitor import SILENT, Monitor
from stage_lab.predictors.base import Predictor
from stage_lab.types import Annotation, Example, Sentence


def equal_parts(sentence: Sentence, count: int) -> Annotation:
    """Cut into `count` runs of tokens, the longer ones first; fewer if the tokens run out."""
    size = len(sentence.tokens)
    count = min(count, size)
    if count < 2:
        return Annotation(1, ())
    length, longer = divmod(size, count)
    cuts = [part * length + min(part, longer) for part in range(count + 1)]
    return Annotation(count, tuple(tuple(range(*ends)) for ends in itertools.pairwise(cuts)))


@dataclass
class Majority(Predictor):
    """The most frequent count of the training data."""

    def fit(self, examples: Sequence[Example], monitor: Monitor = SILENT) -> Self:
        self.count_ = Counter(e.annotation.count for e in examples).most_common(1)[0][0]
        return self

    def predict(self, sentences: Sequence[Sentence]) -> list[Annotation]:
        return [equal_parts(sentence, self.count_) for sentence in sentences]

    def save_state(self, folder: Path) -> None:
        write_json(folder / "count.json", self.count_)

    def load_state(self, folder: Path) -> None:
        self.count_ = read_json(folder / "count.json")


@dataclass
class RandomSplit(Predictor):
    """A uniform count, with spans of equal length."""

    max_count: int = 3
    seed: int = 0

    def predict(self, sentences: Sequence[Sentence]) -> list[Annotation]:
        # Seeding by text keeps a prediction independent of its batch.
        return [
            equal_parts(s, random.Random(f"{self.seed} {s.phrase}").randint(1, self.max_count))
            for s in sentences
        ]


@dataclass
class Halves(Predictor):
    """Always two statements, cut in the middle. Shows how far the span metrics can be gamed."""

    def predict(self, sentences: Sequence[Sentence]) -> list[Annotation]:
        return [equal_parts(sentence, 2) for sentence in sentences]


@dataclass
class ConjunctionSplit(Predictor):
    """A new statement after each coordinating conjunction."""

    conjunctions: Sequence[str] = ("und", "oder", "aber")

    def predict(self, sentences: Sequence[Sentence]) -> list[Annotation]:
        return [self._split(sentence) for sentence in sentences]

    def _split(self, sentence: Sentence) -> Annotation:
        runs = itertools.groupby(
            range(len(sentence.tokens)), key=lambda i: sentence.tokens[i] in self.conjunctions
        )
        spans = tuple(tuple(run) for is_conjunction, run in runs if not is_conjunction)
        return Annotation(len(spans), spans) if len(spans) > 1 else Annotation(1, ())
