"""Names that say what a run really did, where that is not what its config is called."""

import functools
import re
from collections.abc import Iterable, Mapping
from typing import Any

import yaml

from stage_lab.lab.runs.config import CONFIG_FOLDER
from stage_lab.types import Annotation


def protocol_name(protocol: Mapping[str, Any]) -> str:
    """A standard protocol's name goes only to runs that score its rows, so: `dev-on-eval`."""
    name, standards = str(protocol["name"]), standard_protocols()
    if name not in standards or "train_on" not in protocol:
        return name
    if _scored(protocol) == _scored(standards[name]):
        return name
    for other, standard in standards.items():
        same_training = set(protocol["train_on"]) == set(standard["train_on"])
        if same_training and _scored(protocol) == _scored(standard):
            return other
    return f"{name}-on-{_scored(protocol)}"


def _scored(protocol: Mapping[str, Any]) -> str:
    return protocol.get("score_on") or "folds-of-" + "+".join(sorted(protocol["train_on"]))


@functools.cache
def standard_protocols() -> dict[str, dict[str, Any]]:
    files = (CONFIG_FOLDER / "protocol").glob("*.yaml")
    return {file.stem: yaml.safe_load(file.read_text("utf-8")) for file in files}


def left_out(
    notes: Mapping[str, str], metrics: Mapping[str, float], answers: Iterable[Annotation] = ()
) -> str:
    """The sources that a run lacked in any fold or answer, as in `amr+complexity`."""
    missing = {
        source.rpartition(".")[2]
        for key, sources in notes.items()
        if key.endswith("features_left_out") and sources != "none"
        for source in sources.split(",")
    }
    missing |= {source for a in answers if a.without for source in a.without.split("+")}
    for key, failed in metrics.items():
        fold = key.removesuffix("round_trips_failed")
        if fold != key and failed and not metrics.get(f"{fold}round_trips_added"):
            missing.add("augmentation")
    return "+".join(sorted(missing))


def model_name(name: str, missing: str) -> str:
    return marked(name, f"without-{missing}") if missing else name


def marked(name: str, mark: str) -> str:
    """A closing `-seed1` stays at the end, where `compare` reads it."""
    base = re.sub(r"-seed\d+$", "", name)
    return name if f"-{mark}" in name else f"{base}-{mark}{name.removeprefix(base)}"


def run_name(tags: Mapping[str, str], varied: Mapping[str, str] | None = None) -> str:
    """A sweep's job adds the settings that it varies, unless the name has them already."""
    own = ("model", "name", "data", "protocol", "seed")
    others = [
        f"{key}={value}"
        for key, value in (varied or {}).items()
        if key not in own or (key == "model" and not tags["model"].startswith(value))
    ]
    return " ".join(["{model}-{data}-{protocol}-seed{seed}".format_map(tags), *others])


def name_tags(settings: Mapping[str, Any], data: str, missing: str = "") -> dict[str, str]:
    return {
        "model": model_name(str(settings["name"]), missing),
        "data": data,
        "protocol": protocol_name(settings["protocol"]),
        "seed": str(settings["seed"]),
    }
