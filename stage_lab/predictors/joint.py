"""Counts and spans from one encoder, trained together."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from pydantic import NonNegativeInt, PositiveFloat

from stage_lab.backends.dependency import sharing_parses
from stage_lab.errors import StageLabError
from stage_lab.monitor import SILENT, Monitor
from stage_lab.predictors.beliefs import (
    LEAST_CHANCE,
    MAX_COUNT,
    Beliefs,
    ProbabilisticPredictor,
    from_example,
    mix,
    resized,
    sigmoid,
    span_targets,
    summed_counts,
)
from stage_lab.predictors.decoder import Decoder
from stage_lab.predictors.light.predictor import Light
from stage_lab.predictors.neural.predictor import NeuralPredictor
from stage_lab.predictors.neural.subwords import IGNORE, Arrays, Item
from stage_lab.predictors.syntax import Syntax
from stage_lab.support.signatures import Share, checked
from stage_lab.types import Annotation, Example, Sentence

if TYPE_CHECKING:
    from stage_lab.predictors.neural.networks import Network

TRAINING = {
    "epochs": 5,
    "learning_rate": 8e-5,
    "head_learning_rate": 1e-3,
    "weight_decay": 0.01,
    "schedule": "linear",
    "validation_share": 0.0,
}
LOSS_WEIGHTS = {"count": 1.0, "member": 2.0, "pair": 2.0, "opener": 2.0}


@dataclass
class Joint(NeuralPredictor, ProbabilisticPredictor):
    """`Light` is mixed in by `light_share`, and `Syntax` by `syntax_share` of the rest."""

    encoder: str = "distilbert/distilbert-base-german-cased"
    training: dict[str, Any] = field(default_factory=TRAINING.copy)
    loss_weights: dict[str, float] = field(default_factory=LOSS_WEIGHTS.copy)
    ordinal: bool = False
    temperature: PositiveFloat = 2.5
    decoder: dict[str, float] = field(default_factory=lambda: {"multiple_threshold": 0.3})
    light_share: Share = 0.0
    pipeline: str = "de_core_news_md"
    syntax_share: Share = 0.0
    syntax: dict[str, Any] = field(default_factory=dict)
    summed: bool = False
    drift_batches: NonNegativeInt = 0

    def build_network(self, encoder: Any) -> "Network":
        from stage_lab.predictors.neural.networks import JointNetwork

        classes = None if self.summed else MAX_COUNT
        return JointNetwork(encoder, classes, self.ordinal, self.loss_weights, self.drift_batches)

    def network_settings(self) -> object:
        return [self.ordinal, self.loss_weights, self.summed, self.drift_batches]

    def fit(self, examples: Sequence[Example], monitor: Monitor = SILENT) -> Self:
        Decoder.of(self.decoder)  # Refuses a mistyped threshold before the training.
        if self.summed and self.ordinal:
            raise StageLabError("model.ordinal needs model.summed=false")
        if self.drift_batches and not self.summed:
            raise StageLabError("model.drift_batches needs model.summed=true")
        settings: dict[str, Any] = {"pipeline": self.pipeline, "seed": self.seed}
        untrained = {
            "light": Light(pipeline=self.pipeline, seed=self.seed),
            "syntax": Syntax(**settings | checked(Syntax, self.syntax, "model.syntax.")),
        }
        # They learn from the validation rows too, so they join after early stopping.
        self.partners_: list[ProbabilisticPredictor] = []
        super().fit(examples, monitor)
        self.partners_ = [untrained[name].fit(examples) for name in self._shares()]
        return self

    def targets(self, examples: Sequence[Example], items: Sequence[Item]) -> list[Arrays | None]:
        # The annotators worked through the rows in their order.
        labelled = [example.sentence.id for example in examples if example.source_id is None]
        batches = {id: 1 + n * self.drift_batches // len(labelled) for n, id in enumerate(labelled)}

        def targets_of(example: Example, words: list[int]) -> Arrays:
            classes = len(words) + 1 if self.summed else MAX_COUNT
            batch = batches.get(example.sentence.id, 0) if self.drift_batches else 0
            count = resized(from_example(example).counts, classes).astype(np.float32)
            return _word_targets(example, words) | {"count": count, "batch": np.array(batch)}

        return [
            targets_of(example, item.words) if item.words else None
            for example, item in zip(examples, items, strict=True)
        ]

    def beliefs(self, sentences: Sequence[Sentence]) -> list[Beliefs]:
        read = self.logits(self.encode(sentences))
        own = [self._own_beliefs(logits, len(words)) for words, logits in read]
        if not self.partners_:
            return own
        with sharing_parses():
            others = [partner.beliefs(sentences) for partner in self.partners_]
        shares = list(self._shares().values())
        return [mix(parts, [1 - sum(shares), *shares]) for parts in zip(own, *others, strict=True)]

    def predict(self, sentences: Sequence[Sentence]) -> list[Annotation]:
        return Decoder.of(self.decoder).decode_all(sentences, self.beliefs(sentences))

    def save_state(self, folder: Path) -> None:
        super().save_state(folder)
        for name, partner in zip(self._shares(), self.partners_, strict=True):
            partner.save(folder / name)

    def load_state(self, folder: Path) -> None:
        super().load_state(folder)
        kinds: dict[str, type[ProbabilisticPredictor]] = {"light": Light, "syntax": Syntax}
        self.partners_ = [kinds[name].load(folder / name) for name in self._shares()]

    def _own_beliefs(self, logits: Arrays, words: int) -> Beliefs:
        if self.summed:
            counts = summed_counts(sigmoid(logits["count"][:words]))
            logits = logits | {"count": np.log(counts + LEAST_CHANCE**2)}
        stack = {name: values[None] for name, values in logits.items()}
        return Beliefs.of_logits(stack, self.temperature).row(0, words)

    def _shares(self) -> dict[str, float]:
        shares = {"light": self.light_share, "syntax": (1 - self.light_share) * self.syntax_share}
        return {name: share for name, share in shares.items() if share}


def _word_targets(example: Example, words: list[int]) -> Arrays:
    targets = {
        "member": np.full(len(words), IGNORE),
        "opener": np.full(len(words), IGNORE),
        "pair": np.full((len(words), len(words)), IGNORE),
    }
    if (spans := example.spans_if_several or example.training_spans) is not None:
        openers, taken = set(), set[int]()
        for number, span in enumerate(sorted(spans)):
            if number:
                openers.add(next((t for t in span if t in words and t not in taken), None))
            taken.update(span)
        chance = example.annotation.p_multiple or 1
        targets["opener"] = np.array([chance * (token in openers) for token in words])
    if spans:
        member, pair = span_targets(spans, words)
        targets["member"] = member
        targets["pair"] = np.where(np.triu(np.outer(member, member), 1), pair, IGNORE)
    return {name: values.astype(np.float32) for name, values in targets.items()}
