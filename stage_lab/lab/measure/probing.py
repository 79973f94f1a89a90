"""`stage-lab probe`: behavioural tests of the count, as in CheckList (Ribeiro et al., 2020)."""

import itertools
import re
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from scipy.stats import binomtest

from stage_lab.corpus.probes import Case
from stage_lab.files import read_json, write_text
from stage_lab.lab.display.tables import Cell, Table, to_csv
from stage_lab.lab.runs.run_folder import RECORD, Point
from stage_lab.predictors.base import Predictor
from stage_lab.predictors.saved.loading import model_folder
from stage_lab.types import Sentence

FILE = "probes.csv"
FEW, MANY = "1-2 statements", "3+ statements"
MODELS_PER_TABLE = 3  # More would not fit a terminal.


@dataclass(frozen=True)
class Tally:
    capability: str
    kind: str
    total: int
    failures: Sequence[str]

    @property
    def right(self) -> int:
        return self.total - len(self.failures)

    @property
    def share(self) -> float:
        return self.right / self.total

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's, at 95%."""
        low, high = binomtest(self.right, self.total).proportion_ci(method="wilson")
        return float(low), float(high)

    @property
    def label(self) -> str:
        return self.capability if self.kind == "summary" else f"{self.kind}: {self.capability}"


def probe(model: Predictor, cases: Sequence[Case]) -> list[Tally]:
    """First the minimal cases by their count, then each capability. Short failures come first."""
    phrases = sorted({phrase for case in cases for phrase in (case.phrase, case.base) if phrase})
    sentences = [Sentence.from_phrase(str(n), phrase) for n, phrase in enumerate(phrases)]
    counts = {p: answer.count for p, answer in zip(phrases, model.predict(sentences), strict=True)}
    groups: dict[tuple[str, str], list[Case]] = defaultdict(
        list, {(FEW, "summary"): [], (MANY, "summary"): []}
    )
    for case in cases:
        groups[case.capability, case.kind].append(case)
        if case.base is None:
            groups[FEW if case.count < 3 else MANY, "summary"].append(case)
    tallies = []
    for (capability, kind), group in groups.items():
        faults = [_fault(case, counts) for case in sorted(group, key=lambda c: len(c.phrase))]
        tallies.append(Tally(capability, kind, len(group), list(filter(None, faults))))
    return [tally for tally in tallies if tally.total]


def _fault(case: Case, counts: Mapping[str, int]) -> str:
    said = counts[case.phrase]
    if case.base is None:
        return f"{said} in place of {case.count}: {case.phrase}" * (said != case.count)
    before = counts[case.base]
    return f"{before} for {case.base} But {said} for {case.phrase}" * (said - before != case.count)


def by_name(sources: Sequence[str]) -> dict[str, str]:
    """A run's model goes by the run's name, and any other by the last part of its address."""
    named: dict[str, str] = {}
    for source in dict.fromkeys(sources):
        record = model_folder(source).resolve().with_name(RECORD)
        stem = read_json(record)["model"] if record.is_file() else Path(source).resolve().name
        stem = re.sub(r"[^\w+-]", "_", stem)
        names = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
        named[next(name for name in names if name not in named)] = source
    return named


def results_csv(tallies: Sequence[Tally]) -> str:
    columns = ["capability", "kind", "right", "total", "low", "high"]
    rows: list[list[Cell]] = [
        [t.capability, t.kind, t.right, t.total, *(round(end, 3) for end in t.interval)]
        for t in tallies
    ]
    return to_csv([dict(zip(columns, row, strict=True)) for row in rows])


def log_run(
    experiment: str, name: str, settings: Mapping[str, object], tallies: Sequence[Tally]
) -> None:
    from stage_lab.lab.runs import tracking

    now, tags = int(time.time() * 1000), {"model": name, "protocol": "probes"}
    points = [Point(f"{t.kind}/{_metric_name(t.capability)}", t.share, now, 0) for t in tallies]
    failures = failures_table(name, tallies, examples=None).markdown()
    with tracking.start_run(experiment, f"{name}-probes", tags) as run, TemporaryDirectory() as at:
        run.log(points, settings)
        for file, text in ((FILE, results_csv(tallies)), ("failures.md", failures)):
            write_text(Path(at, file), text)
            run.artifact(Path(at, file))


def _metric_name(capability: str) -> str:
    return re.sub(r"[^\w-]", "_", capability.replace("+", " or more"))


def shares_tables(models: Mapping[str, Sequence[Tally]]) -> Iterator[Table]:
    for start in range(0, len(models), MODELS_PER_TABLE):
        names = list(models)[start : start + MODELS_PER_TABLE]
        rows = [
            [row[0].label, *("{:.2f} [{:.2f},{:.2f}]".format(t.share, *t.interval) for t in row)]
            for row in zip(*(models[name] for name in names), strict=True)
        ]
        yield Table("Share right, with its 95% interval", ["capability", *names], rows)


def failures_table(name: str, tallies: Sequence[Tally], examples: int | None) -> Table:
    rows = [
        [tally.label, failure]
        for tally in tallies
        if tally.kind != "summary"
        for failure in list(dict.fromkeys(tally.failures))[:examples]
    ]
    return Table(f"Failures of {name}, the shortest first", ["capability", "answer"], rows)
