"""KlarTextCoders' count model: the CLS vector joined to the POS tags present (their §5.1.1)."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from stage_lab.backends.dependency import parse
from stage_lab.metrics.scores import score
from stage_lab.monitor import Monitor
from stage_lab.predictors.beliefs import MAX_COUNT, softmax
from stage_lab.predictors.neural.predictor import NeuralPredictor
from stage_lab.predictors.neural.subwords import Arrays, Item
from stage_lab.types import Annotation, Example, Sentence

if TYPE_CHECKING:
    from stage_lab.predictors.neural.networks import Network

UPOS_TAGS = (
    *("ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM"),
    *("PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X"),
)
N_TAGS = len(UPOS_TAGS)


def pos_vector(tags: Iterable[str]) -> np.ndarray:
    present = set(tags)
    return np.array([tag in present for tag in UPOS_TAGS], dtype=np.float32)


@dataclass
class BertPos(NeuralPredictor):
    pipeline: str = "de_core_news_lg"
    use_pos: bool = True

    def build_network(self, encoder: Any) -> "Network":
        from stage_lab.predictors.neural.networks import LabelNetwork

        return LabelNetwork(encoder, MAX_COUNT, per_word=False, n_tags=N_TAGS * self.use_pos)

    def network_settings(self) -> object:
        return [self.pipeline, self.use_pos]

    def encode(self, sentences: Sequence[Sentence]) -> list[Item]:
        items = super().encode(sentences)
        if self.use_pos:
            for item, tree in zip(items, parse(sentences, self.pipeline), strict=True):
                item.inputs["pos"] = pos_vector(word.pos for word in tree.words)
        return items

    def targets(self, examples: Sequence[Example], items: Sequence[Item]) -> list[Arrays | None]:
        return [{"label": np.array(min(e.annotation.count, MAX_COUNT) - 1)} for e in examples]

    def predict(self, sentences: Sequence[Sentence]) -> list[Annotation]:
        return self._answers(self.encode(sentences))

    def diagnose(self, scored: Sequence[Example], monitor: Monitor) -> None:
        """Score each sentence with another one's tags, to see whether the model heeds them."""
        if not self.use_pos:
            return
        items = self.encode([example.sentence for example in scored])
        own = self._answers(items)
        tags = np.random.default_rng(self.seed).permutation([i.inputs["pos"] for i in items])
        for item, others in zip(items, tags, strict=True):
            item.inputs["pos"] = others
        shuffled = self._answers(items)
        for name, value in score(scored, shuffled).items():
            monitor.metric(f"shuffled_pos_{name}", value)
        changed = sum(a.count != b.count for a, b in zip(own, shuffled, strict=True))
        monitor.metric("shuffled_pos_changed_answers", changed)

    def _answers(self, items: Sequence[Item]) -> list[Annotation]:
        chances = [softmax(logits["label"]) for _, logits in self.logits(items)]
        return [
            Annotation(int(row.argmax()) + 1, count_probabilities=tuple(row.tolist()))
            for row in chances
        ]
