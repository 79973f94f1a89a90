"""The cache of downloads and per-sentence results, shared by parallel jobs."""

import functools
import hashlib
import json
import logging
import os
import shutil
import sqlite3
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Any, TypeVar

import diskcache
import platformdirs

from stage_lab.errors import StageLabError
from stage_lab.support.terminal import progress

log = logging.getLogger(__name__)

# The last one stands for a missing table or an unknown file format.
_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")
_enabled: ContextVar[bool] = ContextVar("result_cache_enabled", default=True)
_memory: ContextVar[dict[Hashable, Any] | None] = ContextVar("remembered", default=None)
_REMEMBERED = 128  # Enough for the features of each fold of a cross-validation.

T = TypeVar("T")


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


@contextmanager
def remembering() -> Iterator[None]:
    """Around a run or a sweep, during which files and back ends are taken not to change."""
    token = _memory.set({} if _memory.get() is None else _memory.get())
    try:
        yield
    finally:
        _memory.reset(token)


def remembered(key: Hashable, compute: Callable[[], T]) -> T:
    """Within `remembering`, the result of an earlier call with this key. Leave it unchanged."""
    if (memory := _memory.get()) is None or not _enabled.get():
        return compute()
    value = memory[key] = memory.pop(key) if key in memory else compute()
    if len(memory) > _REMEMBERED:
        del memory[next(iter(memory))]
    return value


class _Store:
    """One back end's database, which starts afresh when it is damaged."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._database: diskcache.Cache | None = None

    def run(self, action: Callable[[diskcache.Cache], None]) -> None:
        def at_once(database: diskcache.Cache) -> None:
            with database.transact(retry=True):
                action(database)

        try:
            if self._database is not None:
                with suppress(sqlite3.DatabaseError):
                    return at_once(self._database)
            return self._open_and_run(at_once)
        except (sqlite3.DatabaseError, OSError) as error:
            raise StageLabError(
                f"{self._folder}: cannot use the cache ({error}); "
                "free some space there, or set STAGE_LAB_CACHE to another folder"
            ) from error

    def _open_and_run(self, action: Callable[[diskcache.Cache], None]) -> None:
        from filelock import FileLock

        # Of parallel jobs that meet the same damage, the later ones find the new database.
        self._folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{self._folder}.lock"):
            try:
                return action(self._open())
            except sqlite3.DatabaseError as error:
                # A full disk may end the transaction, so that its rollback fails in turn.
                first = error.__context__ or error
                if not getattr(first, "sqlite_errorname", _DAMAGE[0]).startswith(_DAMAGE):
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
        return self._read([text])[text]

    def put(self, text: str, value: Any) -> None:
        self._write({text: value})

    def map(
        self,
        texts: Sequence[str],
        compute: Callable[[list[str]], Sequence[Any]],
        batch_size: int = 256,
    ) -> list[Any]:
        """The result for each text. Missing ones are computed in batches of similar length."""
        results = self._read(texts)
        missing = sorted((text for text, value in results.items() if value is None), key=len)

        def computed() -> Iterator[tuple[str, Any]]:
            for start in range(0, len(missing), batch_size):
                batch = missing[start : start + batch_size]
                self._write(new := dict(zip(batch, compute(batch), strict=True)))
                yield from new.items()

        shown = progress(computed(), self.backend, "sentences", len(missing))
        results.update(shown if len(missing) > batch_size else computed())
        return [results[text] for text in texts]

    def _read(self, texts: Sequence[str]) -> dict[str, Any]:
        results = dict.fromkeys(texts)

        def read(database: diskcache.Cache) -> None:
            for text in results:
                with suppress(KeyError, ValueError):  # A long value's own file may be cut short.
                    results[text] = json.loads(database[fingerprint(self.version, text)])

        if self._store is not None:
            self._store.run(read)
        return results

    def _write(self, results: Mapping[str, Any]) -> None:
        def write(database: diskcache.Cache) -> None:
            for text, value in results.items():
                if value is not None:
                    database.set(fingerprint(self.version, text), json.dumps(value))

        if self._store is not None:
            self._store.run(write)
