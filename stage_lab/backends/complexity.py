"""The confidence of a classifier of text complexity."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from stage_lab.backends.huggingface import cached_runner, choose_device, loading, require_hub_model
from stage_lab.support.text.words import PlainText
from stage_lab.types import Sentence

MAX_PIECES = 512


@dataclass(frozen=True)
class ComplexityClassifier:
    model: str

    def check(self) -> None:
        require_hub_model(self.model)

    def analyse(self, sentences: Sequence[Sentence]) -> list[float]:
        self.check()
        return _run(self.model, [PlainText.of(sentence).text for sentence in sentences])


def _load(name: str) -> Any:
    from transformers import pipeline

    with loading(name):
        return pipeline("text-classification", name, device=choose_device())


def _score(texts: list[str], classify: Any) -> list[float]:
    best = classify(texts, batch_size=len(texts), truncation=True, max_length=MAX_PIECES)
    return [round(answer["score"], 2) for answer in best]  # As in the published scores.


_run = cached_runner("complexity", _load, _score, batch_size=32)
