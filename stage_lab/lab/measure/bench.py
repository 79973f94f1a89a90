"""`stage-lab bench`: speed, start-up time and memory of saved models, each in a new process."""

import itertools
import multiprocessing
import sys
import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass

from stage_lab.lab.display.tables import Table
from stage_lab.predictors.base import Predictor
from stage_lab.support.cache import caching_disabled
from stage_lab.support.terminal import quiet_libraries
from stage_lab.types import Sentence


@dataclass(frozen=True)
class Measurement:
    model: str
    one_at_a_time: bool
    sentences: int
    seconds: float
    start_up_seconds: float
    peak_megabytes: float

    @property
    def per_second(self) -> float:
        return self.sentences / self.seconds


def measure(
    name: str, folder: str, sentences: Sequence[Sentence], repeat: int, one_at_a_time: bool
) -> Measurement:
    # A new interpreter, so that no model profits from another's imports or pays for its memory.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as worker:
        figures = worker.submit(_time_model, folder, sentences, repeat, one_at_a_time, time.time())
        return Measurement(name, one_at_a_time, len(sentences) * repeat, *figures.result())


def _time_model(
    folder: str, sentences: Sequence[Sentence], repeat: int, one_at_a_time: bool, launched: float
) -> tuple[float, float, float]:
    quiet_libraries()
    with caching_disabled():
        model = Predictor.load(folder)
        model.predict(sentences[:1])
        start_up = time.time() - launched
        start = time.perf_counter()
        # One stream per pass, or a back end would parse a chunk's repeats only once.
        for _ in range(repeat):
            streams = ([s] for s in sentences) if one_at_a_time else [sentences]
            for _ in itertools.chain.from_iterable(map(model.predict_stream, streams)):
                pass
        seconds = time.perf_counter() - start
    return seconds, start_up, _peak_bytes() / 2**20


def _peak_bytes() -> int:
    if sys.platform == "win32":
        import psutil

        return psutil.Process().memory_info().peak_wset
    import resource

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak if sys.platform == "darwin" else peak * 2**10


def bench_table(measurements: Sequence[Measurement]) -> Table:
    rows = [
        [
            row.model + (" (one at a time)" if row.one_at_a_time else ""),
            f"{row.per_second:.1f}",
            f"{row.per_second / measurements[0].per_second:.1f}",
            f"{row.start_up_seconds:.1f}",
            f"{row.peak_megabytes:.0f}",
        ]
        for row in measurements
    ]
    columns = ["model", "sentences/s", "× first", "start-up s", "peak MB"]
    return Table(f"{measurements[0].sentences} sentences", columns, rows)
