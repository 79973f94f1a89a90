"""From beliefs to a count and exactly that many spans, for many sentences at once."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from pydantic import PositiveInt

from stage_lab.predictors.beliefs import Beliefs
from stage_lab.support.signatures import Share, checked
from stage_lab.support.text.words import word_indices
from stage_lab.types import Annotation, Sentence, Span

BEAM = 512
SUREST = 1 - 1e-4
WORDS_PER_BATCH = 2048
NO_SPAN = -1


@dataclass(frozen=True)
class Decoder:
    """Thresholds on the probabilities. An `overlap_threshold` of 1 gives disjoint spans."""

    multiple_threshold: Share = 0.5
    member_threshold: Share = 0.5
    overlap_threshold: Share = 0.5
    beam: PositiveInt = BEAM

    @classmethod
    def of(cls, settings: Mapping[str, float]) -> "Decoder":
        return cls(**checked(cls, settings, "model.decoder."))

    def decode_all(
        self, sentences: Sequence[Sentence], beliefs: Sequence[Beliefs]
    ) -> list[Annotation]:
        # Without beliefs about the words there is nothing to split.
        words = [
            [] if own.pair is None else word_indices(sentence)
            for sentence, own in zip(sentences, beliefs, strict=True)
        ]
        results: dict[int, Annotation] = {}
        for rows in equal_length_batches(map(len, words)):
            stacked = Beliefs.stack([beliefs[row] for row in rows])
            results.update(
                zip(rows, self.decode_batch([words[r] for r in rows], stacked), strict=True)
            )
        return [results[row] for row in range(len(words))]

    def decode_batch(self, words: Sequence[Sequence[int]], beliefs: Beliefs) -> list[Annotation]:
        """Sentences with equally many words. Each array of `beliefs` has a row per sentence."""
        counts = self.counts(beliefs.counts).clip(max=max(1, len(words[0])))
        spans: list[tuple[Span, ...]] = [()] * len(words)
        for count in set(counts.tolist()) - {1}:
            assert beliefs.member is not None and beliefs.pair is not None
            rows = np.flatnonzero(counts == count)
            inside = self._spans(beliefs.member[rows], beliefs.pair[rows], count)
            for row, masks in zip(rows.tolist(), inside.tolist(), strict=True):
                spans[row] = tuple(sorted(tuple(itertools.compress(words[row], m)) for m in masks))
        return [
            Annotation(count, own, (), tuple(chances))
            for count, own, chances in zip(
                counts.tolist(), spans, beliefs.counts.tolist(), strict=True
            )
        ]

    def counts_only(self, beliefs: Sequence[Beliefs]) -> list[Annotation]:
        return [
            Annotation(self.count(b.counts), None, (), tuple(b.counts.tolist())) for b in beliefs
        ]

    def count(self, chances: np.ndarray) -> int:
        return int(self.counts(chances))

    def counts(self, chances: np.ndarray) -> np.ndarray:
        """The median, which minimises the absolute error, but with its own threshold for 1."""
        median = (chances.cumsum(-1) < 0.5).sum(-1) + 1
        return np.where(1 - chances[..., 0] <= self.multiple_threshold, 1, np.maximum(median, 2))

    def members(self, chances: np.ndarray, count: int) -> np.ndarray:
        """Whether each word goes into a span. Only those words' pairs are read."""
        ranks = np.argsort(-chances, kind="stable").argsort()
        return np.asarray((chances > self.member_threshold) | (ranks < count))

    def _spans(self, member: np.ndarray, pair: np.ndarray, count: int) -> np.ndarray:
        """Whether each word lies in each span, as sentences by spans by words."""
        pair = pair.clip(1 - SUREST, SUREST)
        chosen = self.members(member, count)
        labels = best_partitions(np.log(pair / (1 - pair)), chosen, count, self.beam)
        own = labels[:, None] == np.arange(count)[:, None]
        # A word also joins each span whose words all want it.
        objections = own.astype(np.float32) @ (pair <= self.overlap_threshold).swapaxes(1, 2)
        inside = own | (chosen[:, None] & (objections == 0))
        # A span with no word to itself would be no statement of its own.
        has_own_word = (inside & (inside.sum(1, keepdims=True) == 1)).any(2)
        return np.where(has_own_word.all(1)[:, None, None], inside, own)


def equal_length_batches(lengths: Iterable[int]) -> Iterator[list[int]]:
    """The positions of the sentences, in groups that need no padding."""
    by_length = defaultdict(list)
    for position, length in enumerate(lengths):
        by_length[length].append(position)
    for length, positions in by_length.items():
        size = max(1, WORDS_PER_BATCH // max(1, length))
        for start in range(0, len(positions), size):
            yield positions[start : start + size]


def best_partitions(
    affinity: np.ndarray, chosen: np.ndarray, count: int, beam: int = BEAM
) -> np.ndarray:
    """For each sentence a label per chosen word, with the most affinity within the groups.

    All `count` labels are used. This is a beam search over the words, so it is exact while the
    partitions fit into the beam: at 512, up to ten words in two groups, or seven in any number.
    """
    sizes = chosen.sum(1)[:, None, None]
    rows = np.arange(len(chosen))[:, None]
    order = np.argsort(~chosen, kind="stable")[:, : sizes.max()]  # The chosen words come first.
    # Sums of such multiples are exact, so that ties fall the same way in any batch.
    affinity = np.round(affinity[rows[..., None], order[..., None], order[:, None]] * 2**20)
    groups = np.arange(count)
    labels = np.zeros((len(rows), 1, order.shape[1]), dtype=np.int16)
    used, totals = np.ones((len(rows), 1), dtype=int), np.zeros((len(rows), 1))
    for word in range(1, order.shape[1]):
        earlier = labels[:, :, None, :word] == groups[:, None]
        gains = earlier.reshape(len(rows), -1, word) @ affinity[:, word, :word, None]
        now_used = np.maximum(used[..., None], groups + 1)
        # Groups open in order, so no partition comes twice, and enough words must be left.
        allowed = (groups <= used[..., None]) & (count - now_used < sizes - word)
        grown = np.where(allowed, totals[..., None] + gains.reshape(allowed.shape), -np.inf)
        # A sentence that has no word left carries its partitions along.
        grown[..., 0] = np.where(word < sizes[:, 0], grown[..., 0], totals)
        grown = grown.reshape(len(rows), -1)
        width = min(beam, np.isfinite(grown).sum(1).max())
        kept = np.sort(np.argsort(-grown, kind="stable")[:, :width])
        parents, choices = np.divmod(kept, count)
        labels, totals, used = (
            labels[rows, parents],
            grown[rows, kept],
            now_used[rows, parents, choices],
        )
        labels[..., word] = choices
    best = np.empty(chosen.shape, dtype=np.int16)
    best[rows, order] = labels[rows[:, 0], totals.argmax(1)]
    return np.where(chosen, best, NO_SPAN)
