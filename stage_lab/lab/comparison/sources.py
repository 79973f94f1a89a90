"""Reading predictions from files, folders and MLflow."""

import logging
import math
import re
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

import pooch

from stage_lab.corpus.formats import open_rows
from stage_lab.corpus.protocols import Fold
from stage_lab.corpus.table import Columns
from stage_lab.corpus.task_csv import ID, read_predictions, rows_by_id
from stage_lab.errors import StageLabError
from stage_lab.lab.comparison import sweep_jobs
from stage_lab.lab.comparison.gold import PROTOCOLS, Gold, GoldFinder
from stage_lab.lab.runs import naming
from stage_lab.lab.runs.run_folder import RunFolder
from stage_lab.metrics.scores import join_by_id
from stage_lab.types import Annotation

if TYPE_CHECKING:
    from stage_lab.lab.runs.tracking import StoredRun

log = logging.getLogger(__name__)

RUN_ID = re.compile("[0-9a-f]{32}")
# Runs that differ only in these are repeats of one config, or have another gold anyway.
INCIDENTAL = re.compile(r"(.*\.)?(seed|strict)|name|record|mlflow_experiment|(data|protocol)\..*")
# What `record=` calls its files, as in dev.csv or dev-on-eval.csv.
RECORDED = re.compile(rf"({'|'.join(PROTOCOLS)})(-on-.+)?|prediction")
CODE = "code"
EXPLAINED, PROBES_FILE = "explained.csv", "probes.csv"
# A point of a learning curve, in a run's name or as in the file light-share0.25-seed1/dev.csv.
SHARE = re.compile(r"(?: train_share=|-share)(\d(?:\.\d+)?)(?![\w.])")


@dataclass(frozen=True)
class Entry:
    """One run's predictions, in the order of the gold's rows that have statements."""

    name: str
    seed: str
    source: str
    gold: Gold
    predicted: list[Annotation] = field(repr=False)
    settings: Mapping[str, str] = field(default_factory=dict, repr=False)
    # Those of its own gold, which it may give up for that of its table.
    folds: Callable[[], list[Fold]] = field(default=list, repr=False)

    @property
    def answers(self) -> tuple[object, ...]:
        """Without the probabilities, which not every copy of a run holds."""
        return tuple((answer.count, answer.spans) for answer in self.predicted)


def read_entries(
    sources: Sequence[str], gold: Path | None = None, experiment: str | None = None
) -> list[Entry]:
    """With no sources, every finished run of the MLflow experiment, or of all."""
    reader = _Reader(GoldFinder(), gold)
    entries = [entry for source in dict.fromkeys(sources) for entry in reader.source(source)]
    if experiment or not sources:
        entries += reader.stored(_finished_runs(experiment))
    if not entries:
        raise StageLabError(
            "no finished runs to compare; run `python -m stage_lab` in this folder first, "
            "check --experiment, or give prediction files"
        )
    return _name_apart(list({entry.source: entry for entry in entries}.values()))


