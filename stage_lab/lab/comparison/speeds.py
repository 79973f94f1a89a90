"""The output of `stage-lab bench --json`, joined to the models that it measured."""

import json
import logging
import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from stage_lab.errors import StageLabError
from stage_lab.lab.comparison.leaderboard import Board, Model, find_model
from stage_lab.support.text.encoding import read_text

log = logging.getLogger(__name__)

SPEEDS_FILE = "bench.jsonl"
ALONE = " (one at a time)"


class Speed(NamedTuple):
    measured: str
    per_second: float
    # None if the board has no such model.
    model: Model | None

    @property
    def label(self) -> str:
        suffix = ALONE if self.measured.endswith(ALONE) else ""
        return self.model.name + suffix if self.model else self.measured


def speeds_for(
    boards: Sequence[Board], sources: Sequence[str], file: Path | None
) -> dict[str, float]:
    """Those of `file`, or else of each folder among the sources."""
    beside = (Path(source, SPEEDS_FILE).expanduser() for source in sources)
    speeds = read_speeds(file) if file else read_speeds(*filter(Path.is_file, beside))
    placed = {s.measured for board in boards for s in speeds_of(board, speeds) if s.model}
    if unplaced := [name for name in speeds if name not in placed]:
        log.warning(
            "there is no score beside the speed of %s; add the run to the comparison",
            ", ".join(unplaced),
        )
    return speeds


def read_speeds(*paths: Path) -> dict[str, float]:
    """Sentences a second, by what `bench` was given. Of two measurements, the later counts."""
    speeds = {}
    for path in paths:
        for number, line in enumerate(read_text(path).splitlines(), 1):
            if not line.strip():
                continue
            try:
                row = json.loads(line)
                name, speed = _located(row["model"], path), float(row["per_second"])
                if not 0 < speed < math.inf:
                    raise ValueError(speed)
                speeds[name + (ALONE if row["one_at_a_time"] else "")] = speed
            except (ValueError, KeyError, TypeError) as error:
                raise StageLabError(
                    f"{path}, line {number}: no measurement; write it with `stage-lab bench --json`"
                ) from error
    return speeds


def _located(name: str, speeds_file: Path) -> str:
    """`bench` may have run in the folder of its output, and not in this one."""
    beside = speeds_file.parent / name
    is_saved = any((beside / file).is_file() for file in ("run.json", "../run.json"))
    return str(beside) if is_saved and not Path(name).exists() else name


def speeds_of(board: Board, speeds: Mapping[str, float]) -> list[Speed]:
    """Every measurement, fastest first."""
    found = [
        Speed(name, speed, _measured_model(board, name.removesuffix(ALONE)))
        for name, speed in speeds.items()
    ]
    return sorted(found, key=lambda speed: -speed.per_second)


def _measured_model(board: Board, name: str) -> Model | None:
    path = Path(name).expanduser()
    folder = path.parent if path.name == "model" else path
    if (model := find_model(board.models, name)) or (folder / "run.json").exists():
        return model
    # A model folder outside any run, such as an export, has only its name to go by.
    return next((model for model in board.models if model.name == folder.name), None)
