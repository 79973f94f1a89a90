"""The cache of downloads and per-sentence results, shared by parallel jobs."""

import functools
import hashlib
import json
import logging
import os
import shutil
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Any

import diskcache
import platformdirs

from stage_lab.errors import StageLabError
from stage_lab.support.terminal import progress

log = logging.getLogger(__name__)

# The last one stands for a missing table or an unknown file format.
_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")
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


class _Store:
    """One back end's database, which starts afresh when it is damaged."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._database: diskcache.Cache | None = None

    def run(self, action: Callable[[diskcache.Cache], Any]) -> Any:
        try:
            if self._database is not None:
                with suppress(sqlite3.DatabaseError):
                    return action(self._database)
            return self._open_and_run(action)
        except (sqlite3.DatabaseError, OSError) as error:
            raise StageLabError(
                f"{self._folder}: cannot use the cache ({error}); "
                "free some space there, or set STAGE_LAB_CACHE to another folder"
            ) from error

    def _open_and_run(self, action: Callable[[diskcache.Cache], Any]) -> Any:
        from filelock import FileLock

        # Of parallel jobs that meet the same damage, the later ones find the new database.
        self._folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{self._folder}.lock"):
            try:
                return action(self._open())
            except sqlite3.DatabaseError as error:
                if not getattr(error, "sqlite_errorname", _DAMAGE[0]).startswith(_DAMAGE):
                    raise
            log.warning("the cache in %s was damaged, so it starts afresh", self._folder)
            if self._database is not None:
                self._database.close()
            shutil.rmtree(self._folder)
            return action(self._open())

    def _open(self) -> diskcache.Cache:
        # A write-ahead log needs shared memory, which the nodes of a cluster lack. A database
        # that another process has open in that mode cannot leave it now.
        has_log = (self._folder / "cache.db-wal").exists()
        mode = {} if has_log else {"sqlite_journal_mode": "truncate", "sqlite_mmap_size": 0}
        self._database = diskcache.Cache(str(self._folder), eviction_policy="none", **mode)
        return self._database


_open_store = functools.cache(_Store)


@functools.lru_cache(maxsize=2**15)
def _recall(store: _Store, version: str, text: str) -> str:
    """Spares each trial of a search the disk. A miss raises KeyError, so it is not remembered."""
    return store.run(lambda database: database[fingerprint(version, text)])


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
        except (KeyError, ValueError):  # A long value has its own file, which may be cut short.
            return None

    def put(self, text: str, value: Any) -> None:
        if self._store is not None and value is not None:
            key, stored = fingerprint(self.version, text), json.dumps(value)
            self._store.run(lambda database: database.set(key, stored))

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
