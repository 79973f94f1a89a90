"""Which rows train a model and which rows score it."""

import logging
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from stage_lab.corpus.datasets import EXTRA, Dataset
from stage_lab.errors import StageLabError
from stage_lab.support.text.words import letters
from stage_lab.types import Example

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Fold:
    train: list[Example]
    scored: list[Example]

    def with_share(self, share: float, seed: int) -> "Fold":
        """Of the training topics. For one seed, a larger share holds all of a smaller one."""
        topics = sorted({example.group for example in self.train})
        random.Random(seed).shuffle(topics)
        kept = set(topics[: max(1, round(share * len(topics)))])
        return Fold([example for example in self.train if example.group in kept], self.scored)


@dataclass(frozen=True)
class Protocol:
    """Train on `train_on` and score `score_on`; with no `score_on`, cross-validate by topic."""

    name: str
    train_on: Sequence[str]
    score_on: str | None = None
    n_folds: int = 5

    def scored_parts(self, dataset: Dataset) -> list[list[Example]]:
        if self.score_on is None:
            return split_by_topic(_rows(dataset, self.train_on), self.n_folds)
        if not dataset.splits.get(self.score_on):
            raise StageLabError(
                f"protocol={self.name} scores the {self.score_on} split, which has no rows with "
                f"statements; add data.{self.score_on}=FILE or use protocol=cv"
            )
        return [_rows(dataset, [self.score_on])]

    def folds(self, dataset: Dataset) -> list[Fold]:
        pool, scored_parts = _rows(dataset, self.train_on), self.scored_parts(dataset)
        extra = _rows(dataset, [EXTRA])
        folds = [Fold(without(pool, part) + _unseen(extra, part), part) for part in scored_parts]
        if not all(fold.train for fold in folds):
            raise StageLabError(
                f"{dataset.description}: no rows are left to train on; add training rows with "
                "a count above 0 that differ from the scored ones"
            )
        return folds


def _rows(dataset: Dataset, splits: Sequence[str]) -> list[Example]:
    """Without their further columns, which no model may see."""
    return [replace(e, columns={}) for split in splits for e in dataset.splits.get(split, [])]


def _unseen(extra: Sequence[Example], scored: Sequence[Example]) -> list[Example]:
    """By their letters alone, since their ids are not the corpus's."""
    if not extra:
        return []
    seen = {letters(example.sentence.phrase) for example in scored}
    kept = [example for example in extra if letters(example.sentence.phrase) not in seen]
    if repeats := len(extra) - len(kept):
        log.warning("leaving out %d rows of data.extra that repeat a scored sentence", repeats)
    return kept


def without(examples: Sequence[Example], held_out: Sequence[Example]) -> list[Example]:
    """Drop the held-out sentences, their repeats under other ids and their augmented copies."""
    ids = {example.sentence.id for example in held_out}
    texts = {letters(example.sentence.phrase) for example in held_out}
    return [
        example
        for example in examples
        if ids.isdisjoint((example.source_id or example.sentence.id, *example.other_parents))
        and letters(example.sentence.phrase) not in texts
    ]


def split_by_topic(examples: Sequence[Example], n_parts: int) -> list[list[Example]]:
    """Parts of similar size that share no topic. They are the same for every seed."""
    sizes = Counter(example.group for example in examples)
    if not 2 <= n_parts <= len(sizes):
        raise StageLabError(
            f"cannot split {len(sizes)} topics into {n_parts} folds; "
            "set protocol.n_folds between 2 and the number of topics"
        )
    filled = [0] * n_parts
    part_of = {}
    for group in sorted(sizes, key=lambda group: (-sizes[group], group)):
        part_of[group] = filled.index(min(filled))
        filled[part_of[group]] += sizes[group]
    return [[e for e in examples if part_of[e.group] == part] for part in range(n_parts)]


def hold_out(examples: Sequence[Example], share: float, seed: int, by_topic: bool = True) -> Fold:
    """Set aside about `share` of the training rows for early stopping, never all of them."""

    def unit(example: Example) -> str:
        return example.group if by_topic else example.sentence.id

    originals = [example for example in examples if example.source_id is None]
    sizes = Counter(map(unit, originals))
    units = sorted(sizes)
    random.Random(seed).shuffle(units)
    chosen: set[str] = set()
    rows = 0
    for name in units[1:]:
        if rows >= share * len(originals):
            break
        chosen.add(name)
        rows += sizes[name]
    validation = [example for example in originals if unit(example) in chosen]
    train = without(examples, validation)
    return Fold(train, validation) if train else Fold(list(examples), [])
