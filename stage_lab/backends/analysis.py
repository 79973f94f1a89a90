"""One interface to the tools that give AMR graphs, constituency trees and complexity scores."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Self

from stage_lab.backends import published
from stage_lab.backends.amr import ONLINE, AmrlibParser
from stage_lab.backends.complexity import ComplexityClassifier
from stage_lab.backends.constituency import BeneparParser
from stage_lab.backends.published import PublishedOutputs
from stage_lab.errors import Unavailable
from stage_lab.types import Sentence

DEFAULT_MODELS = {
    "constituency": "benepar_de2",
    "amr": "model_stog",
    "translator": "Helsinki-NLP/opus-mt-de-en",
    "complexity": "krupper/text-complexity-classification",
}
NO_OUTPUTS = PublishedOutputs([], "", str)

Tool = AmrlibParser | BeneparParser | ComplexityClassifier


@dataclass(frozen=True)
class Backend:
    """The published outputs answer first. The live tool gets the sentences that they lack."""

    output: str
    published: PublishedOutputs
    live: Tool

    @property
    def is_live(self) -> bool:
        with suppress(Unavailable):
            self.live.check()
            return True
        return False

    def serves(self, sentences: Sequence[Sentence]) -> list[bool]:
        """For each sentence, whether this machine can give its output."""
        if self.is_live:
            return [True] * len(sentences)
        with suppress(Unavailable):
            return [output is not None for output in self.published.analyse(sentences)]
        return [False] * len(sentences)

    def analyse(self, sentences: Sequence[Sentence]) -> list[Any]:
        """An output for every sentence, or `Unavailable`."""
        try:
            known, first_reason = self.published.analyse(sentences), ""
        except Unavailable as error:
            known, first_reason = [None] * len(sentences), f"{error}; also, "
        new = [one for one, output in zip(sentences, known, strict=True) if output is None]
        try:
            computed = iter(self.live.analyse(new) if new else [])
        except Unavailable as error:
            raise Unavailable(
                f"no {self.output} for {len(new)} of {len(sentences)} sentences "
                f"(first: id {new[0].id}): {first_reason}{error}"
            ) from error
        return [next(computed) if output is None else output for output in known]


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

    def _backend(self, output: str, outputs: PublishedOutputs, live: Tool) -> Backend:
        return Backend(output, outputs if self.published else NO_OUTPUTS, live)


class LiveBackends(Backends):
    """Serves nothing that it could not also serve for a new sentence."""

    def _backend(self, output: str, outputs: PublishedOutputs, live: Tool) -> Backend:
        backend = super()._backend(output, outputs, live)
        return backend if backend.is_live else Backend(output, NO_OUTPUTS, live)


def _from_environment(setting: str) -> str | None:
    return os.environ.get(f"STAGE_LAB_{setting.upper()}")
