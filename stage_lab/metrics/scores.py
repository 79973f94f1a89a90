"""The task's metrics over a set of sentences."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from stage_lab.errors import StageLabError
from stage_lab.metrics.spans import chrf, jaccard, statement_sets
from stage_lab.types import Annotation, Example

METRICS = ("mae", "mse", "accuracy", "precision", "recall", "f1", "chrf", "jaccard", "span_f1")
LOWER_IS_BETTER = frozenset({"mae", "mse"})


@dataclass(frozen=True)
class ClassScore:
    count: int
    precision: float
    recall: float
    f1: float
    support: int


def score(gold: Sequence[Example], predicted: Sequence[Annotation]) -> dict[str, float]:
    """All metrics. The span metrics are absent where either side has only counts."""
    errors = [p.count - g.annotation.count for g, p in zip(gold, predicted, strict=True)]
    classes = class_scores(gold, predicted)
    supports = [c.support for c in classes]
    scores = {
        "mae": fmean(abs(error) for error in errors),
        "mse": fmean(error**2 for error in errors),
        "accuracy": fmean(error == 0 for error in errors),
        "precision": fmean([c.precision for c in classes], supports),
        "recall": fmean([c.recall for c in classes], supports),
        "f1": fmean([c.f1 for c in classes], supports),
    }
    if any(p.spans is not None for p in predicted) and any(g.annotation.spans for g in gold):
        scores |= _span_scores(gold, predicted)
    return scores


def class_scores(gold: Sequence[Example], predicted: Sequence[Annotation]) -> list[ClassScore]:
    supports = Counter(g.annotation.count for g in gold)
    claims = Counter(p.count for p in predicted)
    hits = Counter(
        p.count for g, p in zip(gold, predicted, strict=True) if p.count == g.annotation.count
    )
    return [
        ClassScore(
            count,
            precision=hits[count] / max(claims[count], 1),
            recall=hits[count] / support,
            f1=2 * hits[count] / (claims[count] + support),
            support=support,
        )
        for count, support in sorted(supports.items())
    ]


def _span_scores(gold: Sequence[Example], predicted: Sequence[Annotation]) -> dict[str, float]:
    chrfs, jaccards = [], []
    matched = total = 0
    for example, prediction in zip(gold, predicted, strict=True):
        if gold_spans := example.annotation.spans:
            spans = prediction.spans if prediction.count > 1 else None
            chrfs.append(chrf(gold_spans, spans) if spans else 0.0)
            jaccards.append(jaccard(gold_spans, spans) if spans else 0.0)
        size = len(example.sentence.tokens)
        wanted, given = statement_sets(example.annotation, size), statement_sets(prediction, size)
        matched += (wanted & given).total()
        total += wanted.total() + given.total()
    return {"chrf": fmean(chrfs), "jaccard": fmean(jaccards), "span_f1": 2 * matched / total}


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
