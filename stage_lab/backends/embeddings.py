"""Sentence vectors from a pretrained encoder."""

import base64
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from stage_lab.backends.huggingface import cached_runner, choose_device, load_encoder, looks_ahead
from stage_lab.errors import StageLabError
from stage_lab.support.text.words import PlainText
from stage_lab.types import Sentence

BATCH_TOKENS = 128
MAX_PIECES = 512


def cls_vectors(sentences: Sequence[Sentence], encoder: str) -> np.ndarray:
    """The last hidden state of the CLS token, one row per sentence."""
    stored = _run(encoder, [PlainText.of(sentence).text for sentence in sentences])
    return np.stack([np.frombuffer(base64.b64decode(vector), "<f4") for vector in stored])


def _load(encoder: str) -> tuple[Any, Any]:
    tokenizer, model = load_encoder(encoder)
    if not looks_ahead(model):
        raise StageLabError(
            f"{encoder} is a decoder, whose first vector knows only the first word; "
            "choose an encoder such as BERT"
        )
    return tokenizer, model.to(choose_device()).eval()


def _encode(texts: list[str], loaded: tuple[Any, Any]) -> list[str]:
    # Rounding depends on a batch's shape, and UMAP blows up a change in the last digit. So a
    # sentence always runs unpadded, in a batch whose shape follows from its own length.
    import torch

    tokenizer, model = loaded
    pieces = tokenizer(texts, truncation=True, max_length=MAX_PIECES)["input_ids"]
    by_length = defaultdict(list)
    for index, ids in enumerate(pieces):
        by_length[len(ids)].append(index)
    batches = []
    for length, indices in by_length.items():
        size = max(1, BATCH_TOKENS // length)
        batches += [(indices[start : start + size], size) for start in range(0, len(indices), size)]
    encoded = [""] * len(texts)

    def encode(batch: list[int], size: int) -> None:
        filled = batch + batch[:1] * (size - len(batch))
        with torch.inference_mode():
            output = model(torch.tensor([pieces[i] for i in filled], device=model.device))
        vectors = output.last_hidden_state[:, 0].float().cpu().numpy()
        for index, vector in zip(batch, vectors, strict=False):
            encoded[index] = base64.b64encode(vector.astype("<f4").tobytes()).decode()

    # Each batch has one thread. Threads that share a batch wait for each other on a busy machine.
    threads = torch.get_num_threads()
    workers = threads if model.device.type == "cpu" else 1
    try:
        with ThreadPoolExecutor(workers, initializer=torch.set_num_threads, initargs=(1,)) as pool:
            list(pool.map(lambda batch: encode(*batch), batches))
    finally:
        torch.set_num_threads(threads)
    return encoded


_run = cached_runner("embeddings", _load, _encode, batch_size=768)
