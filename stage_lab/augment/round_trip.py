"""Round-trip translation: more training rows for the rare counts (KlarTextCoders §4.2.2)."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from stage_lab.corpus.protocols import Fold, without
from stage_lab.errors import StageLabError, Unavailable
from stage_lab.monitor import SILENT, Monitor
from stage_lab.support.text.words import PlainText
from stage_lab.types import Annotation, Example, Sentence

log = logging.getLogger(__name__)


class RoundTripper(Protocol):
    def round_trips(self, sentences: Sequence[Sentence], pivot: str) -> list[str | None]:
        """Each sentence after translation to `pivot` and back, or None where that failed."""


@dataclass(frozen=True)
class RoundTrip:
    """`pivots` gives each language the lowest count that is sent through it."""

    translator: RoundTripper
    pivots: Mapping[str, int]
    strict: bool = False

    def __post_init__(self) -> None:
        for pivot, lowest in self.pivots.items():
            if type(lowest) is not int:
                raise StageLabError(f"augment.pivots.{pivot} is {lowest}; give a count such as 2")

    def augment(self, fold: Fold, monitor: Monitor = SILENT) -> Fold:
        plain = {e.sentence.id: PlainText.of(e.sentence).text for e in fold.train}
        copies: list[Example] = []
        wanted = failed = unchanged = 0
        for pivot, lowest in self.pivots.items():
            sources = [example for example in fold.train if example.annotation.count >= lowest]
            texts = self.translator.round_trips([source.sentence for source in sources], pivot)
            made = [_copy(source, pivot, text) for source, text in zip(sources, texts, strict=True)]
            # A translation can land on the very words of a scored sentence.
            added = without([copy for copy in made if copy], fold.scored)
            same = sum(PlainText.of(c.sentence).text == plain[str(c.source_id)] for c in added)
            if added:
                monitor.metric(f"round_trips_unchanged_share_{pivot}", same / len(added))
            copies += added
            wanted += len(made)
            failed += made.count(None)
            unchanged += same

        monitor.metric("round_trips_added", len(copies))
        monitor.metric("round_trips_unchanged", unchanged)
        monitor.metric("round_trips_failed", failed)
        if failed and failed == wanted:
            problem = "no round trip could be had; choose augment/translator=local or google"
            if self.strict:
                raise Unavailable(problem)
            log.warning("training without augmentation, as %s", problem)
        else:
            log.info("Added %d round trips; %d came back unchanged.", len(copies), unchanged)
            if failed:
                log.warning("%d of %d round trips failed or were never published", failed, wanted)
        return Fold([*fold.train, *copies], fold.scored)


def _copy(source: Example, pivot: str, text: str | None) -> Example | None:
    if text is None:
        return None
    original = source.sentence
    try:
        sentence = Sentence.from_phrase(f"{original.id}~{pivot}", text, original.topic)
    except StageLabError:  # A translator that loops gives an overlong text.
        return None
    return Example(sentence, Annotation(source.annotation.count), original.id)
