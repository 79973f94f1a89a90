"""What `stage-lab probe` recorded for the models of a comparison."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from stage_lab.corpus.formats import open_rows
from stage_lab.corpus.table import Columns
from stage_lab.lab.comparison.entry import skip_if_broken
from stage_lab.lab.comparison.prediction_files import PROBES_FILE


class Probed(NamedTuple):
    """`low` and `high` bound the share right at 95%."""

    model: str
    capability: str
    kind: str
    cases: int
    share_right: float
    low: float
    high: float

    @property
    def label(self) -> str:
        label = self.capability if self.kind == "summary" else f"{self.kind}: {self.capability}"
        return label.replace("_", " ")


def read_probes(
    sources: Sequence[str], experiment: str | None = None, models: Sequence[str] = ()
) -> list[Probed]:
    """From the folders and from MLflow, as the runs are. Without `models`, the best comes first."""
    found = _stored(experiment) if experiment or not sources else {}
    for path in (Path(source).expanduser() for source in sources):
        folders = [path, *sorted(path.iterdir())] if path.is_dir() else [path.parent]
        for file in (folder / PROBES_FILE for folder in folders if path.exists()):
            if file.is_file():
                name = file.resolve().parent.name
                found[name] = _read(file, name)
    ranked = sorted(found, key=lambda name: -sum(row.share_right for row in found[name]))
    return [row for name in models or ranked for row in found.get(name, [])]


def _stored(experiment: str | None) -> dict[str, list[Probed]]:
    from stage_lab.lab.runs import tracking

    found: dict[str, list[Probed]] = {}
    runs = tracking.find_runs(experiment, {"protocol": "probes"}) if tracking.has_store() else []
    with tempfile.TemporaryDirectory() as scratch:
        for run in runs:  # The newest of a model comes first.
            if run.status == "FINISHED" and (name := run.tags["model"]) not in found:
                with skip_if_broken(f"run {run.id}"):
                    tracking.download_file(run.id, PROBES_FILE, file := Path(scratch, run.id))
                    found[name] = _read(file, name)
    return found


def _read(path: Path, model: str) -> list[Probed]:
    found = []
    for row in open_rows(path, Columns(["capability", "kind", "right", "total", "low", "high"])):
        try:
            total, bounds = int(row["total"]), (float(row["low"]), float(row["high"]))
            share = int(row["right"]) / total
        except (ValueError, ZeroDivisionError) as error:
            raise row.error("these are no counts; run `stage-lab probe` again") from error
        found.append(Probed(model, row["capability"], row["kind"], total, share, *bounds))
    return found
