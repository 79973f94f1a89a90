"""The results of `stage-lab probe`: as they are stored, and beside the runs of a comparison."""

import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from more_itertools import map_reduce
from pydantic import PositiveInt, TypeAdapter, ValidationError
from scipy.stats import binomtest

from stage_lab.corpus.formats import open_rows
from stage_lab.corpus.table import Columns
from stage_lab.errors import StageLabError
from stage_lab.lab.comparison.entry import RUN_ID, Entry, skip_if_broken
from stage_lab.lab.display.tables import Shaded, Table, crossed, to_csv
from stage_lab.lab.runs.gold import PROTOCOLS
from stage_lab.predictors.saved.loading import NAMED

FILE, FOLDER = "probes.csv", "probes"
IN_RUNS = f"{FOLDER}/????????-seed*.csv"


class Probed(NamedTuple):
    """`low` and `high` bound the share right at 95%. Older files end there."""

    capability: str
    kind: str
    right: int
    total: PositiveInt
    low: float
    high: float
    example: str = ""
    model: str = ""
    run_id: str = ""
    # The hash of the frames and the seed, which together fix the cases.
    draw: str = ""

    @classmethod
    def of(cls, capability: str, kind: str, right: int, total: int, example: str) -> "Probed":
        low, high = binomtest(right, total).proportion_ci(method="wilson")
        return cls(capability, kind, right, total, round(low, 3), round(high, 3), example)

    @property
    def share(self) -> float:
        return self.right / self.total

    @property
    def label(self) -> str:
        label = self.capability if self.kind == "summary" else f"{self.kind}: {self.capability}"
        return label.replace("_", " ")


def results_csv(rows: Iterable[Probed]) -> str:
    return to_csv([row._asdict() for row in rows])


def probe_files(path: Path) -> list[Path]:
    """Those that `--record` wrote, and those in the folders of runs."""
    if not path.is_dir():
        return list(path.parent.glob(FILE)) if path.exists() else []
    return sorted([*path.glob(FILE), *path.glob(f"*/{FILE}"), *path.rglob(IN_RUNS)])


def read_probes(
    sources: Sequence[str],
    experiment: str | None = None,
    models: Sequence[str] = (),
    entries: Sequence[Entry] = (),
) -> list[Probed]:
    """Those of the sources and of the `entries`, whose names they take. The best come first."""
    files = [file for source in sources for file in probe_files(Path(source).expanduser())]
    results: list[tuple[Path | str, list[Probed]]] = [
        (file.parents[file.match(IN_RUNS)], _read(file, file.resolve().parent.name))
        for file in files
    ]
    results += _stored(sources, experiment, entries)
    found: dict[tuple[str, str], list[Probed]] = {}
    names, taken = {}, {entry.name for entry in entries}
    for place, rows in results:
        owner, name = _owner(rows[0].run_id, place, entries), rows[0].model
        key = owner.source if owner else rows[0].run_id or f"{name} ({place})", rows[0].draw
        if key not in found and (not models or (owner.name if owner else name) in models):
            found[key] = rows
            # A short name, and a longer one for namesakes. No stranger gets the name of a row.
            if owner:
                names[key] = owner.name, f"{owner.name} ({owner.gold.protocol}, seed {owner.seed})"
            else:
                names[key] = f"{name} ({place})" if name in taken else name, f"{name} ({place})"
    ranked = sorted(found, key=lambda key: -sum(row.share for row in found[key]))
    ranked.sort(key=lambda key: (*models, names[key][0]).index(names[key][0]))
    uses = Counter((key[1], name) for key in found for name in set(names[key]))
    return [
        row._replace(model=next((name for name in names[key] if uses[key[1], name] == 1), key[0]))
        for key in ranked
        for row in found[key]
    ]


def _owner(run_id: str, place: Path | str, entries: Sequence[Entry]) -> Entry | None:
    """The run that was probed, or else the predictions that lie beside the probes."""
    files = [Path(place, f"{name}.csv") for name in (*PROTOCOLS, "prediction")]
    beside = (entry for entry in entries if Path(entry.source) in files)
    return next((entry for entry in entries if entry.source == run_id), next(beside, None))


def _stored(
    sources: Sequence[str], experiment: str | None, entries: Sequence[Entry]
) -> Iterator[tuple[str, list[Probed]]]:
    """Newest first, each with the model as `probe` was given it."""
    ids = set(filter(RUN_ID.fullmatch, [*sources, *(entry.source for entry in entries)]))
    if sources and not experiment and not ids:
        return
    from stage_lab.lab.runs import tracking

    if not tracking.has_store():
        return
    if experiment or not sources:
        ids |= {run.id for run in tracking.find_runs(experiment, {"protocol": "probes"})}
    for run in tracking.find_runs(None, {"protocol": "probes"}):
        if run.status == "FINISHED" and ids & {run.id, run.tags.get(tracking.PARENT_TAG)}:
            with tempfile.TemporaryDirectory() as scratch, skip_if_broken(f"run {run.id}"):
                tracking.download_file(run.id, FILE, file := Path(scratch, FILE))
                draw = "{frames}-seed{seed}".format_map(run.params)
                given = run.params["saved_model"]
                yield "bundled" if given in NAMED else given, _read(file, run.tags["model"], draw)


def _read(path: Path, model: str, draw: str = "") -> list[Probed]:
    """`model` and `draw` stand in where an older file lacks them."""
    found, adapter = [], TypeAdapter(Probed)
    for row in open_rows(path, Columns(Probed._fields[:6], Probed._fields[6:])):
        cells = {name: row[name] for name in Probed._fields if row[name]}
        try:
            found.append(adapter.validate_python({"model": model, "draw": draw} | cells))
        except ValidationError as error:
            raise row.error("these are no counts; run `stage-lab probe` again") from error
    if not found:
        raise StageLabError(f"{path}: holds no results; run `stage-lab probe` again")
    return found


def by_draw(rows: Sequence[Probed]) -> dict[str, list[Probed]]:
    """Results on other cases never stand side by side."""
    return map_reduce(rows, lambda row: row.draw or "unrecorded")


def probe_tables(rows: Sequence[Probed], most_models: int = 3) -> list[Table]:
    """By default, each is as wide as a terminal."""
    tables: list[Table] = []
    for draw, own in by_draw(rows).items():
        cells = {}
        for row in own:
            bounds = f"[{row.low:.2f},{row.high:.2f}]"
            cells[row.label, row.model] = Shaded(f"{row.share:.2f}", [bounds], 1 - row.share)
        title = f"Share of probes right, with its 95% interval (cases: {draw})"
        tables += crossed(title, "capability", cells, most_models)
    return [replace(table, label=f"tab:probes-{n}") for n, table in enumerate(tables, 1)]
