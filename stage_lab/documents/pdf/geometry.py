"""Boxes on a PDF's page."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")
_BAND = 20  # Points.


class Box(NamedTuple):
    """In points, as the page is read: `top` is less than `bottom`."""

    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def from_pdf(cls, left: float, bottom: float, right: float, top: float) -> "Box":
        return cls(left, -top, right, -bottom)

    @classmethod
    def around(cls, boxes: Iterable["Box"]) -> "Box":
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        return cls(min(lefts), min(tops), max(rights), max(bottoms))

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def turned(self, quarters: int) -> "Box":
        """As a reader sees it who turns the page clockwise."""
        left, top, right, bottom = self
        for _ in range(quarters):
            left, top, right, bottom = -bottom, left, -top, right
        return Box(left, top, right, bottom)

    def shares_column(self, other: "Box") -> bool:
        return self.left < other.right and other.left < self.right

    def overlaps(self, other: "Box") -> bool:
        return self.top < other.bottom and other.top < self.bottom and self.shares_column(other)

    def holds_middle_of(self, other: "Box") -> bool:
        left, top, right, bottom = other
        return (
            self.left <= (left + right) / 2 <= self.right
            and self.top <= (top + bottom) / 2 <= self.bottom
        )

    def is_level_with(self, other: "Box") -> bool:
        overlap = min(self.bottom, other.bottom) - max(self.top, other.top)
        return overlap > 0.5 * min(self.height, other.height)


class Bands(Generic[T]):
    """Things filed by their height on the paper, so that a line meets only those near it."""

    def __init__(self, paper: Box, things: Iterable[tuple[Box, T]]) -> None:
        self._height = max(_BAND, paper.height / 100)
        self._bands: dict[float, list[T]] = defaultdict(list)
        for box, thing in things:
            first, last = max(box.top, paper.top), min(box.bottom, paper.bottom)
            band = first // self._height
            while band * self._height <= last:
                self._bands[band].append(thing)
                band += 1

    def at(self, height: float) -> list[T]:
        return self._bands.get(height // self._height, [])


def grouped(things: Iterable[T], belongs: Callable[[list[T], T], bool]) -> list[list[T]]:
    """Each thing joins the group before it if it `belongs` there, or else starts the next."""
    groups: list[list[T]] = []
    for thing in things:
        if not (groups and belongs(groups[-1], thing)):
            groups.append([])
        groups[-1].append(thing)
    return groups
