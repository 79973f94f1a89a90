"""From a Hydra config to objects and MLflow parameters."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, cast

from hydra.errors import InstantiationException
from hydra.utils import instantiate
from omegaconf import DictConfig, OmegaConf

from stage_lab.errors import StageLabError
from stage_lab.experiment.provenance import PACKAGE

# The wheel holds the configs inside the package; a checkout holds them beside it.
CONFIG_FOLDER: Path = PACKAGE / "conf" if (PACKAGE / "conf").is_dir() else PACKAGE.parent / "conf"


def build(node: DictConfig) -> Any:
    """The object that a config node's `_target_` names, given plain Python values."""
    try:
        return instantiate(node, _convert_="all")
    except InstantiationException as error:
        if isinstance(error.__cause__, StageLabError):
            raise error.__cause__ from None
        raise


def resolve(config: DictConfig) -> dict[str, Any]:
    """The settings of a run as plain values, without Hydra's own."""
    own = OmegaConf.masked_copy(config, [str(key) for key in config if key != "hydra"])
    return cast(dict[str, Any], OmegaConf.to_container(own, resolve=True))


def flatten(settings: Mapping[Any, Any], prefix: str = "") -> dict[str, object]:
    flat: dict[str, object] = {}
    for key, value in settings.items():
        if isinstance(value, Mapping):
            flat |= flatten(value, f"{prefix}{key}.")
        else:
            flat[f"{prefix}{key}"] = value
    return flat
