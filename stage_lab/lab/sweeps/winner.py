"""The command that trains a sweep's best config on the final split."""

import re
import shlex
from collections.abc import Iterator, Mapping
from typing import Any

from omegaconf import DictConfig, OmegaConf

from stage_lab.lab.sweeps.jobs import Job, Space, spelled

OF_THE_SWEEP = ("hydra", "protocol", "seed", "record", "force")


def for_any_sentence(settings: Mapping[str, Any]) -> dict[str, Any]:
    """A trial is only scored, so a search saves the second fit that answers new sentences."""
    model = settings["model"]
    return {**settings, "model": model | {"fallback": True} if "fallback" in model else model}


def final_command(space: Space, winner: Job) -> str:
    """It names no search or experiment, which would sweep again, but what those have set."""
    config = space.compose(winner.overrides)
    hydra = config.hydra
    words = [f"model={hydra.runtime.choices.model}"]
    usual = space.compose(words).hydra.runtime.choices
    chosen = {group: hydra.runtime.choices[group] for group in ("augment", "data")}
    words += [f"{group}={name}" for group, name in chosen.items() if name != usual[group]]
    words += _overrides(_own(space.compose(words)), for_any_sentence(_own(config)))
    words += [line for line in hydra.overrides.hydra if re.match(r"\+*hydra[./]launcher", line)]
    sources = hydra.runtime.config_sources
    words += [f"--config-dir={s.path}" for s in sources if s.provider == "command-line"]
    if hydra.job.config_name != "config":
        words.append(f"--config-name={hydra.job.config_name}")
    return shlex.join(["python", "-m", "stage_lab", "-m", *words, "protocol=final", "seed=0,1,2"])


def _own(config: DictConfig) -> Any:
    """Unresolved, so that a setting which is ${seed} stays so."""
    keys = [str(key) for key in config if key not in OF_THE_SWEEP]
    return OmegaConf.to_container(OmegaConf.masked_copy(config, keys))


def _overrides(usual: Mapping[str, Any], wanted: Mapping[str, Any], at: str = "") -> Iterator[str]:
    yield from (f"~{at}{key}" for key in usual if key not in wanted)
    for key, value in wanted.items():
        if key not in usual:
            yield f"+{at}{key}={spelled(value)}"
        elif isinstance(value, dict) and isinstance(usual[key], dict):
            yield from _overrides(usual[key], value, f"{at}{key}.")
        elif repr(value) != repr(usual[key]):  # To scikit-learn, 1 is not 1.0.
            yield f"{at}{key}={spelled(value)}"
