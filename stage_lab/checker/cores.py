"""Sharing work among the processor's cores, with copies of this process."""

import gc
import multiprocessing
import os
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")

MAX_CORES = 4
LEAST_SHARE = 2


def usable_cores() -> int:
    """Only Linux can safely copy a process that has loaded its models."""
    return min(MAX_CORES, len(os.sched_getaffinity(0))) if sys.platform == "linux" else 1


def spread(work: Callable[[T], R], items: Sequence[T], cores: int) -> list[R]:
    """The result for each item. This process takes a share too, and that of any copy that fails."""
    cores = max(1, min(cores, len(items) // LEAST_SHARE))
    results: list[Any] = list(items)

    def share(core: int) -> list[R]:
        return [work(item) for item in items[core::cores]]

    def send(core: int, reader: Any, writer: Any) -> None:
        reader.close()  # Else it would wait for ever to send to a parent that was killed.
        with suppress(BaseException):  # The parent meets the same error, and reports it.
            writer.send(share(core))

    with ExitStack() as stack:
        readers = {}
        for core in range(1, cores):
            gc.freeze()  # A collection would make each copy write to all the shared memory.
            reader, writer = map(stack.enter_context, multiprocessing.Pipe(duplex=False))
            copy = multiprocessing.get_context("fork").Process(
                target=send, args=(core, reader, writer)
            )
            copy.start()
            stack.callback(copy.join)
            stack.callback(copy.kill)
            writer.close()
            readers[core] = reader
        results[::cores] = share(0)
        for core, reader in readers.items():
            try:
                results[core::cores] = reader.recv()
            except (EOFError, OSError):
                results[core::cores] = share(core)
    return results
