"""From a run's folder into MLflow: as the run ends, or at any time later."""

import json
import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from stage_lab.files import write_json
from stage_lab.lab.runs import naming, tracking
from stage_lab.lab.runs.config import flatten
from stage_lab.lab.runs.run_folder import RECORD, REPORTS, RESULTS, Point, RunFolder

log = logging.getLogger(__name__)

ORIGIN_TAG = "origin"
"""Tells a run in any store, so that no copy of its folder is logged twice."""


class LiveRun:
    """Shows a run in MLflow while it trains. If the store fails, the training goes on."""

    def __init__(
        self, experiment: str, name: str, tags: Mapping[str, str], settings: Mapping[str, object]
    ) -> None:
        self.run: tracking.Run | None = None
        self.is_healthy = True
        with self._going_on():
            if tracking.PARENT_TAG not in tags:  # A sweep does this once for all its jobs.
                tracking.close_orphans(experiment)
            self.run = tracking.begin_run(experiment, name, tags)
            self.run.log(params=flatten(settings))
            self.run.dataset(tags)

    def show(self, *points: Point, notes: Mapping[str, str] | None = None) -> None:
        if self.run and self.is_healthy:
            with self._going_on():
                self.run.log(points, tags=notes)

    def finish(self, folder: RunFolder) -> tracking.Run | None:
        """Log the whole folder. Returns the run, unless another process has logged it."""
        if not (self.run and self.is_healthy):
            return log_folder(folder)
        return _fill(self.run, folder)

    @contextmanager
    def _going_on(self) -> Iterator[None]:
        try:
            yield
        except tracking.StoreError as error:
            self.is_healthy = False
            log.warning("training without tracking for now: %s", error)


def log_folder(folder: RunFolder) -> tracking.Run | None:
    """Complete the folder's run, or create it. Returns None if the store has it already."""
    experiment = str(folder.settings["mlflow_experiment"])
    tracking.open_experiment(experiment)
    tags = _tags(folder)
    known = _stored_run(folder.record["run_id"], tags[ORIGIN_TAG])
    if known and known.status in ("FINISHED", "DELETED"):
        return None
    if (parent := tags.get(tracking.PARENT_TAG)) and not tracking.get_run(parent):
        del tags[tracking.PARENT_TAG]

    run = tracking.begin_run(experiment, tags[tracking.NAME_TAG], tags, known.id if known else None)
    with tracking.ending_on_error(run):
        if run.id != folder.record["run_id"]:
            write_json(folder.path / RECORD, {"run_id": run.id, **tags})
        logged = known.params if known else {}
        run.log(params={key: value for key, value in folder.params.items() if key not in logged})
        run.dataset(tags)
        return _fill(run, RunFolder(folder.path))


def _stored_run(run_id: str | None, origin: str) -> tracking.StoredRun | None:
    """The origin of a run from release 0.1.0 is the id that its first store gave it."""
    for id in (run_id, origin):
        if id and (run := tracking.get_run(id)):
            return run
    return next(iter(tracking.find_runs(None, {ORIGIN_TAG: origin})), None)


def _tags(folder: RunFolder) -> dict[str, str]:
    # Release 0.1.0 kept neither of these in the folder.
    name, origin = naming.run_name(folder.tags), str(folder.record["run_id"])
    return {tracking.NAME_TAG: name, ORIGIN_TAG: origin} | folder.tags


def _fill(run: tracking.Run, folder: RunFolder) -> tracking.Run:
    reports = folder.reports
    tables = json.dumps([{"path": name, "type": "table"} for name in reports["tables"]])
    tags = reports["notes"] | _tags(folder) | {tracking.TABLES_TAG: tables}
    run.log(reports["points"], tags=tags)
    for path in filter(Path.exists, (folder.path / name for name in (*RESULTS, "model"))):
        run.artifact(path)
    run.share_weights(folder.path / "model")
    # A user's files among the reports stay out. Older runs did not list their figures.
    for path in sorted((top := folder.path / REPORTS).rglob("*.*")):
        name = path.relative_to(top).as_posix()
        if name in reports["tables"] or name in reports.get("figures", [name]):
            run.artifact(path, name.rpartition("/")[0])
    run.end("FINISHED")
    return run
