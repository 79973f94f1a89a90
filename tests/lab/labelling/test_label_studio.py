"""Against Label Studio's own SDK. No server is involved."""

import json
from copy import deepcopy

import pytest
from label_studio_sdk.label_interface import LabelInterface
from label_studio_sdk.label_interface.objects import AnnotationValue, TaskValue

from stage_lab.corpus.task_csv import read_examples
from stage_lab.errors import StageLabError
from stage_lab.lab.labelling.label_studio import read_export
from stage_lab.types import Annotation

TEXT = "Der Fahr-stuhl 😀 klemmt, ↵ weil er alt ist."
NONE = {"type": "choices", "value": {"choices": ["No statement"]}}
CONFIRMED = {"type": "choices", "value": {"choices": ["The suggestion is right"]}}


@pytest.fixture
def picked(annotate, tmp_path):
    annotate("pick", "=brief.txt", "--suggest", "-o", "tasks.json")
    interface = LabelInterface((tmp_path / "tasks.xml").read_text("utf-8"))
    return interface, json.loads((tmp_path / "tasks.json").read_text("utf-8"))


def mark(start, end, label="Statement 1", **more):
    return {"type": "labels", "value": {"start": start, "end": end, "labels": [label], **more}}


def read(tmp_path, *answers):
    task = {"id": 12, "data": {"sent_id": "a", "text": TEXT}, "annotations": answers}
    (tmp_path / "export.json").write_text(json.dumps([task]))
    return [label.annotation for label in read_export(tmp_path / "export.json")]


def test_the_sdk_accepts_the_config_the_tasks_and_the_suggestions(picked):
    interface, tasks = picked
    interface.validate()
    for task in tasks:
        assert interface.validate_task({"data": TaskValue(**task).data})
        assert interface.validate_prediction(task["predictions"][0], return_errors=True) == []
    wrong = deepcopy(tasks[0]["predictions"][0])
    wrong["result"][0]["value"]["labels"] = ["Statement 10"]
    assert not interface.validate_prediction(wrong)


def test_confirmed_suggestions_come_back_with_gaps_and_overlaps(picked, annotate, model, tmp_path):
    interface, tasks = picked
    tick = interface.get_control("none").label("The suggestion is right")
    for task in tasks:
        answer = AnnotationValue(completed_by=1, result=[*task["predictions"][0]["result"], tick])
        task["annotations"] = [answer.model_dump()]
    (tmp_path / "export.json").write_text(json.dumps(tasks))
    annotate("collect", "export.json", "-o", "rows.csv")
    rows = read_examples(tmp_path / "rows.csv")
    assert rows[0].sentence.phrase == TEXT.replace("↵", "\\newline")
    assert rows[0].annotation.spans == ((0, 1), (0, 5, 6, 7, 8))
    answers = model.predict([row.sentence for row in rows])
    assert [row.annotation for row in rows] == [Annotation(a.count, a.spans) for a in answers]
    assert {row.sentence.topic for row in rows} == {"=brief"}


def test_answers_that_the_sdk_builds_are_read(picked, tmp_path):
    interface, _ = picked
    label, tick = (interface.get_control(name).label for name in ("statements", "none"))
    marks = [(0, 8, 3), (17, 31, 3), (32, 42, 1)]
    results = [
        [label(f"Statement {number}", start=start, end=end) for start, end, number in marks],
        [label("Statement 1", start=0, end=3)],
        [],
        [tick("No statement")],
    ]
    answers = [AnnotationValue(completed_by=1, result=r).model_dump() for r in results]
    assert all(map(interface.validate_annotation, answers))
    skipped = AnnotationValue(completed_by=2, was_cancelled=True, result=[]).model_dump()
    assert read(tmp_path, *answers, skipped) == [
        Annotation(2, ((0, 1, 3, 5), (6, 7, 8))),
        *[Annotation(1, ())] * 2,
        Annotation(0, ()),
    ]


@pytest.mark.parametrize(
    ("result", "message"),
    [
        ([mark(0, 6)], "cut the word 'Fahr-stuhl'"),
        ([mark(18, 25, text="klemmt,")], "not at its offsets"),
        ([mark(0, 3, "PER")], "unknown label 'PER'"),
        ([mark(0, 3, labels=[])], "has no label"),
        ([mark(0, 3), NONE], "both marks and"),
    ],
)
def test_a_doubtful_answer_is_named_by_its_task(tmp_path, result, message):
    with pytest.raises(StageLabError, match=f"export.json, task 12: .*{message}"):
        read(tmp_path, {"result": result})


def test_suggestions_and_other_exports_are_not_taken_for_labels(picked, annotate, tmp_path):
    assert "no labels yet" in annotate("collect", "tasks.json", "-o", "rows.csv", status=2)
    (tmp_path / "min.json").write_text(json.dumps([task["data"] for task in picked[1]]))
    assert "not JSON-MIN" in annotate("collect", "min.json", "-o", "rows.csv", status=2)


def test_the_users_of_one_export_are_labellers(picked, annotate, tmp_path):
    _, tasks = picked
    for task in tasks:
        task["annotations"] = [
            {"completed_by": 1, "result": [*task["predictions"][0]["result"], CONFIRMED]},
            {"completed_by": {"id": 2, "email": ""}, "result": [CONFIRMED]},
        ]
    (tmp_path / "export.json").write_text(json.dumps(tasks))
    scores = json.loads(annotate("agree", "export.json", "--json"))
    assert scores["labellers"] == {"export.json, user 1": 4, "export.json, user 2": 4}
    assert scores["same_count"]["value"] == 0.5


def test_a_suggestion_that_was_only_submitted_is_no_label(picked, annotate, tmp_path):
    _, tasks = picked
    for task in tasks:
        task["annotations"] = [{"result": task["predictions"][0]["result"]}]
    tasks[0]["annotations"] = [{"result": []}]
    (tmp_path / "export.json").write_text(json.dumps(tasks))
    assert "left out 3 suggestions" in annotate("collect", "export.json", "-o", "rows.csv")
    assert [row.annotation for row in read_examples(tmp_path / "rows.csv")] == [Annotation(1, ())]
