from dataclasses import dataclass

import pytest

from stage_lab.predictors.base import Predictor
from stage_lab.predictors.saved import loading
from stage_lab.support.text.words import word_indices
from stage_lab.types import Annotation


@dataclass
class DoubtsLongSentences(Predictor):
    """From four words on it splits, with a gap in one statement and a word in both."""

    def predict(self, sentences):
        return [self._answer(word_indices(sentence)) for sentence in sentences]

    def _answer(self, words):
        doubt = min(len(words), 10) / 20
        spans = ((words[0], words[1]), (words[0], *words[3:])) if len(words) > 3 else ()
        return Annotation(len(spans) or 1, spans, count_probabilities=(1 - doubt, doubt))


@pytest.fixture
def model():
    return DoubtsLongSentences()


@pytest.fixture
def annotate(command, model, monkeypatch, tmp_path):
    """Run a verb with `model` as the bundled one, beside a document."""
    monkeypatch.setattr(loading, "load_model", lambda *_: model)
    text = "Anna kocht und lacht im Garten.\n\nDer Fahr-stuhl 😀 klemmt,\nweil er alt ist.\n\n"
    (tmp_path / "=brief.txt").write_text(text + "=SUMME(A1) rechnet gut.\n\nAli lacht.", "utf-8")

    def annotate(*arguments, status=0):
        result = command("stage-lab", "annotate", *arguments)
        assert result.returncode == status, result.stderr
        return result.stdout + result.stderr

    return annotate
