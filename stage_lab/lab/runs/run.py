"""Train and score one config."""

import logging
import shlex
import time
import uuid
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from omegaconf import DictConfig, OmegaConf

from stage_lab.augment import Augmenter, ModelLabelled
from stage_lab.corpus.datasets import EXTRA, Dataset
from stage_lab.corpus.protocols import Fold
from stage_lab.corpus.task_csv import write_predictions
from stage_lab.errors import StageLabError
from stage_lab.experiment import mlflow_model
from stage_lab.files import atomic, write_bytes, write_json, write_text
from stage_lab.lab.display.tables import score_table
from stage_lab.lab.runs import leakage, naming, provenance, tracking, upload
from stage_lab.lab.runs.config import RunSettings, build, checked_settings, is_forced, pin_data
from stage_lab.lab.runs.diagnostics import log_diagnostics
from stage_lab.lab.runs.gold import Gold
from stage_lab.lab.runs.run_folder import GOLD, RECORD, Reports, RunFolder, outputs_in, points_of
from stage_lab.metrics.scores import score
from stage_lab.predictors import training_record
from stage_lab.predictors.base import SAVED_MODELS, Predictor
from stage_lab.support.cache import remembering
from stage_lab.support.outputs import Output, guarded, refuse_losses
from stage_lab.support.terminal import console, long_step
from stage_lab.types import Annotation

log = logging.getLogger(__name__)


class NotLogged(tracking.StoreError):
    """The run's folder is whole, but MLflow lacks the run."""


@dataclass(frozen=True)
class Plan:
    """A run whose settings and data have passed every check.

    A fold without training rows scores the predictor as it is.
    """

    settings: dict[str, Any]
    dataset: Dataset
    predictor: Predictor
    folds: Sequence[Fold]
    saved_models: Sequence[Path | str]
    unchecked_for_leaks: Sequence[str]
    force: bool
    augmenter: Augmenter | None = None


def run_experiment(
    config: DictConfig,
    folder: Path,
    varied: Mapping[str, str] | None = None,
    sweep_tags: Mapping[str, str] | None = None,
) -> dict[str, float]:
    """Fill `folder` with the predictions, the scores and the model, then log it to MLflow.

    A sweep gives each job its varied settings and its tags, and prints the scores itself.
    """
    settings, force = checked_settings(config), is_forced(config)
    own = RunSettings.of(settings)
    predictor: Predictor = build(config.model, "model")
    augmenter: Augmenter | None = build(config.augment, "augment") if config.augment else None
    dataset: Dataset = build(config.data, "data")
    folds = build(config.protocol, "protocol").folds(dataset)
    folds = [fold.with_share(own.train_share, own.seed) for fold in folds]
    predictor.keep_out([e.sentence for split in dataset.splits.values() for e in split])
    unchecked = leakage.resolve_saved_models(predictor, folds, leakage.needs_proof(dataset, force))
    named = [getattr(predictor, f.name) for f in fields(predictor) if f.metadata == SAVED_MODELS]
    saved = [model for one in named for model in (one if isinstance(one, list) else [one])]
    saved = [model for model in saved if not isinstance(model, Predictor)]
    plan = Plan(settings, dataset, predictor, folds, saved, unchecked, force, augmenter)
    return carry_out(plan, folder, varied, sweep_tags)


