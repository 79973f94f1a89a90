"""A model reads a very long sentence in pieces, because its work grows with every pair of words."""

import itertools
from collections.abc import Iterator, Sequence

from stage_lab.predictors.base import Predictor
from stage_lab.support.text.words import word_indices
from stage_lab.types import Annotation, Sentence, Span

LONGEST_WHOLE = 60
LONGEST_PIECE = 30
"""Both in tokens."""


def predict_in_pieces(predictor: Predictor, sentences: Sequence[Sentence]) -> list[Annotation]:
    pieces = [dict(_pieces(sentence)) for sentence in sentences]
    flat = [piece for own in pieces for piece in own.values()]
    answers = iter(predictor.predict(flat) if flat else [])
    return [_joined(own, list(itertools.islice(answers, len(own)))) for own in pieces]


def _pieces(sentence: Sentence) -> Iterator[tuple[int, Sentence]]:
    """Each with the index of its first token. A piece ends at a comma or the like if it can."""
    tokens = sentence.tokens
    if len(tokens) <= LONGEST_WHOLE:
        yield 0, sentence
        return
    start = 0
    while start < len(tokens):
        end = start + LONGEST_PIECE
        if end < len(tokens):
            cuts = range(end, start + LONGEST_PIECE // 3, -1)
            end = next((cut for cut in cuts if tokens[cut - 1].endswith((",", ";", ":"))), end)
        yield start, Sentence(f"{sentence.id}.{start}", tokens[start:end])
        start = end


def _joined(pieces: dict[int, Sentence], annotations: list[Annotation]) -> Annotation:
    if len(annotations) == 1 or not all(annotation.answered for annotation in annotations):
        return min(annotations, key=lambda annotation: annotation.answered)
    count = 0
    spans: list[Span] = []
    for (start, piece), annotation in zip(pieces.items(), annotations, strict=True):
        if words := word_indices(piece):
            count += annotation.count
            spans += [tuple(start + i for i in span) for span in annotation.spans or [words]]
    if any(annotation.spans is None for annotation in annotations) or len(spans) != count:
        return Annotation(count)
    return Annotation(count, tuple(spans) if count > 1 else ())
