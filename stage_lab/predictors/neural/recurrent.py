"""A BiLSTM over words, each a bag of embedded features, with heads for all three beliefs."""

import hashlib
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from stage_lab.monitor import Monitor
from stage_lab.predictors.beliefs import MAX_COUNT, Beliefs, resized
from stage_lab.predictors.neural.checkpoint import checkpoint_for
from stage_lab.predictors.neural.networks import Network, Tensors, summed_count_loss
from stage_lab.predictors.neural.options import Training
from stage_lab.predictors.neural.subwords import Arrays, Item
from stage_lab.predictors.neural.training import train


class BagEncoder(nn.Module):
    """Row 0 of `vectors` is zero, and fills up the bags."""

    def __init__(self, vectors: Tensor, width: int, dropout: float) -> None:
        super().__init__()
        self.embeddings = nn.Embedding.from_pretrained(vectors, freeze=False, padding_idx=0)
        self.norm = nn.LayerNorm(vectors.shape[1])
        self.lstm = nn.LSTM(vectors.shape[1], width, 2, batch_first=True, bidirectional=True)
        self.dropout = dropout

    def get_input_embeddings(self) -> Any:
        return self.embeddings

    def forward(self, bags: Tensor) -> Tensor:
        if self.training:
            # Unknown words must be told by their neighbours, so some features go missing.
            kept = bags * (torch.rand(bags.shape, device=bags.device) >= self.dropout)
            # The same sum as below, in a third of the time. ONNX has no such operator.
            sums = functional.embedding_bag(
                kept.flatten(0, 1), self.embeddings.weight, mode="sum", padding_idx=0
            ).unflatten(0, bags.shape[:2])
        else:
            sums = self.embeddings(bags).sum(2)
        words = functional.dropout(self.norm(sums), self.dropout, self.training)
        # Whatever type autocast is given, cuDNN may run an LSTM in float16, which can overflow.
        with torch.autocast("cuda", enabled=False):
            return self.lstm(words)[0]


class RecurrentNetwork(Network):
    """It learns from probabilities. `span_weight` says how much a sentence's spans count."""

    PAIR_WIDTH = 48
    MAX_DISTANCE = 8
    SPAN_LOSS_WEIGHT = 4.0
    reads_padding = False

    def __init__(self, vectors: Tensor, width: int, dropout: float) -> None:
        super().__init__(BagEncoder(vectors, width, dropout), 2 * width)
        self.word = nn.Sequential(nn.Linear(self.width, width), nn.ReLU())
        self.member = nn.Linear(width, 1)
        self.votes = nn.Linear(width, 1)
        self.count = nn.Linear(width, MAX_COUNT)
        # Bending down gives each count a range of votes where it wins, as in `OrdinalHead`.
        self.count.bias.data = -(torch.arange(MAX_COUNT).float() ** 2) / 2
        self.pair_parts = nn.Linear(self.width, 2 * self.PAIR_WIDTH)
        self.distance = nn.Embedding.from_pretrained(torch.zeros(self.MAX_DISTANCE + 1, 1), False)

    def forward(self, inputs: Tensors) -> Tensors:
        words = self.dropout(self.encoder(inputs["bags"]))
        return self.heads(self.word(words)) | {"pair": self._pairs(words)}

    def heads(self, features: Tensor) -> Tensors:
        # Each word votes for further statements, which carries over to longer sentences.
        votes = self.votes(features).sum(1) * torch.arange(MAX_COUNT, device=features.device) / 4
        return {
            "count": self.count(features.amax(1)) + votes,
            "member": self.member(features).squeeze(-1),
        }

    def _pairs(self, words: Tensor) -> Tensor:
        left, right = self.pair_parts(words).chunk(2, dim=-1)
        positions = torch.arange(words.shape[1], device=words.device)
        offsets = positions[None, :] - positions[:, None]
        nearness = self.distance(offsets.abs().clamp(max=self.MAX_DISTANCE)).squeeze(-1)
        logits = left @ right.transpose(1, 2) / 2 + nearness
        # Only the earlier word plays `left`; the other triangle mirrors it.
        return torch.where(offsets > 0, logits, logits.transpose(1, 2))

    def loss(self, logits: Tensors, targets: Tensors) -> Tensor:
        member = targets["member"]
        # A pair only matters where both words lie in spans.
        both = (member[:, :, None] * member[:, None, :]).triu(1)
        span_losses = _mean_loss(logits["member"], member, torch.ones_like(member))
        span_losses += _mean_loss(logits["pair"], targets["pair"], both)
        count_loss = functional.cross_entropy(logits["count"].float(), targets["count"])
        return count_loss + self.SPAN_LOSS_WEIGHT * (span_losses * targets["span_weight"]).mean()


class AddingNetwork(RecurrentNetwork):
    """It also gives each word's odds of opening a further statement, and learns their sum."""

    def __init__(self, vectors: Tensor, width: int, dropout: float) -> None:
        super().__init__(vectors, width, dropout)
        self.opening = nn.Linear(width, 1)
        self.opening.bias.data.fill_(-2.0)  # Most words open none.

    def heads(self, features: Tensor) -> Tensors:
        return super().heads(features) | {"opening": self.opening(features).squeeze(-1)}

    def loss(self, logits: Tensors, targets: Tensors) -> Tensor:
        return super().loss(logits, targets) + summed_count_loss(logits["opening"], targets["sum"])


def soft_targets(beliefs: Beliefs, words: int) -> Arrays:
    has_spans = beliefs.pair is not None
    targets = {
        "count": resized(beliefs.counts, MAX_COUNT),
        "sum": resized(beliefs.counts, words + 1),
        "member": beliefs.member if has_spans else np.zeros(words),
        "pair": beliefs.pair if has_spans else np.zeros((words, words)),
        "span_weight": has_spans * (1 - beliefs.counts[0]),
    }
    return {name: np.asarray(values, np.float32) for name, values in targets.items()}


def train_recurrent(
    network: RecurrentNetwork,
    items: Sequence[Item],
    settings: Training,
    seed: int,
    monitor: Monitor,
) -> None:
    """Every row is trained on. The same start and the same lessons resume a killed training."""
    content = hashlib.sha256()
    for item in items:
        for array in (*item.inputs.values(), *item.targets.values()):
            content.update(array.tobytes())
    for weights in network.parameters():
        content.update(weights.detach().cpu().numpy().tobytes())
    with checkpoint_for(
        [network.encoder.dropout], settings, seed, content.hexdigest()
    ) as checkpoint:
        train(network, items, settings, None, checkpoint, seed, monitor)


def _mean_loss(logits: Tensor, chances: Tensor, weights: Tensor) -> Tensor:
    """Binary cross-entropy, averaged within each sentence."""
    losses = functional.binary_cross_entropy_with_logits(
        logits.float(), chances, weights, reduction="none"
    )
    return losses.flatten(1).sum(1) / weights.flatten(1).sum(1).clamp(min=1)
