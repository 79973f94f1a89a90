"""A one-layer network over bags of named features. It trains in torch and runs in numpy."""

import itertools
import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file

from stage_lab.files import read_json, write_text

Bag = list[str]
Case = Sequence[Bag]
"""Each bag's embeddings are summed and rectified, and the bags are added up.

With a bag per word, each word casts its own vote on the count.
"""

MIN_FREQUENCY = 3
FEATURE_DROPOUT = 0.3
HIDDEN_DROPOUT = 0.3
LEARNING_RATE = 3e-3
WEIGHT_DECAY = 0.1
BATCHES_PER_EPOCH = 60


@dataclass
class BagNetwork:
    vocabulary: dict[str, int]  # Row 0 of the embeddings is zero and stands for any other feature.
    embeddings: np.ndarray
    output: np.ndarray
    bias: np.ndarray

    def logits(self, case: Case) -> np.ndarray:
        return np.asarray(self._hidden(case).sum(axis=0) @ self.output + self.bias)

    def logits_per_bag(self, bags: Sequence[Bag]) -> np.ndarray:
        """The same for many cases of one bag each."""
        return np.asarray(self._hidden(bags) @ self.output + self.bias)

    def _hidden(self, bags: Sequence[Bag]) -> np.ndarray:
        if not bags:
            return np.zeros((0, len(self.output)))
        rows, starts = _look_up(self.vocabulary, bags)
        return np.asarray(np.add.reduceat(self.embeddings[rows], starts).clip(min=0))

    def save(self, folder: Path, name: str) -> None:
        write_text(folder / f"{name}.json", json.dumps(list(self.vocabulary), ensure_ascii=False))
        weights = {"embeddings": self.embeddings, "output": self.output, "bias": self.bias}
        halves = {key: np.ascontiguousarray(array, np.float16) for key, array in weights.items()}
        save_file(halves, folder / f"{name}.safetensors")

    @classmethod
    def load(cls, folder: Path, name: str) -> "BagNetwork":
        features = read_json(folder / f"{name}.json")
        weights = load_file(folder / f"{name}.safetensors")
        vocabulary = {feature: row for row, feature in enumerate(features, 1)}
        return cls(vocabulary, **{key: array.astype(np.float32) for key, array in weights.items()})


def _look_up(vocabulary: dict[str, int], bags: Sequence[Bag]) -> tuple[list[int], list[int]]:
    """The embedding rows of all features, and where each bag starts among them."""
    features = itertools.chain.from_iterable(bags)
    rows = list(map(vocabulary.get, features, itertools.repeat(0)))
    return rows, list(itertools.accumulate(map(len, bags[:-1]), initial=0))


def train_bag_network(
    cases: Sequence[Case],
    labels: Sequence[int],
    *,
    n_classes: int,
    max_features: int,
    width: int,
    epochs: int,
    seed: int,
) -> BagNetwork:
    import torch
    from torch.nn import functional

    frequencies = Counter(feature for case in cases for bag in case for feature in bag)
    frequent = [f for f, n in frequencies.most_common(max_features) if n >= MIN_FREQUENCY]
    vocabulary = {feature: row for row, feature in enumerate(frequent, 1)}
    encoded = [
        (np.array(_look_up(vocabulary, case)[0]), np.array([len(bag) for bag in case]))
        for case in cases
    ]
    targets = torch.tensor(labels, dtype=torch.long)

    torch.manual_seed(seed)
    embeddings = torch.nn.EmbeddingBag(len(vocabulary) + 1, width, mode="sum", padding_idx=0)
    embeddings.weight.data *= 0.03
    # The classes are ordered: a logit is one score times the class's number, plus its bias.
    # The biases start out bending down, so that each class has a range of scores where it wins.
    direction = (torch.randn(width, 1) / width**0.5).requires_grad_()
    numbers = torch.arange(n_classes, dtype=torch.float)[None]
    frequency = torch.bincount(targets, minlength=n_classes) + 0.1
    bias = (frequency.log() - numbers[0] * (numbers[0] - 1)).requires_grad_()
    parameters = [*embeddings.parameters(), direction, bias]
    optimizer = torch.optim.AdamW(parameters, weight_decay=WEIGHT_DECAY, fused=True)
    n_batches = min(BATCHES_PER_EPOCH, len(cases))
    batches = [
        batch
        for _ in range(epochs if cases else 0)
        for batch in torch.randperm(len(cases)).tensor_split(n_batches)
    ]
    for step, batch in enumerate(batches):
        rows, sizes = zip(*(encoded[index] for index in batch.tolist()), strict=True)
        features, bag_sizes = (torch.from_numpy(np.concatenate(part)) for part in (rows, sizes))
        kept = functional.dropout(torch.ones(len(features)), FEATURE_DROPOUT)
        hidden = embeddings(features, bag_sizes.cumsum(0) - bag_sizes, kept).relu()
        owners = torch.repeat_interleave(torch.tensor([len(part) for part in sizes]))
        pooled = torch.zeros(len(batch), width).index_add(
            0, owners, functional.dropout(hidden, HIDDEN_DROPOUT)
        )
        functional.cross_entropy(pooled @ direction @ numbers + bias, targets[batch]).backward()
        optimizer.param_groups[0]["lr"] = LEARNING_RATE * (1 - step / len(batches))
        optimizer.step()
        optimizer.zero_grad()

    # Rounded as they will be saved, so that the reloaded model predicts the same.
    weights = (embeddings.weight, direction @ numbers, bias)
    return BagNetwork(vocabulary, *(w.detach().half().float().numpy() for w in weights))
