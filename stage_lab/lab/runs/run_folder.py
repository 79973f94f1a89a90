"""A run's folder holds all that MLflow gets, so a run outlives any trouble with the store."""

import functools
import logging
import re
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import yaml

from stage_lab.errors import StageLabError
from stage_lab.files import atomic, read_json, write_json
from stage_lab.lab.runs.config import flatten
from stage_lab.monitor import Monitor
from stage_lab.support.outputs import Output

if TYPE_CHECKING:
    from matplotlib.figure import Figure

log = logging.getLogger(__name__)

RECORD = "run.json"
"""Written last, so a folder that has it is whole."""
GOLD = "gold.json.gz"
RESULTS = ("config.yaml", "prediction.csv", "explained.csv", "metrics.json", GOLD, RECORD)
REPORTS = "reports"
REPORT_INDEX = "reports.json"
SWEEP_RECORD = "sweep.json"


def outputs_in(folder: Path, kind: str) -> list[Output]:
    """What a run writes. Its folder may hold other things too."""
    return [
        *(Output(folder / name, kind) for name in (*RESULTS, REPORT_INDEX)),
        Output(folder / "model", kind, is_folder=True, known_by="manifest.json", is_model=True),
        Output(folder / REPORTS, kind, is_folder=True, known_by="confusion_matrix.png"),
    ]


class Point(NamedTuple):
    name: str
    value: float
    milliseconds: int
    step: int


def points_of(values: Mapping[str, float], step: int = 0) -> list[Point]:
    now = int(time.time() * 1000)
    return [Point(name, float(value), now, int(step)) for name, value in values.items()]


@dataclass(frozen=True)
class Reports(Monitor):
    """Keeps what a run reports. `watch` gets the points of curves as they come."""

    watch: Callable[[Point], None] = lambda point: None
    prefix: str = ""
    points: list[Point] = field(default_factory=list)
    notes: dict[str, str] = field(default_factory=dict)
    tables: dict[str, list[Mapping[str, object]]] = field(default_factory=dict)
    figures: dict[str, "Figure"] = field(default_factory=dict)

    def under(self, prefix: str) -> "Reports":
        return replace(self, prefix=self.prefix + prefix)

    def metric(self, name: str, value: float, step: int = 0) -> None:
        self.points.extend(points_of({self._key(name): value}, step))
        if step:
            self.watch(self.points[-1])

    def note(self, name: str, value: str) -> None:
        self.notes[self._key(name)] = str(value)

    def table(self, name: str, rows: Sequence[Mapping[str, object]]) -> None:
        if rows:
            self.tables.setdefault(f"{self._key(name)}.json", []).extend(map(dict, rows))

    def bar_chart(self, name: str, values: Mapping[str, float]) -> None:
        from stage_lab.lab.display import plots

        self.figure(name, plots.bar_chart(values, name))

    def figure(self, name: str, figure: "Figure") -> None:
        self.figures[f"{self._key(name)}.png"] = figure

    def save(self, folder: Path) -> None:
        from matplotlib.backends.backend_agg import FigureCanvasAgg
        from pandas import DataFrame

        with atomic(folder / REPORTS) as draft:
            for name in (*self.tables, *self.figures):
                (draft / name).parent.mkdir(parents=True, exist_ok=True)
            for name, rows in self.tables.items():
                # The layout in which MLflow shows a file as a table.
                DataFrame(rows).to_json(
                    draft / name, orient="split", index=False, default_handler=str
                )
            for name, figure in self.figures.items():
                # Unlike savefig, this draws the figure only once.
                FigureCanvasAgg(figure).print_png(draft / name)
        files = {"tables": list(self.tables), "figures": list(self.figures)}
        write_json(folder / REPORT_INDEX, {"notes": self.notes, **files, "points": self.points})

    def _key(self, name: str) -> str:
        """Only what MLflow accepts, or one odd name would keep the whole run out of it."""
        return re.sub(r"[^\w\-./ ]", "_", self.prefix + name)


@dataclass(frozen=True)
class RunFolder:
    """A finished run on disk."""

    path: Path

    @staticmethod
    def is_at(path: Path) -> bool:
        return all((path / name).is_file() for name in (RECORD, "config.yaml", "prediction.csv"))

    @classmethod
    def all_in(cls, folder: Path) -> list["RunFolder"]:
        """At any depth, newest first."""
        records = sorted(folder.rglob(RECORD), key=lambda record: -record.stat().st_mtime)
        return [cls(record.parent) for record in records if cls.is_at(record.parent)]

    @classmethod
    def sound_in(cls, folder: Path) -> Iterator["RunFolder"]:
        """Those of `all_in` that can be read. The others get a warning."""
        for run in cls.all_in(folder):
            try:
                _ = run.record, run.settings, run.reports
            except (StageLabError, OSError) as error:
                log.warning("leaving out a run: %s", error)
            else:
                yield run

    @functools.cached_property
    def record(self) -> dict[str, Any]:
        """The run's tags, and its `run_id`, which is None until MLflow has given one."""
        return self._read(RECORD, "run_id", "model", "seed", "data", "protocol")

    @property
    def tags(self) -> dict[str, str]:
        return {key: str(value) for key, value in self.record.items() if key != "run_id"}

    @functools.cached_property
    def settings(self) -> dict[str, Any]:
        return self._read("config.yaml", "name", "protocol", "mlflow_experiment")

    @property
    def params(self) -> dict[str, str]:
        return {key: str(value) for key, value in flatten(self.settings).items()}

    @property
    def scores(self) -> dict[str, float]:
        return self._read("metrics.json")

    @functools.cached_property
    def reports(self) -> dict[str, Any]:
        if (self.path / REPORT_INDEX).is_file():
            return self._read(REPORT_INDEX, "notes", "tables", "points")
        # Release 0.1.0 sent its reports to MLflow alone.
        return {"notes": {}, "tables": [], "points": points_of(self.scores)}

    def _read(self, name: str, *keys: str) -> dict[str, Any]:
        path = self.path / name
        try:
            is_yaml = path.suffix == ".yaml"
            content = yaml.safe_load(path.read_text("utf-8")) if is_yaml else read_json(path)
            if isinstance(content, dict) and set(keys) <= set(content):
                return content
        except (ValueError, yaml.YAMLError):
            pass
        raise StageLabError(f"{self.path}: its {name} is damaged; run it again")
