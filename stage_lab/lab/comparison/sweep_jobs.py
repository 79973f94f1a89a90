"""Finding every job of a sweep, or saying that some are missing."""

import csv
import fnmatch
import logging
import tempfile
from collections.abc import Iterable, Sequence, Set
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from stage_lab.errors import StageLabError
from stage_lab.files import read_json
from stage_lab.lab.runs.run_folder import SWEEP_RECORD, RunFolder

if TYPE_CHECKING:
    from stage_lab.lab.runs.tracking import StoredRun

log = logging.getLogger(__name__)

RANKINGS = "ranking*.csv"


def of_run(id: str, finished: Sequence["StoredRun"]) -> list["StoredRun"]:
    """The run itself, or the jobs of the sweep whose parent it is."""
    from stage_lab.lab.runs import tracking

    if own := [run for run in finished if run.id == id]:
        return own
    if not tracking.has_store() or not (parent := tracking.get_run(id)):
        return []
    reused = set()
    if "sweep" in parent.tags and "jobs" not in parent.tags:
        # The first release names the runs that it reused only in the ranking.
        with tempfile.TemporaryDirectory() as scratch:
            for name in fnmatch.filter(tracking.artifact_names(id), RANKINGS):
                with suppress(StageLabError):
                    tracking.download_file(id, name, Path(scratch, name))
            reused = _ranked_in(Path(scratch).iterdir())
    jobs = [run for run in finished if run.id in reused or run.tags.get(tracking.PARENT_TAG) == id]
    _warn_if_short(f"sweep {id}", len(jobs), int(parent.tags.get("jobs", len(reused))))
    return jobs


def outside_of(folder: Path, present: Set[str]) -> list["StoredRun"]:
    """The jobs of a sweep's folder that only MLflow has, as the first release left reused ones."""
    if (folder / SWEEP_RECORD).is_file():
        with suppress(ValueError, KeyError, TypeError):
            planned = read_json(folder / SWEEP_RECORD)["jobs"]
            _warn_if_short(str(folder), len(RunFolder.all_in(folder)), planned)
        return []
    ranked = _ranked_in(folder.glob(RANKINGS)) if (folder / "multirun.yaml").is_file() else set()
    if not (absent := ranked - present):
        return []
    from stage_lab.lab.runs import tracking

    runs = [run for id in sorted(absent) if tracking.has_store() and (run := tracking.get_run(id))]
    _warn_if_short(str(folder), len(ranked) - len(absent) + len(runs), len(ranked))
    return runs


def _ranked_in(rankings: Iterable[Path]) -> set[str]:
    texts = (path.read_text("utf-8-sig", "replace") for path in rankings)
    rows = (row for text in texts for row in csv.DictReader(text.splitlines(keepends=True)))
    return {row["run_id"] for row in rows if row.get("status") == "finished" and row.get("run_id")}


def _warn_if_short(sweep: str, found: int, planned: int) -> None:
    if found < planned:
        log.warning(
            "%s holds only %d of its %d jobs, so the best may be missing; run the sweep again",
            *(sweep, found, planned),
        )
