"""The tables of a board that go into a paper."""

import re
from collections.abc import Sequence
from dataclasses import replace

from stage_lab.errors import StageLabError
from stage_lab.lab.comparison.grouping import shortest
from stage_lab.lab.comparison.leaderboard import Board, Model, find_model, model_of, paired_tests
from stage_lab.lab.comparison.report import shown_metrics, unanswered
from stage_lab.lab.comparison.verdict import listed
from stage_lab.lab.display.tables import Cell, Score, Table
from stage_lab.metrics.scores import LOWER_IS_BETTER, NAMES, sign_of

WORSE, BETTER = "†", "‡"


def print_table(board: Board, metrics: Sequence[str] = (), label: str = "") -> Table:
    """The given models, without the baselines that `compare` adds. Each column has its own test."""
    models = board.given
    if not (shown := shown_metrics(board, models, metrics)):
        raise StageLabError(
            f"no model of {board.gold.title} gives spans; add mae or accuracy to --metrics"
        )
    columns = [_tested(models, metric, board.against) for metric in shown]
    swept = sorted({key for model in models for key in model.entries[0].swept})
    rows = [[*_named(model, swept), *cells] for model, *cells in zip(models, *columns, strict=True)]
    headers = [shortest(key, swept) for key in swept]
    headers += [f"{NAMES[name]} {'↓' if name in LOWER_IS_BETTER else '↑'}" for name in shown]
    title = f"Results for {board.gold.title} ({board.size})"
    return Table(title, ["Model", *headers], rows, _notes(board, shown, "column"), label=label)


def _named(model: Model, swept: Sequence[str]) -> list[Cell]:
    """Its name without its settings, and then those, with lists as a person writes them."""
    entry = model.entries[0]
    values = [entry.settings.get(key) for key in swept]
    plain = [
        re.sub(r"[][']", "", value) if value and value[0] == "[" else value for value in values
    ]
    return [model.name.replace("".join(entry.swept.values()), "", 1), *plain]


def kinds_table(board: Board, by: str, label: str = "") -> Table:
    """The board's metric on each kind of sentence. Each row has its own test."""
    rows: list[list[Cell]] = []
    for kind, numbers in board.kinds[by].items():
        gold, models = replace(board.gold, examples=[board.examples[n] for n in numbers]), []
        for model in board.given:
            answers = ((e, [e.predicted[n] for n in numbers]) for e in model.entries)
            models.append(model_of([replace(e, gold=gold, predicted=own) for e, own in answers]))
        cells = _tested(models, board.metric, board.against)
        rows.append([kind.removeprefix(f"{by}: "), len(numbers), *cells])
    columns = [by, "sentences", *(model.name for model in board.given)]
    title = f"{NAMES[board.metric]} by {by} for {board.gold.title}"
    return Table(title, columns, rows, _notes(board, [board.metric], "row"), label=label)


def _tested(models: Sequence[Model], metric: str, against: str | None) -> list[Cell]:
    scores = {model.name: model.scores[metric] for model in models if metric in model.scores}
    if not scores:
        return [None] * len(models)
    sign = sign_of(metric)
    best = min((m for m in models if m.name in scores), key=lambda m: sign * scores[m.name])
    reference = (against and find_model(models, against)) or best
    tests = paired_tests(models, reference, metric) if reference.name in scores else {}

    def cell(model: Model) -> Score:
        test, value = tests.get(model.name), scores[model.name]
        mark = "" if not (test and test.real) else WORSE if sign * test.value > 0 else BETTER
        # Figures that look the same must look equally good.
        is_best = f"{value:.3f}" == f"{scores[best.name]:.3f}"
        return Score(value, model.spread(metric), is_best, mark)

    return [cell(model) if model.name in scores else None for model in models]


def _notes(board: Board, metrics: Sequence[str], line: str) -> list[str]:
    fixed = find_model(board.given, board.against) if board.against else None
    notes = [f"The best of each {line} is in bold."]
    if seeds := sorted({len(model.entries) for model in board.given} - {1}):
        number = listed(list(map(str, seeds)), "or")
        notes.append(f"± gives the mean and standard deviation of {number} seeds.")
    if len(board.given) > 1:
        marks = f"{WORSE} marks a score that is significantly worse than the best"
        if fixed:
            marks = f"{WORSE} is significantly worse than {fixed.name}, and {BETTER} better"
        notes.append(
            f"{marks} (p < 0.05 in a paired permutation test over topics, with Holm's correction "
            f"in each {line})."
        )
    if fixed and not fixed.scores.keys() >= set(metrics):
        notes.append(f"The span scores are not tested, as {fixed.name} has none.")
    if board.missing_reference:
        notes.append(f"{board.missing_reference} has no {board.metric} here to test against.")
    return [" ".join(notes + unanswered(board.given))]
