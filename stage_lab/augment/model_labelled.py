"""Rows that a large language model labelled. `labels/README.md` is their data card."""

import contextlib
import csv
import hashlib
import json
import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from stage_lab.augment.unlabelled.collections import klexikon
from stage_lab.corpus import datasets
from stage_lab.corpus.protocols import Fold
from stage_lab.corpus.task_csv import COUNT, ID, PHRASE, SPANS, TOPIC
from stage_lab.errors import StageLabError, Unavailable
from stage_lab.monitor import SILENT, Monitor
from stage_lab.support.text.words import letters
from stage_lab.types import Annotation, Example, Sentence, Span

log = logging.getLogger(__name__)

FOLDER = Path(__file__).with_name("labels")
File = Literal["encyclopedia", "everyday", "many_statements", "klexikon"]


@dataclass(frozen=True)
class ModelLabelled:
    files: Sequence[File]

    def augment(self, fold: Fold, monitor: Monitor = SILENT) -> Fold:
        refuse_what_the_labeller_read(fold.scored, "use protocol=dev, or add augment=none")
        known = {letters(example.sentence.phrase) for example in (*fold.train, *fold.scored)}
        rows = [example for file in self.files for example in read(file)]
        added = [example for example in rows if letters(example.sentence.phrase) not in known]
        monitor.metric("model_labelled_rows", len(added))
        log.info("Added %d model-labelled rows.", len(added))
        return Fold([*fold.train, *added], fold.scored)


def refuse_what_the_labeller_read(scored: Sequence[Example], remedy: str) -> None:
    with contextlib.suppress(Unavailable):  # Then no run can be scored on the corpus.
        splits = datasets.stage().splits
        keys = {name: {letters(e.sentence.phrase) for e in splits[name]} for name in splits}
        # A few sentences stand in several splits, each time with a label of their own.
        read = keys["train"] - keys["test"] - keys["eval"]
        if leaked := sum(letters(example.sentence.phrase) in read for example in scored):
            raise StageLabError(
                f"the model-labelled rows come from a model that read the labels of {leaked} of "
                f"the sentences to be scored; {remedy}"
            )


def read(name: File) -> Iterator[Example]:
    with (FOLDER / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    if name == "klexikon":
        fetched = {sentence_hash(text): text for text in (" ".join(t.split()) for t in klexikon())}
        rows = [row | {PHRASE: fetched[row["hash"]]} for row in rows]
    return map(_example, rows)


def sentence_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _example(row: dict[str, str]) -> Example:
    count, p_multiple = int(row[COUNT]), float(row["p_multiple"])
    if_several = _spans(row["spans_if_several"])
    chances = (1 - p_multiple, *[0.0] * (max(count, len(if_several), 2) - 2), p_multiple)
    sentence = Sentence.from_phrase(f"{row[ID]}~model", row[PHRASE], row.get(TOPIC, ""))
    annotation = Annotation(count, _spans(row[SPANS]), count_probabilities=chances)
    # With a source, a row is never held out to validate on.
    return Example(
        sentence, annotation, sentence.id, spans_if_several=if_several, is_model_labelled=True
    )


def _spans(cell: str) -> tuple[Span, ...]:
    return tuple(map(tuple, json.loads(cell or "[]")))
