"""Reading predictions from folders, files and MLflow."""

import logging
import re
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import pooch

from stage_lab.corpus.task_csv import read_examples
from stage_lab.errors import StageLabError
from stage_lab.files import read_json
from stage_lab.lab.comparison import older_runs, probe_results
from stage_lab.lab.comparison.entry import RUN_ID, Entry, read_answers, skip_if_broken, split_seed
from stage_lab.lab.comparison.prediction_files import files_in, read_file
from stage_lab.lab.runs import naming
from stage_lab.lab.runs.gold import Gold
from stage_lab.lab.runs.run_folder import GOLD, SWEEP_RECORD, RunFolder

if TYPE_CHECKING:
    from stage_lab.lab.runs.tracking import StoredRun

log = logging.getLogger(__name__)

# Runs that differ only in these are repeats of one config, or have another gold anyway.
INCIDENTAL = re.compile(r"(.*\.)?(seed|strict)|name|record|mlflow_experiment|(data|protocol)\..*")
CODE, PREDICTIONS, EXPLAINED = "code", "prediction.csv", "explained.csv"


class NothingScored(StageLabError):
    """The sources may still hold probes."""


def read_entries(
    sources: Sequence[str], gold: Path | None = None, experiment: str | None = None
) -> list[Entry]:
    """With no sources, every finished run of the MLflow experiment, or of all."""
    labels = Gold(str(gold), read_examples(gold), str(gold.resolve())) if gold else None
    entries = [entry for source in dict.fromkeys(sources) for entry in _source(source, labels)]
    if experiment or not sources:
        entries += _stored(_finished_runs(experiment))
    if not entries:
        raise NothingScored(
            "no finished runs to compare; run `python -m stage_lab` in this folder first, "
            "check --experiment, or give prediction files"
        )
    return list({entry.source: entry for entry in entries}.values())


def _source(source: str, labels: Gold | None) -> list[Entry]:
    path = Path(source).expanduser()
    if path.is_dir():
        return _folder(path, labels)
    if path.name == probe_results.FILE:
        return []
    if path.name == PREDICTIONS and RunFolder.is_at(path.parent) and not labels:
        return [_run_folder(RunFolder(path.parent))]
    if path.exists() or not RUN_ID.fullmatch(source):
        return [read_file(path, labels)]
    return _stored(_by_id(source))


def _folder(folder: Path, labels: Gold | None) -> list[Entry]:
    entries: dict[str, Entry] = {}  # MLflow's artifacts and sweeps hold copies of runs.
    data = set()
    for run in (runs := RunFolder.all_in(folder)):
        with skip_if_broken(str(run.path)):
            data |= {value for key, value in run.tags.items() if key.startswith("sha256.")}
            entry = _run_folder(run)
            entries.setdefault(entry.source, entry)
    found = list(entries.values())
    if (folder / SWEEP_RECORD).is_file():
        with suppress(ValueError, KeyError, TypeError):
            _warn_if_short(str(folder), len(runs), read_json(folder / SWEEP_RECORD)["jobs"])
    elif absent := older_runs.jobs_ranked_in(folder) - entries.keys():
        reused = [run for run in _finished_runs(None) if run.id in absent]
        _warn_if_short(str(folder), len(found) + len(reused), len(found) + len(absent))
        found += _stored(reused)
    found = _without_repeats(found)

    files = [p for p in files_in(folder) if not (labels and labels.key == str(p.resolve()))]
    if not runs and not found:
        if not files and not probe_results.probe_files(folder):
            raise StageLabError(f"{folder}: holds no runs and no prediction files; give another")
        return [read_file(path, labels) for path in files]
    beside = []
    # Neither the runs' data nor the copies that `record=` made of their answers are rivals.
    for path in (path for path in files if pooch.file_hash(path) not in data):
        with skip_if_broken(str(path)):
            entry = read_file(path, labels, found)
            if not any(e.name == entry.name and e.answers == entry.answers for e in found):
                beside.append(entry)
    return found + beside


def _run_folder(run: RunFolder) -> Entry:
    # A run that MLflow never saw has no id.
    return _run(run.record["run_id"] or str(run.path / PREDICTIONS), run, run.path)


