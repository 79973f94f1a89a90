"""Composing a config is much of a short job's time, so a sweep does it once for each."""

from collections.abc import Sequence
from typing import Any

from omegaconf import DictConfig, OmegaConf


class ComposeOnce:
    """Hydra's config loader, which hands a launcher the config that a job was planned with."""

    KEPT = 16  # A search's batch; a large grid must not fill the memory.

    def __init__(self, loader: Any) -> None:
        self.loader = loader
        self.planned: dict[tuple[str, ...], DictConfig] = {}

    def keep(self, overrides: Sequence[str], config: DictConfig) -> None:
        if len(self.planned) >= self.KEPT:
            del self.planned[next(iter(self.planned))]
        self.planned[tuple(overrides)] = config

    def load_sweep_config(self, master_config: DictConfig, overrides: list[str]) -> DictConfig:
        if (config := self.planned.pop(tuple(overrides), None)) is None:
            return self.loader.load_sweep_config(master_config, overrides)
        OmegaConf.set_readonly(config.hydra, None)
        return config

    def __getattr__(self, name: str) -> Any:
        return getattr(self.loader, name)

    def __reduce__(self) -> tuple[Any, ...]:
        """A job in another process composes its own config."""
        return ComposeOnce, (self.loader,)
