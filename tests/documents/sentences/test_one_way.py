"""`check`, `stats`, `annotate` and a student's own text find the same sentences."""

import json
from pathlib import Path

import pytest
from advice_stand_ins import Answering

from stage_lab.augment.unlabelled.own_text import own_text
from stage_lab.checker.checker import Checker
from stage_lab.errors import StageLabError
from stage_lab.lab.labelling.pool import read_pool
from stage_lab.lab.measure import stats
from stage_lab.support.text.words import letters
from stage_lab.types import Annotation

DOCUMENTS = Path(__file__).parents[1] / "cases"
CASES = [
    json.loads(line)
    for file in (DOCUMENTS / "cases.jsonl", Path(__file__).with_name("writer-cases.jsonl"))
    for line in file.read_text("utf-8").splitlines()
] + [{"text": "Der Markt\n\nAnna kauft Brot\nTom kocht Suppe\nAli deckt\nden Tisch.\n\nKomm!"}]


class Listening(Answering):
    def __init__(self):
        super().__init__(Annotation(1, ()))
        self.heard = []

    def predict(self, sentences):
        self.heard += [sentence.phrase for sentence in sentences]
        return super().predict(sentences)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.get("kind"))
def test_every_command_finds_the_same_sentences(case, tmp_path, monkeypatch):
    path = (
        DOCUMENTS / case["file"] if "file" in case else tmp_path / f"a{case.get('suffix', '.txt')}"
    )
    if "file" not in case:
        path.write_bytes(case.get("content", case.get("text")).encode())
    checked, counted = Listening(), Listening()
    findings = Checker(checked).analyze_file(path)
    assert len(checked.heard) == sum(finding.count != 0 for finding in findings)
    if not checked.heard:
        with pytest.raises(StageLabError, match="no new sentences"):
            read_pool([path])
        with pytest.raises(StageLabError, match="holds no sentence"):
            stats.statement_stats(path)
        return
    monkeypatch.setattr(stats, "load_model", lambda *_: counted)
    assert stats.statement_stats(path).texts[0].sentences == len(checked.heard)
    assert counted.heard == checked.heard == list(own_text(path))
    different = list(dict.fromkeys(map(letters, checked.heard)))
    assert [letters(sentence.phrase) for sentence in read_pool([path])] == different
