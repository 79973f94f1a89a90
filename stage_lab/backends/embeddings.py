"""Sentence vectors from a pretrained encoder."""

import base64
import functools
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from stage_lab.backends.huggingface import choose_device, load_encoder, model_version
from stage_lab.cache import ResultCache
from stage_lab.text.words import PlainText
from stage_lab.types import Sentence

BATCH_TOKENS = 128
MAX_PIECES = 512


def cls_vectors(sentences: Sequence[Sentence], encoder: str) -> np.ndarray:
    """The last hidden state of the CLS token, one row per sentence."""
    version = model_version(encoder)
    stored = ResultCache("embeddings", version).map(
        [PlainText.of(sentence).text for sentence in sentences],
        lambda texts: _encode(texts, *_load(encoder, version)),
        batch_size=768,
    )
    return np.stack([np.frombuffer(base64.b64decode(vector), "<f4") for vector in stored])


@functools.lru_cache(maxsize=1)
def _load(encoder: str, version: str) -> tuple[Any, Any]:
    tokenizer, model = load_encoder(encoder)
    return tokenizer, model.to(choose_device()).eval()


def _encode(texts: list[str], tokenizer: Any, model: Any) -> list[str]:
    # Rounding depends on a batch's shape, and UMAP blows up a change in the last digit. So a
    # sentence always runs unpadded, in a batch whose shape follows from its own length.
    import torch

    pieces = tokenizer(texts, truncation=True, max_length=MAX_PIECES)["input_ids"]
    by_length = defaultdict(list)
    for index, ids in enumerate(pieces):
        by_length[len(ids)].append(index)
    encoded = [""] * len(texts)
    for length, indices in by_length.items():
        size = max(1, BATCH_TOKENS // length)
        for start in range(0, len(indices), size):
            batch = indices[start : start + size]
            filled = batch + batch[:1] * (size - len(batch))
            with torch.inference_mode():
                output = model(torch.tensor([pieces[i] for i in filled], device=model.device))
            vectors = output.last_hidden_state[:, 0].float().cpu().numpy()
            for index, vector in zip(batch, vectors, strict=False):
                encoded[index] = base64.b64encode(vector.astype("<f4").tobytes()).decode()
    return encoded
