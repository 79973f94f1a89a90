"""Scores, intervals and paired tests of the models that were scored on the same sentences."""

import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from statistics import fmean, stdev

import numpy as np
from more_itertools import map_reduce

from stage_lab.errors import StageLabError, require_one_of
from stage_lab.files import read_json
from stage_lab.lab.comparison.entry import Entry
from stage_lab.lab.comparison.grouping import by_sentences
from stage_lab.lab.comparison.kinds import KINDS, Kinds, columns_of, kinds_of
from stage_lab.lab.comparison.published import published
from stage_lab.lab.comparison.sources import read_entries
from stage_lab.lab.runs.gold import Gold
from stage_lab.metrics import intervals
from stage_lab.metrics.intervals import Difference
from stage_lab.metrics.scores import METRICS, SPAN_METRICS, metrics_of, score, sign_of, tally
from stage_lab.predictors.baselines import equal_parts
from stage_lab.types import Example

log = logging.getLogger(__name__)

BASELINES = ("majority", "halves")


@dataclass
class Model:
    """One config, with an entry for each seed."""

    name: str
    entries: list[Entry]
    seed_scores: list[dict[str, float]]
    tally: np.ndarray = field(repr=False)
    published: dict[str, str]
    intervals: dict[str, tuple[float, float]] = field(default_factory=dict)
    difference: Difference | None = None
    # True for a baseline that nobody asked for.
    added: bool = False

    @property
    def label(self) -> str:
        return f"{self.name} (added baseline)" if self.added else self.name

    @property
    def scores(self) -> dict[str, float]:
        shared = [name for name in METRICS if all(name in run for run in self.seed_scores)]
        return {name: fmean(run[name] for run in self.seed_scores) for name in shared}

    def spread(self, metric: str) -> float | None:
        """The standard deviation over seeds."""
        if len(self.entries) < 2 or metric not in self.scores:
            return None
        return stdev(run[metric] for run in self.seed_scores)


@dataclass
class Board:
    """The models scored on one set of sentences, best first."""

    gold: Gold
    metric: str
    models: list[Model]
    reference: str
    # The models that the user gave, in the order of --models, or else best first.
    given: list[Model] = field(repr=False)
    against: str | None = None
    # What --against asked for, if no model here answers to it.
    missing_reference: str | None = None
    # What --by asked for: any of KINDS, and further columns.
    by: Sequence[str] = ()

    @property
    def examples(self) -> list[Example]:
        return self.gold.examples

    @cached_property
    def kinds(self) -> Kinds:
        """Telling them takes a parse."""
        columns = columns_of(self.examples)
        return kinds_of(self.examples, [name for name in self.by if name in columns])

    def kinds_by_sentence(self, ways: Iterable[str]) -> list[list[str]]:
        found: list[list[str]] = [[] for _ in self.examples]
        for kind, rows in (item for by in ways for item in self.kinds[by].items()):
            for row in rows:
                found[row].append(kind)
        return found

    @property
    def size(self) -> str:
        return f"{len(self.examples)} sentences, {self.topics} topics"

    @property
    def topics(self) -> int:
        return len(self.models[0].tally)

    @property
    def reference_model(self) -> Model:
        return next(model for model in self.models if model.name == self.reference)

    def standing(self, model: Model) -> str | None:
        """What the test says of a model beside the reference. None if it was not tested."""
        if model.name == self.reference:
            return "best" if model is self.models[0] else "reference"
        if model.difference is None:
            return None
        if not model.difference.real:
            return "tied"
        return "better" if sign_of(self.metric) * model.difference.value < 0 else "worse"


def compare(
    sources: Sequence[str] = (),
    metric: str = "mae",
    against: str | None = None,
    protocol: str | None = None,
    gold: Path | None = None,
    experiment: str | None = None,
    models: Sequence[str] = (),
    by: Sequence[str] = (),
) -> list[Board]:
    """One board for each set of scored sentences. The arguments are the command's options."""
    require_one_of(METRICS, "metric", metric)
    groups = by_sentences(read_entries(sources, gold, experiment), protocol)
    if not groups:
        raise StageLabError(f"no run has the protocol '{protocol}'; change or drop --protocol")
    known = {entry.name for entries in groups for entry in entries}
    for name in models:
        require_one_of(sorted(known | set(BASELINES)), "model", name)
    if known & set(models):
        groups = [entries for entries in groups if any(e.name in models for e in entries)]
    columns = columns_of([example for entries in groups for example in entries[0].gold.examples])
    for name in by:
        require_one_of([*KINDS, *columns], "kind or column", name)
    boards = [replace(board_of(entries, metric, against, models), by=by) for entries in groups]
    lacking = [board for board in boards if board.missing_reference is not None]
    if len(lacking) == len(boards):
        names = sorted({m.name for board in boards for m in board.models if metric in m.scores})
        raise StageLabError(
            f"no model '{against}' with a {metric} to test against; choose from: {', '.join(names)}"
        )
    for board in lacking:
        log.warning(
            "%s has no model '%s' with a %s, so its tests are against its best, %s",
            *(board.gold.title, against, metric, board.reference),
        )
    return boards


