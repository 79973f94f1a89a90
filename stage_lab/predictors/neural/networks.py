"""The torch modules: an encoder, and one set of heads per predictor."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from stage_lab.predictors.neural.subwords import IGNORE

Tensors = dict[str, Tensor]
NEVER = -50.0
"""A logit that stands for a chance of zero, and unlike minus infinity has a gradient."""


class Network(nn.Module):
    """`forward` maps an item's inputs to named logits; `loss` compares them with its targets."""

    reads_padding = True

    def __init__(self, encoder: Any, width: int | None = None) -> None:
        super().__init__()
        self.encoder = encoder
        self.width: int = width or encoder.config.hidden_size
        self.dropout = nn.Dropout(0.1)

    @property
    def device(self) -> Any:
        return next(self.parameters()).device

    def read(self, inputs: Tensors) -> tuple[Tensor, Tensor]:
        """The vectors of the sentence (an encoder's first, a decoder's last) and of each word."""
        output = self.encoder(
            input_ids=inputs["input_ids"], attention_mask=inputs["attention_mask"]
        )
        hidden = self.dropout(output.last_hidden_state)

        def at(name: str) -> Tensor:
            return hidden.gather(1, inputs[name].unsqueeze(-1).expand(-1, -1, self.width))

        return (at("last") if "last" in inputs else hidden)[:, 0], at("word_starts")

    def loss(self, logits: Tensors, targets: Tensors) -> Tensor:
        return sum(class_loss(logits[name], targets[name]) for name in targets)


def class_loss(logits: Tensor, targets: Tensor) -> Tensor:
    """Mean cross-entropy over the targets that count; zero where none does."""
    total = functional.cross_entropy(
        logits.float().flatten(0, -2), targets.flatten(), ignore_index=IGNORE, reduction="sum"
    )
    return total / (targets != IGNORE).sum().clamp(min=1)


def binary_loss(logits: Tensor, targets: Tensor) -> Tensor:
    """Binary cross-entropy, averaged within each sentence so that long ones do not dominate."""
    counts = (targets != IGNORE).flatten(1)
    losses = functional.binary_cross_entropy_with_logits(
        logits.float(), targets.clamp(min=0).float(), reduction="none"
    )
    per_sentence = (losses.flatten(1) * counts).sum(1) / counts.sum(1).clamp(min=1)
    return per_sentence.sum() / counts.any(1).sum().clamp(min=1)


def summed_count_loss(votes: Tensor, targets: Tensor) -> Tensor:
    """Cross-entropy of `beliefs.summed_counts`, given the votes' logits, to the true chances."""
    # In logarithms, or the chance of a count that is far off would round to zero.
    votes = votes.float().clamp(min=NEVER)
    counts = torch.zeros_like(votes[:, :1])
    for vote in votes.split(1, dim=1):
        same = functional.pad(counts, (0, 1), value=NEVER**3)
        counts = torch.logaddexp(same, functional.pad(counts + vote, (1, 0), value=NEVER**3))
    return functional.cross_entropy(counts, targets.float())


class LabelNetwork(Network):
    """A linear classifier on encoder vectors, which with `n_tags` are joined to encoded POS tags.

    It labels each word where `per_word` is set, and otherwise the sentence.
    """

    POS_WIDTH = 64

    def __init__(self, encoder: Any, n_classes: int, per_word: bool, n_tags: int = 0) -> None:
        super().__init__(encoder)
        self.per_word = per_word
        self.pos_encoder = nn.Linear(n_tags, self.POS_WIDTH) if n_tags else None
        self.classifier = nn.Linear(self.width + (self.POS_WIDTH if n_tags else 0), n_classes)

    def forward(self, inputs: Tensors) -> Tensors:
        sentence, words = self.read(inputs)
        vectors = words if self.per_word else sentence
        if self.pos_encoder is not None:
            vectors = torch.cat([vectors, self.pos_encoder(inputs["pos"])], dim=-1)
        return {"label": self.classifier(vectors)}


