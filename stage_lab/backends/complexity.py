"""The confidence of a classifier of text complexity."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from stage_lab.backends.huggingface import choose_device, loading, model_version
from stage_lab.backends.installed import require_hub_model
from stage_lab.cache import ResultCache
from stage_lab.text.words import PlainText
from stage_lab.types import Sentence

MAX_PIECES = 512


@dataclass(frozen=True)
class ComplexityClassifier:
    model: str

    def check(self) -> None:
        require_hub_model(self.model)

    def analyse(self, sentences: Sequence[Sentence]) -> list[float]:
        self.check()
        version = model_version(self.model)

        def compute(texts: list[str]) -> list[float]:
            classify = _load(self.model, version)
            best = classify(texts, batch_size=len(texts), truncation=True, max_length=MAX_PIECES)
            return [round(answer["score"], 2) for answer in best]  # As in the published scores.

        texts = [PlainText.of(sentence).text for sentence in sentences]
        return ResultCache("complexity", version).map(texts, compute, batch_size=32)


@functools.lru_cache(maxsize=1)
def _load(name: str, version: str) -> Any:
    from transformers import pipeline

    with loading(name):
        return pipeline("text-classification", name, device=choose_device())
