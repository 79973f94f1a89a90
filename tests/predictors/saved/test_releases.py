"""What the releases stored still opens, and what programs imported from them still imports."""

import pkgutil
import shutil
import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path

import pytest

from stage_lab.files import read_json
from stage_lab.lab.comparison.leaderboard import compare
from stage_lab.predictors.saved.loading import load_model
from stage_lab.types import Sentence

pytestmark = pytest.mark.slow

ARCHIVES = Path(__file__).parent / "releases"
FIRST_MODELS = [
    *("majority", "random", "halves", "conjunction", "rules", "light", "llm", "ensemble"),
    *("rf_allfeat", "lr_top75", "svm_allfeat", "mlp_allfeat"),
    *("bert_pos", "bert_pos_spans", "head_tagger", "joint", "joint_int8"),
]
MODELS = {
    "f4257ae": FIRST_MODELS,
    "9753bb1": [*FIRST_MODELS, "length", "syntax", "best", "student"],
    "000d900": [*FIRST_MODELS, "length", "syntax", "best", "student", "sum"],
}
PREDICTORS = [
    *(f"baselines.{name}" for name in ("Majority", "RandomSplit", "Halves", "ConjunctionSplit")),
    *("bert_pos.BertPos", "bert_pos_spans.BertPosSpans", "head_tagger.HeadTagger", "joint.Joint"),
    *("ensemble.Ensemble", "feature_classifier.FeatureClassifier", "rule_parser.RuleParser"),
    *("light.predictor.Light", "llm.PromptedLLM", "length.LengthTable", "syntax.Syntax"),
    *("student.predictor.Student", "summed.Sum"),
]
PUBLIC = [
    *("load", "errors.StageLabError", "monitor.Monitor", "monitor.SILENT"),
    *(f"types.{name}" for name in ("Sentence", "Annotation", "Example", "Span", "LINE_BREAK")),
    *("types.MAX_TOKENS", "types.MAX_CHARACTERS", "files.read_json", "files.write_json"),
    *("rules.apply_rules", "rules.has_verb", "predictors.base.Predictor"),
    *("Checker.analyze", "Checker.analyze_file"),
    *("Finding", "statement_stats", "advice.settings.Settings.beside", "cli.main"),
    *(f"predictors.{name}" for name in PREDICTORS),
]


@pytest.fixture(scope="module", params=MODELS)
def release(request):
    return request.param


@pytest.fixture(scope="module")
def unpacked(release, tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    with tarfile.open(ARCHIVES / f"{release}.tar.xz") as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)
        archive.extractall(folder)
    with closing(sqlite3.connect(folder / "mlflow.db")) as store, store:
        query = "UPDATE runs SET artifact_uri = replace(artifact_uri, 'file:///FOLDER', ?)"
        store.execute(query, [folder.as_uri()])
    return folder


@pytest.fixture
def stored(unpacked, monkeypatch):
    """The models name their stand-in encoder and chat model relative to this folder."""
    monkeypatch.chdir(unpacked)
    return unpacked


def assert_same_answers(source, folder, tolerance=1e-4):
    phrases = read_json(Path("sentences.json"))
    now = load_model(source).predict([Sentence.from_phrase("", phrase) for phrase in phrases])
    for answer, then in zip(now, read_json(Path("answers.json"))[folder], strict=True):
        spans = then["spans"] if then["spans"] is None else tuple(map(tuple, then["spans"]))
        assert (answer.count, answer.spans) == (then["count"], spans)
        assert list(answer.rules) == then["rules"]
        assert answer.count_probabilities == pytest.approx(
            then["count_probabilities"], abs=tolerance
        )


def test_the_saved_models_give_the_same_answers(stored, release, subtests):
    for name in MODELS[release]:
        # Integer kernels round differently from processor to processor.
        tolerance = 0.02 if "int8" in name else 1e-4
        with subtests.test(name):
            assert_same_answers(f"models/{name}", f"models/{name}", tolerance)


@pytest.mark.parametrize("by", ["folder", "mlflow"])
def test_a_run_gives_the_same_answers_and_scores(stored, by):
    source = "run" if by == "folder" else read_json(stored / "run/run.json")["run_id"]
    assert_same_answers(source, "run/model")
    [board] = compare([source])
    [model] = [model for model in board.models if model.name == "rf_dep"]
    assert model.scores == pytest.approx(read_json(stored / "run/metrics.json"), abs=1e-12)


def test_a_run_folder_is_logged_to_a_new_store(unpacked, command, tmp_path, monkeypatch):
    shutil.copytree(unpacked / "run", tmp_path / "run")
    assert "Logged 1 runs" in command("stage-lab", "log", "run").stdout
    monkeypatch.chdir(tmp_path)
    assert "rf_dep" in [model.name for model in compare()[0].models]
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"sqlite:///{unpacked}/mlflow.db")
    assert "Logged 0 runs" in command("stage-lab", "log", "run").stdout


@pytest.mark.parametrize("name", PUBLIC)
def test_a_name_still_imports(name):
    assert pkgutil.resolve_name(f"stage_lab.{name}") is not None