@dataclass
class _Reader:
    golds: GoldFinder
    gold_file: Path | None

    def source(self, source: str) -> list[Entry]:
        path = Path(source).expanduser()
        if path.is_dir():
            return self._folder(path)
        if path.name == "prediction.csv" and RunFolder.is_at(path.parent) and not self.gold_file:
            return [self._run_folder(RunFolder(path.parent))]
        if path.exists() or not RUN_ID.fullmatch(source):
            return [self._file(path)]
        if not (runs := sweep_jobs.of_run(source, _finished_runs(None))):
            raise StageLabError(
                f"no finished run {source}; run this in the folder that holds mlflow.db, "
                "or set MLFLOW_TRACKING_URI"
            )
        return self.stored(runs)

    def stored(self, runs: Sequence["StoredRun"]) -> list[Entry]:
        from stage_lab.lab.runs.tracking import REUSED_TAG, download_file

        entries: dict[str, Entry] = {}
        with tempfile.TemporaryDirectory() as scratch:
            for run in runs:
                # A sweep's child that stands for a reused run is that run.
                if (id := run.tags.get(REUSED_TAG, run.id)) not in entries:
                    with skip_if_broken(f"run {run.id}"):
                        file = Path(scratch, run.id, "prediction.csv")
                        download_file(run.id, file.name, file)
                        with suppress(StageLabError):
                            download_file(run.id, EXPLAINED, file.with_name(EXPLAINED))
                        entries[id] = self._run(id, run.tags, run.params, file)
        return _without_repeats(list(entries.values()))

    def _folder(self, folder: Path) -> list[Entry]:
        runs = RunFolder.all_in(folder)
        entries: dict[str, Entry] = {}  # MLflow's artifacts and sweeps hold copies of runs.
        data = set()
        for run in runs:
            with skip_if_broken(str(run.path)):
                data |= {value for key, value in run.tags.items() if key.startswith("sha256.")}
                entry = self._run_folder(run)
                entries.setdefault(entry.source, entry)
        found = list(entries.values())
        if elsewhere := sweep_jobs.outside_of(folder, entries.keys()):
            found += self.stored(elsewhere)
        found = _without_repeats(found)

        gold = self.gold_file
        files = [path for path in _loose_files(folder) if not (gold and path.samefile(gold))]
        if not runs and not found:
            if not files:
                raise StageLabError(
                    f"{folder}: holds no runs and no prediction files; give another"
                )
            return [self._file(path) for path in files]
        return found + self._beside(found, [p for p in files if pooch.file_hash(p) not in data])

    def _beside(self, runs: Sequence[Entry], files: Sequence[Path]) -> list[Entry]:
        """The files in a folder of runs, without the copies that `record=` made of those."""
        entries = []
        for path in files:
            with skip_if_broken(str(path)):
                entry = self._file(path, [run.gold for run in runs])
                if not any(r.name == entry.name and r.answers == entry.answers for r in runs):
                    entries.append(entry)
        return entries

    def _file(self, path: Path, nearby: Sequence[Gold] = ()) -> Entry:
        predictions = _with_probabilities(read_predictions(path), path)
        own_data = {g for g in nearby if g.data == "files" and g.ids == predictions.keys()}
        if self.gold_file:
            gold = self.golds.of_file(self.gold_file)
        elif len(own_data) == 1:
            gold = own_data.pop()
        else:
            gold = self.golds.of_ids(predictions.keys(), str(path))
        _, predicted = join_by_id(gold.examples, predictions, str(path))
        return Entry(*_name_and_seed(path), str(path), gold, predicted, folds=gold.folds)

    def _run_folder(self, run: RunFolder) -> Entry:
        file = run.path / "prediction.csv"
        try:
            # A run that MLflow never saw has no id.
            return self._run(run.record["run_id"] or str(file), run.tags, run.params, file)
        except (ValueError, KeyError) as error:
            raise StageLabError(
                f"{run.path}: run.json or config.yaml is damaged; run it again"
            ) from error

    def _run(
        self, id: str, tags: Mapping[str, str], params: Mapping[str, str], file: Path
    ) -> Entry:
        gold = self.golds.of_run(tags, params)
        predictions = _with_probabilities(read_predictions(file), file.with_name(EXPLAINED))
        _, predicted = join_by_id(gold.examples, predictions, f"run {id}")
        settings = {key: value for key, value in params.items() if not INCIDENTAL.fullmatch(key)}
        if CODE in tags:
            settings[CODE] = tags[CODE]
        # The first release noted what a run went without, but kept its plain name.
        name = naming.model_name(tags["model"], "" if CODE in tags else naming.left_out(tags, {}))
        return Entry(*_split_seed(name, tags["seed"]), id, gold, predicted, settings, gold.folds)


def _with_probabilities(predictions: dict[str, Annotation], path: Path) -> dict[str, Annotation]:
    """A file knows only the probability of several statements, so that stands for count 2."""
    rows = open_rows(path, Columns([ID], ["p_multiple"])) if path.is_file() else iter(())
    found = dict(predictions)
    for id, row in rows_by_id(rows, path):
        cell, chance = row["p_multiple"].strip(), math.nan
        with suppress(ValueError):
            chance = float(cell.replace(",", "."))
        if not 0 <= chance <= 1:
            if cell:
                log.warning("%s: p_multiple is no probability, so that column is unused", row.place)
            return predictions
        if id in found:
            found[id] = replace(found[id], count_probabilities=(1 - chance, chance))
    return found


def _loose_files(folder: Path) -> list[Path]:
    """The CSV files that are no part of a run's or a sweep's output."""
    files = [path for path in folder.glob("*/*.csv") if RECORDED.fullmatch(path.stem)]
    files += folder.glob("*.csv")
    return sorted(path for path in files if not _is_output(path) and path.name != PROBES_FILE)


