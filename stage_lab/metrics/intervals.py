"""How sure a score is. Sentences of one topic resemble each other, so topics are resampled."""

from collections.abc import Iterator, Sequence

import numpy as np

from stage_lab.metrics.spans import chrf, jaccard, statement_sets
from stage_lab.types import Annotation, Example

RESAMPLES = 5000
_BLOCK = 100
_SUMS = 8  # The columns of a tally before those per class.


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
    support, claims, hits = np.split(sums[..., _SUMS:], 3, axis=-1)
    with np.errstate(invalid="ignore"):
        return {
            "mae": absolute / size,
            "mse": squared / size,
            "accuracy": hits.sum(-1) / size,
            "precision": np.nansum(support * hits / claims, -1) / size,
            "recall": hits.sum(-1) / size,
            "f1": np.nansum(support * 2 * hits / (claims + support), -1) / size,
            "chrf": chrfs / with_spans,
            "jaccard": jaccards / with_spans,
            "span_f1": matched / units,
        }


def bootstrap(sums: np.ndarray) -> dict[str, np.ndarray]:
    """Each metric on resampled topics. Tallies of one gold get the same draws, so they pair up."""
    topics = len(sums)
    shares = np.full(topics, 1 / topics)
    draws = (random.multinomial(topics, shares, _BLOCK) for random in _blocks())
    return metrics_of(np.concatenate([weights @ sums for weights in draws]))


def interval(resampled: np.ndarray) -> tuple[float, float]:
    """The central 95%."""
    low, high = np.nanpercentile(resampled, [2.5, 97.5])
    return float(low), float(high)


def paired_p(first: np.ndarray, second: np.ndarray, metric: str) -> float:
    """A two-sided permutation test, in which the two models swap their answers topic by topic."""

    def gap(moved: np.ndarray) -> np.ndarray:
        return abs(
            metrics_of(first.sum(0) + moved)[metric] - metrics_of(second.sum(0) - moved)[metric]
        )

    change = second - first
    swaps = (random.randint(2, size=(_BLOCK, len(first))) for random in _blocks())
    gaps = gap(np.concatenate([swapped @ change for swapped in swaps]))
    observed = gap(np.zeros(first.shape[1]))
    return float((1 + (gaps >= observed - 1e-12).sum()) / (1 + RESAMPLES))


def holm(p_values: Sequence[float]) -> list[float]:
    """The p-values, raised for being one of several tests."""
    order = np.argsort(p_values)
    raised = np.maximum.accumulate(np.sort(p_values) * np.arange(len(order), 0, -1)).clip(max=1)
    return list(map(float, raised[np.argsort(order)]))


def _blocks() -> Iterator[np.random.RandomState]:
    """One seeded source per block of resamples. RandomState never changes between releases."""
    random = np.random.RandomState(0)
    for _ in range(RESAMPLES // _BLOCK):
        yield random
