"""Make COMMIT.tar.xz: what a release saves, with the answers that it gives.

    git worktree add ../release COMMIT
    PYTHONPATH=../release python ../release/tests/predictors/saved/releases/make.py

Then move the archive here. The models are tiny and trained on the bundled sample, so their answers
mean nothing. Never make an archive again to get a test to pass: users cannot make theirs again.
"""

import dataclasses
import os
import re
import sqlite3
import string
import subprocess
import sys
import tarfile
import tempfile
from contextlib import chdir, closing
from pathlib import Path

import torch
from hydra import compose, initialize_config_dir
from transformers import BertConfig, BertModel, BertTokenizer, LlamaConfig, LlamaForCausalLM

from stage_lab.corpus import datasets
from stage_lab.files import write_json
from stage_lab.lab.runs import provenance
from stage_lab.lab.runs.config import CONFIG_FOLDER, build
from stage_lab.predictors.base import Predictor
from stage_lab.predictors.saved.export import export_model

ARCHIVE = Path(__file__).resolve().with_name(f"{provenance.commit()[:7]}.tar.xz")
SIZE = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
PARSER = "model.pipeline=de_core_news_sm"
ENCODER = "model.encoder=encoder"
NEURAL = (
    f"{PARSER} {ENCODER} model.training.epochs=6 model.training.learning_rate=1e-2 "
    "model.training.validation_share=0 model.training.freeze_embeddings=false"
)
FEATURES = f"{PARSER} {ENCODER} model.projection=pca model.dimensions=2"
MODELS = {
    "majority": "",
    "random": "",
    "halves": "",
    "conjunction": "",
    "length": "",
    "rules": PARSER,
    "rf_allfeat": f"{FEATURES} model.params.n_estimators=3",
    "lr_top75": FEATURES,
    "svm_allfeat": FEATURES,
    "mlp_allfeat": f"{FEATURES} model.params.hidden_layer_sizes=[4]",
    "light": f"{PARSER} model.width=2 model.epochs=2",
    "bert_pos": NEURAL,
    "bert_pos_spans": f"{NEURAL} model.count_model=models/bert_pos",
    "head_tagger": NEURAL,
    "joint": NEURAL,
    "syntax": f"{PARSER} model.width=4 model.epochs=2 model.networks=2",
    "best": f"{NEURAL} model.light_share=0 +model.syntax.width=4 model.syntax.networks=1",
    "student": (
        f"{ENCODER} model.teacher=models/joint model.unlabelled=[everyday] model.width=8 "
        "model.short_sentences=50 model.long_sentences=5 model.training.epochs=2 "
        f"model.composed_rows=40 {PARSER}"
    ),
    "sum": f"{PARSER} model.width=4 model.epochs=2 model.partner=models/joint",
    "llm": "model.chat_model=chat model.shots=2",
    "ensemble": "model.members=[models/joint,models/light,models/rules]",
}


def save_stand_ins():
    """An untrained encoder that reads letters, and a chat model that can only say 1, 2 or 3."""
    letters = string.ascii_letters + string.digits + string.punctuation + "äöüÄÖÜß"
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *("##" + c for c in letters)]
    tokenizer = BertTokenizer(vocab={p: i for i, p in enumerate(pieces)}, do_lower_case=False)
    shape = {"vocab_size": len(pieces), "num_hidden_layers": 1, **SIZE}
    torch.manual_seed(0)
    tokenizer.save_pretrained("encoder")
    BertModel(BertConfig(max_position_embeddings=160, **shape)).save_pretrained("encoder")
    tokenizer.chat_template = "{% for m in messages %}{{ m.content }} {% endfor %}"
    tokenizer.save_pretrained("chat")
    end, digits = pieces.index("[SEP]"), [pieces.index(digit) for digit in "123"]
    chat = LlamaForCausalLM(
        LlamaConfig(max_position_embeddings=8192, initializer_range=1.0, eos_token_id=end, **shape)
    )
    chat.generation_config.suppress_tokens = sorted({*range(len(pieces))} - {end, *digits})
    chat.generation_config.sequence_bias = [[[end], -100.0], *([[d, end], 200.0] for d in digits)]
    chat.save_pretrained("chat")


def save_models(train):
    for name, overrides in MODELS.items():
        with initialize_config_dir(str(CONFIG_FOLDER), version_base="1.3"):
            config = compose("config", [f"model={name}", *overrides.split()])
        build(config.model, "model").fit(train).save(f"models/{name}")
    export_model("models/joint", Path("models/joint_int8"))


def save_run():
    settings = "model=rf_dep model.params.n_estimators=3 data=sample hydra.run.dir=run"
    subprocess.run([sys.executable, "-m", "stage_lab", *settings.split()], check=True)
    # Take out what names this machine. MLflow stores the absolute path of a run's files.
    for file in [*Path().rglob("requirements.txt"), *Path().rglob("conda.yaml")]:
        file.write_text(re.sub(r'stage_lab @ [^"\n]+', "stage_lab", file.read_text()))
    with closing(sqlite3.connect("mlflow.db", isolation_level=None)) as store:
        for table, column in (("runs", "artifact_uri"), ("experiments", "artifact_location")):
            query = f"UPDATE {table} SET {column} = replace({column}, ?, '/FOLDER')"
            store.execute(query, [str(Path.cwd())])
        store.execute("UPDATE tags SET value = 'host' WHERE key = 'host'")
        store.execute("VACUUM")


def main():
    assert not ARCHIVE.exists(), __doc__
    splits = datasets.sample().splits
    sentences = [example.sentence for example in splits["test"][::3]]
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        os.environ.pop("MLFLOW_TRACKING_URI", None)
        os.environ["STAGE_LAB_MIRROR"] = folder  # Keeps the published tool outputs out.
        save_stand_ins()
        save_models(splits["train"])
        save_run()
        answers = {
            path.as_posix(): list(map(dataclasses.asdict, Predictor.load(path).predict(sentences)))
            for path in [*sorted(Path("models").iterdir()), Path("run/model")]
        }
        write_json(Path("answers.json"), answers)
        write_json(Path("sentences.json"), [sentence.phrase for sentence in sentences])
        with tarfile.open(ARCHIVE, "w:xz") as archive:
            for path in sorted(Path().iterdir()):
                archive.add(path)


if __name__ == "__main__":
    main()
