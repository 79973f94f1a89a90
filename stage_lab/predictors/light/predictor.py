"""The light model: one small network each for the count, the words and the pairs."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import numpy as np
from pydantic import PositiveInt

from stage_lab.backends.dependency import parse
from stage_lab.monitor import SILENT, Monitor
from stage_lab.predictors.beliefs import (
    MAX_COUNT,
    Beliefs,
    ProbabilisticPredictor,
    from_example,
    softmax,
    span_targets,
)
from stage_lab.predictors.decoder import Decoder
from stage_lab.predictors.light.bag_network import BagNetwork, Case
from stage_lab.predictors.light.features import SentenceFeatures
from stage_lab.types import Annotation, Example, Sentence

# Together these keep a saved model below 2 MB.
MAX_FEATURES = {"count": 2000, "member": 3000, "pair": 3000}
NO_OR_YES = np.eye(2)


@dataclass
class Light(ProbabilisticPredictor):
    pipeline: str = "de_core_news_md"
    width: PositiveInt = 64
    epochs: PositiveInt = 8
    decoder: dict[str, float] = field(default_factory=dict)
    seed: int = 0

    def fit(self, examples: Sequence[Example], monitor: Monitor = SILENT) -> Self:
        from stage_lab.predictors.light.bag_training import train_bag_network

        Decoder.of(self.decoder)  # Refuses a mistyped threshold before the training.
        lessons: dict[str, list[tuple[Case, np.ndarray]]] = {name: [] for name in MAX_FEATURES}
        for example, seen in zip(
            examples, self._features([e.sentence for e in examples]), strict=True
        ):
            lessons["count"].append((seen.count_case(), from_example(example).counts))
            if spans := example.training_spans:
                member, pair = span_targets(spans, seen.tokens)
                lessons["member"] += [
                    ([b], NO_OR_YES[int(member[w])]) for w, b in enumerate(seen.member_bags())
                ]
                lessons["pair"] += [
                    ([seen.pair_bag(left, right)], NO_OR_YES[int(pair[left, right])])
                    for left, right in itertools.combinations(np.flatnonzero(member).tolist(), 2)
                ]
        self.networks_ = {
            name: train_bag_network(
                [case for case, _ in rows],
                [label for _, label in rows],
                n_classes=MAX_COUNT if name == "count" else 2,
                max_features=MAX_FEATURES[name],
                width=self.width,
                epochs=self.epochs,
                seed=self.seed,
            )
            for name, rows in lessons.items()
        }
        return self

    def beliefs(self, sentences: Sequence[Sentence]) -> list[Beliefs]:
        return [
            Beliefs(
                self._counts(seen), self._member(seen), self._pair(seen, range(len(seen.words)))
            )
            for seen in self._features(sentences)
        ]

    def predict(self, sentences: Sequence[Sentence]) -> list[Annotation]:
        decoder = Decoder.of(self.decoder)
        needed = []
        for seen in self._features(sentences):
            beliefs = Beliefs(self._counts(seen))
            # Pairs are the costly part, so only those that the decoder reads are scored.
            if (count := decoder.count(beliefs.counts)) > 1:
                member = self._member(seen)
                pair = self._pair(seen, np.flatnonzero(decoder.members(member, count)).tolist())
                beliefs = Beliefs(beliefs.counts, member, pair)
            needed.append(beliefs)
        return decoder.decode_all(sentences, needed)

    def save_state(self, folder: Path) -> None:
        for name, network in self.networks_.items():
            network.save(folder, name)

    def load_state(self, folder: Path) -> None:
        self.networks_ = {name: BagNetwork.load(folder, name) for name in MAX_FEATURES}

    def _features(self, sentences: Sequence[Sentence]) -> Iterator[SentenceFeatures]:
        return map(SentenceFeatures, sentences, parse(sentences, self.pipeline))

    def _counts(self, seen: SentenceFeatures) -> np.ndarray:
        return softmax(self.networks_["count"].logits(seen.count_case()))

    def _member(self, seen: SentenceFeatures) -> np.ndarray:
        return softmax(self.networks_["member"].logits_per_bag(seen.member_bags()))[:, 1]

    def _pair(self, seen: SentenceFeatures, words: Iterable[int]) -> np.ndarray:
        pairs = list(itertools.combinations(words, 2))
        logits = self.networks_["pair"].logits_per_bag([seen.pair_bag(*both) for both in pairs])
        chances = np.zeros((len(seen.words), len(seen.words)))
        chances[[left for left, _ in pairs], [right for _, right in pairs]] = softmax(logits)[:, 1]
        return chances + chances.T
