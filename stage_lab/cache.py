"""The cache of downloads and per-sentence results, shared by parallel jobs."""

import functools
import hashlib
import json
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

import diskcache
import platformdirs

from stage_lab.terminal import progress

_enabled: ContextVar[bool] = ContextVar("result_cache_enabled", default=True)


def cache_folder() -> Path:
    chosen = os.environ.get("STAGE_LAB_CACHE")
    return (
        Path(chosen).expanduser().resolve() if chosen else platformdirs.user_cache_path("stage_lab")
    )


def fingerprint(*parts: Any) -> str:
    """A stable hash of JSON values."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


@contextmanager
def caching_disabled() -> Iterator[None]:
    """Neither read nor store results, for benchmarks and for text that must leave no trace."""
    token = _enabled.set(False)
    try:
        yield
    finally:
        _enabled.reset(token)


@functools.cache
def _open_store(folder: Path) -> diskcache.Cache:
    return diskcache.Cache(str(folder), eviction_policy="none")


@functools.lru_cache(maxsize=2**15)
def _recall(store: diskcache.Cache, version: str, text: str) -> str:
    """Spares each trial of a search the disk. A miss raises KeyError, so it is not remembered."""
    return store[fingerprint(version, text)]


class ResultCache:
    """One back end's results by text. `version` holds all else that changes them.

    Values are JSON, so reading the cache never unpickles. None is never stored, and
    a stored value is never replaced by another.
    """

    def __init__(self, backend: str, version: str) -> None:
        self.backend = backend
        self.version = version
        self._store = _open_store(cache_folder() / "results" / backend) if _enabled.get() else None

    def get(self, text: str) -> Any:
        if self._store is None:
            return None
        try:
            return json.loads(_recall(self._store, self.version, text))
        except KeyError:
            return None

    def put(self, text: str, value: Any) -> None:
        if self._store is not None and value is not None:
            self._store.set(fingerprint(self.version, text), json.dumps(value))

    def map(
        self,
        texts: Sequence[str],
        compute: Callable[[list[str]], Sequence[Any]],
        batch_size: int = 256,
    ) -> list[Any]:
        """The result for each text. Missing ones are computed in batches of similar length."""
        results = {text: self.get(text) for text in dict.fromkeys(texts)}
        missing = sorted((text for text, value in results.items() if value is None), key=len)
        batches = [missing[i : i + batch_size] for i in range(0, len(missing), batch_size)]
        for batch in progress(batches, self.backend) if len(batches) > 1 else batches:
            for text, value in zip(batch, compute(batch), strict=True):
                results[text] = value
                self.put(text, value)
        return [results[text] for text in texts]
