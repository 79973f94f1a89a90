"""Choosing the solved examples of a prompt from the training rows."""

import itertools
import random
from collections.abc import Callable, Iterator, Sequence

from stage_lab.support.text.words import PlainText
from stage_lab.types import Example, Sentence

Shot = tuple[Sentence, str]
"""A solved example: a sentence, and its answer as the model should write it."""


def draw(
    examples: Sequence[Example],
    write: Callable[[Example], str | None],
    number: int | None,
    seed: int,
) -> list[Shot]:
    """Original rows, drawn in turn from those with one, two and more statements. None takes all."""
    shuffler = random.Random(seed)
    by_count: dict[int, list[Shot]] = {1: [], 2: [], 3: []}
    for example in shuffler.sample(examples, len(examples)):
        count, answer = example.annotation.count, write(example)
        if example.source_id is None and count > 0 and answer is not None:
            by_count[min(count, 3)].append((example.sentence, answer))
    in_turn = itertools.chain.from_iterable(itertools.zip_longest(*by_count.values()))
    shots = [shot for shot in in_turn if shot][:number]
    # Or the model would continue the pattern 1, 2, 3.
    shuffler.shuffle(shots)
    return shots


def most_similar(
    shots: Sequence[Shot], sentences: Sequence[Sentence], number: int
) -> Iterator[list[Shot]]:
    """For each sentence, the shots that share most runs of letters with it, the closest last."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    # Across word boundaries, since commas, endings and small words tell most about the count.
    vectorizer = TfidfVectorizer(analyzer="char", ngram_range=(2, 4), sublinear_tf=True)
    known = vectorizer.fit_transform([PlainText.of(sentence).text for sentence, _ in shots])
    for sentence in sentences:
        likeness = known @ vectorizer.transform([PlainText.of(sentence).text]).toarray()[0]
        yield [shots[row] for row in likeness.argsort(kind="stable")[::-1][:number][::-1]]
