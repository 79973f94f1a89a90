"""How sure a score is. Sentences of one topic resemble each other, so topics are resampled."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from stage_lab.metrics.scores import metrics_of

RESAMPLES = 5000
ALPHA = 0.05
# With fewer, a bootstrap interval looks sure where nothing is known.
FEWEST_TOPICS = 5
_BLOCK = 100
# The column of a tally that a metric is a mean over, where that is not the number of sentences.
_UNITS = {"chrf": 3, "jaccard": 3}


@dataclass(frozen=True)
class Difference:
    """A model's score minus that of the reference.

    The interval holds 0 exactly if the difference is not `real`. It is infinite where there are
    too few topics for any difference to be real.
    """

    value: float
    interval: tuple[float, float]
    p: float
    p_holm: float

    @property
    def real(self) -> bool:
        return self.p_holm < ALPHA

    @property
    def bounded(self) -> bool:
        return bool(np.isfinite(self.interval).all())


def resample(rows: np.ndarray) -> np.ndarray:
    """The sum of `rows` in each bootstrap draw. The draws depend only on their number."""
    shares = np.full(len(rows), 1 / len(rows))
    random = np.random.RandomState(0)  # Unlike default_rng, it never changes between releases.
    draws = (random.multinomial(len(rows), shares, _BLOCK) for _ in range(RESAMPLES // _BLOCK))
    return np.concatenate([np.tensordot(weights, rows, 1) for weights in draws])


def interval(resampled: np.ndarray) -> tuple[float, float]:
    """The central 95%."""
    low, high = np.nanpercentile(resampled, [2.5, 97.5])
    return float(low), float(high)


def means_by_topic(
    values: np.ndarray, topics: Sequence[str]
) -> list[tuple[float, float | None, float | None]]:
    """The mean of each column of sentences, with its interval if there are enough topics."""
    names, topic = np.unique(topics, return_inverse=True)
    if len(names) < FEWEST_TOPICS:
        return [(float(mean), None, None) for mean in values.mean(0)]
    sums = np.zeros((len(names), 1 + values.shape[1]))
    np.add.at(sums, topic, np.column_stack([np.ones(len(values)), values]))
    sizes, *drawn = resample(sums).T
    return [(float(m), *interval(d / sizes)) for m, d in zip(values.mean(0), drawn, strict=True)]


def differences(
    rivals: Sequence[np.ndarray], reference: np.ndarray, metric: str
) -> list[Difference]:
    """Each tally against the reference, by one permutation test with Holm's correction.

    An interval holds the differences that this test does not reject.
    """
    # The smallest p, one over the number of swaps, must survive the correction.
    swaps = max(RESAMPLES, _BLOCK * (len(rivals) // 2))
    tests = [_SwapTest.of(rival, reference, metric, swaps) for rival in rivals]
    corrected = holm([test.p for test in tests])
    # Holm's steps stop at this level: it rejects every p below, and none above.
    level = ALPHA / max(1, sum(p >= ALPHA for p in corrected))
    return [
        Difference(test.observed, test.interval(level), test.p, p)
        for test, p in zip(tests, corrected, strict=True)
    ]


@dataclass(frozen=True)
class _SwapTest:
    """A swap splits the topics in two, and each part shows a difference between the models.

    The swap gives a gap at least as large as the observed one exactly if 0 lies between those two
    differences. Any other supposed difference is tested by putting it in the place of 0.
    """

    observed: float
    lower: np.ndarray
    upper: np.ndarray

    @classmethod
    def of(cls, first: np.ndarray, second: np.ndarray, metric: str, swaps: int) -> "_SwapTest":
        def gap(moved: np.ndarray) -> np.ndarray:
            scores = metrics_of(first.sum(0) + moved), metrics_of(second.sum(0) - moved)
            return scores[0][metric] - scores[1][metric]

        units = first[:, _UNITS.get(metric, 0)]
        change = np.column_stack([second - first, units])
        random = np.random.RandomState(0)
        blocks = (random.randint(2, size=(_BLOCK, len(first))) for _ in range(swaps // _BLOCK))
        moved = np.concatenate([swapped @ change for swapped in blocks])
        observed, gaps = gap(np.zeros(first.shape[1])), gap(moved[:, :-1])
        share = (moved[:, -1] / units.sum()).round(12)
        # Rounded, so that a part in which the models score alike gives exactly 0.
        parts = np.round([observed - gaps, observed + gaps], 12) / 2
        with np.errstate(divide="ignore", invalid="ignore"):
            parts /= [share, 1 - share]
        # A swap of nothing, or of everything, speaks against no difference.
        whole = np.isin(share, (0, 1))
        lower, upper = np.where(whole, -np.inf, parts.min(0)), np.where(whole, np.inf, parts.max(0))
        return cls(float(observed.round(12)), np.sort(lower), np.sort(upper))

    @property
    def p(self) -> float:
        return float((1 + ((self.lower <= 0) & (self.upper >= 0)).sum()) / (1 + len(self.lower)))

    def interval(self, level: float) -> tuple[float, float]:
        """The differences whose p is above `level`."""
        needed = int(level * (1 + len(self.lower)))
        return float(self.lower[needed - 1]), float(self.upper[-needed])


def holm(p_values: Sequence[float]) -> list[float]:
    """The p-values, raised for being one of several tests."""
    order = np.argsort(p_values)
    raised = np.maximum.accumulate(np.sort(p_values) * np.arange(len(order), 0, -1)).clip(max=1)
    return list(map(float, raised[np.argsort(order)]))
