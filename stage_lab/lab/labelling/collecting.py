"""Bringing several labellers' files together, without deciding between them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from stage_lab.corpus.task_csv import COUNT, PHRASE
from stage_lab.errors import StageLabError
from stage_lab.lab.labelling.label import Label
from stage_lab.lab.labelling.label_studio import read_export, texts_in
from stage_lab.lab.labelling.spreadsheet import open_sheet, read_sheet
from stage_lab.lab.labelling.typed_spans import as_words
from stage_lab.metrics.agreement import Estimate, count_agreement, span_agreement
from stage_lab.support.text.words import letters
from stage_lab.types import Example

Labels = Mapping[str, Sequence[Label]]
"""The labels of each sentence, by its id."""


def read_labels(paths: Sequence[Path]) -> Labels:
    labels: dict[str, list[Label]] = defaultdict(list)
    for number, path in enumerate(paths):
        found = list(read_export(path) if _is_export(path) else read_sheet(path))
        if not found:
            remedy = "submit answers and export them" if _is_export(path) else f"fill in {COUNT}"
            raise StageLabError(f"{path}: holds no labels yet; {remedy}")
        if any(map(path.samefile, paths[:number])):
            raise StageLabError(f"{path}: given twice; give each labeller's file once")
        for label in found:
            labels[label.sentence.id].append(label)
            _check_same_words(labels[label.sentence.id][0], label)
    return dict(labels)


def phrases_in(path: Path) -> list[str]:
    """Of any file that `read_labels` takes, labelled or not."""
    if _is_export(path):
        return texts_in(path)
    return [row[PHRASE] for _, row in open_sheet(path)]


def _is_export(path: Path) -> bool:
    return path.suffix.lower() == ".json"


def _check_same_words(first: Label, other: Label) -> None:
    words = [list(filter(None, map(letters, label.sentence.tokens))) for label in (first, other)]
    if words[0] != words[1]:
        raise StageLabError(
            f"{other.place}: sentence {other.sentence.id} has other words in "
            f"{first.place}; make them the same, or give one another id"
        )


def collect(labels: Labels, settled: Labels) -> tuple[list[Example], list[Sequence[Label]]]:
    """The agreed and the disputed. A label in `settled` replaces all others of its sentence."""
    agreed, disputed = [], []
    for id in settled.keys() & labels.keys():
        _check_same_words(labels[id][0], settled[id][0])
    for id, group in {**labels, **settled}.items():
        with_spans = [label for label in group if label.statements is not None]
        same_count = len({label.annotation.count for label in group}) == 1
        if same_count and all(label.statements == with_spans[0].statements for label in with_spans):
            chosen = (with_spans or group)[0]
            spans = chosen.annotation.spans and tuple(sorted(chosen.annotation.spans))
            annotation = replace(chosen.annotation, spans=spans)
            columns = labels.get(id, group)[0].columns
            agreed.append(Example(chosen.sentence, annotation, columns=columns))
        else:
            disputed.append(group)
    return agreed, disputed


def describe(label: Label) -> str:
    spans = sorted(label.annotation.spans or ())
    words = "".join(f" [{as_words(label.sentence, span)}]" for span in spans)
    return f"{label.labeller}: {label.annotation.count}{words}"


def agreement(labels: Labels) -> dict[str, Estimate | None]:
    """Of the sentences that two or more labellers answered."""
    groups = [labels[id] for id in sorted(labels)]
    for group in groups:
        if len({label.labeller for label in group}) < len(group):
            raise StageLabError(
                f"{group[-1].place}: one labeller answered it twice; "
                "delete an answer, and give each labeller an account"
            )
    if not (shared := [group for group in groups if len(group) > 1]):
        raise StageLabError(
            "no sentence has labels from two labellers; give files that share their sent-ids"
        )
    # Of one who gives only counts, the spans would be known just where there is no split.
    marking = {label.labeller for group in groups for label in group if label.annotation.spans}
    splitting = {label.labeller for g in groups for label in g if label.annotation.count > 1}
    counting = splitting - marking
    statements = [
        [s for label in g if label.labeller not in counting and (s := label.statements) is not None]
        for g in shared
    ]
    counts = [[label.annotation.count for label in group] for group in shared]
    return count_agreement(counts) | span_agreement(statements)
