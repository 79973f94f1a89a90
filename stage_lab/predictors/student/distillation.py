"""Training the student, the only part of it that needs torch."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
import torch

from stage_lab.backends.huggingface import choose_device, load_encoder
from stage_lab.errors import StageLabError
from stage_lab.monitor import Monitor
from stage_lab.predictors.beliefs import Beliefs, from_example
from stage_lab.predictors.neural.onnx_export import trace, with_int8_weights
from stage_lab.predictors.neural.onnx_runtime import OnnxNetwork
from stage_lab.predictors.neural.options import Training
from stage_lab.predictors.neural.recurrent import AddingNetwork, soft_targets, train_recurrent
from stage_lab.predictors.neural.subwords import Item
from stage_lab.predictors.student.vocabulary import ENDINGS, UNKNOWN, Vocabulary, ending_of
from stage_lab.types import Example, Sentence

VECTOR_WIDTH = 192
VECTOR_SPREAD = 0.1
DROPOUT = 0.05


def distil(
    sentences: Sequence[Sentence],
    beliefs: Sequence[Beliefs],
    composed: Sequence[Example],
    *,
    encoder: str,
    width: int,
    training: Training,
    int8: bool,
    device: str,
    seed: int,
    monitor: Monitor,
) -> tuple[Vocabulary, OnnxNetwork]:
    vocabulary, vectors = pretrained_pieces(encoder)
    encoded = vocabulary.encode([*sentences, *(row.sentence for row in composed)])
    beliefs = [*beliefs, *map(from_example, composed)]
    items = [
        Item(words, {"bags": encoded.bags[spellings]}, soft_targets(own, len(words)))
        for words, spellings, own in zip(encoded.words, encoded.spellings, beliefs, strict=True)
        if words
    ]
    # Composed rows count every phrase and adjective, and annotators do not. The classes decide
    # the close calls, so they are spared those rows.
    for item, row in zip(reversed(items), reversed(composed), strict=False):
        item.targets["count"] *= row.annotation.count == 1
    torch.manual_seed(seed)
    network = AddingNetwork(vectors, width, DROPOUT)
    train_recurrent(network.to(choose_device(device)), items, training, seed, monitor)
    graph = trace(network.cpu(), encoded.inputs([0, 0]))
    return vocabulary, OnnxNetwork(with_int8_weights(graph) if int8 else graph)


def pretrained_pieces(encoder: str) -> tuple[Vocabulary, torch.Tensor]:
    """The encoder's word pieces without capitals, and their vectors' principal components."""
    tokenizer, model = load_encoder(encoder)
    spellings = defaultdict(list)
    for piece, row in sorted(tokenizer.get_vocab().items()):
        spellings[piece if piece == UNKNOWN else piece.casefold()].append(row)
    if UNKNOWN not in spellings:
        raise StageLabError(f"model.encoder: {encoder} has no word pieces; name a BERT model")
    table = model.get_input_embeddings().weight.detach().double().numpy()
    vectors = np.array([table[rows].mean(0) for rows in spellings.values()])
    vectors -= vectors.mean(0)
    vectors = vectors @ np.linalg.eigh(vectors.T @ vectors).eigenvectors[:, -VECTOR_WIDTH:]
    vectors *= VECTOR_SPREAD / vectors.std()
    vectors = np.concatenate([np.zeros_like(vectors[:1]), vectors, _endings(spellings, vectors)])
    return Vocabulary(list(spellings)), torch.from_numpy(vectors).float()


def _endings(pieces: Iterable[str], vectors: np.ndarray) -> np.ndarray:
    """An ending stands for the pieces that have it, so "-llt" tells that a rare word is a verb."""
    endings = list(map(ending_of, pieces))
    sums = np.zeros((ENDINGS, vectors.shape[1]))
    np.add.at(sums, endings, vectors)
    return np.asarray(sums / (np.bincount(endings, minlength=ENDINGS)[:, None] + 1))
