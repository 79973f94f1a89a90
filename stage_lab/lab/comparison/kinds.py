"""The kinds of sentence that errors are counted by: count, length and construction."""

import logging
from collections.abc import Sequence

from stage_lab.backends.dependency import parse
from stage_lab.errors import Unavailable
from stage_lab.german.clauses import heads_clause, is_verb
from stage_lab.german.parse import Parse
from stage_lab.rules.prepositions import is_adjunct
from stage_lab.support.text.words import is_word, word_indices
from stage_lab.types import Example

log = logging.getLogger(__name__)

PIPELINE = "de_core_news_md"
PLAIN = "none of these"
CONSTRUCTIONS = [
    *("relative clause", "other clause", "list", "apposition"),
    *("one phrase", "stacked phrases", "adjective"),
]
LENGTHS = {"1–5 words": 5, "6–9 words": 9, "10–14 words": 14, "15+ words": float("inf")}
KINDS = {
    "gold count": ["1 statement", "2 statements", "3 statements", "4+ statements"],
    "length": list(LENGTHS),
    "construction": [*CONSTRUCTIONS, PLAIN],
}


def kinds_of(examples: Sequence[Example]) -> list[list[str]]:
    """For each sentence its count, its length and then its constructions."""
    try:
        found = list(map(_constructions, parse([e.sentence for e in examples], PIPELINE)))
    except Unavailable as error:
        log.warning("leaving out the constructions: %s", error)
        found = [[] for _ in examples]
    return [
        [KINDS["gold count"][min(example.annotation.count, 4) - 1], _length(example), *names]
        for example, names in zip(examples, found, strict=True)
    ]


def _length(example: Example) -> str:
    words = len(word_indices(example.sentence))
    return next(name for name, most in LENGTHS.items() if words <= most)


def _constructions(tree: Parse) -> list[str]:
    """Tags are STTS and labels TIGER. A phrase is a prepositional one that is no object."""
    words = [word for word in tree.words if is_word(word.text)]
    labels = {word.dep for word in words}
    below = [word for word in words if word.head != word.i and word.dep != "rc"]
    phrases = sum(word.tag.startswith("APPR") and is_adjunct(tree, word) for word in words)
    holds = {
        "relative clause": "rc" in labels,
        "other clause": any(heads_clause(tree, word) for word in below),
        "list": any(word.dep == "cj" and not is_verb(word) for word in words),
        "apposition": "app" in labels,
        "one phrase": phrases == 1,
        "stacked phrases": phrases > 1,
        "adjective": any(word.tag == "ADJA" for word in words),
    }
    return [name for name in CONSTRUCTIONS if holds[name]] or [PLAIN]
