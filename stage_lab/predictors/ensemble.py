"""The weighted mean of several models' beliefs, each trusted as far as it has earned."""

import copy
import logging
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field

from stage_lab.errors import StageLabError
from stage_lab.files import read_json, write_json
from stage_lab.monitor import SILENT, Monitor
from stage_lab.predictors import stacking
from stage_lab.predictors.base import SAVED_MODELS, Predictor
from stage_lab.predictors.beliefs import Beliefs, ProbabilisticPredictor, beliefs_of, mix
from stage_lab.predictors.decoder import Decoder
from stage_lab.support.text.words import word_indices
from stage_lab.types import Annotation, Example, Sentence

log = logging.getLogger(__name__)

TRUST = "trust.json"


@dataclass
class Ensemble(ProbabilisticPredictor):
    """A member is the folder of a saved model, which stays as it is, or a predictor to train.

    It gives spans if any member does, and saves a copy of every member.
    """

    members: list[Any] = field(default_factory=list, metadata=SAVED_MODELS)
    weights: list[float] | None = None
    decoder: dict[str, float] = field(default_factory=dict)
    folds: Annotated[int, Field(ge=2)] = 3

    def __post_init__(self) -> None:
        # A run gives each predictor under its name, as in `{"rules": RuleParser()}`.
        given = [one for m in self.members for one in (m.values() if isinstance(m, dict) else [m])]
        # Only the settings of a predictor count, and what it has learnt may not allow a copy.
        self.members = [replace(one) if isinstance(one, Predictor) else one for one in given]

    def settings(self) -> dict[str, Any]:
        """The settings of a trained member are in its own manifest."""
        names = [type(m).__name__ if isinstance(m, Predictor) else str(m) for m in self.members]
        return super().settings() | {"members": names}

    def keep_out(self, sentences: Sequence[Sentence]) -> None:
        for member in self.members:
            if isinstance(member, Predictor):
                member.keep_out(sentences)

    def fit(self, examples: Sequence[Example], monitor: Monitor = SILENT) -> Self:
        if not self.members:
            raise StageLabError("an ensemble needs members; add 'model.members=[rules,DIR,...]'")
        if self.weights and (len(self.weights) != len(self.members) or min(self.weights) <= 0):
            raise StageLabError("model.weights: give one weight above 0 for each member")
        Decoder.of(self.decoder)  # Refuses a mistyped threshold before the training.
        self.members_ = [
            copy.deepcopy(member).fit(examples, monitor.under(f"member{number}/"))
            if isinstance(member, Predictor)
            else Predictor.load(member)
            for number, member in enumerate(self.members)
        ]
        answers = [member.predict([examples[0].sentence])[0] for member in self.members_]
        self.gives_spans_ = any(answer.spans is not None for answer in answers)
        self._learn_trust(examples, [not answer.count_probabilities for answer in answers])
        for number, weight in enumerate(self.weights_):
            monitor.metric(f"member{number}/weight", weight)
        return self

    def _learn_trust(self, examples: Sequence[Example], only_answers: Sequence[bool]) -> None:
        members = list(zip(self.members, self.members_, only_answers, strict=True))
        new_to_all = rows = [example for example in examples if example.source_id is None]
        for given, fitted, _ in members:
            if not isinstance(given, Predictor):
                new_to_all = fitted.unseen(new_to_all)
        weighs = not self.weights and len(new_to_all) >= stacking.FEWEST_ROWS
        tables, chances = [], []
        for given, fitted, needs_table in members:
            own: stacking.Chances = {}
            if (weighs or needs_table) and isinstance(given, Predictor):
                own = stacking.cross_validated(given, examples, self.folds)
            elif weighs or needs_table:
                own = stacking.chances_on_unseen(fitted, rows)
            table = stacking.answer_table(own) if needs_table else None
            tables.append(table)
            chances.append({row: c @ table for row, c in own.items()} if table else own)
        self.tables_: list[stacking.Table | None] | None = tables
        learnt = stacking.weights(chances) if weighs else None
        self.weights_ = self.weights or learnt or [1 / len(tables)] * len(tables)
        if not self.weights and not learnt and len(tables) > 1:
            log.warning(
                "the members get equal weights, as too few training sentences are new to all "
                "of them; give model names in place of saved models, or set model.weights"
            )

    def beliefs(self, sentences: Sequence[Sentence]) -> list[Beliefs]:
        by_member = [beliefs_of(member, sentences) for member in self.members_]
        for number, table in enumerate(self.tables_ or ()):
            if table is not None:
                by_member[number] = [replace(b, counts=b.counts @ table) for b in by_member[number]]
        return [mix(parts, self.weights_) for parts in zip(*by_member, strict=True)]

    def predict(self, sentences: Sequence[Sentence]) -> list[Annotation]:
        decoder, beliefs = Decoder.of(self.decoder), self.beliefs(sentences)
        if not self.gives_spans_:
            return decoder.counts_only(beliefs)
        if self.tables_ is not None:
            beliefs = [_with_spans(*pair, decoder) for pair in zip(sentences, beliefs, strict=True)]
        return decoder.decode_all(sentences, beliefs)

    def save_state(self, folder: Path) -> None:
        write_json(folder / "gives_spans.json", self.gives_spans_)
        if self.tables_ is not None:
            write_json(folder / TRUST, {"weights": self.weights_, "tables": self.tables_})
        for number, member in enumerate(self.members_):
            member.save(folder / f"member{number}")

    def load_state(self, folder: Path) -> None:
        self.gives_spans_ = read_json(folder / "gives_spans.json")
        self.members_ = [Predictor.load(folder / f"member{n}") for n in range(len(self.members))]
        # One that was saved without tables keeps its answers: it takes each member at its word.
        self.tables_, self.weights_ = None, self.weights or [1.0] * len(self.members)
        if (folder / TRUST).is_file():
            saved = read_json(folder / TRUST)
            self.weights_, self.tables_ = saved["weights"], saved["tables"]


def _with_spans(sentence: Sentence, beliefs: Beliefs, decoder: Decoder) -> Beliefs:
    """Where no member offers a split, the others may still outvote them: cut into equal parts."""
    if beliefs.pair is not None:
        return beliefs
    words = len(word_indices(sentence))
    part = np.arange(words) * decoder.count(beliefs.counts) // words
    return Beliefs(beliefs.counts, np.ones(words), np.equal.outer(part, part).astype(float))
