"""A sweep in MLflow: one parent run, with one child for each attempt at a job."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from stage_lab.lab.runs import tracking, upload
from stage_lab.lab.runs.config import flatten
from stage_lab.lab.runs.run_folder import RESULTS, RunFolder, points_of
from stage_lab.lab.runs.tracking import PARENT_TAG, REUSED_TAG, StoredRun
from stage_lab.lab.sweeps.jobs import Job, Outcome

log = logging.getLogger(__name__)


@dataclass
class Family:
    experiment: str
    parent_id: str

    def __post_init__(self) -> None:
        earlier = tracking.find_runs(self.experiment, {PARENT_TAG: self.parent_id})
        self._earlier = {run.id for run in earlier}
        self._done = {r.tags.get(REUSED_TAG, r.id) for r in earlier if r.status == "FINISHED"}
        # An earlier attempt may have died on another host, where its process cannot be looked up.
        for run in earlier:
            if run.status == "RUNNING":
                tracking.open_run(run.id).end("KILLED")

    def finished_runs(self, job: Job) -> list[StoredRun]:
        """The runs that have done this job, those of this sweep first."""
        try:
            runs = tracking.find_runs(self.experiment, {"key": job.key})
        except tracking.StoreError as error:
            log.warning("%s: cannot tell whether it has finished before: %s", job.name, error)
            return []
        finished = (run for run in runs if run.status == "FINISHED")
        return sorted(finished, key=lambda run: run.id not in self._done)

    def include(self, outcome: Outcome, run: StoredRun) -> None:
        """Add a child that stands for a reused run, which stays where it is."""
        if run.id in self._done:
            return
        assert outcome.folder
        own = ("mlflow.", "key", upload.ORIGIN_TAG)
        tags = {key: value for key, value in run.tags.items() if not key.startswith(own)}
        tags |= {PARENT_TAG: self.parent_id, REUSED_TAG: run.id}
        child = tracking.begin_run(self.experiment, outcome.job.run_name(outcome.missing), tags)
        link = f"[run {run.id}](#/experiments/{child.experiment_id}/runs/{run.id}/artifacts)"
        note = f"This job was not run again. Its model and plots are those of {link}."
        with tracking.ending_on_error(child):
            child.log(points_of(run.metrics), run.params, {tracking.DESCRIPTION_TAG: note})
            child.dataset(tags)
            for file in RESULTS:
                child.artifact(outcome.folder / file)
        child.end("FINISHED")

    def complete(self, outcomes: Sequence[Outcome]) -> list[Outcome]:
        """Log what the jobs could not. Returns the outcomes, each with the id of its run."""
        tracking.close_orphans(self.experiment)
        return [self._complete(outcome) for outcome in outcomes]

    def _complete(self, outcome: Outcome) -> Outcome:
        job, tags = outcome.job, outcome.job.tags(self.parent_id)
        if outcome.folder:
            upload.log_folder(RunFolder(outcome.folder))
            return Outcome.of(job, outcome.folder)
        last = next(iter(tracking.find_runs(self.experiment, tags)), None)
        if last and last.id not in self._earlier:
            run, error = tracking.open_run(last.id), last.tags.get("error", outcome.error)
        else:  # It failed before it had a run.
            run, error = tracking.begin_run(self.experiment, job.run_name(), tags), outcome.error
            run.log(params=flatten(job.settings))
        run.end("FAILED", error)
        return replace(outcome, run_id=run.id)


def log_leftovers(parent: StoredRun) -> None:
    """Log the jobs that the sweep's last attempt finished while the store was out of reach."""
    if "folder" in parent.tags:
        for run in RunFolder.sound_in(Path(parent.tags["folder"])):
            if run.record.get(PARENT_TAG) == parent.id:
                upload.log_folder(run)
