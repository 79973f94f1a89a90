"""KlarTextCoders' span model: each token gets its statement's number (their §5.2)."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
from scipy.optimize import linear_sum_assignment

from stage_lab.backends.dependency import parse
from stage_lab.backends.huggingface import model_version
from stage_lab.errors import StageLabError
from stage_lab.monitor import SILENT, Monitor
from stage_lab.predictors.base import SAVED_MODELS
from stage_lab.predictors.beliefs import MAX_COUNT
from stage_lab.predictors.bert_pos import N_TAGS, BertPos, pos_vector
from stage_lab.predictors.neural.predictor import NeuralPredictor
from stage_lab.predictors.neural.subwords import Arrays, Item, Subwords
from stage_lab.types import Annotation, Example, Sentence, Span

if TYPE_CHECKING:
    from stage_lab.predictors.neural.networks import Network


def statement_numbers(spans: Sequence[Span], tokens: Sequence[int]) -> list[int]:
    """For each token the number of the first span that holds it, or 0."""
    ordered = list(enumerate(sorted(spans), 1))
    return [next((number for number, span in ordered if token in span), 0) for token in tokens]


def best_numbering(logits: np.ndarray, count: int) -> np.ndarray:
    """The likeliest label from 0 to `count` for each word, such that every statement has a word."""
    allowed = logits[:, : count + 1]
    labels = allowed.argmax(axis=1)
    regrets = allowed.max(axis=1, keepdims=True) - allowed[:, 1:]
    words, statements = linear_sum_assignment(regrets)
    labels[words] = statements + 1
    return np.asarray(labels)


@dataclass
class BertPosSpans(NeuralPredictor):
    """The count comes from a `BertPos`, and a copy of its encoder learns the token labels."""

    training: dict[str, Any] = field(default_factory=lambda: {"epochs": 5})
    pipeline: str = "de_core_news_lg"
    use_pos: bool = True
    count_model: str | None = field(default=None, metadata=SAVED_MODELS)
    count_training: dict[str, Any] = field(default_factory=dict)

    stopping_metric: ClassVar[str] = "jaccard"

    def fit(self, examples: Sequence[Example], monitor: Monitor = SILENT) -> Self:
        if self.count_model:
            self.counter_ = BertPos.load(self.count_model)
            if self.counter_.is_int8:
                raise StageLabError(
                    f"{self.count_model}: int8 cannot be trained; give the original"
                )
        else:
            shared = {setting.name: getattr(self, setting.name) for setting in fields(BertPos)}
            shared["training"] = self.count_training
            self.counter_ = BertPos(**shared)
            self.counter_.keep_out(self.kept_out_)
            self.counter_.fit(examples, monitor.under("count_model/"))
        return super().fit(examples, monitor)

    def initial_encoder(self, monitor: Monitor) -> tuple[Subwords, Any]:
        return self.counter_.subwords_, copy.deepcopy(self.counter_.network_.encoder)

    def build_network(self, encoder: Any) -> "Network":
        from stage_lab.predictors.neural.networks import LabelNetwork

        return LabelNetwork(encoder, MAX_COUNT + 1, per_word=True, n_tags=N_TAGS * self.use_pos)

    def network_settings(self) -> object:
        counter = model_version(self.count_model) if self.count_model else self.count_training
        return [self.pipeline, self.use_pos, counter]

    def encode(self, sentences: Sequence[Sentence]) -> list[Item]:
        items = super().encode(sentences)
        if self.use_pos:
            for item, tree in zip(items, parse(sentences, self.pipeline), strict=True):
                tags = [tree.main_words[token].pos for token in item.words] or ["X"]
                item.inputs["pos"] = np.stack([pos_vector([tag]) for tag in tags])
        return items

    def targets(self, examples: Sequence[Example], items: Sequence[Item]) -> list[Arrays | None]:
        # Only sentences with several statements have spans to learn from.
        return [
            {"label": np.array(statement_numbers(spans, item.words)).clip(max=MAX_COUNT)}
            if (spans := example.training_spans) and item.words
            else None
            for example, item in zip(examples, items, strict=True)
        ]

    def predict(self, sentences: Sequence[Sentence]) -> list[Annotation]:
        counted = self.counter_.predict(sentences)
        predictions = [replace(prediction, count=1, spans=()) for prediction in counted]
        several = [index for index, prediction in enumerate(counted) if prediction.count > 1]
        tagged = self.logits(self.encode([sentences[index] for index in several]))
        for index, (words, logits) in zip(several, tagged, strict=True):
            if (count := min(counted[index].count, len(words))) > 1:
                labels = best_numbering(logits["label"][: len(words)], count)
                spans = [np.array(words)[labels == n].tolist() for n in range(1, count + 1)]
                ordered = tuple(sorted(map(tuple, spans)))
                predictions[index] = replace(counted[index], count=count, spans=ordered)
        return predictions

    def save_state(self, folder: Path) -> None:
        super().save_state(folder)
        self.counter_.save(folder / "count_model")

    def load_state(self, folder: Path) -> None:
        super().load_state(folder)
        self.counter_ = BertPos.load(folder / "count_model")
