"""Training a bag network, the only part of `light` that needs torch."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import torch
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from stage_lab.predictors.beliefs import resized
from stage_lab.predictors.light.bag_network import BagNetwork, Case, look_up
from stage_lab.predictors.neural.networks import summed_count_loss

MIN_FREQUENCY = 3
FEATURE_DROPOUT = 0.3
HIDDEN_DROPOUT = 0.3
LEARNING_RATE = 3e-3
WEIGHT_DECAY = 0.1
BATCHES_PER_EPOCH = 60
NO_AND_YES = torch.tensor([0.95, 0.05])


def train_bag_network(
    cases: Sequence[Case],
    labels: Sequence[np.ndarray],
    *,
    n_classes: int | None,
    max_features: int,
    width: int,
    epochs: int,
    seed: int,
) -> BagNetwork:
    """A label holds the chance of each class.

    With no `n_classes`, each bag is a yes or a no, and class n means that n of them are yes.
    """
    frequencies = Counter(feature for case in cases for bag in case for feature in bag)
    frequent = [f for f, n in frequencies.most_common(max_features) if n >= MIN_FREQUENCY]
    vocabulary = {feature: row for row, feature in enumerate(frequent, 1)}
    encoded = [
        (np.array(look_up(vocabulary, case)[0]), np.array([len(bag) for bag in case]))
        for case in cases
    ]
    classes = n_classes or 1 + max(map(len, cases), default=0)
    chances = np.array([resized(label, classes) for label in labels], np.float32)
    targets = torch.from_numpy(chances.reshape(-1, classes))

    torch.manual_seed(seed)
    embeddings = torch.nn.EmbeddingBag(len(vocabulary) + 1, width, mode="sum", padding_idx=0)
    embeddings.weight.data *= 0.03
    # The classes are ordered: a logit is one score times the class's number, plus its bias.
    # The biases start out bending down, so that each class has a range of scores where it wins.
    direction = (torch.randn(width, 1) / width**0.5).requires_grad_()
    numbers = torch.arange(n_classes or 2, dtype=torch.float)[None]
    frequency = targets.sum(0) + 0.1 if n_classes else NO_AND_YES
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
        hidden, lengths = functional.dropout(hidden, HIDDEN_DROPOUT), [len(part) for part in sizes]
        if n_classes:
            owners = torch.repeat_interleave(torch.tensor(lengths))
            pooled = torch.zeros(len(batch), width).index_add(0, owners, hidden)
            loss = functional.cross_entropy(pooled @ direction @ numbers + bias, targets[batch])
        else:
            votes = (hidden @ direction[:, 0] + bias[1] - bias[0]).split(lengths)
            padded = pad_sequence(list(votes), batch_first=True, padding_value=-torch.inf)
            loss = summed_count_loss(padded, targets[batch, : max(lengths) + 1])
        loss.backward()
        optimizer.param_groups[0]["lr"] = LEARNING_RATE * (1 - step / len(batches))
        optimizer.step()
        optimizer.zero_grad()

    # Rounded as they will be saved, so that the reloaded model predicts the same.
    weights = (embeddings.weight, direction @ numbers, bias)
    return BagNetwork(vocabulary, *(w.detach().half().float().numpy() for w in weights))
