"""One interface to the tools that give AMR graphs, constituency trees and complexity scores."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from stage_lab.backends import published
from stage_lab.errors import Unavailable
from stage_lab.types import Sentence


class Source(Protocol):
    def analyse(self, sentences: Sequence[Sentence]) -> list[Any]:
        """Each sentence's output, None where it has none. May raise `Unavailable`."""


@dataclass(frozen=True)
class Backend:
    """Asks its sources in order, each only for the sentences that are still open."""

    output: str
    sources: Sequence[Source]

    def analyse(self, sentences: Sequence[Sentence]) -> list[Any]:
        """An output for every sentence, or `Unavailable`."""
        results: list[Any] = [None] * len(sentences)
        waiting = list(range(len(sentences)))
        reason = "only the corpus has published ones"
        for source in self.sources:
            if not waiting:
                break
            try:
                answers = source.analyse([sentences[i] for i in waiting])
            except Unavailable as error:
                reason = str(error)
                continue
            for i, answer in zip(waiting, answers, strict=True):
                results[i] = answer
            waiting = [i for i in waiting if results[i] is None]
        if waiting:
            raise Unavailable(
                f"no {self.output} for {len(waiting)} of {len(sentences)} sentences "
                f"(first: id {sentences[waiting[0]].id}): {reason}"
            )
        return results


@dataclass(frozen=True)
class Backends:
    """The settings of the three back ends."""

    published: bool = True

    def graphs(self) -> Backend:
        """Gives PENMAN text, which may hold several graphs."""
        return self._backend("AMR graph", published.AMR)

    def trees(self) -> Backend:
        """Gives bracketed TIGER trees, side by side without a common root."""
        return self._backend("constituency tree", published.CONSTITUENCY)

    def complexity_scores(self) -> Backend:
        """Gives a complexity classifier's confidence in its best class."""
        return self._backend("complexity score", published.COMPLEXITY)

    def _backend(self, output: str, precomputed: Source) -> Backend:
        return Backend(output, [precomputed] if self.published else [])
