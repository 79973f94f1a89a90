"""`bert`: the encoder's CLS vector, reduced to a few dimensions."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from importlib.metadata import version

import numpy as np

from stage_lab.backends.embeddings import cls_vectors
from stage_lab.backends.huggingface import model_version
from stage_lab.errors import StageLabError, require_one_of
from stage_lab.predictors.features.base import FeatureGroup, Features
from stage_lab.predictors.features.umap_layout import Layout, umap_starting
from stage_lab.support.cache import ResultCache, fingerprint
from stage_lab.support.terminal import long_step
from stage_lab.types import Sentence


@dataclass(eq=False, repr=False)
class EmbeddingFeatures(FeatureGroup):
    """Lays the training vectors out, then learns the linear map that comes closest to the layout.

    UMAP's own `transform` depends on the batch, and places new sentences by another method than
    training ones. The map treats all alike and is saved as plain numbers.
    """

    encoder: str = "google-bert/bert-base-german-cased"
    projection: str = "umap"
    dimensions: int = 10
    seed: int = 0
    min_sentences: int = 5

    def prepare(self, sentences: Sequence[Sentence]) -> None:
        require_one_of(LAYOUTS, "projection", self.projection)
        settings = fingerprint(self.projection, self.dimensions, self.seed, version("umap-learn"))
        rows = fingerprint(model_version(self.encoder), [one.phrase for one in sentences])
        [self.weights_] = ResultCache("projection", settings).map(
            [rows], lambda _: [self._learn_map(sentences)]
        )

    def measure(self, sentences: Sequence[Sentence]) -> list[Features]:
        weights = np.array(self.weights_)
        names = [f"{self.projection.upper()}{i}" for i in range(len(weights))]
        return [
            dict(zip(names, (weights @ vector).tolist(), strict=True))
            for vector in cls_vectors(sentences, self.encoder)
        ]

    def _learn_map(self, sentences: Sequence[Sentence]) -> list[list[float]]:
        from sklearn.linear_model import RidgeCV

        with LAYOUTS[self.projection]() as lay_out:
            distinct = {row.tobytes(): row for row in cls_vectors(sentences, self.encoder)}
            vectors = np.stack(list(distinct.values()))
            most = min(len(vectors) - 2, vectors.shape[1])
            if type(self.dimensions) is not int or not 1 <= self.dimensions <= most:
                raise StageLabError(
                    f"cannot project {len(vectors)} distinct sentences to {self.dimensions} "
                    "dimensions; change model.dimensions, add training rows or leave bert out"
                )
            with long_step(f"Fitting {self.projection.upper()}"):
                layout = lay_out(vectors, self.dimensions, self.seed)
        ridge = RidgeCV(alphas=np.logspace(-3, 3, 7)).fit(vectors.astype(float), layout)
        # No intercept is needed: scaling shifts every feature anyway.
        return np.atleast_2d(ridge.coef_).tolist()


def _pca_layout(vectors: np.ndarray, dimensions: int, seed: int) -> np.ndarray:
    from sklearn.decomposition import PCA

    return PCA(dimensions, random_state=seed).fit_transform(vectors)


LAYOUTS: dict[str, Callable[[], AbstractContextManager[Layout]]] = {
    "umap": umap_starting,
    "pca": lambda: nullcontext(_pca_layout),
}
