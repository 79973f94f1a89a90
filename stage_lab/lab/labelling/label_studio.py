"""Label Studio's tasks, labelling config and JSON export.

A label names a statement. So several marks with one label leave gaps, and a word may have two.
"""

import itertools
import json
import logging
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Json, TypeAdapter, ValidationError

from stage_lab.corpus.offsets import Range, shown, span_of, tokens_of
from stage_lab.errors import StageLabError
from stage_lab.files import write_json, write_text
from stage_lab.lab.labelling.label import Label
from stage_lab.support.text.encoding import read_text
from stage_lab.types import Annotation, Example, Sentence

log = logging.getLogger(__name__)

NO_STATEMENT = "No statement"
CONFIRMED = "The suggestion is right"
_STATEMENT = re.compile(r"Statement \d+")
_ID = re.compile(r"\w[\w.-]*")
_HOTKEYS = 9
_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#999933", "#882255")
_CONFIG = """<View>
  <Header size="5" value="Mark the words of each statement with its own label. \
A sentence with one statement needs no marks."/>
  <Labels name="statements" toName="text">
{labels}
  </Labels>
  <Text name="text" value="$text" granularity="word"/>
  <Choices name="none" toName="text" choice="multiple">
    <Choice value="{none}" hotkey="0"/>{confirm}
  </Choices>
</View>
"""


def write_tasks(path: Path, config: Path, examples: Sequence[Example], suggest: bool) -> None:
    most = max(_HOTKEYS, *(example.annotation.count for example in examples))
    labels = [
        f'    <Label value="Statement {number}" background="{colour}"/>'
        for number, colour in zip(range(1, most + 1), itertools.cycle(_COLOURS))
    ]
    confirm = f'\n    <Choice value="{CONFIRMED}" hotkey="y"/>' if suggest else ""
    write_text(config, _CONFIG.format(labels="\n".join(labels), none=NO_STATEMENT, confirm=confirm))
    write_json(path, [_task(example, suggest) for example in examples])


def _task(example: Example, suggest: bool) -> dict[str, Any]:
    sentence, text = example.sentence, shown(example.sentence)
    task: dict[str, Any] = {"data": {"sent_id": sentence.id, "topic": sentence.topic, "text": text}}
    if not suggest:
        return task
    # An export keeps the data whole, but may give a prediction only by its id.
    task["data"]["suggestion"] = json.dumps(example.annotation.spans or ())
    starts = [0, *itertools.accumulate(len(token) + 1 for token in text.split(" "))]
    result = []
    for number, span in enumerate(example.annotation.spans or (), 1):
        firsts = [index for index in span if index - 1 not in span]
        lasts = [index for index in span if index + 1 not in span]
        for first, last in zip(sorted(firsts), sorted(lasts), strict=True):
            start, end = starts[first], starts[last + 1] - 1
            value = {"start": start, "end": end, "text": text[start:end]}
            result.append(
                {"id": f"s{number}w{first}", "from_name": "statements", "to_name": "text"}
                | {"type": "labels", "value": value | {"labels": [f"Statement {number}"]}}
            )
    return task | {"predictions": [{"model_version": "stage-lab", "result": result}]}


class _Value(BaseModel):
    start: int = 0
    end: int = 0
    text: str = ""
    labels: list[str] = []
    choices: list[str] = []


class _Region(BaseModel):
    value: _Value = _Value()


class _User(BaseModel):
    id: int | None = None
    email: str = ""


class _Answer(BaseModel):
    result: list[_Region]
    completed_by: int | str | _User | None = None
    was_cancelled: bool = False

    @property
    def user(self) -> object:
        user = self.completed_by
        return (user.id or user.email) if isinstance(user, _User) else user

    def has_ticked(self, choice: str) -> bool:
        return any(choice in region.value.choices for region in self.result)


class _Data(BaseModel):
    text: str
    sent_id: str | int
    topic: str | None = None
    suggestion: Json[list[tuple[int, ...]]] | None = None


class _Task(BaseModel):
    id: int | None = None
    data: _Data
    annotations: list[_Answer] = []


def _tasks(path: Path) -> list[_Task]:
    try:
        return TypeAdapter(list[_Task]).validate_json(read_text(path))
    except ValidationError as error:
        problem = error.errors()[0]
        raise StageLabError(
            f"{path}: no Label Studio export of picked tasks "
            f"({'.'.join(map(str, problem['loc'])) or 'file'}: {problem['msg']}); "
            "export the project as JSON, not JSON-MIN"
        ) from None


def texts_in(path: Path) -> list[str]:
    return [task.data.text for task in _tasks(path)]


def read_export(path: Path) -> Iterator[Label]:
    """The submitted answers. Drafts, skipped tasks and unconfirmed suggestions are none."""
    tasks = _tasks(path)
    unanswered = unconfirmed = 0
    for number, task in enumerate(tasks, 1):
        place, data = f"{path}, task {task.id or number}", task.data
        answers = [answer for answer in task.annotations if not answer.was_cancelled]
        unanswered += not answers
        try:
            if not _ID.fullmatch(id := str(data.sent_id)):
                raise StageLabError(f"{id[:40]!r} is no sent_id; use letters and digits")
            sentence = Sentence.from_phrase(id, " ".join(tokens_of(data.text)), data.topic or "")
            for answer in answers:
                labeller = str(path) if answer.user is None else f"{path}, user {answer.user}"
                label = Label(labeller, place, sentence, _annotation(data.text, answer))
                if _is_suggestion(label, data) and not answer.has_ticked(CONFIRMED):
                    unconfirmed += 1
                else:
                    yield label
        except StageLabError as error:
            raise StageLabError(f"{place}: {error}") from None
    if 0 < unanswered < len(tasks):
        log.warning("%s: left out %d tasks that have no submitted answer", path, unanswered)
    if unconfirmed:
        log.warning(
            "%s: left out %d suggestions that were submitted unchanged without a tick at '%s'",
            *(path, unconfirmed, CONFIRMED),
        )


def _is_suggestion(label: Label, data: _Data) -> bool:
    if data.suggestion is None:
        return False
    suggested = Annotation(max(len(data.suggestion), 1), tuple(data.suggestion))
    return label.statements == replace(label, annotation=suggested).statements


def _annotation(text: str, answer: _Answer) -> Annotation:
    statements: dict[str, list[Range]] = defaultdict(list)
    has_none = answer.has_ticked(NO_STATEMENT)
    for value in (region.value for region in answer.result):
        if value.end and not value.labels:
            raise StageLabError(f"the mark {value.text!r} has no label; give it one or remove it")
        for label in value.labels:
            if not _STATEMENT.fullmatch(label):
                raise StageLabError(f"unknown label {label!r}; use the config that pick wrote")
            # Some versions count an emoji as two characters, which shifts all that follows.
            if value.text.strip() not in text[value.start : value.end]:
                raise StageLabError(
                    f"the mark {value.text!r} is not at its offsets {value.start}–{value.end}; "
                    "mark it again in a current Label Studio"
                )
            statements[label].append((value.start, value.end))
    if has_none and statements:
        raise StageLabError(f"it has both marks and '{NO_STATEMENT}'; remove one of them")
    spans = tuple(span_of(text, ranges, parts=True) for ranges in statements.values())
    return Annotation(len(spans), spans) if len(spans) > 1 else Annotation(int(not has_none), ())
