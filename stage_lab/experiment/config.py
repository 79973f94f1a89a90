"""From a Hydra config to objects and MLflow parameters."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Annotated, Any, cast

from hydra.errors import InstantiationException
from hydra.utils import get_object, instantiate
from omegaconf import DictConfig, OmegaConf
from pydantic import Field, NonNegativeInt

from stage_lab.errors import StageLabError
from stage_lab.experiment.provenance import PACKAGE
from stage_lab.settings import checked

# The wheel holds the configs inside the package; a checkout holds them beside it.
CONFIG_FOLDER: Path = PACKAGE / "conf" if (PACKAGE / "conf").is_dir() else PACKAGE.parent / "conf"


@dataclass(frozen=True)
class RunSettings:
    """The top-level settings that belong to no group."""

    name: str
    seed: NonNegativeInt
    train_share: Annotated[float, Field(gt=0, le=1)]
    strict: bool
    mlflow_experiment: str
    record: str | None

    @classmethod
    def of(cls, settings: Mapping[str, Any]) -> "RunSettings":
        return cls(**checked(cls, {f.name: settings[f.name] for f in fields(cls)}, ""))


def build(node: DictConfig, key: str = "") -> Any:
    """The object that a config node's `_target_` names. `key` is the node's place, for messages."""
    values = cast(dict[str, Any], OmegaConf.to_container(node, resolve=True))
    try:
        return instantiate(node, _convert_="all", **_conversions(values, key))
    except InstantiationException as error:
        if isinstance(error.__cause__, StageLabError):
            raise error.__cause__ from None
        raise


def _conversions(node: Mapping[str, Any], key: str) -> dict[str, Any]:
    """The settings that need another type, such as `no` for false. Refuses those that fit none."""
    try:
        target = get_object(node["_target_"])
    except (ImportError, ValueError) as error:
        raise StageLabError(f"{key}._target_: {error}") from error
    given = {name: value for name, value in node.items() if not name.startswith("_")}
    changed = {
        name: value
        for name, value in checked(target, given, f"{key}.").items()
        if repr(value) != repr(given[name])
    }
    for name, value in given.items():
        if isinstance(value, dict) and "_target_" in value:
            changed[name] = _conversions(value, f"{key}.{name}")
    return changed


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