def carry_out(
    plan: Plan,
    folder: Path,
    varied: Mapping[str, str] | None = None,
    sweep_tags: Mapping[str, str] | None = None,
) -> dict[str, float]:
    settings, dataset = plan.settings, plan.dataset
    own = RunSettings.of(settings)
    if own.record and (dataset.name != "stage" or EXTRA in dataset.splits):
        raise StageLabError(
            "record= keeps corpus results only; use data=stage with no data.extra, or drop record="
        )
    pin_data(settings, dataset.name)
    tags = _tags(plan) | dict(sweep_tags or {})
    outputs = outputs_in(folder, kind := _kind(tags["key"]))
    record = Output(record_path(settings, tags["model"]) if own.record else None, kind)
    inputs = [*plan.saved_models, *dataset.own_files]
    refuse_losses(*outputs, record, inputs=inputs, force=plan.force)
    settings["protocol"]["name"] = tags["protocol"]
    log.info("Data: %s (%s). Protocol: %s.", dataset.name, dataset.description, tags["protocol"])

    title = naming.run_name(tags, varied)
    live = upload.LiveRun(own.mlflow_experiment, title, tags, settings)
    reports = Reports(live.show)
    gold = [example for fold in plan.folds for example in fold.scored]
    with tracking.ending_on_error(live.run):
        try:
            predicted, by_fallback = _fit_and_predict(plan, reports)
        except BaseException:
            live.show(*reports.points, notes=reports.notes)
            raise
        metrics = {point.name: point.value for point in reports.points}
        if missing := naming.left_out(reports.notes, metrics, predicted):
            tags |= {"model": naming.model_name(tags["model"], missing), "without": missing}
        title = tags[tracking.NAME_TAG] = naming.run_name(tags, varied)
        scores = score(gold, predicted)
        reports.points.extend(points_of(scores))
        second = score(gold, by_fallback) if len(by_fallback) == len(gold) else {}
        if second:
            reports.points.extend(points_of({f"fallback/{key}": second[key] for key in second}))
            reports.note("fallback_without", naming.left_out({}, {}, by_fallback))
        log_diagnostics(reports, naming.run_name(tags), gold, predicted)

        rows = [(e.sentence.id, p) for e, p in zip(gold, predicted, strict=True)]
        run_id = live.run.id if live.run else None
        with guarded(*outputs, force=plan.force):
            (folder / RECORD).unlink(missing_ok=True)  # An earlier run's must not vouch for these.
            write_text(folder / "config.yaml", OmegaConf.to_yaml(settings))
            write_predictions(folder / "prediction.csv", rows)
            write_predictions(folder / "explained.csv", rows, explain=True)
            write_json(folder / "metrics.json", scores)
            Gold.of(dataset, settings["protocol"], plan.folds).save(folder / GOLD)
            with atomic(folder / "model") as draft:
                plan.predictor.save(draft)
                mlflow_model.describe(draft, run_id)
            reports.save(folder)
            write_json(folder / RECORD, {"run_id": run_id, **tags})
        if not sweep_tags:
            heading = f"\n{title}: {len(gold)} sentences of {dataset.description}"
            console.print(heading, style="bold")
            others = [("second fit", second)] if second else []
            console.print(score_table("this run", scores, gold, *others))
            if second:
                console.print(
                    f"\nThe second fit goes without {reports.notes['fallback_without']}. "
                    "It answers for new sentences until `stage-lab doctor` finds those tools."
                )
            console.print(f"\nSaved in {folder}")
    try:
        with tracking.ending_on_error(live.run):
            run = live.finish(RunFolder(folder))
    except StageLabError as error:
        remedy = f"`stage-lab log {shlex.quote(str(folder))}`"
        raise NotLogged(f"{error}. The run is saved; log it later with {remedy}") from error
    finally:
        keep_record(settings, RunFolder(folder), plan.force)
    if run and not sweep_tags:
        console.print(f"MLflow run {run.id}: {tracking.how_to_open_ui(run.experiment_id)}")
    return scores


def _kind(key: str) -> str:
    """Only a repeat is of a run's own kind: another run's results would be lost."""
    return f"the results of a run with other settings, data or code ({key[:12]})"


def keep_record(settings: Mapping[str, Any], run: RunFolder, force: bool) -> None:
    """Copy the predictions, with their probabilities, to where `record=` wants them."""
    if settings["record"]:
        path = record_path(settings, run.record["model"])
        with guarded(Output(path, _kind(run.record["key"])), force=force):
            write_bytes(path, (run.path / "explained.csv").read_bytes())


def record_path(settings: Mapping[str, Any], name: str) -> Path:
    return Path(str(settings["record"]), name, f"{naming.protocol_name(settings['protocol'])}.csv")


def _tags(plan: Plan) -> dict[str, str]:
    settings, dataset, unchecked = plan.settings, plan.dataset, plan.unchecked_for_leaks
    tags, mark = naming.name_tags(settings, dataset.name), training_record.MODEL_LABELLED
    # A run that learned from model-labelled rows, even through another model, says so.
    inherited = (training_record.is_model_labelled(Path(m)) for m in plan.saved_models if m)
    if isinstance(plan.augmenter, ModelLabelled) or any(inherited):
        tags |= {"model": naming.marked(tags["model"], mark), "labels": mark}
    return {
        **tags,
        "data_description": dataset.description,
        "commit": provenance.commit(),
        "code": provenance.predictor_code(settings),
        "libraries": provenance.libraries(),
        "key": provenance.run_key(settings, dataset.hashes),
        upload.ORIGIN_TAG: uuid.uuid4().hex,
        **{f"sha256.{split}": sha256 for split, sha256 in dataset.hashes.items()},
        **({"unchecked_for_leaks": ",".join(unchecked)} if unchecked else {}),
    }


@remembering()
def _fit_and_predict(plan: Plan, run: Reports) -> tuple[list[Annotation], list[Annotation]]:
    """Predictions for every fold's scored rows, and those of the predictor's fallback, if any.

    The predictor stays fitted on the last fold.
    """
    seconds: dict[str, float] = defaultdict(float)

    @contextmanager
    def timed(name: str, description: str) -> Iterator[None]:
        start = time.perf_counter()
        with long_step(description):
            yield
        seconds[name] += time.perf_counter() - start

    predicted, by_fallback = [], []
    for number, fold in enumerate(plan.folds, 1):
        monitor = run.under(f"fold{number}/") if len(plan.folds) > 1 else run
        if plan.augmenter:
            with timed("augment_seconds", "Augmenting"):
                fold = plan.augmenter.augment(fold, monitor)
        if fold.train:
            log.info("Training on %d sentences to score %d.", len(fold.train), len(fold.scored))
            with timed("fit_seconds", "Training"):
                plan.predictor.fit(fold.train, monitor)
        sentences = [example.sentence for example in fold.scored]
        with timed("predict_seconds", "Predicting"):
            predicted += plan.predictor.predict(sentences)
        if fallback := getattr(plan.predictor, "fallback_", None):
            by_fallback += fallback.predict(sentences)
        if fold.train:
            plan.predictor.diagnose(fold.scored, monitor)
    run.points.extend(points_of(seconds))
    return predicted, by_fallback
