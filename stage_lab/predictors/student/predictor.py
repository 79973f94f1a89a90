"""`model=student`. Prediction needs neither torch nor a parser."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from pydantic import NonNegativeInt, PositiveInt

from stage_lab.errors import StageLabError
from stage_lab.monitor import SILENT, Monitor
from stage_lab.predictors.base import SAVED_MODELS
from stage_lab.predictors.beliefs import (
    Beliefs,
    ProbabilisticPredictor,
    from_example,
    mix_steps,
    sigmoid,
    summed_counts,
)
from stage_lab.predictors.decoder import Decoder, equal_length_batches
from stage_lab.predictors.neural.onnx_runtime import OnnxNetwork
from stage_lab.predictors.neural.options import Training
from stage_lab.predictors.student.made_up_words import with_made_up_words
from stage_lab.predictors.student.vocabulary import Encoded, Vocabulary
from stage_lab.support.signatures import Share, checked
from stage_lab.support.text.words import letters
from stage_lab.types import Annotation, Example, Sentence

TRAINING = {
    "epochs": 10,
    "batch_size": 64,
    "learning_rate": 6e-3,
    "weight_decay": 0.01,
    "schedule": "linear",
    "validation_share": 0.0,
}
DECODER = {"multiple_threshold": 0.45, "member_threshold": 0.4, "overlap_threshold": 0.7, "beam": 8}


@dataclass
class Student(ProbabilisticPredictor):
    """Learns the saved `teacher`'s probabilities on `unlabelled` text, and the gold rows.

    It also learns `composed_rows`, made from both.
    """

    teacher: str | None = field(default=None, metadata=SAVED_MODELS)
    unlabelled: list[str] = field(default_factory=lambda: ["klexikon", "deplain", "everyday"])
    short_sentences: NonNegativeInt = 80_000
    long_sentences: NonNegativeInt = 25_000
    gold_repeats: NonNegativeInt = 2
    composed_rows: NonNegativeInt = 36_000
    pipeline: str = "de_core_news_md"
    encoder: str = "deepset/gbert-base"
    width: PositiveInt = 64
    training: dict[str, Any] = field(default_factory=TRAINING.copy)
    int8: bool = True
    class_shares: list[Share] = field(default_factory=lambda: [0.5, 0.5, 0.5])
    decoder: dict[str, float] = field(default_factory=DECODER.copy)
    device: str = "auto"
    seed: int = 0

    def fit(self, examples: Sequence[Example], monitor: Monitor = SILENT) -> Self:
        from stage_lab.augment import unlabelled
        from stage_lab.augment.composed import compose
        from stage_lab.predictors.student.distillation import distil
        from stage_lab.predictors.student.lessons import confidently_taught, teacher_beliefs

        if not self.teacher:
            raise StageLabError(
                "a student needs a teacher; train model=best, then add model.teacher=DIR or RUN_ID"
            )
        Decoder.of(self.decoder)  # Refuses a mistyped threshold before the training.
        training = Training(**checked(Training, self.training, "model.training."))
        labelled = [example.sentence for example in examples]
        text = unlabelled.load(self.unlabelled, [*labelled, *self.kept_out_])
        text = unlabelled.draw(text, self.short_sentences, self.long_sentences)
        monitor.metric("unlabelled_sentences", len(text))
        taught, gold = teacher_beliefs(Path(self.teacher), text), [*examples] * self.gold_repeats
        composed = []
        if self.composed_rows:
            parents = [*examples, *confidently_taught(text, taught)]
            composed = compose(parents, self.composed_rows, self.pipeline, self.seed)
        kept_out = {letters(sentence.phrase) for sentence in self.kept_out_}
        composed = [row for row in composed if letters(row.sentence.phrase) not in kept_out]
        self.vocabulary_, self.network_ = distil(
            [*text, *(row.sentence for row in gold)],
            [*taught, *map(from_example, gold)],
            with_made_up_words(composed, self.seed),
            encoder=self.encoder,
            width=self.width,
            training=training,
            int8=self.int8,
            device=self.device,
            seed=self.seed,
            monitor=monitor,
        )
        return self

    def beliefs(self, sentences: Sequence[Sentence]) -> list[Beliefs]:
        encoded = self.vocabulary_.encode(sentences)
        results = {
            row: batch.row(index, len(encoded.words[row]))
            for rows, batch in self._batches(encoded)
            for index, row in enumerate(rows)
        }
        return [results[row] for row in range(len(sentences))]

    def predict(self, sentences: Sequence[Sentence]) -> list[Annotation]:
        decoder, encoded = Decoder.of(self.decoder), self.vocabulary_.encode(sentences)
        results: dict[int, Annotation] = {}
        for rows, batch in self._batches(encoded):
            words = [encoded.words[row] for row in rows]
            results.update(zip(rows, decoder.decode_batch(words, batch), strict=True))
        return [results[row] for row in range(len(sentences))]

    def save_state(self, folder: Path) -> None:
        self.vocabulary_.save(folder)
        self.network_.save(folder)

    def load_state(self, folder: Path) -> None:
        self.vocabulary_, self.network_ = Vocabulary.load(folder), OnnxNetwork.load(folder)

    def _batches(self, encoded: Encoded) -> Iterator[tuple[list[int], Beliefs]]:
        for rows in equal_length_batches(map(len, encoded.words)):
            logits = self.network_(encoded.inputs(rows))
            batch = Beliefs.of_logits(logits)
            if "opening" in logits:  # Students of format 1 have only the classes.
                summed = summed_counts(sigmoid(logits["opening"]))
                batch = replace(batch, counts=mix_steps(summed, batch.counts, self.class_shares))
            yield rows, batch
