"""From the counts of a text's lines to its figures. Intervals resample whole lines."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from stage_lab.metrics.intervals import RESAMPLES, interval
from stage_lab.support.text.words import is_word
from stage_lab.types import Sentence

SHARES = 6


@dataclass
class Line:
    """`counts` has the statements of each sentence, and `different` of each that is no repeat."""

    text: str
    sentences: list[Sentence] = field(default_factory=list)
    counts: list[int] = field(default_factory=list)
    different: dict[str, int] = field(default_factory=dict)
    # The forms and lemmas of all its words, and those of each content word.
    words: set[str] = field(default_factory=set)
    content: set[frozenset[str]] = field(default_factory=set)
    # False if a sentence got no count, so that the line's sum would be too low.
    is_measured: bool = True

    @property
    def statements(self) -> int:
        """Saying a sentence again adds none."""
        return sum(self.different.values())

    def kept_by(self, output: "Line") -> tuple[int, int]:
        """How many of its statements, and of its content words. No line can keep more than all."""
        words = sum(not forms.isdisjoint(output.words) for forms in self.content)
        return min(self.statements, output.statements), words


@dataclass(frozen=True)
class Estimate:
    """A value and its 95% interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class TextStats:
    """`shares[0]` is that of sentences with one statement. The last holds six and more.

    A text without sentences has no mean and no shares.
    """

    name: str
    sentences: int
    mean: Estimate | None
    shares: list[Estimate]


@dataclass(frozen=True)
class Difference:
    """An output beside its source.

    `mean` and `one_statement` are the output's minus the source's, and `p` is that of a permutation
    test on the mean. The two `kept` are shares of the source's statements and content words.
    """

    mean: Estimate | None
    one_statement: Estimate | None
    p: float | None
    statements_kept: Estimate | None
    words_kept: Estimate | None
    lines: int
    empty_lines: int
    lines_without_sentence: int
    shortened_lines: int


def describe(name: str, lines: Sequence[Line]) -> TextStats:
    tally = _tally(lines)
    mean, *shares = _estimates(_per_sentence(_resampled(tally)))
    return TextStats(name, int(tally[:, 1:].sum()), mean, list(filter(None, shares)))


def compare(source: Sequence[Line], output: Sequence[Line]) -> Difference:
    def gaps(sums: np.ndarray) -> np.ndarray:
        before, after = np.split(sums, 2, axis=-1)
        return np.asarray(_per_sentence(after) - _per_sentence(before))

    first, second = _tally(source), _tally(output)
    both = np.hstack([first, second])
    mean, one_statement, *_ = _estimates(gaps(_resampled(both)))
    changes, sizes = np.unique(np.hstack([second, first]) - both, axis=0, return_counts=True)
    swaps = np.random.RandomState(0).binomial(sizes, 0.5, (RESAMPLES, len(sizes)))
    swapped = abs(gaps(both.sum(0) + swaps @ changes)[:, 0])
    p = float((1 + (swapped >= abs(mean.value) - 1e-12).sum()) / (1 + RESAMPLES)) if mean else None

    pairs = list(zip(source, output, strict=True))
    held = np.array([[*a.kept_by(b), a.statements, len(a.content)] for a, b in pairs])
    sums = _resampled(held * [[a.is_measured and b.is_measured] for a, b in pairs])
    with np.errstate(invalid="ignore"):
        statements, words = _estimates(sums[:, :2] / sums[:, 2:])
    versions = [b for a, b in pairs if is_word(a.text)]
    empty = sum(not is_word(line.text) for line in versions)
    filled = [(a, b) for a, b in pairs if a.counts and is_word(b.text) and b.is_measured]
    broken = sum(not b.counts for _, b in filled)
    shortened = sum(0 < b.statements < a.statements for a, b in filled)
    lines = len(versions), empty, broken, shortened
    return Difference(mean, one_statement, p, statements, words, *lines)


def _tally(lines: Sequence[Line]) -> np.ndarray:
    """For each line its statements, and then its sentences of each count."""
    tally = np.zeros((len(lines), 1 + SHARES), dtype=int)
    for row, line in zip(tally, lines, strict=True):
        for count in line.counts:
            row[0] += count
            row[min(max(count, 1), SHARES)] += 1
    return tally


def _per_sentence(sums: np.ndarray) -> np.ndarray:
    """The mean and the shares, along the last axis."""
    with np.errstate(invalid="ignore"):
        return np.asarray(sums / sums[..., 1:].sum(-1, keepdims=True))


def _resampled(rows: np.ndarray) -> np.ndarray:
    """The column sums, then those of each draw."""
    # Few rows differ, so drawing among the different ones keeps a long text cheap.
    kinds, sizes = np.unique(rows, axis=0, return_counts=True)
    draws = np.random.RandomState(0).multinomial(len(rows), sizes / len(rows), RESAMPLES)
    return np.vstack([rows.sum(0), draws @ kinds])


def _estimates(figures: np.ndarray) -> list[Estimate | None]:
    return [
        None if np.isnan(column[0]) else Estimate(float(column[0]), *interval(column[1:]))
        for column in figures.T
    ]