def find_model(models: Sequence[Model], wanted: str) -> Model | None:
    """By its name, a run id, or the path of its file, run folder or model folder."""
    for model in models:
        if wanted in (model.name, *(entry.source for entry in model.entries)):
            return model
    path = Path(wanted).expanduser().resolve()
    folder = path.parent if path.name in ("model", "prediction.csv") else path
    run_id = None
    with suppress(OSError, ValueError, KeyError, TypeError):
        run_id = read_json(folder / "run.json")["run_id"]
    files = (path, folder / "prediction.csv")
    for model in models:
        if any(e.source == run_id or Path(e.source).resolve() in files for e in model.entries):
            return model
    return None


def board_of(
    entries: Sequence[Entry], metric: str, against: str | None, chosen: Sequence[str] = ()
) -> Board:
    """`chosen` names the models to keep, if not all."""
    gold = entries[0].gold
    ordered = sorted(entries, key=lambda entry: (len(entry.seed), entry.seed))
    seeds = map_reduce((e for e in ordered if not chosen or e.name in chosen), lambda e: e.name)
    models = list(map(model_of, seeds.values()))
    # The span metrics can be gamed, so they never stand without the baselines.
    has_spans = metric in SPAN_METRICS or any("chrf" in model.scores for model in models)
    for name in BASELINES:
        is_asked_for = name in (*chosen, against)
        if name not in seeds and (has_spans or is_asked_for):
            own = [entry for entry in entries if entry.name == name] or [_baseline(name, gold)]
            models.append(replace(model_of(own), added=not is_asked_for))

    sign = sign_of(metric)
    models.sort(key=lambda m: (sign * m.scores.get(metric, sign * np.inf), m.name))
    if not (ranked := [model for model in models if metric in model.scores]):
        raise StageLabError(f"{gold.title} has no spans, so no {metric}; choose another --metric")
    given = [model for model in models if not model.added]
    given.sort(key=lambda model: chosen.index(model.name) if model.name in chosen else len(chosen))
    wanted = None if against is None else find_model(ranked, against)
    reference = wanted or next((model for model in ranked if not model.added), ranked[0])
    asked = (against, None) if wanted else (None, against)
    board = Board(gold, metric, models, reference.name, given, *asked)
    if board.topics > 1:
        _add_statistics(models, reference, metric)
    return board


def _baseline(name: str, gold: Gold) -> Entry:
    [(commonest, _)] = Counter(e.annotation.count for e in gold.examples).most_common(1)
    count = 2 if name == "halves" else gold.commonest_count or commonest
    answers = [equal_parts(example.sentence, count) for example in gold.examples]
    return Entry(name, "0", "computed", gold, answers)


def model_of(entries: list[Entry]) -> Model:
    name, gold, examples = entries[0].name, entries[0].gold, entries[0].gold.examples
    sums = [tally(examples, entry.predicted) for entry in entries]
    scores = [score(examples, e.predicted, own) for e, own in zip(entries, sums, strict=True)]
    figures = published(name, gold.protocol) if gold.official else {}
    return Model(name, entries, scores, np.mean(sums, axis=0), figures)


def paired_tests(models: Sequence[Model], reference: Model, metric: str) -> dict[str, Difference]:
    """Added baselines are corrected apart, so that showing them changes no other model's p."""
    rivals = [model for model in models if model is not reference and metric in model.scores]
    found: dict[str, Difference] = {}
    for added in (False, True):
        family = {model.name: model.tally for model in rivals if model.added == added}
        tested = intervals.differences(list(family.values()), reference.tally, metric)
        found.update(zip(family, tested, strict=True))
    return found


def _add_statistics(models: Sequence[Model], reference: Model, metric: str) -> None:
    tests = paired_tests(models, reference, metric)
    sums = intervals.resample(np.stack([model.tally for model in models], axis=1))
    for number, model in enumerate(models):
        model.difference = tests.get(model.name)
        resampled = metrics_of(sums[:, number])
        model.intervals = {name: intervals.interval(resampled[name]) for name in model.scores}
