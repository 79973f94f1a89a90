"""StaGE FriGHt's system: tag each statement's head, then expand it along the parse (their §3)."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from stage_lab.backends.dependency import parse
from stage_lab.german.parse import Parse, Word
from stage_lab.metrics.scores import score
from stage_lab.monitor import Monitor
from stage_lab.predictors.neural.predictor import NeuralPredictor
from stage_lab.predictors.neural.subwords import Arrays, Item
from stage_lab.support.text.words import word_indices
from stage_lab.types import Annotation, Example, Sentence, Span

if TYPE_CHECKING:
    from stage_lab.predictors.neural.networks import Network


def span_heads(tree: Parse, spans: Sequence[Span]) -> set[int]:
    """The highest token of each span. Overlapping spans may share one."""

    def height(token: int) -> tuple[bool, int, int]:
        word = tree.main_words[token]
        return word.tag.startswith("$"), tree.depth(word), token

    parsed = ([token for token in span if token in tree.main_words] for span in spans)
    return {min(tokens, key=height) for tokens in parsed if tokens}


def expand_heads(tree: Parse, heads: Collection[int]) -> Annotation:
    """One statement per head, holding the tokens below it that no lower head has taken.

    Expanding from the lowest head up gives each token to the nearest head above it.
    """
    if len(heads) < 2:
        return Annotation(1, ())
    spans = {head: [head] for head in heads}
    for token, word in tree.main_words.items():
        if token not in spans and not _is_left_out(word):
            owner = next((w.token for w in tree.ancestors(word) if w.token in spans), None)
            if owner is not None:
                spans[owner].append(token)
    return Annotation(len(spans), tuple(sorted(tuple(sorted(span)) for span in spans.values())))


def _is_left_out(word: Word) -> bool:
    """Articles, punctuation and coordinating conjunctions."""
    return word.tag in {"ART", "KON"} or word.tag.startswith("$") or word.dep == "cd"


def gold_heads(example: Example, tree: Parse) -> set[int] | None:
    """None where the example has no spans to take them from."""
    if (spans := example.training_spans) is None:
        return None
    return span_heads(tree, spans or [tuple(word_indices(example.sentence))])


@dataclass
class HeadTagger(NeuralPredictor):
    encoder: str = "google-bert/bert-base-multilingual-cased"
    training: dict[str, Any] = field(
        default_factory=lambda: {"epochs": 3, "learning_rate": 5e-5, "schedule": "linear"}
    )
    pipeline: str = "de_core_news_lg"

    stopping_metric: ClassVar[str] = "span_f1"

    def build_network(self, encoder: Any) -> "Network":
        from stage_lab.predictors.neural.networks import LabelNetwork

        return LabelNetwork(encoder, 2, per_word=True)

    def network_settings(self) -> object:
        return self.pipeline

    def targets(self, examples: Sequence[Example], items: Sequence[Item]) -> list[Arrays | None]:
        return [
            {"label": np.array([int(token in heads) for token in item.words])}
            if (heads := gold_heads(example, tree)) and item.words
            else None
            for example, item, tree in zip(examples, items, self._trees(examples), strict=True)
        ]

    def predict(self, sentences: Sequence[Sentence]) -> list[Annotation]:
        trees, tagged = parse(sentences, self.pipeline), self.logits(self.encode(sentences))
        predictions = []
        for tree, (words, logits) in zip(trees, tagged, strict=True):
            [scores] = logits.values()  # Older int8 exports give them another name.
            tags = scores.argmax(axis=-1)
            predictions.append(expand_heads(tree, [t for w, t in enumerate(words) if tags[w]]))
        return predictions

    def diagnose(self, scored: Sequence[Example], monitor: Monitor) -> None:
        """Score the expansion of the gold heads: what a perfect tagger would reach."""
        oracle = [
            expand_heads(tree, gold_heads(example, tree) or ())
            for example, tree in zip(scored, self._trees(scored), strict=True)
        ]
        for name, value in score(scored, oracle).items():
            monitor.metric(f"oracle_{name}", value)

    def _trees(self, examples: Sequence[Example]) -> list[Parse]:
        return parse([example.sentence for example in examples], self.pipeline)
