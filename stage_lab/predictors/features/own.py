"""A user's scikit-learn transformer as a feature group."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from stage_lab.errors import StageLabError
from stage_lab.predictors.features.base import FeatureGroup
from stage_lab.support.text.words import PlainText
from stage_lab.types import Sentence


class OwnGroup:
    """The transformer gets plain texts, as scikit-learn's vectorizers expect.

    A subclass of `FeatureGroup` gets sentences, as ours do.
    """

    def __init__(self, transformer: Any) -> None:
        self.transformer = transformer
        self.left_out_: dict[str, str] = {}

    def fit_transform(self, sentences: Sequence[Sentence], y: object = None) -> sparse.csr_matrix:
        matrix = self._matrix(self.transformer.fit_transform(self._inputs(sentences), y), sentences)
        try:
            self.names_ = list(map(str, self.transformer.get_feature_names_out()))
        except AttributeError:  # Names are optional, also for each step of a pipeline.
            self.names_ = [f"{type(self.transformer).__name__}{i}" for i in range(matrix.shape[1])]
        return matrix

    def transform(self, sentences: Sequence[Sentence]) -> sparse.csr_matrix:
        return self._matrix(self.transformer.transform(self._inputs(sentences)), sentences)

    def tools(self) -> list[Any]:
        return []

    def _inputs(self, sentences: Sequence[Sentence]) -> list[Sentence] | list[str]:
        if isinstance(self.transformer, FeatureGroup):
            return list(sentences)
        return [PlainText.of(sentence).text for sentence in sentences]

    def _matrix(self, rows: Any, sentences: Sequence[Sentence]) -> sparse.csr_matrix:
        remedy = "let its transform return one row of numbers for each sentence"
        name = type(self.transformer).__name__
        try:
            rows = rows if sparse.issparse(rows) else np.asarray(rows, dtype=float)
        except (TypeError, ValueError) as error:
            raise StageLabError(f"{name} gave no numbers ({error}); {remedy}") from error
        if rows.ndim != 2 or rows.shape[0] != len(sentences):
            raise StageLabError(
                f"{name} gave the shape {rows.shape} for {len(sentences)} sentences; {remedy}"
            )
        return sparse.csr_matrix(rows, dtype=float)
