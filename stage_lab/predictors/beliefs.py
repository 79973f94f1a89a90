"""Probabilities of the count, of words in spans and of words together, for models that mix."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from stage_lab.predictors.base import Predictor
from stage_lab.support.text.words import word_indices
from stage_lab.types import Annotation, Example, Sentence, Span

MAX_COUNT = 6
"""The last class of the models that choose among classes. Those that add up have no limit."""
LEAST_CHANCE = 1e-9


@dataclass(frozen=True)
class Beliefs:
    """What a model holds about one sentence. Word w is token `word_indices(sentence)[w]`.

    `member[w]` is the probability that w lies in any span, given several statements, and
    `pair[v, w]` that two such words share one. Both are None where a model gives no spans.
    """

    counts: np.ndarray
    member: np.ndarray | None = None
    pair: np.ndarray | None = None

    @classmethod
    def stack(cls, rows: Sequence["Beliefs"]) -> "Beliefs":
        """The beliefs about sentences of one length, as arrays with a row each."""
        counts = _padded([row.counts for row in rows])
        if any(row.pair is None for row in rows):
            return cls(counts)
        return cls(counts, np.array([r.member for r in rows]), np.array([r.pair for r in rows]))

    @classmethod
    def of_logits(cls, logits: Mapping[str, np.ndarray], temperature: float = 1) -> "Beliefs":
        return cls(
            softmax(logits["count"] / temperature),
            sigmoid(logits["member"]),
            sigmoid(logits["pair"]),
        )

    def row(self, index: int, words: int) -> "Beliefs":
        """One sentence of a stack, without its padding."""
        assert self.member is not None and self.pair is not None
        return Beliefs(
            self.counts[index], self.member[index, :words], self.pair[index, :words, :words]
        )


class ProbabilisticPredictor(Predictor):
    """A predictor whose probabilities an ensemble can use in place of its answers."""

    @abstractmethod
    def beliefs(self, sentences: Sequence[Sentence]) -> list[Beliefs]: ...


def summed_counts(votes: np.ndarray) -> np.ndarray:
    """The distribution of 1 plus the sum of independent votes, with chances on the last axis."""
    counts = np.zeros((votes.shape[-1] + 1, *votes.shape[:-1]))
    counts[0] = 1
    for seen, chance in enumerate(np.moveaxis(votes, -1, 0), 1):
        raised = counts[:seen] * chance
        counts[:seen] -= raised
        counts[1 : seen + 1] += raised
    return np.moveaxis(counts, 0, -1)


def mix_steps(summed: np.ndarray, other: np.ndarray, shares: Sequence[float]) -> np.ndarray:
    """Averages the log-odds of "one more statement, given so many", step by step.

    `other` has `shares[0]` of the say in a second statement, `[1]` in a third, and none beyond
    the list. A mean of the probabilities would let a model that stops at three hold the sum down.
    """
    odds, others = _step_odds(summed), _step_odds(other)
    for step, share in enumerate(shares[: min(odds.shape[-1], others.shape[-1])]):
        odds[..., step] += share * (others[..., step] - odds[..., step])
    edge = np.ones_like(summed[..., :1])
    at_least = np.concatenate([edge, sigmoid(odds), 0 * edge], axis=-1).cumprod(-1)
    return np.asarray(at_least[..., :-1] - at_least[..., 1:])


def _step_odds(counts: np.ndarray) -> np.ndarray:
    more = counts[..., :0:-1].cumsum(-1)[..., ::-1]
    return np.asarray(np.log((more + LEAST_CHANCE**2) / (counts[..., :-1] + LEAST_CHANCE)))


def resized(counts: np.ndarray, classes: int) -> np.ndarray:
    """The distribution over so many classes. The last one takes all higher counts."""
    return np.bincount(np.arange(len(counts)).clip(max=classes - 1), counts, classes)


def _padded(distributions: Sequence[np.ndarray]) -> np.ndarray:
    classes = max(map(len, distributions))
    return np.array([d if len(d) == classes else resized(d, classes) for d in distributions])


def span_targets(spans: Sequence[Span], words: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
    """Whether each word lies in any span, and whether each two words share one."""
    inside = np.array([[token in span for span in spans] for token in words], dtype=int)
    inside = inside.reshape(len(words), len(spans))
    return inside.sum(axis=1) > 0, inside @ inside.T > 0


def from_annotation(annotation: Annotation, words: Sequence[int]) -> Beliefs:
    """The beliefs of a model that only gives answers."""
    counts = np.array(annotation.count_probabilities or [0.0] * (annotation.count - 1) + [1.0])
    if not annotation.spans:
        return Beliefs(counts)
    member, pair = span_targets(annotation.spans, words)
    # It has no opinion on the partners of a word that it leaves out.
    return Beliefs(counts, member.astype(float), np.where(np.outer(member, member), pair, 0.5))


def from_example(example: Example) -> Beliefs:
    """The beliefs of a model that knows the labels."""
    spans = example.training_spans or example.spans_if_several
    return from_annotation(replace(example.annotation, spans=spans), word_indices(example.sentence))


def beliefs_of(model: Predictor, sentences: Sequence[Sentence]) -> list[Beliefs]:
    if isinstance(model, ProbabilisticPredictor):
        return model.beliefs(sentences)
    answers = map(from_annotation, model.predict(sentences), map(word_indices, sentences))
    # Saved ensembles depend on this limit.
    return [replace(own, counts=resized(own.counts, MAX_COUNT)) for own in answers]


def mix(parts: Sequence[Beliefs], weights: Sequence[float]) -> Beliefs:
    """The weighted mean. Span beliefs come from the parts that have them."""
    counts = np.average(_padded([part.counts for part in parts]), axis=0, weights=weights)
    spans = [
        (part.member, part.pair, weight)
        for part, weight in zip(parts, weights, strict=True)
        if part.member is not None and weight
    ]
    if not spans:
        return Beliefs(counts)
    members, pairs, span_weights = zip(*spans, strict=True)
    return Beliefs(
        counts,
        np.average(members, axis=0, weights=span_weights),
        np.average(pairs, axis=0, weights=span_weights),
    )


def sigmoid(logits: np.ndarray) -> np.ndarray:
    # scipy.special has these two, but its import would double the start-up time of a check.
    return np.asarray(0.5 + 0.5 * np.tanh(logits.astype(float) / 2))


def softmax(logits: np.ndarray) -> np.ndarray:
    weights = np.exp(logits.astype(float) - logits.max(axis=-1, keepdims=True))
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))
