"""What one labeller made of one sentence."""

from dataclasses import dataclass, field

from stage_lab.support.text.words import word_indices
from stage_lab.types import Annotation, Sentence


@dataclass(frozen=True)
class Label:
    """`place` says where it stands in its file."""

    labeller: str
    place: str
    sentence: Sentence
    annotation: Annotation
    columns: dict[str, str] = field(default_factory=dict)

    @property
    def statements(self) -> list[frozenset[int]] | None:
        """Each as the numbers of its words, in a fixed order. None if only the count is known."""
        number = {index: n for n, index in enumerate(word_indices(self.sentence))}
        if self.annotation.count < 2:
            return [frozenset(number.values())] * self.annotation.count
        if not self.annotation.spans:
            return None
        spans = (
            frozenset(number[i] for i in span if i in number) for span in self.annotation.spans
        )
        return sorted(spans, key=sorted)
