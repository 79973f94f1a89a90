import os

# One thread each, as the workers already fill the cores. Libraries read this on import.
# After UMAP, numba would give torch its own number of threads.
os.environ["OMP_NUM_THREADS"] = os.environ["NUMBA_NUM_THREADS"] = "1"
# For a few rows, UMAP runs in plain Python long before it would have compiled itself.
os.environ["NUMBA_DISABLE_JIT"] = "1"

import functools
import gc
import shutil
import string
import subprocess
import sys
from copy import deepcopy
from pathlib import Path

import in_process
import pytest
from hydra import compose, initialize_config_dir
from hypothesis import settings
from sqlalchemy import make_url

from stage_lab.corpus import datasets
from stage_lab.lab.runs.config import CONFIG_FOLDER, build
from stage_lab.support.cache import cache_folder
from stage_lab.support.terminal import quiet_libraries

quiet_libraries()
# With torch, spaCy and MLflow loaded, each full collection walks through a million objects.
gc.set_threshold(50_000, 20, 20)
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def isolated(tmp_path_factory):
    """An empty cache and an empty mirror for each worker.

    Only the spaCy pipelines are kept and shared. Their lock files lie among them, so one worker
    fetches a missing pipeline while the others wait.
    """
    pipelines = cache_folder() / "spacy"
    pipelines.mkdir(parents=True, exist_ok=True)
    cache = tmp_path_factory.mktemp("cache")
    (cache / "spacy").symlink_to(pipelines)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("STAGE_LAB_CACHE", str(cache))
        patch.setenv("STAGE_LAB_MIRROR", str(tmp_path_factory.mktemp("mirror")))
        patch.delenv("MLFLOW_TRACKING_URI", raising=False)
        yield


@pytest.fixture(scope="session")
def empty_database(tmp_path_factory):
    from mlflow import MlflowClient

    path = tmp_path_factory.mktemp("database") / "mlflow.db"
    MlflowClient(f"sqlite:///{path}")
    return path


@pytest.fixture(autouse=True)
def databases_from_a_copy(request, monkeypatch):
    """MLflow takes seconds to set a database up, so a new one starts as a copy of an empty one."""
    if not (store := sys.modules.get("stage_lab.support.mlflow_store")):
        return
    open_client = store.MlflowClient

    def client(uri):
        if uri.startswith("sqlite:///") and not Path(path := make_url(uri).database).exists():
            shutil.copy(request.getfixturevalue("empty_database"), path)
        return open_client(uri)

    monkeypatch.setattr(store, "MlflowClient", client)


@pytest.fixture
def shared(monkeypatch):
    """The folder of reference material beside the checkout, with its mirror switched on."""
    folder = Path(__file__).parents[2] / "shared"
    if not (folder / "mirror").is_dir():
        pytest.skip("needs the mirror of the corpus in ../shared")
    monkeypatch.setenv("STAGE_LAB_MIRROR", str(folder / "mirror"))
    monkeypatch.setenv("STAGE_LAB_CACHE", os.environ["STAGE_LAB_CACHE"] + "-mirrored")
    if not cache_folder().exists():
        cache_folder().mkdir()
        pipelines = Path(str(cache_folder()).removesuffix("-mirrored"), "spacy")
        (cache_folder() / "spacy").symlink_to(pipelines)
    return folder


@pytest.fixture(scope="session")
def sample():
    return datasets.sample().splits


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory, sample):
    """The folder of an untrained two-layer BERT that knows the sample's training words."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    words = sorted({word.strip(".,:") for e in sample["train"] for word in e.sentence.tokens})
    letters = string.ascii_letters + string.digits + string.punctuation + "äöüÄÖÜß"
    special = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    pieces = dict.fromkeys([*special, *letters, *("##" + c for c in letters), *filter(None, words)])
    vocabulary = {piece: index for index, piece in enumerate(pieces)}
    folder = tmp_path_factory.mktemp("encoder")
    BertTokenizer(vocab=vocabulary, do_lower_case=False).save_pretrained(folder)
    torch.manual_seed(0)
    size = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 2}
    config = BertConfig(vocab_size=len(vocabulary), num_hidden_layers=2, **size)
    BertModel(config).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="session")
def configure():
    """Compose a config from command-line overrides."""

    @functools.cache
    def composed(*overrides):
        with initialize_config_dir(str(CONFIG_FOLDER), version_base="1.3"):
            return compose("config", list(overrides))

    return lambda *overrides: deepcopy(composed(*overrides))


@pytest.fixture(scope="session")
def shrink(tiny_encoder):
    """Put stand-ins for whichever heavy settings a model's config has."""
    stand_ins = {
        "encoder": tiny_encoder,
        "pipeline": "de_core_news_sm",
        "epochs": 1,
        "n_estimators": 10,
        "networks": 2,
        "unlabelled": ["everyday"],
        "pretrain_sentences": 30,
        "short_sentences": 30,
        "long_sentences": 3,
        "composed_rows": 20,
        # UMAP is slow, so only features/test_features.py starts it.
        "projection": "pca",
    }

    def shrink(node):
        for key in node:
            if key in stand_ins:
                node[key] = stand_ins[key]
            elif hasattr(node[key], "keys"):
                shrink(node[key])

    return shrink


@pytest.fixture(scope="session")
def small_predictor(configure, shrink):
    """Build a shrunk `model=NAME`."""

    def small_predictor(name, *overrides):
        config = configure(f"model={name}")
        shrink(config.model)
        config.merge_with_dotlist(list(overrides))
        return build(config.model, "model")

    return small_predictor


@pytest.fixture
def blank_figures(monkeypatch):
    """Drawing takes a third of a small run's time, which tests of other things can save."""
    from matplotlib.figure import Figure

    for name in ("confusion_matrix", "score_against_setting"):
        monkeypatch.setattr(f"stage_lab.lab.display.plots.{name}", lambda *_: Figure((0.1, 0.1)))


@pytest.fixture
def command(tmp_path):
    """Run "train" (`python -m stage_lab`) or "stage-lab" in an empty folder, in this process."""
    return lambda program, *arguments: in_process.run(program, arguments, tmp_path)


@pytest.fixture
def process(tmp_path):
    """Like `command`, in a new interpreter. For tests of imports and of the process itself."""
    programs = {
        "train": [sys.executable, "-m", "stage_lab"],
        "stage-lab": [sys.executable, "-c", "from stage_lab.cli import main; main()"],
    }

    def process(program, *arguments):
        line = [*programs[program], *map(str, arguments)]
        return subprocess.run(line, cwd=tmp_path, capture_output=True, text=True, timeout=600)

    return process
