"""From a Hydra config to objects and MLflow parameters."""

import difflib
import logging
import re
from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Annotated, Any, cast

import yaml
from hydra._internal.config_loader_impl import ConfigLoaderImpl
from hydra._internal.utils import create_config_search_path
from hydra.core.config_search_path import SearchPathQuery
from hydra.core.hydra_config import HydraConfig
from hydra.errors import HydraException, InstantiationException
from hydra.types import RunMode
from hydra.utils import get_object, instantiate
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException
from pydantic import Field, NonNegativeInt
from pydantic_core import to_jsonable_python

from stage_lab.corpus import datasets
from stage_lab.errors import StageLabError, require_one_of
from stage_lab.lab.runs.provenance import PACKAGE
from stage_lab.predictors.base import MANIFEST, SAVED_MODELS
from stage_lab.predictors.saved.loading import BUNDLED
from stage_lab.support.signatures import checked

log = logging.getLogger(__name__)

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


GROUPS = ("model", "augment", "data", "protocol", "experiment", "search", "hydra")
TOP_LEVEL_KEYS = (*GROUPS, "force", *(setting.name for setting in fields(RunSettings)))


def compose(choices: Mapping[str, str], own_configs: Path | None = None) -> DictConfig:
    """The config that `python -m stage_lab` has with these choices, such as `{"model": "light"}`.

    Hydra's own `compose` keeps global state, and so fails inside any other Hydra program.
    """
    loader = _loader(own_configs)
    for group, choice in choices.items():
        require_one_of(loader.get_group_options(group), group, choice)
    overrides = [f"{group}={choice}" for group, choice in choices.items()]
    try:
        config = loader.load_configuration("config", overrides, RunMode.RUN, from_shell=False)
    except HydraException as error:
        raise StageLabError(" ".join(str(error).partition("\n\n")[0].split())) from error
    config.name = config.hydra.runtime.choices.model
    return config


def _loader(own_configs: Path | None) -> ConfigLoaderImpl:
    search_path = create_config_search_path(str(CONFIG_FOLDER))
    if own_configs:
        search_path.prepend(
            "command-line", f"file://{own_configs.resolve()}", SearchPathQuery("schema")
        )
    return ConfigLoaderImpl(search_path)


def _fill_in_members(config: DictConfig, own_configs: Path | None = None) -> None:
    """Turn each NAME in `model.members` into `{NAME: its config}`, so that a run records it."""
    if not OmegaConf.is_list(members := config.model.get("members")):
        return
    for source in HydraConfig.get().runtime.config_sources if HydraConfig.initialized() else ():
        if source.provider == "command-line":  # From --config-dir.
            own_configs = own_configs or Path(source.path)
    names = _loader(own_configs).get_group_options("model")
    for number, member in enumerate(members):
        if member not in names or any(Path(member, f, MANIFEST).is_file() for f in ("", "model")):
            continue
        node = compose({"model": member}, own_configs).model
        # A bundled model that learnt from another saved one cannot be trained from its name.
        if member in BUNDLED and any(
            f.metadata == SAVED_MODELS for f in fields(get_object(node._target_))
        ):
            continue
        members[number] = {member: OmegaConf.to_container(node)}


def build_choice(
    group: str,
    choice: str,
    settings: Mapping[str, Any],
    own_configs: Path | None = None,
    **top_level: Any,
) -> Any:
    """What `GROUP=CHOICE GROUP.KEY=VALUE ...` builds. A new key needs no + here."""
    config = compose({group: choice}, own_configs)
    config.merge_with(top_level)
    for key, value in settings.items():
        # A value that names a class replaces the old one whole, with its arguments.
        merge = isinstance(value, Mapping) and "_target_" not in value
        place = f"{group}.{key.removeprefix(f'{group}.')}"
        try:
            # Paths and NumPy's numbers become what a YAML file would hold.
            plain = to_jsonable_python(value, fallback=lambda numbers: numbers.tolist())
            OmegaConf.update(config, place, plain, merge=merge, force_add=True)
        except (OmegaConfBaseException, AttributeError) as error:
            raise StageLabError(
                f"{place} cannot be {value!r:.60}; give text, a number, a list or a dict, and "
                'name a class as {"_target_": "MODULE.CLASS"}'
            ) from error
    _fill_in_members(config, own_configs)
    return build(config[group], group)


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
    try:
        converted = checked(target, given, f"{key}.")
    except StageLabError as error:
        unknown = re.match(r"(\S+) is no setting here", str(error))
        if unknown and (remedy := missing_choice(unknown[1])):
            raise StageLabError(remedy) from error
        raise
    changed = {n: value for n, value in converted.items() if repr(value) != repr(given[n])}
    for name, value in given.items():
        if isinstance(value, dict) and "_target_" in value:
            changed[name] = _conversions(value, f"{key}.{name}")
    return changed


def missing_choice(setting: str) -> str | None:
    """The remedy if another choice of the group has this setting, as data=files has data.train."""
    group, _, rest = setting.partition(".")
    if group not in ("augment", "data", "protocol"):
        return None
    choices = [
        f"{group}={file.stem}"
        for file in sorted((CONFIG_FOLDER / group).glob("*.yaml"))
        if rest.partition(".")[0] in (yaml.safe_load(file.read_text("utf-8")) or {})
    ]
    return f"{setting} belongs to {' or '.join(choices)}; add that" if choices else None


def _check_added_keys(config: DictConfig) -> None:
    """Hydra takes any top-level key with a +, though no part of a run would read it."""
    for key in (str(key) for key in config if key not in TOP_LEVEL_KEYS):
        if re.search(rf"\$\{{[^}}]*\b{re.escape(key)}\b", OmegaConf.to_yaml(config)):
            continue  # A value of the user's own, which ${key} puts into other settings.
        if close := difflib.get_close_matches(key.lower(), TOP_LEVEL_KEYS, n=1, cutoff=0.8):
            raise StageLabError(f"unknown setting {key}; write {close[0]} instead, without a +")
        log.warning(
            "nothing reads %s, so it only labels the run; a model's settings start with model.", key
        )


def is_forced(config: DictConfig) -> bool:
    return config.get("force") is True


def checked_settings(config: DictConfig) -> dict[str, Any]:
    """Those of a config that a user wrote, which gets the configs of its members too."""
    _check_added_keys(config)
    _fill_in_members(config)
    return resolve(config)


def resolve(config: DictConfig) -> dict[str, Any]:
    """The settings of a run as plain values, without those that only say how it was started."""
    own = OmegaConf.masked_copy(config, [str(k) for k in config if k not in ("hydra", "force")])
    return cast(dict[str, Any], OmegaConf.to_container(own, resolve=True))


def pin_data(settings: dict[str, Any], chosen: str) -> None:
    """Put the dataset that `data=auto` chose in its place, so that a replay cannot get another."""
    if settings["data"]["_target_"] == f"{datasets.__name__}.auto":
        settings["data"] = settings["data"] | {"_target_": f"{datasets.__name__}.{chosen}"}


def flatten(settings: Mapping[Any, Any], prefix: str = "") -> dict[str, object]:
    flat: dict[str, object] = {}
    for key, value in settings.items():
        if isinstance(value, Mapping):
            flat |= flatten(value, f"{prefix}{key}.")
        elif key == "members" and isinstance(value, list):  # Their names label a run's row.
            flat[f"{prefix}{key}"] = [",".join(m) if isinstance(m, Mapping) else m for m in value]
        else:
            flat[f"{prefix}{key}"] = value
    return flat
