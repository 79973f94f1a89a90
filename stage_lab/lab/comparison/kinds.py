"""The kinds of sentence that errors are counted by: count, length, construction and more."""

import logging
from collections import defaultdict
from collections.abc import Sequence

from stage_lab.backends.dependency import parse
from stage_lab.corpus.task_csv import TOPIC
from stage_lab.errors import Unavailable
from stage_lab.german.parse import Parse, is_verb
from stage_lab.rules.clauses import heads_clause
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
COUNTS = ["1 statement", "2 statements", "3 statements", "4+ statements"]
OVERLAPPING, DISJOINT = "overlapping spans", "disjoint spans"
KINDS = {
    "count": COUNTS,
    "length": list(LENGTHS),
    "construction": [*CONSTRUCTIONS, PLAIN],
    "overlap": [OVERLAPPING, DISJOINT],
}
MOST_VALUES = 15

Kinds = dict[str, dict[str, list[int]]]
"""For each way to slice, the numbers of the sentences of each kind."""


def kinds_of(examples: Sequence[Example], columns: Sequence[str] = ()) -> Kinds:
    """Those of KINDS, and the values of any further `columns`."""
    try:
        found = list(map(_constructions, parse([e.sentence for e in examples], PIPELINE)))
    except Unavailable as error:
        log.warning("leaving out the constructions: %s", error)
        found = [[] for _ in examples]
    rows = defaultdict(list)
    for number, (example, constructions) in enumerate(zip(examples, found, strict=True)):
        count = COUNTS[: example.annotation.count][-1]
        for kind in (count, _length(example), *constructions, *_overlap(example)):
            rows[kind].append(number)
    kinds = {by: {kind: rows[kind] for kind in KINDS[by] if kind in rows} for by in KINDS}
    return kinds | {column: _by_value(examples, column) for column in columns}


def columns_of(examples: Sequence[Example]) -> list[str]:
    """In lower case, as files may differ in that."""
    return list(dict.fromkeys([TOPIC, *(name.lower() for e in examples for name in e.columns)]))


def _by_value(examples: Sequence[Example], column: str) -> dict[str, list[int]]:
    """The commonest values first. As in the corpus's `genre`, a | parts several in one cell."""
    rows = defaultdict(list)
    for number, example in enumerate(examples):
        cells = {name.lower(): cell for name, cell in example.columns.items()}
        cell = example.sentence.topic if column == TOPIC else cells.get(column, "")
        for value in {part.strip() for part in cell.split("|") if part.strip()} or ["(empty)"]:
            rows[f"{column}: {value}"].append(number)
    ranked = sorted(rows, key=lambda name: (-len(rows[name]), name))
    rare = sorted({number for name in ranked[MOST_VALUES:] for number in rows[name]})
    rest = {f"{column}: {len(ranked) - MOST_VALUES} rarer values": rare} if rare else {}
    return {name: rows[name] for name in ranked[:MOST_VALUES]} | rest


def _overlap(example: Example) -> list[str]:
    """Only a sentence with several marked statements is of either kind."""
    words = [index for span in example.annotation.spans or () for index in set(span)]
    if example.annotation.count < 2 or not words:
        return []
    return [OVERLAPPING if len(set(words)) < len(words) else DISJOINT]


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
