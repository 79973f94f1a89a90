"""`model=syntax`: BiLSTMs that read what `light` reads of each word, in the sentence's order."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import numpy as np
from pydantic import PositiveInt

from stage_lab.backends.dependency import parse
from stage_lab.files import read_json, write_json
from stage_lab.monitor import SILENT, Monitor
from stage_lab.predictors.beliefs import Beliefs, ProbabilisticPredictor, from_example, mix
from stage_lab.predictors.decoder import Decoder, equal_length_batches
from stage_lab.predictors.light.bag_network import Bag
from stage_lab.predictors.light.features import SentenceFeatures
from stage_lab.predictors.neural.onnx_runtime import OnnxNetwork
from stage_lab.predictors.neural.options import Training
from stage_lab.predictors.neural.subwords import Item
from stage_lab.types import Annotation, Example, Sentence

FEATURES = "features.json"
MIN_FREQUENCY = 3
BAG_SIZE = 48
VECTOR_SPREAD = 0.03
DROPOUT = 0.3
TEMPERATURE = 1.5


@dataclass
class Syntax(ProbabilisticPredictor):
    """The mean of several `networks`, which differ in their seeds."""

    pipeline: str = "de_core_news_md"
    networks: PositiveInt = 3
    width: PositiveInt = 64
    epochs: PositiveInt = 10
    decoder: dict[str, float] = field(default_factory=dict)
    seed: int = 0

    def fit(self, examples: Sequence[Example], monitor: Monitor = SILENT) -> Self:
        import torch

        from stage_lab.predictors.neural import recurrent
        from stage_lab.predictors.neural.onnx_export import trace

        Decoder.of(self.decoder)  # Refuses a mistyped threshold before the training.
        seen = list(self._read([example.sentence for example in examples]))
        frequencies = Counter(feature for bags in seen for bag in bags for feature in bag)
        self._number([feature for feature, n in frequencies.items() if n >= MIN_FREQUENCY])
        items = [
            Item(
                [], {"bags": self._encode(bags)}, recurrent.soft_targets(from_example(e), len(bags))
            )
            for e, bags in zip(examples, seen, strict=True)
            if bags
        ]
        training = Training(
            self.epochs, 32, 4e-3, weight_decay=0.1, schedule="linear", freeze_embeddings=False
        )
        self.networks_ = []
        for seed in range(self.seed * self.networks, (self.seed + 1) * self.networks):
            torch.manual_seed(seed)
            vectors = VECTOR_SPREAD * torch.randn(1 + len(self.features_), self.width)
            vectors[0] = 0
            network = recurrent.RecurrentNetwork(vectors, self.width, DROPOUT)
            recurrent.train_recurrent(network, items, training, seed, SILENT)
            self.networks_.append(
                OnnxNetwork(trace(network, {"bags": items[0].inputs["bags"][None]}))
            )
        return self

    def beliefs(self, sentences: Sequence[Sentence]) -> list[Beliefs]:
        seen = list(self._read(sentences))
        results: dict[int, Beliefs] = {}
        for rows in equal_length_batches(map(len, seen)):
            inputs = {"bags": np.array([self._encode(seen[row]) for row in rows])}
            answers = [Beliefs.of_logits(net(inputs), TEMPERATURE) for net in self.networks_]
            batch = mix(answers, [1] * len(answers))
            results |= {row: batch.row(index, len(seen[row])) for index, row in enumerate(rows)}
        return [results[row] for row in range(len(seen))]

    def predict(self, sentences: Sequence[Sentence]) -> list[Annotation]:
        return Decoder.of(self.decoder).decode_all(sentences, self.beliefs(sentences))

    def save_state(self, folder: Path) -> None:
        write_json(folder / FEATURES, list(self.features_))
        for number, network in enumerate(self.networks_):
            (folder / str(number)).mkdir()
            network.save(folder / str(number))

    def load_state(self, folder: Path) -> None:
        self._number(read_json(folder / FEATURES))
        self.networks_ = [OnnxNetwork.load(folder / str(n)) for n in range(self.networks)]

    def _number(self, features: Sequence[str]) -> None:
        self.features_ = {feature: row for row, feature in enumerate(features, 1)}

    def _read(self, sentences: Sequence[Sentence]) -> Iterator[list[Bag]]:
        for seen in map(SentenceFeatures, sentences, parse(sentences, self.pipeline)):
            outline = seen.outline()
            yield [bag + outline for bag in seen.word_bags]

    def _encode(self, bags: Sequence[Bag]) -> np.ndarray:
        # A sentence with no word gets an empty one, so that no array is empty.
        rows = np.zeros((max(1, len(bags)), BAG_SIZE), dtype=np.int64)
        for row, bag in zip(rows, bags, strict=False):
            known = list(filter(None, map(self.features_.get, bag)))[:BAG_SIZE]
            row[: len(known)] = known
        return rows
