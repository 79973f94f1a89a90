"""What the feature groups share: a vocabulary, min-max scaling and a cache."""

import functools
import inspect
import pickle
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from itertools import compress
from pathlib import Path
from typing import Any, Self, TypeVar

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.feature_extraction import DictVectorizer

from stage_lab import german, rules
from stage_lab.backends import dependency
from stage_lab.backends.analysis import Backend
from stage_lab.backends.dependency import parse
from stage_lab.backends.spacy_pipelines import pipeline_version
from stage_lab.german.parse import Parse
from stage_lab.support.cache import ResultCache, fingerprint, remembered
from stage_lab.support.text import words
from stage_lab.types import Sentence

Features = dict[str, float]
T = TypeVar("T")


class FeatureGroup(TransformerMixin, BaseEstimator, ABC):
    """Turns sentences into a sparse matrix, scaled so that the training rows lie in [0, 1].

    It keeps the features that are non-zero in at least `min_sentences` training sentences.
    """

    min_sentences: int

    @abstractmethod
    def measure(self, sentences: Sequence[Sentence]) -> list[Features]:
        """The unscaled features of each sentence. An absent one is 0."""

    def prepare(self, sentences: Sequence[Sentence]) -> None:
        """Learn what `measure` needs, as JSON values in attributes that end in an underscore."""

    def tools(self) -> list[Backend]:
        """The back ends that the fitted features need, and that may not serve every sentence."""
        return []

    def fit(self, sentences: Sequence[Sentence], y: object = None) -> Self:
        self.fit_transform(sentences)
        return self

    def fit_transform(self, sentences: Sequence[Sentence], y: object = None) -> sparse.csr_matrix:
        def prepared() -> dict[str, Any]:
            self.prepare(sentences)
            return self._basis()

        self.left_out_: dict[str, str] = {}  # Parts whose back end failed, and why.
        self.__dict__.update(self._once(prepared, sentences))
        names, matrix = self._measured(sentences)
        seen = (matrix != 0).getnnz(axis=0)
        self.names_ = list(compress(names, seen >= max(1, self.min_sentences)))
        matrix = self._chosen(names, matrix)
        self.low_ = matrix.min(axis=0).toarray()[0].tolist()
        self.high_ = matrix.max(axis=0).toarray()[0].tolist()
        return self._scale(matrix)

    def transform(self, sentences: Sequence[Sentence]) -> sparse.csr_matrix:
        return self._scale(self._chosen(*self._measured(sentences)))

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        return np.array(self.names_, dtype=object)

    def state(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name.endswith("_")}

    def restore(self, state: dict[str, Any]) -> Self:
        self.__dict__.update({name: value for name, value in state.items() if name.endswith("_")})
        return self

    def _basis(self) -> dict[str, Any]:
        """All that `prepare` and `measure` may depend on."""
        choice = ("min_sentences", "names_", "low_", "high_")
        return {name: value for name, value in vars(self).items() if name not in choice}

    def _once(self, step: Callable[[], T], sentences: Sequence[Sentence]) -> T:
        """The second fit, and each job of a sweep, would do the same again."""
        if not type(self).__module__.startswith("stage_lab."):
            return step()  # A user's group may depend on anything.
        rows = [(sentence.id, sentence.tokens) for sentence in sentences]  # Quick to hash.
        return remembered((type(self), step.__name__, pickle.dumps(self._basis()), *rows), step)

    def _measured(self, sentences: Sequence[Sentence]) -> tuple[list[str], sparse.csr_matrix]:
        def measured() -> tuple[list[str], sparse.csr_matrix]:
            matrix = (vectorizer := DictVectorizer()).fit_transform(self.measure(sentences))
            return vectorizer.feature_names_, sparse.csr_matrix(matrix)

        return self._once(measured, sentences)

    def _chosen(self, names: Sequence[str], matrix: sparse.csr_matrix) -> sparse.csr_matrix:
        """The columns of `names_`. One of zeros stands for each that these sentences lack."""
        place = {name: column for column, name in enumerate(names)}
        padded = sparse.hstack([matrix, sparse.csr_matrix((matrix.shape[0], 1))], format="csr")
        return padded[:, [place.get(name, len(names)) for name in self.names_]]

    def _scale(self, matrix: sparse.csr_matrix) -> sparse.csr_matrix:
        # MinMaxScaler needs a dense matrix. Paths have a minimum of 0, so this one stays sparse.
        low, width = np.array([self.low_]), np.subtract([self.high_], [self.low_])
        shifted = matrix - sparse.csr_matrix(np.ones((matrix.shape[0], 1))) @ sparse.csr_matrix(low)
        return shifted.multiply(1 / np.where(width > 0, width, 1)).tocsr().sorted_indices()


def measure_outputs(outputs: Sequence[str], measure: Callable[[str], Features]) -> list[Features]:
    """`measure` of each graph or tree, cached."""
    cache = ResultCache("features", fingerprint(_code_version(), measure.__name__))
    return cache.map(outputs, lambda batch: [measure(output) for output in batch])


def measure_parses(
    sentences: Sequence[Sentence], pipeline: str, measure: Callable[[Sentence, Parse], Features]
) -> list[Features]:
    """`measure` of each sentence with its dependency parse, cached."""

    def compute(phrases: list[str]) -> list[Features]:
        batch = [Sentence("", tuple(phrase.split(" "))) for phrase in phrases]
        return [measure(*pair) for pair in zip(batch, parse(batch, pipeline), strict=True)]

    version = fingerprint(_code_version(), measure.__name__, pipeline_version(pipeline))
    return ResultCache("features", version).map([s.phrase for s in sentences], compute)


@functools.cache
def _code_version() -> str:
    """Editing a feature or a rule must not leave the old values in use."""
    # Through the imported modules, so that a moved one cannot drop out of the key unnoticed.
    files = [Path(inspect.getfile(module)) for module in (words, dependency)]
    for member in (__file__, inspect.getfile(rules), inspect.getfile(german)):
        files += sorted(Path(member).parent.rglob("*.py"))
    return fingerprint([file.read_text(encoding="utf-8") for file in files])
