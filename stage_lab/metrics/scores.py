"""The task's metrics over a set of sentences."""

from collections.abc import Mapping, Sequence

import numpy as np

from stage_lab.errors import StageLabError
from stage_lab.metrics.spans import chrf, jaccard, statement_sets
from stage_lab.types import Annotation, Example

SPAN_METRICS = ("chrf", "jaccard", "span_f1")
NAMES = {
    "mae": "MAE",
    "mse": "MSE",
    "accuracy": "Accuracy",
    "precision": "Precision",
    "recall": "Recall",
    "f1": "F1",
    "chrf": "chrF",
    "jaccard": "Jaccard",
    "span_f1": "Span F1",
}
METRICS = tuple(NAMES)
UNANSWERED = "unanswered"
LOWER_IS_BETTER = frozenset({"mae", "mse"})
PER_CLASS = ("count", "precision", "recall", "f1", "support")
BINS = 10
_SUMS = 8  # The columns of a tally before those per class.


def sign_of(metric: str) -> int:
    """Times a score, this gives a loss."""
    return 1 if metric in LOWER_IS_BETTER else -1


def score(
    gold: Sequence[Example], predicted: Sequence[Annotation], sums: np.ndarray | None = None
) -> dict[str, float]:
    """All metrics. The span metrics are absent where either side has only counts.

    Where sentences got no answer, their share comes with the scores as UNANSWERED.
    `sums` is their tally, if the caller has it already.
    """
    spans = any(p.spans is not None for p in predicted) and any(g.annotation.spans for g in gold)
    scores = metrics_of((tally(gold, predicted) if sums is None else sums).sum(0))
    found = {name: float(scores[name]) for name in METRICS if spans or name not in SPAN_METRICS}
    unanswered = sum(not prediction.answered for prediction in predicted)
    return found | ({UNANSWERED: unanswered / len(predicted)} if unanswered else {})


def unanswered_notes(name: str, runs: Sequence[Mapping[str, float]]) -> list[str]:
    """What must stand beside the scores of these runs, if anything."""
    share = sum(scores.get(UNANSWERED, 0) for scores in runs) / len(runs)
    note = f"{name} left {share:.1%} of the sentences unanswered; they count as one statement."
    return [note] if share else []


def class_scores(gold: Sequence[Example], predicted: Sequence[Annotation]) -> list[dict]:
    counts = sorted({example.annotation.count for example in gold})
    *rates, support = _per_class(tally(gold, predicted).sum(0))
    rows = zip(counts, *(rate.tolist() for rate in rates), map(int, support), strict=True)
    return [dict(zip(PER_CLASS, row, strict=True)) for row in rows]


def tally(gold: Sequence[Example], predicted: Sequence[Annotation]) -> np.ndarray:
    """One row per topic, of sums from which every metric follows. Rows can be added up."""
    topics = {topic: row for row, topic in enumerate(sorted({e.group for e in gold}))}
    counts = sorted({example.annotation.count for example in gold})
    sums = np.zeros((len(topics), _SUMS + 3 * len(counts)))
    for example, given in zip(gold, predicted, strict=True):
        wanted, size = example.annotation, len(example.sentence.tokens)
        error = given.count - wanted.count
        overlaps = (0.0, 0.0)
        if wanted.spans and given.spans and given.count > 1:
            overlaps = chrf(wanted.spans, given.spans), jaccard(wanted.spans, given.spans)
        left, right = statement_sets(wanted, size), statement_sets(given, size)
        sums[topics[example.group]] += [
            *(1, abs(error), error**2, bool(wanted.spans), *overlaps),
            *(2 * (left & right).total(), left.total() + right.total()),
            *(wanted.count == count for count in counts),
            *(given.count == count for count in counts),
            *(wanted.count == given.count == count for count in counts),
        ]
    return sums


def metrics_of(sums: np.ndarray) -> dict[str, np.ndarray]:
    """The metrics of summed rows of a tally, along the last axis."""
    size, absolute, squared, with_spans, chrfs, jaccards, matched, units = np.moveaxis(
        sums[..., :_SUMS], -1, 0
    )
    precision, _, f1, support = _per_class(sums)
    accuracy = sums[..., -support.shape[-1] :].sum(-1) / size
    with np.errstate(invalid="ignore"):
        return {
            "mae": absolute / size,
            "mse": squared / size,
            "accuracy": accuracy,
            "precision": (support * precision).sum(-1) / size,
            "recall": accuracy,  # Weighted by support, the two are the same.
            "f1": (support * f1).sum(-1) / size,
            "chrf": chrfs / with_spans,
            "jaccard": jaccards / with_spans,
            "span_f1": matched / units,
        }


def _per_class(sums: np.ndarray) -> tuple[np.ndarray, ...]:
    """Precision, recall, F1 and support. A rate is 0 where it has nothing to count."""
    support, claims, hits = np.split(sums[..., _SUMS:], 3, axis=-1)
    with np.errstate(invalid="ignore"):
        rates = np.nan_to_num([hits / claims, hits / support, 2 * hits / (claims + support)])
    return *rates, support


def reliability(
    probabilities: Sequence[float], outcomes: Sequence[bool]
) -> tuple[list[tuple[float, float, int]], float]:
    """Each bin's mean probability, share of outcomes and size; the expected calibration error."""
    claimed, happened = np.array(probabilities), np.array(outcomes)
    places = (claimed * BINS).astype(int).clip(0, BINS - 1)
    bins = [
        (float(claimed[inside].mean()), float(happened[inside].mean()), int(inside.sum()))
        for inside in (places == place for place in np.unique(places))
    ]
    return bins, sum(abs(said - seen) * size for said, seen, size in bins) / len(claimed)


def span_warning(gold: Sequence[Example], predicted: Sequence[Annotation]) -> str | None:
    """What would make the span scores of a user's file a surprise."""
    if not any(example.annotation.spans for example in gold):
        return None
    if all(prediction.spans is None for prediction in predicted):
        return "no statement_spans column, or an empty one, so only the counts are scored"
    odd = [
        example.sentence.id
        for example, p in zip(gold, predicted, strict=True)
        if Example(example.sentence, p).has_odd_spans or (p.count > 1 and not p.spans)
    ]
    if not odd:
        return None
    return (
        f"the spans of {len(odd)} rows (first: id {odd[0]}) are missing or do not fit their "
        "sentence or count; they are scored as they stand"
    )


def join_by_id(
    gold: Sequence[Example], predictions: Mapping[str, Annotation], name: str
) -> tuple[list[Example], list[Annotation]]:
    """The gold rows with a count above 0, and the prediction for each from the file `name`."""
    scored = [example for example in gold if example.annotation.count > 0]
    known = {example.sentence.id for example in gold}
    if missing := [e.sentence.id for e in scored if e.sentence.id not in predictions]:
        raise StageLabError(
            f"{name}: no prediction for sent-id {missing[0]} ({len(missing)} missing); "
            "add the rows or check that this is the right gold file"
        )
    if extra := [id for id in predictions if id not in known]:
        raise StageLabError(
            f"{name}: sent-id {extra[0]} is not in the gold ({len(extra)} such); "
            "remove the rows or check that this is the right gold file"
        )
    if not scored:
        raise StageLabError(f"{name}: every gold row has count 0; score against another file")
    return scored, [predictions[example.sentence.id] for example in scored]
