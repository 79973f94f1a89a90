"""The state of a training after an epoch, so that an interrupted one can resume."""

import json
import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from filelock import FileLock
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file

from stage_lab.files import atomic
from stage_lab.predictors.neural.options import Training
from stage_lab.support.cache import cache_folder, fingerprint

log = logging.getLogger(__name__)


@dataclass
class History:
    """One entry per finished epoch. A higher validation score is better."""

    curves: list[dict[str, float]] = field(default_factory=list)
    scores: list[float] = field(default_factory=list)

    @property
    def epochs_since_best(self) -> int:
        return len(self.scores) - 1 - self.scores.index(max(self.scores)) if self.scores else 0


@contextmanager
def checkpoint_for(
    network: Sequence[object], settings: Training, seed: int, lessons: object
) -> Iterator[Path]:
    """The checkpoint of the training that these values decide. An equal training waits its turn."""
    key = fingerprint(*network, asdict(replace(settings, keep_checkpoint=False)), seed, lessons)
    path = cache_folder() / "checkpoints" / f"{key}.safetensors"
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock")):
        try:
            if path.exists():
                with safe_open(path, "pt"):
                    pass
        except SafetensorError:
            log.warning("the checkpoint %s was damaged, so the training starts afresh", path)
            path.unlink()
        yield path


def trainable_weights(network: Any) -> dict[str, Any]:
    return {name: p.detach() for name, p in network.named_parameters() if p.requires_grad}


def save_checkpoint(
    path: Path, history: History, network: Any, best: dict[str, Any], optimizer: Any
) -> None:
    tensors = {f"last/{name}": weight for name, weight in trainable_weights(network).items()}
    tensors |= {f"best/{name}": weight for name, weight in best.items()}
    for index, state in optimizer.state_dict()["state"].items():
        tensors |= {f"{index}/{name}": value for name, value in state.items()}
    with atomic(path) as draft:
        save_file(tensors, draft, {"history": json.dumps(asdict(history))})


def load_checkpoint(path: Path, network: Any, optimizer: Any) -> tuple[History, dict[str, Any]]:
    """Restore the network and the optimizer. Returns the history and the best weights."""
    groups: dict[str, dict[str, Any]] = {}
    with safe_open(path, "pt") as file:
        history = History(**json.loads(file.metadata()["history"]))
        for key in file.offset_keys():
            group, name = key.split("/", 1)
            groups.setdefault(group, {})[name] = file.get_tensor(key).clone()
    network.load_state_dict(groups.pop("last"), strict=False)
    best = groups.pop("best", {})
    moments = {int(index): state for index, state in groups.items()}
    optimizer.load_state_dict(optimizer.state_dict() | {"state": moments})
    return history, best
