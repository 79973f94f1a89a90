import os
import string
import subprocess
import sys
from pathlib import Path

import pytest
from hydra import compose, initialize_config_dir
from hypothesis import settings

from stage_lab.cache import cache_folder
from stage_lab.corpus import datasets
from stage_lab.experiment.config import CONFIG_FOLDER, build
from stage_lab.terminal import quiet_libraries

quiet_libraries()
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def isolated(tmp_path_factory):
    """An empty cache and an empty mirror. Only the fetched spaCy pipelines are kept."""
    pipelines = cache_folder() / "spacy"
    pipelines.mkdir(parents=True, exist_ok=True)
    cache = tmp_path_factory.mktemp("cache")
    (cache / "spacy").symlink_to(pipelines)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("STAGE_LAB_CACHE", str(cache))
        patch.setenv("STAGE_LAB_MIRROR", str(tmp_path_factory.mktemp("mirror")))
        patch.delenv("MLFLOW_TRACKING_URI", raising=False)
        yield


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

    def configure(*overrides):
        with initialize_config_dir(str(CONFIG_FOLDER), version_base="1.3"):
            return compose("config", list(overrides))

    return configure


@pytest.fixture(scope="session")
def small_predictor(configure, tiny_encoder):
    """Build `model=NAME` with stand-ins for whichever heavy settings it has."""
    stand_ins = {"encoder": tiny_encoder, "pipeline": "de_core_news_sm", "epochs": 1}

    def shrink(node):
        for key in node:
            if key in stand_ins:
                node[key] = stand_ins[key]
            elif hasattr(node[key], "keys"):
                shrink(node[key])

    def small_predictor(name, *overrides):
        config = configure(f"model={name}")
        shrink(config.model)
        config.merge_with_dotlist(list(overrides))
        return build(config.model, "model")

    return small_predictor


@pytest.fixture
def command(tmp_path):
    """Run `python -m stage_lab ...` or `stage-lab ...` in an empty folder, as a user would."""
    programs = {
        "train": [sys.executable, "-m", "stage_lab"],
        "stage-lab": [sys.executable, "-c", "from stage_lab.cli import main; main()"],
    }

    def command(program, *arguments):
        line = [*programs[program], *map(str, arguments)]
        return subprocess.run(line, cwd=tmp_path, capture_output=True, text=True, timeout=600)

    return command
