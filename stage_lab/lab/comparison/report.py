"""Boards as tables."""

from collections.abc import Iterator, Sequence
from statistics import fmean

from stage_lab.errors import require_one_of
from stage_lab.lab.comparison import published
from stage_lab.lab.comparison.leaderboard import Board, Model
from stage_lab.lab.comparison.verdict import difference_text, p_text, verdict
from stage_lab.lab.display.mistakes import beside_gold
from stage_lab.lab.display.tables import Cell, Table
from stage_lab.metrics.scores import METRICS, SPAN_METRICS, UNANSWERED, unanswered_notes

FEW_TOPICS = 20


def ranking(board: Board) -> Table:
    metric = board.metric
    # A span score never stands without the MAE of the same predictions.
    beside = ["mae"] if metric in SPAN_METRICS else []
    rows: list[list[Cell]] = []
    for model in board.models:
        gap = model.difference
        tested = [difference_text(gap), p_text(gap.p_holm)] if gap else [None, None]
        figures = [model.scores.get(name) for name in (metric, *beside)]
        rows.append([model.label, *figures, board.standing(model), *tested])
    notes = [
        f"Differences are to {board.reference}. Result, interval and p come from one paired test, "
        "corrected for the number of models: tied means that the interval holds 0 and p is above "
        "0.05, not that the models are equal."
    ]
    if any(model.added for model in board.models):
        notes.append(
            "Span scores can be gamed, so compare adds two baselines: majority always gives the "
            "commonest count, and halves cuts each sentence in the middle."
        )
    if board.missing_reference:
        notes.append(f"{board.missing_reference} has no {metric} here to test against.")
    if board.topics < FEW_TOPICS:
        notes.append(f"With under {FEW_TOPICS} topics, the test finds only large differences.")
    columns = ["model", metric, *beside, "result", "difference", "p"]
    title = f"{board.gold.title}: {board.size}"
    return Table(title, columns, rows, unanswered(board.models) + notes, verdict(board))


def scores(board: Board, chosen: Sequence[str] = ()) -> Table:
    columns: list[tuple[str, list[Cell]]] = [("model", [model.label for model in board.models])]
    for name in shown_metrics(board, board.models, chosen):
        columns.append((name, [model.scores.get(name) for model in board.models]))
        if any(name in model.published for model in board.models):
            columns.append(("paper", [model.published.get(name) for model in board.models]))
    notes = unanswered(board.models)
    if board.topics > 1:
        bounds = [model.intervals.get(board.metric) for model in board.models]
        texts: list[Cell] = ["[{:.3f}, {:.3f}]".format(*b) if b else None for b in bounds]
        columns.append((f"{board.metric} interval", texts))
        narrow = f" It is too narrow with under {FEW_TOPICS} topics." * (board.topics < FEW_TOPICS)
        notes.append(f"The 95% interval is that of one score alone; an overlap is no tie.{narrow}")
    if any(model.published for model in board.models):
        notes.append("paper: the published figure for that approach, by the metric to its left.")
    for model in board.models:
        if (spread := model.spread(board.metric)) is not None:
            each = ", ".join(f"{run[board.metric]:.3f}" for run in model.seed_scores)
            notes.append(
                f"{model.name} is the mean of {len(model.entries)} seeds: {board.metric} "
                f"{model.scores[board.metric]:.3f} ± {spread:.3f} ({each})."
            )
    headers, cells = zip(*columns, strict=True)
    return Table(f"Scores, {board.gold.title}", headers, list(zip(*cells, strict=True)), notes)


def shown_metrics(board: Board, models: Sequence[Model], chosen: Sequence[str]) -> list[str]:
    wanted = dict.fromkeys(chosen or ["mae", "accuracy", board.metric, *SPAN_METRICS])
    return [name for name in wanted if any(name in model.scores for model in models)]


def unanswered(models: Sequence[Model]) -> list[str]:
    return [note for m in models for note in unanswered_notes(m.name, m.seed_scores)]


def paper_table(boards: Sequence[Board], paper: str) -> Table:
    """A paper's table with our figure beside each of theirs."""
    require_one_of(published.PAPERS, "paper", paper)
    # The corpus sorts first. Other data only stands in for a trial of the recipe.
    first = boards[0].gold
    ours = {
        (model.name, board.gold.protocol): model.scores
        for board in reversed(boards)
        if (board.gold.data, board.gold.official) == (first.data, first.official)
        for model in board.models
    }
    printed = published.PAPERS[paper]
    metrics = [name for name in METRICS if any(name in row.figures for row in printed)]
    extra = ["span_f1"] if "chrf" in metrics else []
    rows, missing = [], []
    for row in printed:
        found = ours.get((row.model or "", row.protocol), {})
        if not found and row.model and first.official:
            found = published.rescored(row.model)
        pairs = [cell for name in metrics for cell in (row.figures.get(name), found.get(name))]
        rows.append([row.label, row.model, *pairs, *(found.get(name) for name in extra)])
        if row.model and row.model != published.THEIRS and not found:
            missing.append(row.model)
    notes = [published.LLM_NOTE for row in printed if row.model == published.THEIRS]
    if missing:
        notes.append(f"No single config of ours among the runs for: {', '.join(missing)}.")
    if not first.official:
        notes.append(f"Not comparable: ours is {first.title}.")
    headers = [f"{name} {whose}" for name in metrics for whose in ("paper", "ours")]
    columns = ["row", "model", *headers, *(f"{name} ours" for name in extra)]
    return Table(published.TITLES[paper], columns, rows, notes, label=f"tab:{paper}")


def score_records(boards: Sequence[Board]) -> list[dict[str, Cell]]:
    """Every figure of every board, one record per model."""
    records = []
    for board in boards:
        for rank, model in enumerate(board.models, 1):
            record: dict[str, Cell] = {
                "board": board.gold.title,
                "rank": rank if board.metric in model.scores else None,
                "model": model.name,
                "seeds": len(model.entries),
            }
            for name in METRICS:
                low, high = model.intervals.get(name, (None, None))
                record[name], record[f"{name}_sd"] = model.scores.get(name), model.spread(name)
                record[f"{name}_low"], record[f"{name}_high"] = low, high
                record[f"{name}_published"] = model.published.get(name)
            if share := fmean(run.get(UNANSWERED, 0) for run in model.seed_scores):
                record[UNANSWERED] = share
            record |= {"tested_metric": board.metric, "against": board.reference}
            gap = model.difference
            bounds = gap.interval if gap and gap.bounded else (None, None)
            tested = (gap.value, *bounds, gap.p, gap.p_holm) if gap else (None,) * 5
            names = ("difference", "difference_low", "difference_high", "p", "p_holm")
            record.update(zip(names, tested, strict=True))
            records.append(record | {"result": board.standing(model), "added": model.added})
    return records


def sentence_records(board: Board) -> Iterator[dict[str, Cell]]:
    """One record per sentence and run."""
    constructions = board.kinds_by_sentence(["construction"])
    for model in board.models:
        for entry in model.entries:
            rows = zip(board.examples, entry.predicted, constructions, strict=True)
            for example, predicted, names in rows:
                yield {
                    "board": board.gold.title,
                    "model": model.name,
                    "seed": entry.seed,
                    "sent-id": example.sentence.id,
                    "topic": example.sentence.topic,
                    **beside_gold(example, predicted),
                    "constructions": ", ".join(names),
                }