def _is_output(path: Path) -> bool:
    if path.name in ("prediction.csv", EXPLAINED):
        return RunFolder.is_at(path.parent)
    return path.match(sweep_jobs.RANKINGS) and path.with_name("multirun.yaml").is_file()


def _name_and_seed(path: Path) -> tuple[str, str]:
    if not (recorded := RECORDED.fullmatch(path.stem)):
        return _split_seed(path.stem, "0")
    name, seed = _split_seed(path.resolve().parent.name, "0")
    return f"{name} ({path.stem})" if recorded[2] else name, seed


def _finished_runs(experiment: str | None) -> list["StoredRun"]:
    from stage_lab.lab.runs import tracking

    runs = tracking.find_runs(experiment) if tracking.has_store() else []
    scored = [run for run in runs if any(key.startswith("sha256.") for key in run.tags)]
    return [run for run in scored if run.status == "FINISHED"]


@contextmanager
def skip_if_broken(name: str) -> Iterator[None]:
    """One old run whose files are gone must not block the comparison of the others."""
    try:
        yield
    except (StageLabError, OSError) as error:
        log.warning("leaving out %s: %s", name, error)


def _split_seed(name: str, seed: str) -> tuple[str, str]:
    match = re.fullmatch(r"(.+)-seed(\d+)", name)
    return (match[1], match[2]) if match else (name, seed)


def _without_repeats(newest_first: Sequence[Entry]) -> list[Entry]:
    """Leaves out only what newer runs of the same config and seed repeat, answer for answer.

    The seeds of one version of the code stay or go together, or their mean would be skewed.
    """
    versions: dict[object, dict[object, Entry]] = defaultdict(dict)
    for entry in newest_first:
        config = sorted(item for item in entry.settings.items() if item[0] != CODE)
        version = versions[entry.gold, entry.name, *config, entry.settings.get(CODE)]
        version.setdefault((entry.gold, entry.name, *config, entry.seed, entry.answers), entry)
    kept: list[Entry] = []
    seen: set[object] = set()
    for version in versions.values():
        if not version.keys() <= seen:
            kept += version.values()
            seen |= version.keys()
    if older := len(newest_first) - len(kept):
        log.info("Leaving out %d older runs that a run of the same config and seed repeats.", older)
    return kept


def _name_apart(entries: Sequence[Entry]) -> list[Entry]:
    """Afterwards, entries of one gold share a name only if they are seeds of one config."""
    namesakes = defaultdict(list)
    for entry in entries:
        namesakes[entry.gold, entry.name].append(entry)
    named = []
    for group in namesakes.values():
        runs = [entry for entry in group if entry.settings]
        keys = sorted({key for entry in runs for key in entry.settings})
        differing = [key for key in keys if len({entry.settings.get(key) for entry in runs}) > 1]
        for entry in group:
            parts = [
                f"{_shortest(key, differing)}={entry.settings[key]}"
                for key in differing
                if key in entry.settings
            ]
            origin = ["(file)"] if runs and not entry.settings else []
            named.append(replace(entry, name=" ".join([entry.name, *parts, *origin])))
    # The seeds within one folder stay together, if its name is enough to tell them apart.
    return _renamed(_renamed(named, _collection), lambda entry: entry.source)


def _renamed(entries: Sequence[Entry], origin: Callable[[Entry], str]) -> list[Entry]:
    """Namesakes with one seed get their origin into their names, if that parts them."""
    origins = defaultdict(list)
    for entry in entries:
        origins[entry.gold, entry.name, entry.seed].append(origin(entry))
    clashes = {key: found for key, found in origins.items() if len(found) > 1}
    stuck = {key[:2] for key, found in clashes.items() if len(set(found)) < len(found)}
    parted = {key[:2] for key in clashes} - stuck
    return [
        replace(e, name=f"{e.name} ({origin(e)})") if (e.gold, e.name) in parted else e
        for e in entries
    ]


def _collection(entry: Entry) -> str:
    """The folder that holds a file and its other seeds."""
    path = Path(entry.source)
    return str(path.parent.parent if RECORDED.fullmatch(path.stem) else path.parent)


def _shortest(key: str, keys: Sequence[str]) -> str:
    last = key.rpartition(".")[2]
    return last if sum(other.rpartition(".")[2] == last for other in keys) == 1 else key
