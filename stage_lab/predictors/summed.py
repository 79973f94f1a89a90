"""`model=sum`: the count as a sum of the statements that the parse offers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from pydantic import PositiveInt

from stage_lab.backends.dependency import parse
from stage_lab.errors import StageLabError
from stage_lab.monitor import SILENT, Monitor
from stage_lab.predictors.base import SAVED_MODELS, Predictor
from stage_lab.predictors.beliefs import (
    Beliefs,
    ProbabilisticPredictor,
    beliefs_of,
    from_example,
    mix_steps,
    resized,
    softmax,
    summed_counts,
)
from stage_lab.predictors.decoder import Decoder
from stage_lab.predictors.light.bag_network import BagNetwork, Case
from stage_lab.predictors.light.features import SentenceFeatures
from stage_lab.support.signatures import Share
from stage_lab.types import Annotation, Example, Sentence

MAX_FEATURES = 6000


@dataclass
class Sum(ProbabilisticPredictor):
    """Learns each word's probability of opening a further statement, from the counts alone.

    A saved `partner` gives the spans, and has a say in the first steps of the count: by
    `partner_shares[0]` in whether there is a second statement, by `[1]` in a third, and so on.
    """

    pipeline: str = "de_core_news_md"
    width: PositiveInt = 64
    epochs: PositiveInt = 8
    partner: str | None = field(default=None, metadata=SAVED_MODELS)
    partner_shares: list[Share] = field(default_factory=lambda: [0.8, 0.6, 0.3])
    decoder: dict[str, float] = field(default_factory=lambda: {"multiple_threshold": 0.4})
    seed: int = 0

    def fit(self, examples: Sequence[Example], monitor: Monitor = SILENT) -> Self:
        from stage_lab.predictors.light.bag_training import train_bag_network

        Decoder.of(self.decoder)  # Refuses a mistyped threshold before the training.
        self.partner_ = Predictor.load(self.partner) if self.partner else None
        if self.partner_ and beliefs_of(self.partner_, [Sentence("", ("Ja.",))])[0].pair is None:
            raise StageLabError(
                f"model.partner: {self.partner} gives no probabilities of spans; "
                "use a model such as student or best"
            )
        cases = self._cases([example.sentence for example in examples])
        rows = [(c, from_example(e).counts) for c, e in zip(cases, examples, strict=True) if c]
        self.network_ = train_bag_network(
            [case for case, _ in rows],
            [resized(counts, len(case) + 1) for case, counts in rows],
            n_classes=None,
            max_features=MAX_FEATURES,
            width=self.width,
            epochs=self.epochs,
            seed=self.seed,
        )
        return self

    def beliefs(self, sentences: Sequence[Sentence]) -> list[Beliefs]:
        own = [
            summed_counts(softmax(self.network_.logits_per_bag(case))[:, 1])
            for case in self._cases(sentences)
        ]
        if not self.partner_:
            return list(map(Beliefs, own))
        return [
            Beliefs(mix_steps(counts, other.counts, self.partner_shares), other.member, other.pair)
            for counts, other in zip(own, beliefs_of(self.partner_, sentences), strict=True)
        ]

    def predict(self, sentences: Sequence[Sentence]) -> list[Annotation]:
        decoder, beliefs = Decoder.of(self.decoder), self.beliefs(sentences)
        if not self.partner_:
            return decoder.counts_only(beliefs)
        return decoder.decode_all(sentences, beliefs)

    def save_state(self, folder: Path) -> None:
        self.network_.save(folder, "votes")
        if self.partner_:
            self.partner_.save(folder / "partner")

    def load_state(self, folder: Path) -> None:
        self.network_ = BagNetwork.load(folder, "votes")
        self.partner_ = Predictor.load(folder / "partner") if self.partner else None

    def _cases(self, sentences: Sequence[Sentence]) -> Iterator[Case]:
        for seen in map(SentenceFeatures, sentences, parse(sentences, self.pipeline)):
            yield seen.vote_bags()
