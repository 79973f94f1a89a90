"""Cutting a stream into batches by the work that they take."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def batches(
    items: Iterable[T],
    weight: Callable[[T], int],
    size: int,
    may_end: Callable[[T], bool] = lambda item: True,
) -> Iterator[list[T]]:
    """A batch ends at the first item that may end it, once it weighs `size`."""
    batch, total = [], 0
    for item in items:
        batch.append(item)
        total += weight(item)
        if total >= size and may_end(item):
            yield batch
            batch, total = [], 0
    if batch:
        yield batch