class OrdinalHead(nn.Module):
    """Logits of ordered classes from one score, which rises from class to class."""

    def __init__(self, width: int, n_classes: int) -> None:
        super().__init__()
        self.score = nn.Linear(width, 1)
        # Bending down gives each class a range of scores where it wins.
        self.bias = nn.Parameter(-(torch.arange(n_classes).float() ** 2))

    def forward(self, vectors: Tensor) -> Tensor:
        numbers = torch.arange(len(self.bias), device=vectors.device)
        return self.score(vectors) * numbers + self.bias


class JointNetwork(Network):
    """Heads for the count, for words in any span, and for pairs of words in the same span.

    A fourth head marks the words that open a further statement. It shows the encoder where in
    a sentence the count comes from, and its sum feeds the count head. With no `n_counts`, each
    word votes on a further statement, and the count is the sum of the votes.
    """

    WORD_WIDTH = 256
    PAIR_WIDTH = 96
    MAX_DISTANCE = 8
    DRIFT_PACE = 10  # The offsets must settle before the encoder has learned the rows by heart.

    def __init__(
        self,
        encoder: Any,
        n_counts: int | None,
        ordinal: bool,
        loss_weights: dict[str, float],
        drift_batches: int,
    ) -> None:
        super().__init__(encoder)
        self.loss_weights = loss_weights
        self.word = nn.Sequential(nn.Linear(self.width, self.WORD_WIDTH), nn.GELU())
        self.word_labels = nn.Linear(self.WORD_WIDTH, 2)
        self.sums_votes = n_counts is None
        if n_counts is None:
            self.count = nn.Linear(self.WORD_WIDTH, 1)
            self.count.bias.data.fill_(-2.5)  # Most words open none.
            # How much stricter each batch was labelled. Row 0 is for the rows of no batch.
            self.drift = nn.Embedding.from_pretrained(
                torch.zeros(drift_batches + 1, 1), freeze=False, padding_idx=0
            )
        else:
            count_head = OrdinalHead if ordinal else nn.Linear
            self.count = count_head(self.width + self.WORD_WIDTH + 1, n_counts)
        self.pair_parts = nn.Linear(self.width, 3 * self.PAIR_WIDTH)
        self.distance = nn.Embedding(self.MAX_DISTANCE + 1, self.PAIR_WIDTH)
        self.pair = nn.Sequential(nn.GELU(), nn.Linear(self.PAIR_WIDTH, 1))
        nn.init.normal_(self.distance.weight, std=0.1)

    def forward(self, inputs: Tensors) -> Tensors:
        sentence, words = self.read(inputs)
        mask = inputs["word_mask"]
        features = self.word(words)
        member, opener = self.word_labels(features).unbind(-1)
        if self.sums_votes:
            count = self.count(features).squeeze(-1).masked_fill(mask == 0, NEVER)
        else:
            strongest = (features * mask.unsqueeze(-1)).relu().amax(1)
            openers = (opener.sigmoid() * mask).sum(1, keepdim=True)
            count = self.count(torch.cat([sentence, strongest, openers], dim=-1))
        return {"count": count, "member": member, "opener": opener, "pair": self._pairs(words)}

    def _pairs(self, words: Tensor) -> Tensor:
        left, right, shared = self.pair_parts(words).chunk(3, dim=-1)
        positions = torch.arange(words.shape[1], device=words.device)
        offsets = positions[None, :] - positions[:, None]
        logits = self.pair(
            left[:, :, None]
            + right[:, None, :]
            + shared[:, :, None] * shared[:, None, :]
            + self.distance(offsets.abs().clamp(max=self.MAX_DISTANCE))
        ).squeeze(-1)
        # Only the earlier word plays `left`; the other triangle mirrors it.
        return torch.where(offsets > 0, logits, logits.transpose(1, 2))

    def loss(self, logits: Tensors, targets: Tensors) -> Tensor:
        losses = {n: binary_loss(logits[n], targets[n]) for n in ("member", "pair", "opener")}
        if self.sums_votes:
            votes = logits["count"] + self.DRIFT_PACE * self.drift(targets["batch"])
            losses["count"] = summed_count_loss(votes, targets["count"].clamp(min=0))
        else:
            losses["count"] = functional.cross_entropy(logits["count"].float(), targets["count"])
        return sum(weight * losses[name] for name, weight in self.loss_weights.items())
