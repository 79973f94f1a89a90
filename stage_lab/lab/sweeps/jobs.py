"""From overrides to the jobs of a sweep, checked before any of them starts."""

import itertools
import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from hydra.core.hydra_config import HydraConfig
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Override, Quote, QuotedString
from hydra.types import HydraContext
from omegaconf import DictConfig, ListConfig, OmegaConf

from stage_lab.corpus.datasets import Dataset
from stage_lab.errors import StageLabError
from stage_lab.lab.runs import naming, provenance, tracking
from stage_lab.lab.runs.config import build, checked_settings, pin_data
from stage_lab.lab.runs.run import record_path
from stage_lab.lab.runs.run_folder import RunFolder
from stage_lab.support.cache import fingerprint
from stage_lab.types import Example

MAX_GRID_JOBS = 10_000
FINAL_IS_FROZEN = (
    "protocol=final is for frozen configs, so {} cannot be chosen on it; "
    "use protocol=dev or protocol=cv, then run the best config once with protocol=final"
)


@dataclass(frozen=True)
class Job:
    varied: Mapping[str, str]
    overrides: Sequence[str]
    settings: Mapping[str, Any]
    data: str
    key: str
    scored: frozenset[Example] = field(repr=False)
    """Jobs can be ranked together only if they share these rows."""
    is_default: bool = False

    @property
    def name(self) -> str:
        parts = [f"{key}={value}" for key, value in self.varied.items()]
        model = str(self.settings["name"])
        named = model in (self.varied.get("model"), self.varied.get("name"))
        return " ".join(parts if named else [model, *parts])

    def run_name(self, missing: str = "") -> str:
        """In MLflow it stands among the jobs of other sweeps, so it needs more than `name`."""
        return naming.run_name(naming.name_tags(self.settings, self.data, missing), self.varied)

    def tags(self, parent_id: str) -> dict[str, str]:
        return {tracking.PARENT_TAG: parent_id, "key": self.key}

    @property
    def uses_final_split(self) -> bool:
        protocol = self.settings["protocol"]
        return "eval" in (protocol.get("score_on"), *protocol["train_on"])


@dataclass(frozen=True)
class Outcome:
    job: Job
    run_id: str
    scores: Mapping[str, float]
    error: str = ""
    folder: Path | None = None
    missing: str = ""
    """The sources that it ran without."""

    @classmethod
    def of(cls, job: Job, folder: Path) -> "Outcome":
        run = RunFolder(folder)
        run_id, missing = run.record["run_id"] or "", run.record.get("without", "")
        return cls(job, run_id, run.scores, folder=folder, missing=missing)


@dataclass
class Space:
    """The swept and the fixed overrides of a sweep, by key."""

    context: HydraContext
    config: DictConfig
    overrides: dict[str, Override]
    _data: dict[str, tuple[Dataset, frozenset[Example]]] = field(default_factory=dict)

    @classmethod
    def parse(cls, context: HydraContext, config: DictConfig, arguments: list[str]) -> "Space":
        lines = [f"{key}={value}" for key, value in config.hydra.sweeper.params.items()]
        parsed = OverridesParser.create(context.config_loader).parse_overrides(lines + arguments)
        return cls(context, config, {_key(override): override for override in parsed})

    @property
    def swept(self) -> dict[str, Override]:
        return {key: o for key, o in self.overrides.items() if o.is_sweep_override()}

    def grid(self) -> list[Job]:
        values, size = {}, 1
        for key, override in self.swept.items():
            if not override.is_discrete_sweep():
                raise StageLabError(
                    f"{key} is an interval; list its values, or add hydra.sweeper.n_trials=20"
                )
            listed = itertools.islice(override.sweep_string_iterator(), MAX_GRID_JOBS + 1)
            values[key] = list(dict.fromkeys(listed))
            size *= len(values[key])
        if not 1 <= size <= MAX_GRID_JOBS:
            raise StageLabError(
                f"a grid needs 1 to {MAX_GRID_JOBS} jobs; change the swept values, "
                "or sample them with hydra.sweeper.n_trials=20"
            )
        points = itertools.product(*values.values())
        jobs = [self.job(dict(zip(values, point, strict=True))) for point in points]
        _check_grid(jobs)
        return jobs

    def compose(self, overrides: Sequence[str]) -> DictConfig:
        return self.context.config_loader.load_sweep_config(self.config, list(overrides))

    def default_job(self) -> Job:
        """With each swept setting as its config has it. A swept group takes its first choice."""
        groups = self.config.hydra.runtime.choices
        first = {k: next(o.sweep_string_iterator()) for k, o in self.swept.items() if k in groups}
        job = self.job(first)
        settings = OmegaConf.create(dict(job.settings))
        values = {key: spelled(OmegaConf.select(settings, key)) for key in self.swept}
        return replace(job, varied=values | first, is_default=True)

    def job(self, varied: Mapping[str, str]) -> Job:
        lines = [
            f"{override.get_key_element()}={varied[key]}" if key in varied else override.input_line
            for key, override in self.overrides.items()
            if key in varied or not override.is_sweep_override()
        ]
        config = self.compose(overrides := list(map(str, lines)))
        HydraConfig.instance().set_config(config)  # `name` reads Hydra's choices.
        settings = checked_settings(config)
        if settings["mlflow_experiment"] != self.config.mlflow_experiment:
            raise StageLabError(
                "a sweep lives in one MLflow experiment; give one mlflow_experiment"
            )
        if (data := fingerprint(settings["data"], settings["protocol"])) not in self._data:
            dataset: Dataset = build(config.data, "data")
            parts = build(config.protocol, "protocol").scored_parts(dataset)
            self._data[data] = dataset, frozenset(itertools.chain(*parts))
        dataset, scored = self._data[data]
        pin_data(settings, dataset.name)
        key = provenance.run_key(settings, dataset.hashes)
        return Job(varied, overrides, settings, dataset.name, key, scored)


def spelled(value: Any) -> str:
    """In the grammar of Hydra's overrides."""
    if isinstance(value, list | ListConfig):
        return f"[{','.join(map(spelled, value))}]"
    if isinstance(value, Mapping):
        return "{" + ",".join(f"{key}:{spelled(part)}" for key, part in value.items()) + "}"
    if not isinstance(value, str):
        return json.dumps(value).replace("Infinity", "inf")
    is_bare = re.fullmatch(r"(?!(null|true|false|inf|nan)$)[a-z_][\w./-]*", value, re.I | re.A)
    return value if is_bare else QuotedString(value, Quote.double).with_quotes()


def _key(override: Override) -> str:
    return override.get_key_element().lstrip("+~")


def _check_grid(jobs: Sequence[Job]) -> None:
    # Several models or seeds are a report. Several values of one model's setting are a search.
    for key in jobs[0].varied:
        tried = {job.varied[key] for job in jobs if job.uses_final_split}
        if len(tried) > 1 and key.startswith(("model.", "augment.", "train_share")):
            raise StageLabError(FINAL_IS_FROZEN.format(key))
    records = Counter(
        record_path(job.settings, job.settings["name"]) for job in jobs if job.settings["record"]
    )
    for path, writers in records.items():
        if writers > 1:
            raise StageLabError(
                f"{writers} jobs would record to {path}; drop record=, or name them apart, "
                "as in 'name=rf_allfeat-seed${seed}'"
            )