def _stored(runs: Sequence["StoredRun"]) -> list[Entry]:
    from stage_lab.lab.runs.tracking import REUSED_TAG, download_file

    entries: dict[str, Entry] = {}
    for run in runs:
        # A sweep's child that stands for a reused run is that run.
        if (id := run.tags.get(REUSED_TAG, run.id)) not in entries:
            with tempfile.TemporaryDirectory() as scratch, skip_if_broken(f"run {run.id}"):
                for name in (PREDICTIONS, EXPLAINED):
                    download_file(run.id, name, Path(scratch, name))
                with suppress(StageLabError):
                    download_file(run.id, GOLD, Path(scratch, GOLD))
                entries[id] = _run(id, run, Path(scratch))
    return _without_repeats(list(entries.values()))


def _run(id: str, run: "RunFolder | StoredRun", folder: Path) -> Entry:
    tags, params, path = run.tags, run.params, folder / GOLD
    try:
        gold = Gold.load(path) if path.is_file() else older_runs.gold_of(tags, params)
    except (ValueError, KeyError, SyntaxError) as error:
        raise StageLabError(f"run {id}: its settings are damaged; run it again") from error
    settings = {key: value for key, value in params.items() if not INCIDENTAL.fullmatch(key)}
    if CODE in tags:
        settings[CODE] = tags[CODE]
    # The first release noted what a run went without, but kept its plain name.
    name = naming.model_name(tags["model"], "" if CODE in tags else naming.left_out(tags, {}))
    answers = read_answers(folder / PREDICTIONS, folder / EXPLAINED)
    return replace(Entry.of(*split_seed(name, tags["seed"]), id, gold, answers), settings=settings)


def _finished_runs(experiment: str | None) -> list["StoredRun"]:
    from stage_lab.lab.runs import tracking

    runs = tracking.find_runs(experiment) if tracking.has_store() else []
    scored = [run for run in runs if any(key.startswith("sha256.") for key in run.tags)]
    return [run for run in scored if run.status == "FINISHED"]


def _by_id(id: str) -> list["StoredRun"]:
    """The run itself, or the jobs of the sweep whose parent it is."""
    from stage_lab.lab.runs import tracking

    finished = _finished_runs(None)
    found = [run for run in finished if run.id == id]
    if not found and tracking.has_store() and (parent := tracking.get_run(id)):
        if parent.tags.get("protocol") == "probes":
            return []
        ranked = set() if "jobs" in parent.tags else older_runs.jobs_ranked_by(id)
        found = [r for r in finished if r.id in ranked or r.tags.get(tracking.PARENT_TAG) == id]
        _warn_if_short(f"sweep {id}", len(found), int(parent.tags.get("jobs", len(ranked))))
    if not found:
        raise StageLabError(
            f"no finished run {id}; run this in the folder that holds mlflow.db, "
            "or set MLFLOW_TRACKING_URI"
        )
    return found


def _warn_if_short(sweep: str, found: int, planned: int) -> None:
    if found < planned:
        log.warning(
            "%s holds only %d of its %d jobs, so the best may be missing; run the sweep again",
            *(sweep, found, planned),
        )


def _without_repeats(newest_first: Sequence[Entry]) -> list[Entry]:
    """Leaves out only what newer runs of the same config and seed repeat, answer for answer.

    The seeds of one version of the code stay or go together, or their mean would be skewed.
    """
    versions: dict[object, dict[object, Entry]] = defaultdict(dict)
    for entry in newest_first:
        settings = sorted(item for item in entry.settings.items() if item[0] != CODE)
        config = entry.gold.key, entry.name, *settings
        version = versions[config, entry.settings.get(CODE)]
        version.setdefault((config, entry.seed, entry.answers), entry)
    kept: list[Entry] = []
    seen: set[object] = set()
    for version in versions.values():
        if not version.keys() <= seen:
            kept += version.values()
            seen |= version.keys()
    if older := len(newest_first) - len(kept):
        log.info("Leaving out %d older runs that a run of the same config and seed repeats.", older)
    return kept
