"""No-break spaces, tabs and other blanks that part words for a reader, but not the tokens."""

import itertools
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from stage_lab.types import Annotation, Sentence

_OTHER_BLANK = re.compile("[\t\u00a0\u1680\u2000-\u200a\u202f\u205f\u3000]")

Predictions = Iterator[tuple[str, Annotation]]


def with_plain_blanks(text: str) -> str:
    return _OTHER_BLANK.sub(" ", text)


def predict_word_by_word(
    predict_stream: Callable[[Iterable[Sentence]], Predictions], sentences: Iterable[Sentence]
) -> Predictions:
    """Show a model the words within a token apart. Its spans still index the given tokens."""
    given, shown = itertools.tee(sentences)
    parted = (Sentence.from_phrase(s.id, with_plain_blanks(s.phrase), s.topic) for s in shown)
    for (id, annotation), sentence in zip(predict_stream(parted), given, strict=True):
        if annotation.spans and _OTHER_BLANK.search(sentence.phrase):
            words = map(_OTHER_BLANK.split, sentence.tokens)
            token_of = [index for index, parts in enumerate(words) for _ in parts]
            spans = (sorted({token_of[word] for word in span}) for span in annotation.spans)
            annotation = replace(annotation, spans=tuple(map(tuple, spans)))
        yield id, annotation
