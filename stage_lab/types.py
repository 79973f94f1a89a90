"""The values that every layer shares."""

from dataclasses import dataclass, field

from stage_lab.errors import StageLabError

Span = tuple[int, ...]
"""The token indices of one statement. Spans may have gaps and may overlap."""

LINE_BREAK = "\\newline"
MAX_TOKENS = 200
MAX_CHARACTERS = 2000


@dataclass(frozen=True)
class Sentence:
    """A sentence without labels. Token i is item i of `phrase.split(" ")`, so it may be empty.

    `id` names it in prediction files. `topic` names the text that it is from.

    >>> Sentence.from_phrase("7", "Anna liest.", topic="Anna").tokens
    ('Anna', 'liest.')
    """

    id: str
    tokens: tuple[str, ...]
    topic: str = ""

    @classmethod
    def from_phrase(cls, id: str, phrase: str, topic: str = "") -> "Sentence":
        tokens = tuple(phrase.split(" "))
        if len(tokens) > MAX_TOKENS or len(phrase) > MAX_CHARACTERS:
            raise StageLabError(
                f"sentence {id} is longer than {MAX_TOKENS} tokens or {MAX_CHARACTERS} "
                "characters; split it"
            )
        return cls(id, tokens, topic)

    @property
    def phrase(self) -> str:
        return " ".join(self.tokens)


@dataclass(frozen=True)
class Annotation:
    """The statements of a sentence, labelled or predicted.

    `spans` is empty for a count below two, and None where only the count is known.
    `rules` names the rule behind each statement. `count_probabilities[0]` is that of count 1.
    `answered` is false where a model gave no usable answer. That is scored as one statement.
    `without` names the features that the answering fit lacked, as in `amr+complexity`. It is empty
    if that fit had them all, and None for a model whose only fit has them all.

    >>> Annotation(2, spans=((0, 1), (2, 3)), count_probabilities=(0.25, 0.75)).p_multiple
    0.75
    """

    count: int
    spans: tuple[Span, ...] | None = None
    rules: tuple[str, ...] = ()
    count_probabilities: tuple[float, ...] = ()
    answered: bool = True
    without: str | None = field(default=None, compare=False)

    @property
    def p_multiple(self) -> float | None:
        """The probability of more than one statement, from models that give one."""
        return 1 - self.count_probabilities[0] if self.count_probabilities else None


@dataclass(frozen=True)
class Example:
    """A `sentence` with its gold `annotation`. An augmented copy names its `source_id`.

    A row that joins several sentences names the rest of them in `other_parents`. A row that
    `is_model_labelled` has its labeller's doubt in the annotation's probabilities, and with a count
    of 1 it may have `spans_if_several`. `columns` has the further cells of its row in a file. They
    may hold labels, so no model gets them.

    >>> example = Example(Sentence.from_phrase("7", "Anna liest."), Annotation(1, ()))
    """

    sentence: Sentence
    annotation: Annotation
    source_id: str | None = None
    other_parents: tuple[str, ...] = ()
    spans_if_several: tuple[Span, ...] = ()
    is_model_labelled: bool = False
    columns: dict[str, str] = field(default_factory=dict, compare=False, repr=False)

    @property
    def group(self) -> str:
        """Examples of one group are never split between training and validation."""
        return self.sentence.topic or self.source_id or self.sentence.id

    @property
    def has_odd_spans(self) -> bool:
        """Whether there are spans that point past the sentence or differ from the count."""
        spans = self.annotation.spans or ()
        beyond = any(index >= len(self.sentence.tokens) for span in spans for index in span)
        return beyond or (bool(spans) and len(spans) != self.annotation.count)

    @property
    def training_spans(self) -> tuple[Span, ...] | None:
        """The spans without stray or repeated indices; None unless there is one per statement."""
        if self.annotation.spans is None:
            return None
        if self.annotation.count < 2:
            return ()
        size = len(self.sentence.tokens)
        spans = [tuple(sorted({i for i in span if i < size})) for span in self.annotation.spans]
        return tuple(spans) if all(spans) and len(spans) == self.annotation.count else None
