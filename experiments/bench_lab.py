"""Time the lab against another checkout, and compare their predictions byte for byte.

Usage: python experiments/bench_lab.py RELEASE_CHECKOUT [ROW ...] [--rounds N] [--caches FOLDER]

The rows are `cold` and `main`, the main job with empty and with full caches, and `grid`, twelve
logistic regressions, whose disk space is measured too. All three take about ten minutes on two
cores. Each checkout has a cache of its own, which borrows your downloads: run `make run` first.
The exit status is 1 if any prediction differs.
"""

import argparse
import csv
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import NamedTuple

from stage_lab.support.cache import cache_folder

MAIN = ["model=rf_allfeat", "hydra.run.dir={}"]
GRID = ["-m", "model=lr_allfeat", "model.params.C=0.01,0.1,1,10", "model.min_sentences=3,5,10"]
GRID += ["hydra.sweeper.skip_finished=false", "hydra.sweep.dir={}"]
ROWS = {"cold": MAIN, "main": MAIN, "grid": GRID}


class Measurement(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    predictions: dict[Path, tuple[bytes, list[str]]]


@dataclass(frozen=True)
class Lab:
    checkout: Path
    folder: Path
    cache: Path

    def run(self, arguments: list[str]) -> Measurement:
        for borrowed in ("downloads", "spacy"):
            if not (link := self.cache / borrowed).is_symlink():
                self.cache.mkdir(parents=True, exist_ok=True)
                link.symlink_to(cache_folder() / borrowed)
        self.folder.mkdir(exist_ok=True)
        output = Path(tempfile.mkdtemp(dir=self.folder))
        line = [sys.executable, "-m", "stage_lab", "data=stage"]
        line += [argument.format(output.name) for argument in arguments]
        environment = os.environ | {
            "PYTHONPATH": str(self.checkout),
            "STAGE_LAB_CACHE": str(self.cache),
            "NUMBA_CACHE_DIR": str(self.cache / "numba"),  # What UMAP has compiled.
            "MLFLOW_TRACKING_URI": f"sqlite:///{self.folder}/mlflow.db",
        }
        size, cpu, start = self.megabytes(), _cpu_seconds(), time.perf_counter()
        done = subprocess.run(line, cwd=self.folder, env=environment, capture_output=True)
        seconds, cpu = time.perf_counter() - start, _cpu_seconds() - cpu
        if done.returncode:
            sys.exit(f"{self.checkout} failed:\n{done.stderr.decode()}")
        files = output.rglob("prediction.csv")
        predictions = {file.relative_to(output): _answers(file) for file in files}
        return Measurement(seconds, cpu, self.megabytes() - size, predictions)

    def megabytes(self) -> float:
        """As `du` counts: a file with two names once."""
        files = [file.stat() for file in self.folder.rglob("*")]
        return sum({file.st_ino: file.st_blocks * 512 for file in files}.values()) / 1e6


def _answers(predictions: Path) -> tuple[bytes, list[str]]:
    """The whole file, and the probabilities from the one beside it, which has gained columns."""
    explained = predictions.with_name("explained.csv").read_text("utf-8").splitlines()
    return predictions.read_bytes(), [row["p_multiple"] for row in csv.DictReader(explained)]


def _cpu_seconds() -> float:
    return os.times().children_user + os.times().children_system


def compare(row: str, labs: list[Lab], rounds: int) -> bool:
    """The checkouts take turns, so that a busy spell of the machine hits both."""
    release, ours = zip(*([lab.run(ROWS[row]) for lab in labs] for _ in range(rounds)), strict=True)
    for figure in ("seconds", "cpu_seconds", "megabytes"):
        then, now = (median(getattr(run, figure) for run in runs) for runs in (release, ours))
        print(f"{row}, {figure}: {now:.1f} against {then:.1f}, a share of {now / then:.2f}")
    expected = release[0].predictions
    is_same = bool(expected) and all(run.predictions == expected for run in (*release, *ours))
    print(f"{row}: {len(expected)} files of predictions {'match' if is_same else 'DIFFER'}")
    return is_same


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("release", type=Path)
    parser.add_argument("rows", nargs="*", help=f"Any of {', '.join(ROWS)}. Default: all.")
    parser.add_argument("--rounds", type=int, default=3, help="Of the warm rows.")
    parser.add_argument("--caches", type=Path, help="Keeps the caches for the next call.")
    options = parser.parse_args()
    rows = options.rows or list(ROWS)
    if not set(rows) <= set(ROWS) or not (options.release / "stage_lab").is_dir():
        parser.error(f"give a checkout of stage_lab, and any of {', '.join(ROWS)}")
    if "cold" in rows and options.caches and options.caches.exists():
        parser.error("the cold row needs empty caches; give --caches a new folder")

    with tempfile.TemporaryDirectory() as scratch:
        caches = (options.caches or Path(scratch, "caches")).resolve()
        checkouts = {"release": options.release.resolve(), "ours": Path(__file__).parents[1]}
        labs = [Lab(path, Path(scratch, name), caches / name) for name, path in checkouts.items()]
        matches = [compare("cold", labs, 1)] if "cold" in rows else []
        for lab in [] if matches else labs:
            lab.run(MAIN)  # Fills the cache, and sets up MLflow's database.
        matches += [compare(row, labs, options.rounds) for row in rows if row != "cold"]
    sys.exit(0 if all(matches) else 1)


if __name__ == "__main__":
    main()
