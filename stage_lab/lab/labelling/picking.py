"""Which unlabelled sentences are most worth a label."""

from collections.abc import Sequence

import numpy as np
from scipy.stats import entropy
from sklearn.feature_extraction.text import TfidfVectorizer

from stage_lab.errors import StageLabError
from stage_lab.predictors.base import Predictor
from stage_lab.support.text.words import PlainText
from stage_lab.types import Example, Sentence


def pick(model: Predictor, sentences: Sequence[Sentence], number: int) -> list[Example]:
    """Up to `number` sentences with the model's answers, the most worthwhile first.

    A sentence is worth the entropy of its count, times its distance from the nearest one picked.
    """
    answers = [answer for _, answer in model.predict_stream(sentences)]
    if not all(answer.count_probabilities for answer in answers):
        raise StageLabError(
            "this model gives no probabilities, so its doubts are unknown; use --model light"
        )
    # The small share keeps the distance in play among sentences that the model is sure of.
    doubt = np.array([entropy(answer.count_probabilities) for answer in answers]) + 1e-6
    vectors = TfidfVectorizer(ngram_range=(1, 2), token_pattern=r"\w+").fit_transform(
        PlainText.of(sentence).text for sentence in sentences
    )
    by_term = vectors.T.tocsr()
    worth, picked = doubt.copy(), []
    for _ in range(min(number, len(sentences))):
        best = int(worth.argmax())
        picked.append(Example(sentences[best], answers[best]))
        likeness = (vectors[best] @ by_term).toarray()[0]
        worth = np.minimum(worth, doubt * (1 - likeness))
        worth[best] = -np.inf
    return picked
