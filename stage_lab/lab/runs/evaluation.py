"""A run that scores a saved model as it is."""

from collections.abc import Mapping
from datetime import datetime
from pathlib import Path

from omegaconf import DictConfig

from stage_lab.corpus.datasets import Dataset
from stage_lab.corpus.protocols import Fold
from stage_lab.errors import StageLabError
from stage_lab.lab.runs import leakage
from stage_lab.lab.runs.config import CONFIG_FOLDER, build, compose, resolve
from stage_lab.lab.runs.run import Plan, carry_out
from stage_lab.predictors.saved.loading import load_model, model_folder


def config_for(data: str, corpus: str) -> DictConfig:
    """`data` names a protocol, or else a file, which becomes the split that `dev` scores."""
    protocols = sorted(file.stem for file in (CONFIG_FOLDER / "protocol").glob("*.yaml"))
    if data in protocols:
        return compose({"data": corpus, "protocol": data})
    if not Path(data).expanduser().is_file():
        raise StageLabError(f"{data}: no such file; give a labelled file or {', '.join(protocols)}")
    config = compose({"data": "files", "protocol": "dev"})
    config.data.test = data
    return config


def new_folder() -> Path:
    return Path("outputs", f"{datetime.now():%Y-%m-%d/%H-%M-%S-%f}")


def evaluate(
    source: str,
    config: DictConfig,
    run_settings: Mapping[str, str],
    folder: Path | None = None,
    trust: bool = False,
    force: bool = False,
) -> None:
    saved = model_folder(source)
    folder = folder or new_folder()
    dataset: Dataset = build(config.data, "data")
    if not any(dataset.splits.values()):
        raise StageLabError(f"{dataset.description}: no row has a count above 0; add some")
    parts = build(config.protocol, "protocol").scored_parts(dataset)
    gold = [example for part in parts for example in part]
    remedy = "score it on sentences that it has not seen"
    strict = leakage.needs_proof(dataset, force)
    unchecked = [] if leakage.is_proven_unseen(source, saved, gold, remedy, strict) else [source]

    predictor = load_model(source, trust)
    target = f"{type(predictor).__module__}.{type(predictor).__qualname__}"
    model = {"_target_": target, **predictor.settings()}
    # `saved_model` also keeps a sweep from taking this run for a training of that config.
    settings = resolve(config) | {"model": model, "saved_model": source, **run_settings}
    plan = Plan(settings, dataset, predictor, [Fold([], gold)], [saved], unchecked, force)
    carry_out(plan, folder)
