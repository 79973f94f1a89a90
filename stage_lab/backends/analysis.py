"""One interface to the tools that give AMR graphs, constituency trees and complexity scores."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Protocol, Self

from stage_lab.backends import published
from stage_lab.backends.amr import ONLINE, AmrlibParser
from stage_lab.backends.complexity import ComplexityClassifier
from stage_lab.backends.constituency import BeneparParser
from stage_lab.errors import Unavailable
from stage_lab.types import Sentence

DEFAULT_MODELS = {
    "constituency": "benepar_de2",
    "amr": "model_stog",
    "translator": "Helsinki-NLP/opus-mt-de-en",
    "complexity": "krupper/text-complexity-classification",
}

Tool = AmrlibParser | BeneparParser | ComplexityClassifier


class Source(Protocol):
    def analyse(self, sentences: Sequence[Sentence]) -> list[Any]:
        """Each sentence's output, None where it has none. May raise `Unavailable`."""


@dataclass(frozen=True)
class Backend:
    """Asks its sources in order, each only for the sentences that are still open."""

    output: str
    sources: Sequence[Source]
    check_live: Callable[[], None] = lambda: None
    """Raises `Unavailable` if this machine lacks the last source, which takes any sentence."""

    @property
    def is_live(self) -> bool:
        with suppress(Unavailable):
            self.check_live()
            return True
        return False

    def serves(self, sentences: Sequence[Sentence]) -> list[bool]:
        """For each sentence, whether this machine can give its output."""
        if self.is_live:
            return [True] * len(sentences)
        served = [False] * len(sentences)
        for source in self.sources[:-1]:
            with suppress(Unavailable):
                outputs = zip(served, source.analyse(sentences), strict=True)
                served = [before or output is not None for before, output in outputs]
        return served

    def analyse(self, sentences: Sequence[Sentence]) -> list[Any]:
        """An output for every sentence, or `Unavailable`."""
        results: list[Any] = [None] * len(sentences)
        waiting = list(range(len(sentences)))
        reasons = []
        for source in self.sources:
            if not waiting:
                break
            try:
                answers = source.analyse([sentences[i] for i in waiting])
            except Unavailable as error:
                reasons.append(str(error))
                continue
            for i, answer in zip(waiting, answers, strict=True):
                results[i] = answer
            waiting = [i for i in waiting if results[i] is None]
        if waiting:
            raise Unavailable(
                f"no {self.output} for {len(waiting)} of {len(sentences)} sentences "
                f"(first: id {sentences[waiting[0]].id}): {'; also, '.join(reasons)}"
            )
        return results


@dataclass(frozen=True)
class Backends:
    """Whether published outputs answer first, and the live models by name or folder.

    A model left at None comes from the variable STAGE_LAB_<SETTING>, or else is the default.
    """

    published: bool = True
    constituency: str | None = None
    amr: str | None = None
    translator: str | None = None
    complexity: str | None = None

    def graphs(self) -> Backend:
        """Gives PENMAN text, which may hold several graphs."""
        live = AmrlibParser(self._model("amr"), self._model("translator"))
        return self._backend("AMR graph", published.AMR, live)

    def trees(self) -> Backend:
        """Gives bracketed TIGER trees, side by side without a common root."""
        live = BeneparParser(self._model("constituency"))
        return self._backend("constituency tree", published.CONSTITUENCY, live)

    def complexity_scores(self) -> Backend:
        """Gives a complexity classifier's confidence in its best class."""
        live = ComplexityClassifier(self._model("complexity"))
        return self._backend("complexity score", published.COMPLEXITY, live)

    def reopened(self) -> Self:
        """These settings for whoever opens a saved model.

        That user's variables win, and the trainer's choice of an online service is not theirs.
        """
        dropped: dict[str, Any] = {
            setting: None
            for setting in DEFAULT_MODELS
            if _from_environment(setting) or getattr(self, setting) == ONLINE
        }
        return replace(self, **dropped)

    def _model(self, setting: str) -> str:
        chosen = getattr(self, setting) or _from_environment(setting) or DEFAULT_MODELS[setting]
        return os.path.expanduser(chosen)  # noqa: PTH111

    def _backend(self, output: str, precomputed: Source, live: Tool) -> Backend:
        return Backend(output, [precomputed, live] if self.published else [live], live.check)


class LiveBackends(Backends):
    """Serves nothing that it could not also serve for a new sentence."""

    def _backend(self, output: str, precomputed: Source, live: Tool) -> Backend:
        backend = super()._backend(output, precomputed, live)
        return backend if backend.is_live else replace(backend, sources=[live])


def _from_environment(setting: str) -> str | None:
    return os.environ.get(f"STAGE_LAB_{setting.upper()}")
