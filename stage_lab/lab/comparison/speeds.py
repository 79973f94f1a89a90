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

ALONE = " (one at a time)"


class Speed(NamedTuple):
    """`accuracy` is None if the board has no such model."""

    model: str
    per_second: float
    accuracy: float | None


def read_speeds(
    boards: Sequence[Board], sources: Sequence[str], file: Path | None = None
) -> dict[str, float]:
    """Sentences a second by what `bench` was given, from `file` or the sources' folders."""
    beside = (Path(source, "bench.jsonl").expanduser() for source in sources)
    speeds: dict[str, float] = {}
    for path in [file] if file else filter(Path.is_file, beside):
        for number, line in enumerate(read_text(path).splitlines(), 1):
            try:
                speeds.update([_measurement(line, path.parent)] if line.strip() else [])
            except (ValueError, KeyError, TypeError) as error:
                raise StageLabError(
                    f"{path}, line {number}: no measurement; write it with `stage-lab bench --json`"
                ) from error
    if unplaced := [name for name in speeds if not any(_measured(b, name) for b in boards)]:
        log.warning(
            "there is no score beside the speed of %s; add the run to the comparison",
            ", ".join(unplaced),
        )
    return speeds


def _measurement(line: str, folder: Path) -> tuple[str, float]:
    row = json.loads(line)
    name, speed = row["model"], float(row["per_second"])
    if not 0 < speed < math.inf:
        raise ValueError(speed)
    # `bench` may have run in the folder of its output, and not in this one.
    if not Path(name).exists() and _is_run(folder / name):
        name = str(folder / name)
    return name + (ALONE if row["one_at_a_time"] else ""), speed


def speeds_of(board: Board, speeds: Mapping[str, float]) -> list[Speed]:
    """Every measurement, fastest first."""
    return [
        Speed(model.name + ALONE * name.endswith(ALONE), speed, model.scores["accuracy"])
        if (model := _measured(board, name))
        else Speed(name, speed, None)
        for name, speed in sorted(speeds.items(), key=lambda item: -item[1])
    ]


def _measured(board: Board, name: str) -> Model | None:
    path = Path(name := name.removesuffix(ALONE)).expanduser()
    # A model folder outside any run, such as an export, has only its name to go by.
    stem = name if _is_run(path) else (path.parent if path.name == "model" else path).name
    return find_model(board.models, name) or find_model(board.models, stem)


def _is_run(path: Path) -> bool:
    return ((path.parent if path.name == "model" else path) / "run.json").is_file()
