"""The training loop."""

import itertools
import logging
import math
import operator
import random
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

import torch

from stage_lab.monitor import Monitor
from stage_lab.predictors.neural.checkpoint import (
    History,
    load_checkpoint,
    save_checkpoint,
    trainable_weights,
)
from stage_lab.predictors.neural.networks import Network, Tensors
from stage_lab.predictors.neural.options import Training
from stage_lab.predictors.neural.subwords import IGNORE, Arrays, Item, pad
from stage_lab.support.terminal import progress

log = logging.getLogger(__name__)

WARM_UP_SHARE = 0.1
# Exactly equal lengths would fill batches with equal counts, too.
LENGTH_JITTER = 3

Validate = Callable[[], tuple[float, dict[str, float]]]
"""Returns the score to stop on, higher being better, and the figures to log."""


def train(
    network: Network,
    items: Sequence[Item],
    settings: Training,
    validate: Validate | None,
    checkpoint: Path,
    seed: int,
    monitor: Monitor,
) -> None:
    """Train in place, and end on the best epoch's weights if there is a validation."""
    adapted = _with_adapters(network.encoder, settings.lora_rank) if settings.lora_rank else None
    network.encoder.get_input_embeddings().requires_grad_(not settings.freeze_embeddings)
    optimizer = _optimizer(network, settings)
    history, best = History(), dict[str, Any]()
    if checkpoint.exists():
        history, best = load_checkpoint(checkpoint, network, optimizer)
        log.info("Resuming after epoch %d.", len(history.curves))
        monitor.note("resumed_after_epoch", str(len(history.curves)))
        for epoch, figures in enumerate(history.curves, 1):
            _report(monitor, epoch, figures)

    for epoch in range(len(history.curves), settings.epochs):
        if settings.patience and history.epochs_since_best >= settings.patience:
            break
        figures = {"train_loss": _train_epoch(network, optimizer, items, settings, epoch, seed)}
        if validate:
            score, validation = validate()
            history.scores.append(score)
            figures |= validation
            if history.epochs_since_best == 0:
                best = {name: w.cpu().clone() for name, w in trainable_weights(network).items()}
        history.curves.append(figures)
        save_checkpoint(checkpoint, history, network, best, optimizer)
        _report(monitor, epoch + 1, figures)

    network.load_state_dict(best, strict=False)
    if adapted:
        adapted.merge_and_unload().requires_grad_()
    monitor.note("kept_epoch", str(len(history.curves) - history.epochs_since_best))
    if not settings.keep_checkpoint:
        checkpoint.unlink(missing_ok=True)


def infer(network: Network, inputs: Arrays) -> Arrays:
    network.eval()
    with torch.inference_mode():
        logits = network(to_tensors(inputs, network.device))
    return {name: values.cpu().numpy() for name, values in logits.items()}


def to_tensors(arrays: Arrays, device: Any) -> Tensors:
    return {name: torch.from_numpy(array).to(device) for name, array in arrays.items()}


def similar_length_batches(
    items: Sequence[Item], size: int, rng: random.Random, equal: bool = False
) -> list[list[Item]]:
    ordered = sorted(items, key=lambda item: item.length + rng.uniform(0, LENGTH_JITTER))
    runs = [ordered]
    if equal:
        length = operator.attrgetter("length")
        runs = [list(run) for _, run in itertools.groupby(sorted(ordered, key=length), length)]
    batches = [run[start : start + size] for run in runs for start in range(0, len(run), size)]
    rng.shuffle(batches)
    return batches


def _with_adapters(encoder: Any, rank: int) -> Any:
    """Freezes the encoder, and puts LoRA's small matrices beside each of its linear layers."""
    from peft import LoraConfig, get_peft_model

    config = LoraConfig(r=rank, lora_alpha=2 * rank, target_modules="all-linear")
    return get_peft_model(encoder, config)


def _optimizer(network: Network, settings: Training) -> Any:
    encoder = [p for p in network.encoder.parameters() if p.requires_grad]
    heads = [p for name, p in network.named_parameters() if not name.startswith("encoder.")]
    groups = [
        {"params": encoder, "peak": settings.learning_rate},
        {"params": heads, "peak": settings.head_learning_rate or settings.learning_rate},
    ]
    # With no weight decay this is plain Adam.
    return torch.optim.AdamW(groups, weight_decay=settings.weight_decay, fused=True)


def _train_epoch(
    network: Network,
    optimizer: Any,
    items: Sequence[Item],
    settings: Training,
    epoch: int,
    seed: int,
) -> float:
    # Seeding each epoch afresh makes a resumed training equal an uninterrupted one.
    rng = random.Random(f"{seed} {epoch}")
    torch.manual_seed(rng.getrandbits(32))
    batches = similar_length_batches(items, settings.batch_size, rng, not network.reads_padding)
    device = network.device
    mixed = settings.mixed_precision and _has_fast_bfloat16(device)
    network.train()
    losses = []
    title = f"Epoch {epoch + 1}/{settings.epochs}"
    for step, batch in enumerate(progress(batches, title, "batches")):
        done = (epoch + (step + 0.5) / len(batches)) / settings.epochs
        for group in optimizer.param_groups:
            group["lr"] = group["peak"] * _rate_share(settings.schedule, done)
        with torch.autocast(device.type, torch.bfloat16, enabled=mixed):
            logits = network(to_tensors(pad([item.inputs for item in batch]), device))
        targets = to_tensors(pad([item.targets for item in batch], IGNORE), device)
        loss = network.loss(logits, targets)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        losses.append(loss.item())
    return fmean(losses) if losses else math.nan


def _rate_share(schedule: str, done: float) -> float:
    if schedule == "constant":
        return 1.0
    return min(done / WARM_UP_SHARE, (1 - done) / (1 - WARM_UP_SHARE))


def _has_fast_bfloat16(device: Any) -> bool:
    """Without hardware support, bfloat16 is slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def _report(monitor: Monitor, epoch: int, figures: dict[str, float]) -> None:
    for name, value in figures.items():
        monitor.metric(name, value, epoch)
    log.info("Epoch %d: %s", epoch, ", ".join(f"{k} {v:.3f}" for k, v in figures.items()))
