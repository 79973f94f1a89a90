"""A sweep in MLflow: one parent run, with one child for each job."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from stage_lab.lab.runs import tracking, upload
from stage_lab.lab.runs.config import flatten
from stage_lab.lab.runs.run_folder import RESULTS, RunFolder, points_of
from stage_lab.lab.runs.tracking import PARENT_TAG, REUSED_TAG, StoredRun
from stage_lab.lab.sweeps.jobs import Job, Outcome

log = logging.getLogger(__name__)

REUSED_KEY_TAG = "reused_key"


@dataclass
class Family:
    experiment: str
    parent_id: str

    def __post_init__(self) -> None:
        self._earlier = self._attempts()
        # An earlier attempt may have died on another host, where its process cannot be looked up.
        for runs in self._earlier.values():
            for run in runs:
                if run.status == "RUNNING":
                    tracking.open_run(run.id).end("KILLED")

    def finished_runs(self, job: Job) -> list[StoredRun]:
        """The runs that have done this job, those of this sweep first."""
        try:
            runs = tracking.find_runs(self.experiment, {"key": job.key})
        except tracking.StoreError as error:
            log.warning("%s: cannot tell whether it has finished before: %s", job.name, error)
            return []
        own = self._stands_for(job)
        finished = [run for run in runs if run.status == "FINISHED"]
        return sorted(finished, key=lambda run: run.id not in own)

    def include(self, outcome: Outcome, run: StoredRun) -> None:
        """Add a child that stands for a reused run, which stays where it is."""
        if run.id in self._stands_for(outcome.job):
            return
        assert outcome.folder
        own = ("mlflow.", "key", upload.ORIGIN_TAG)
        tags = {key: value for key, value in run.tags.items() if not key.startswith(own)}
        tags |= {PARENT_TAG: self.parent_id, REUSED_TAG: run.id, REUSED_KEY_TAG: outcome.job.key}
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
        attempts = self._attempts()
        return [self._complete(outcome, attempts[outcome.job.key]) for outcome in outcomes]

    def _complete(self, outcome: Outcome, attempts: list[StoredRun]) -> Outcome:
        if outcome.folder:
            logged = (r.id for r in attempts if _original(r) == outcome.run_id and _is_done(r))
            if not (child := next(logged, None)):
                upload.log_folder(RunFolder(outcome.folder))
                outcome = Outcome.of(outcome.job, outcome.folder)
                child = outcome.run_id
        else:
            earlier = {run.id for run in self._earlier[outcome.job.key]}
            child = self._failed(outcome, [run for run in attempts if run.id not in earlier])
            outcome = replace(outcome, run_id=child)
        # Earlier attempts at a job go under its last one.
        for run in attempts:
            if run.id != child:
                tracking.open_run(run.id).log(tags={PARENT_TAG: child})
        return outcome

    def _failed(self, outcome: Outcome, attempts: Sequence[StoredRun]) -> str:
        job = outcome.job
        if attempts:
            run = tracking.open_run(attempts[0].id)
        else:
            run = tracking.begin_run(self.experiment, job.run_name(), job.tags(self.parent_id))
            run.log(params=flatten(job.settings))
        run.end("FAILED", "" if attempts and "error" in attempts[0].tags else outcome.error)
        return run.id

    def _stands_for(self, job: Job) -> set[str]:
        return {_original(run) for run in self._earlier[job.key] if _is_done(run)}

    def _attempts(self) -> dict[str | None, list[StoredRun]]:
        """The children by the key of their job, newest first."""
        attempts = defaultdict(list)
        for run in tracking.find_runs(self.experiment, {PARENT_TAG: self.parent_id}):
            attempts[run.tags.get("key") or run.tags.get(REUSED_KEY_TAG)].append(run)
        return attempts


def log_leftovers(parent: StoredRun) -> None:
    """Log the jobs that the sweep's last attempt finished while the store was out of reach."""
    if "folder" not in parent.tags:
        return
    children = tracking.find_runs(None, {PARENT_TAG: parent.id})
    logged = {_original(run) for run in children if _is_done(run)}
    for run in RunFolder.sound_in(Path(parent.tags["folder"])):
        if run.record.get(PARENT_TAG) == parent.id and run.record["run_id"] not in logged:
            upload.log_folder(run)


def _original(run: StoredRun) -> str:
    return run.tags.get(REUSED_TAG, run.id)


def _is_done(run: StoredRun) -> bool:
    return run.status == "FINISHED"
