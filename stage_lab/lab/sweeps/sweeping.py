"""One sweep from start to summary."""

import json
import logging
import shlex
from collections.abc import Sequence
from pathlib import Path

from hydra.types import HydraContext
from joblib import effective_n_jobs
from omegaconf import DictConfig, OmegaConf

from stage_lab.errors import StageLabError, require_one_of
from stage_lab.lab.runs import provenance, tracking
from stage_lab.lab.runs.config import is_forced
from stage_lab.lab.runs.run_folder import SWEEP_RECORD, RunFolder, points_of
from stage_lab.lab.sweeps.family import Family, log_leftovers
from stage_lab.lab.sweeps.jobs import Outcome, Space
from stage_lab.lab.sweeps.launching import Launcher
from stage_lab.lab.sweeps.summary import CONFIG, claim, summarise, write
from stage_lab.metrics.scores import METRICS
from stage_lab.support.cache import fingerprint, remembering
from stage_lab.support.terminal import console, show_notices

log = logging.getLogger(__name__)


@remembering()
def sweep(context: HydraContext, config: DictConfig, arguments: list[str]) -> None:
    options = config.hydra.sweeper
    _check_options(config)
    show_notices(once=True)
    # Jobs inherit the ${now:...} that has been resolved by the time they are composed.
    folder, force = Path(config.hydra.sweep.dir), is_forced(config)
    claim(folder, force)
    space = Space.parse(context, config, arguments)
    described = {key: str(override.input_line) for key, override in space.swept.items()}
    if options.n_trials:
        from stage_lab.lab.sweeps.search import Search

        search = Search(space, options.metric, options.n_trials)
        key = fingerprint(options.metric, described, search.first_job.key)
        name = f"search {search.first_job.settings['name']}"
    else:
        jobs = space.grid()
        key = fingerprint(options.metric, sorted(job.key for job in jobs))
        name = " ".join(["sweep", *described.values()])[:200]

    write(folder / CONFIG, OmegaConf.to_yaml(config), force)
    tags = {"sweep": key, "overrides": " ".join(arguments)[:5000], "commit": provenance.commit()}
    experiment = str(config.mlflow_experiment)
    planned = options.n_trials or len({job.key for job in jobs})
    tags |= {"folder": str(folder), "jobs": str(planned)}
    earlier = _resume(experiment, key) if options.skip_finished else None
    with tracking.start_run(experiment, name, tags, earlier) as parent:
        write(folder / SWEEP_RECORD, json.dumps({"run_id": parent.id, "jobs": planned}), force)
        family = Family(experiment, parent.id)
        launcher = Launcher(context, config, family, planned)
        if options.n_trials:
            workers = OmegaConf.select(config, "hydra.launcher.n_jobs", default=1)
            outcomes = search.run(launcher.run, options.max_batch_size or effective_n_jobs(workers))
        else:
            size = options.max_batch_size or len(jobs)
            batches = (jobs[start : start + size] for start in range(0, len(jobs), size))
            outcomes = [outcome for batch in batches for outcome in launcher.run(batch)]
        outcomes = list({outcome.job.key: outcome for outcome in outcomes}.values())
        _conclude(outcomes, space, family, parent)
        failed = [outcome for outcome in outcomes if outcome.error]
        share = f"{len(failed)} of {len(outcomes)} jobs failed"
        parent.log(tags={tracking.NAME_TAG: f"{name} ({share})" if failed else name})
        if len(failed) == len(outcomes):
            raise StageLabError(f"every job failed; the first: {failed[0].error}")
        if failed:
            first = f"{failed[0].job.name}: {failed[0].error}"
            message = f"{share}, and running the sweep again retries them; {first}"
            # A search is expected to stray into settings that do not work.
            if not options.n_trials:
                raise StageLabError(message)
            log.warning(message)


def _conclude(
    outcomes: Sequence[Outcome], space: Space, family: Family, parent: tracking.Run
) -> None:
    """The folder gets its ranking even if the store is out of reach."""
    folder, force = Path(space.config.hydra.sweep.dir), is_forced(space.config)
    write(folder / SWEEP_RECORD, json.dumps({"run_id": parent.id, "jobs": len(outcomes)}), force)
    try:
        try:
            outcomes = family.complete(outcomes)
        finally:
            summary = summarise(outcomes, space, folder, force)
            console.print(f"\nSaved in {folder}")
        parent.log(points_of(summary.metrics), tags=summary.notes | {"jobs": str(len(outcomes))})
        for file in summary.files:
            parent.artifact(file)
        for run in {str(o.job.settings["data"]): o.folder for o in outcomes if o.folder}.values():
            parent.dataset(RunFolder(run).record)
    except tracking.StoreError as error:
        raise tracking.StoreError(
            f"{error}. The jobs are saved; run the sweep again to log them"
        ) from error
    console.print(f"MLflow run {parent.id}: {tracking.how_to_open_ui(parent.experiment_id)}")
    if any(outcome.job.uses_final_split and outcome.folder for outcome in outcomes):
        table = shlex.join(["stage-lab", "compare", str(folder), "--format", "latex"])
        console.print(f"\nFor the paper's table, run:\n{table}")


def _check_options(config: DictConfig) -> None:
    options = config.hydra.sweeper
    require_one_of(METRICS, "metric", options.metric)
    for name in ("n_trials", "max_batch_size"):
        if options[name] is not None and (type(options[name]) is not int or options[name] < 1):
            raise StageLabError(
                f"hydra.sweeper.{name} is {options[name]}; give a number from 1 up, or null"
            )
    if "Slurm" in config.hydra.launcher._target_ and tracking.tracking_uri().startswith("sqlite"):
        log.warning(
            "SQLite is unsafe on a network file system; for more than one node, "
            "start `mlflow server` and set MLFLOW_TRACKING_URI"
        )


def _resume(experiment: str, key: str) -> str | None:
    """The id of the same sweep's last run, to go on with."""
    tracking.close_orphans(experiment)
    if not (runs := tracking.find_runs(experiment, {"sweep": key})):
        return None
    log_leftovers(runs[0])
    return runs[0].id
