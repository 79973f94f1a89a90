import csv
from dataclasses import replace

import pytest
from comparisons import FORMULA, SCRIPT, write

from stage_lab.corpus.task_csv import write_examples, write_predictions
from stage_lab.predictors.baselines import RandomSplit
from stage_lab.types import Annotation


@pytest.fixture
def results(tmp_path, sample):
    folder, test = tmp_path / "results", sample["test"]
    for seed, name in enumerate(["random", "random-seed1"]):
        answers = RandomSplit(seed=seed).predict([example.sentence for example in test])
        write(folder / name / "dev.csv", test, answers)
    write(folder / "oracle" / "dev.csv", test, [example.annotation for example in test])
    write(folder / "twos" / "final.csv", sample["eval"], [Annotation(2)] * len(sample["eval"]))
    return folder


@pytest.fixture
def many_topics(tmp_path, sample):
    """Labels for `results` in which each sentence is a topic, so that a lead can be shown."""
    test = [replace(e, sentence=replace(e.sentence, topic=e.sentence.id)) for e in sample["test"]]
    write_examples(tmp_path / "labels.csv", test)
    return tmp_path / "labels.csv"


@pytest.fixture
def own_files(tmp_path):
    rows = [
        ["sent-id", "topic", "phrase", "num_statements", "statement_spans"],
        ["a", "<b>", SCRIPT, 2, "[[0, 1], [1, 5]]"],
        ["b", "+t", FORMULA, 1, ""],
        ["c", "+t", "Kopf-zeile", 0, ""],
    ]
    with (tmp_path / "gold.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    right = [("a", Annotation(2, ((0,), (1,)))), ("b", Annotation(1, ()))]
    write_predictions(tmp_path / "=right$_$.csv", right)
    write_predictions(tmp_path / "<i>ones.csv", [(id, Annotation(1)) for id in "abc"])
    return ["=right$_$.csv", "<i>ones.csv", "--gold", "gold.csv"]


@pytest.fixture
def close_race(tmp_path):
    """Over 24 topics, `close` errs in two more than `leader`, and `far` in all."""
    rows = [f"{number},t{number},Satz {number},1\n" for number in range(24)]
    (tmp_path / "gold.csv").write_text("sent-id,topic,phrase,num_statements\n" + "".join(rows))
    for name, errors in {"leader": 1, "close": 3, "far": 24}.items():
        answers = [(str(number), Annotation(1 + (number < errors))) for number in range(24)]
        write_predictions(tmp_path / f"{name}.csv", answers)
    return ["far.csv", "close.csv", "leader.csv", "--gold", "gold.csv"]
