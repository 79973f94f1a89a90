"""What the paired test says, in words. Every format takes them from here."""

from collections.abc import Sequence

from stage_lab.lab.comparison.leaderboard import Board
from stage_lab.metrics.intervals import ALPHA, Difference

MOST_NAMED = 4


def verdict(board: Board) -> str:
    """Whether the leader's lead is real. It names what was tested, and what could not be."""
    metric, place = board.metric, board.gold.protocol or board.gold.title
    untested = [model.name for model in board.given if metric not in model.scores]
    give = "gives" if len(untested) == 1 else "give"
    if len(untested) == len(board.given):
        baselines = listed([model.name for model in board.models if model.added])
        return (
            f"On {place}, {listed(untested)} {give} no spans, so there is no {metric} to test. "
            f"The rows {baselines} are baselines that compare adds."
        )
    left_out = f" {listed(untested)} {give} no spans, and took no part." if untested else ""
    return f"On {place}, {_lead(board)}{left_out}"


def _lead(board: Board) -> str:
    best, reference, metric = board.models[0], board.reference_model, board.metric
    seeds = f", the mean of {len(best.entries)} seeds" if len(best.entries) > 1 else ""
    score = f"{metric} ({best.scores[metric]:.3f}{seeds})"
    if sum(metric in model.scores for model in board.models) == 1:
        return f"{best.label} is the only model with a score in {score}, so there is no test."
    opening = f"{best.label} has the best {score}"
    pairs = [(m, m) for m in board.models[1:]] if reference is best else [(reference, best)]
    tests = {rival.label: model.difference for rival, model in pairs if model.difference}
    if not any(test.bounded for test in tests.values()):
        topics = "1 topic is" if board.topics == 1 else f"{board.topics} topics are"
        return f"{opening}, but {topics} too few to tell whether a lead is real."
    if tied := [name for name, test in tests.items() if not test.real]:
        return f"{opening}, but is tied with {listed(tied)}: a gap this small may be chance."
    p = p_text(max(test.p_holm for test in tests.values()))
    bound = f"p {p}" if p.startswith("<") else f"p = {p}{' or less' if len(tests) > 1 else ''}"
    return f"{opening}, and its lead over {listed(list(tests))} is real ({bound})."


def difference_text(difference: Difference) -> str:
    figures = (difference.value, *difference.interval)
    value, low, high = (f"{x:+.{_digits(x, 0)}f}" if x else "0.000" for x in figures)
    return f"{value} [{low}, {high}]" if difference.bounded else value


def p_text(p: float) -> str:
    return "<0.001" if p < 0.001 else f"{p:.{_digits(p, ALPHA)}f}"


def _digits(value: float, boundary: float) -> int:
    """Three, or as many as show on which side of the boundary the value lies."""
    return next((digits for digits in range(3, 13) if round(value, digits) != boundary), 3)


def listed(names: Sequence[str], conjunction: str = "and") -> str:
    if len(names) > MOST_NAMED:
        names = [*names[: MOST_NAMED - 1], f"{len(names) - MOST_NAMED + 1} more"]
    return f" {conjunction} ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
