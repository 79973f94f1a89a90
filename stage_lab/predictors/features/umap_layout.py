"""UMAP in a process of its own.

There it compiles itself while the encoder works, and cannot change the number of torch's threads.
"""

import functools
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from unittest.mock import patch

import numpy as np
from joblib.externals.loky import ProcessPoolExecutor

NEIGHBOURS = 15  # UMAP's default.
IDLE_SECONDS = 600

Layout = Callable[[np.ndarray, int, int], np.ndarray]


@contextmanager
def umap_starting() -> Iterator[Layout]:
    try:
        _process().submit(_warm_up)
        yield lambda *arguments: _process().submit(_lay_out, *arguments).result()
    except BaseException:
        _process().shutdown(kill_workers=True)
        _process.cache_clear()
        raise


@functools.cache  # The next fold or seed finds it compiled.
def _process() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, timeout=IDLE_SECONDS)


@functools.cache
def _warm_up() -> None:
    # UMAP imports its approximate search, which is slow to compile and is not used.
    with patch("numba.config.DISABLE_JIT", True):
        import pynndescent  # noqa: F401
    _lay_out(np.random.default_rng(0).random((NEIGHBOURS + 1, 2), np.float32), 2, 0)


def _lay_out(vectors: np.ndarray, dimensions: int, seed: int) -> np.ndarray:
    from sklearn.neighbors import NearestNeighbors

    neighbours = min(NEIGHBOURS, len(vectors) - 1)
    distances, indices = NearestNeighbors(n_neighbors=neighbours).fit(vectors).kneighbors(vectors)
    with warnings.catch_warnings(action="ignore"):
        from umap import UMAP

        return UMAP(
            n_neighbors=neighbours,
            n_components=dimensions,
            random_state=seed,
            precomputed_knn=(indices, distances.astype(np.float32)),
        ).fit_transform(vectors)
