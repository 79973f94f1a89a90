"""Running a sweep's jobs through any Hydra launcher. Their folders tell how they ended."""

import functools
import logging
import traceback
from collections.abc import Mapping, Sequence
from concurrent.futures import BrokenExecutor
from dataclasses import dataclass, field
from pathlib import Path

from hydra.core.hydra_config import HydraConfig
from hydra.core.plugins import Plugins
from hydra.types import HydraContext
from omegaconf import DictConfig
from submitit.core.utils import FailedJobError, UncompletedJobError

from stage_lab.errors import StageLabError
from stage_lab.files import atomic, write_text
from stage_lab.lab.runs import tracking
from stage_lab.lab.runs.config import is_forced
from stage_lab.lab.runs.run import NotLogged, keep_record, run_experiment
from stage_lab.lab.runs.run_folder import RESULTS, RunFolder
from stage_lab.lab.sweeps.family import Family
from stage_lab.lab.sweeps.jobs import Job, Outcome
from stage_lab.support.terminal import show_notices

log = logging.getLogger(__name__)

REUSED = "reused"


@dataclass
class Launcher:
    context: HydraContext
    config: DictConfig
    family: Family
    planned: int
    _known: dict[str, Outcome] = field(default_factory=dict)
    _titles: dict[str, str] = field(default_factory=dict)

    @property
    def folder(self) -> Path:
        return Path(self.config.hydra.sweep.dir)

    def run(self, jobs: Sequence[Job]) -> list[Outcome]:
        """The outcome of each job. A job that fails or dies does not stop the others."""
        new = {job.key: job for job in jobs if job.key not in self._known}
        for number, key in enumerate(new, len(self._known) + 1):
            self._titles[key] = f"Job {number} of {self.planned}"
        if self.config.hydra.sweeper.skip_finished:
            new = {key: job for key, job in new.items() if not self._reuse(job)}
        if new:
            self._launch(list(new.values()))
        return [self._known[job.key] for job in jobs]

    @functools.cached_property
    def _left_here(self) -> dict[str, Path]:
        """What an earlier attempt left in a sweep folder that is used again, by run id."""
        return {run.record["run_id"]: run.path for run in RunFolder.sound_in(self.folder)}

    def _reuse(self, job: Job) -> bool:
        """A finished run's results are copied, so that the sweep's folder holds every job."""
        for run in self.family.finished_runs(job):
            if not (folder := self._left_here.get(run.id)):
                try:
                    with atomic(folder := self.folder / REUSED / run.id) as draft:
                        for name in RESULTS:
                            tracking.download_file(run.id, name, draft / name)
                except StageLabError as error:
                    log.warning("%s: finished before, but %s", job.name, error)
                    continue
            outcome = self._known[job.key] = Outcome.of(job, folder)
            log.info("%s finished before, skipped: %s", self._titles[job.key], job.name)
            if outcome.missing:
                remedy = "hydra.sweeper.skip_finished=false runs it again"
                log.warning("%s ran without %s; %s", job.name, outcome.missing, remedy)
            keep_record(job.settings, RunFolder(folder), is_forced(self.config))
            self.family.include(outcome, run)
            return True
        return False

    def _launch(self, jobs: Sequence[Job]) -> None:
        # Counting on from the folder's last job leaves those of an earlier sweep alone.
        taken = (int(path.name) for path in self.folder.iterdir() if path.name.isdecimal())
        first = max(taken, default=-1) + 1
        titled = {number: (self._titles[job.key], job) for number, job in enumerate(jobs, first)}
        task = functools.partial(_run_child, self.family.parent_id, titled)
        launcher = Plugins.instance().instantiate_launcher(self.context, task, self.config)
        try:
            returns = launcher.launch([job.overrides for job in jobs], first)
            results = [result.return_value for result in returns]
        except (BrokenExecutor, UncompletedJobError, FailedJobError) as error:
            if len(jobs) > 1 and not isinstance(error, BrokenExecutor):
                raise StageLabError(
                    f"the cluster lost a job ({error!s:.300}). The others go on; when they have "
                    "ended, run the sweep again to complete it"
                ) from error
            self._go_on_after_death(jobs, f"its process died or never started ({error!s:.300})")
            return
        for job, result in zip(jobs, results, strict=True):
            if isinstance(result, Path):
                self._known[job.key] = Outcome.of(job, result)
            else:
                self._known[job.key] = Outcome(job, "", {}, result)

    def _go_on_after_death(self, jobs: Sequence[Job], message: str) -> None:
        whole = {
            run.record.get("key"): run.path
            for run in RunFolder.sound_in(self.folder)
            if run.record.get(tracking.PARENT_TAG) == self.family.parent_id
        }
        for job in jobs:
            if job.key in whole:
                self._known[job.key] = Outcome.of(job, whole[job.key])
            elif len(jobs) > 1:
                # A worker that dies takes the whole pool with it. Alone, only the culprit dies.
                log.warning("%s: a parallel job died, so this one now runs alone", job.name)
                self._launch([job])
            else:
                self._known[job.key] = Outcome(job, "", {}, message)


def _run_child(
    parent_id: str, jobs: Mapping[int, tuple[str, Job]], config: DictConfig
) -> Path | str:
    """Runs in the launcher's process for the job. Returns its folder, or else the error."""
    show_notices(once=True)
    hydra = HydraConfig.get()
    (title, job), folder = jobs[hydra.job.num], Path(hydra.runtime.output_dir)
    log.info("%s: %s", title, job.name)
    try:
        run_experiment(config, folder, job.varied, job.tags(parent_id))
    except NotLogged as error:
        log.warning("%s: saved, and to be logged as the sweep ends: %s", job.name, error.__cause__)
    except Exception as error:
        write_text(folder / "error.txt", traceback.format_exc())
        expected = isinstance(error, StageLabError)
        message = str(error) if expected else f"{error!r}; see {folder / 'error.txt'}"
        log.warning("%s failed: %s", job.name, message)
        return message
    log.info("%s has MAE %.3f, saved in %s", title, RunFolder(folder).scores["mae"], folder)
    return folder
