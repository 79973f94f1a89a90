"""The sweeper as Hydra sees it. Every command imports this, so it stays light."""

from dataclasses import dataclass
from typing import Any

from hydra.core.plugins import Plugins
from hydra.plugins.sweeper import Sweeper
from hydra.types import HydraContext
from omegaconf import DictConfig


@dataclass
class TrackedSweeper(Sweeper):
    """The fields are explained in conf/hydra/sweeper/tracked.yaml."""

    metric: str
    n_trials: int | None
    params: dict[str, Any]
    max_batch_size: int | None
    skip_finished: bool

    def setup(self, *, hydra_context: HydraContext, task_function: Any, config: DictConfig) -> None:
        self.hydra_context, self.config = hydra_context, config

    def sweep(self, arguments: list[str]) -> None:
        from stage_lab.lab.sweeps.sweeping import sweep

        assert self.hydra_context and self.config
        sweep(self.hydra_context, self.config, arguments)


def register_sweeper() -> None:
    # Hydra only accepts a plugin that it finds under hydra_plugins.
    import hydra_plugins

    alias = type("StageLabSweeper", (TrackedSweeper,), {"__module__": hydra_plugins.__name__})
    setattr(hydra_plugins, alias.__name__, alias)
    Plugins.instance().register(alias)
