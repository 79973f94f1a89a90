"""The live back ends, through their real libraries, on tiny stand-in models."""

import csv
import importlib.util
import json
import shutil
from pathlib import Path

import pytest

from stage_lab.backends.analysis import DEFAULT_MODELS, Backends
from stage_lab.backends.translation import LocalTranslator
from stage_lab.corpus import datasets
from stage_lab.errors import Unavailable
from stage_lab.lab.runs import doctor
from stage_lab.predictors.base import Predictor
from stage_lab.predictors.features.additional import tree_features
from stage_lab.predictors.features.amr import AmrFeatures
from stage_lab.types import Sentence

ENGLISH = "boys go"
GRAPH = "( go-02 :ARG0 ( boy ) )"
PHRASES = ["Anna liest (ein Buch) \\newline im Park.", "Ali malt.", "", "… 😀"]
SENTENCES = [Sentence.from_phrase(str(i), phrase) for i, phrase in enumerate(PHRASES)]
TINY = {"d_model": 32, "encoder_layers": 1, "decoder_layers": 1, "dropout": 0.0}
TINY |= {f"{side}_ffn_dim": 32 for side in ("encoder", "decoder")}
TINY |= {f"{side}_attention_heads": 2 for side in ("encoder", "decoder")}


def needs(package):
    if importlib.util.find_spec(package) is None:
        pytest.skip(f"needs the extra that installs {package}")


def save_parrot(folder, text, kind, **config):
    """A sequence-to-sequence model that has learned to answer everything with `text`."""
    import sentencepiece
    import torch
    import transformers

    pieces = folder / "pieces.model"
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter([text]),
        model_prefix=str(folder / "pieces"),
        model_type="char",
        pad_id=3,
        minloglevel=2,
    )
    processor = sentencepiece.SentencePieceProcessor(str(pieces))
    vocabulary = {processor.id_to_piece(i): i for i in range(len(processor))}
    (folder / "vocab.json").write_text(json.dumps(vocabulary))
    tokenizer = transformers.MarianTokenizer(str(pieces), str(pieces), str(folder / "vocab.json"))
    ids = {"pad_token_id": 3, "decoder_start_token_id": 3, "eos_token_id": 2}
    ids["forced_eos_token_id"] = 2
    torch.manual_seed(0)
    model = transformers.AutoModelForSeq2SeqLM.from_config(
        transformers.AutoConfig.for_model(kind, vocab_size=len(vocabulary), **TINY, **ids, **config)
    )
    inputs = tokenizer([*PHRASES, ENGLISH], padding=True, return_tensors="pt")
    labels = tokenizer([text] * len(inputs["input_ids"]), return_tensors="pt")["input_ids"]
    optimizer = torch.optim.Adam(model.parameters(), lr=0.01)
    for _ in range(100):
        optimizer.zero_grad()
        model(**inputs, labels=labels).loss.backward()
        optimizer.step()
    # The adapter must lift this ban, or the graph cannot come out.
    model.generation_config.no_repeat_ngram_size = 2 if kind == "bart" else 0
    tokenizer.save_pretrained(folder)
    model.save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="module")
def translator(tmp_path_factory):
    return save_parrot(tmp_path_factory.mktemp("translator"), ENGLISH, "marian")


@pytest.fixture(scope="module")
def amr(tmp_path_factory):
    needs("amrlib")
    folder = tmp_path_factory.mktemp("amr")
    meta = {"inference_module": ".parse_xfm.inference", "inference_class": "Inference"}
    (folder / "amrlib_meta.json").write_text(json.dumps(meta | {"model_fn": "model.safetensors"}))
    task = {"model_name_or_path": str(folder), "max_in_len": 100, "max_out_len": 40}
    return save_parrot(folder, GRAPH, "bart", task_specific_params={"parse_amr": task})


@pytest.fixture(scope="module")
def constituency(tmp_path_factory):
    """An untrained parser laid out as benepar_de2 is: XLM-R, saved by transformers 4."""
    needs("benepar")
    import torch
    from benepar import nkutil
    from benepar.parse_chart import ChartParser
    from transformers import XLMRobertaConfig, XLMRobertaTokenizer

    folder = tmp_path_factory.mktemp("benepar")
    pieces = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", "▁", *"abcdefghijklmnopqrstuvwxyz."]
    XLMRobertaTokenizer(vocab=[(piece, -1.0) for piece in pieces]).save_pretrained(folder)
    hparams = {"d_model": 16, "d_label_hidden": 16, "d_tag_hidden": 16, "predict_tags": True}
    hparams |= {"use_pretrained": True, "use_chars_lstm": False, "use_encoder": False}
    settings = {
        "tag_vocab": {"NN": 0, "VVFIN": 1},
        "label_vocab": {"": 0, "S": 1, "NP": 2, "PP": 3},
        "char_vocab": None,
        "hparams": hparams | {"force_root_constituent": True, "tag_loss_scale": 1},
    }
    size = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
    XLMRobertaConfig(
        vocab_size=len(pieces), num_hidden_layers=1, benepar=settings, **size
    ).save_pretrained(folder)
    torch.manual_seed(0)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("benepar.retokenization.Retokenizer", lambda *_, **__: None)
        built = settings | {"hparams": nkutil.HParams(**settings["hparams"])}
        weights = ChartParser(**built, pretrained_model_path=str(folder)).state_dict()
    weights["pretrained_model.embeddings.position_ids"] = torch.arange(512)[None]
    torch.save(weights, folder / "benepar_model.bin")
    return str(folder)


@pytest.fixture(scope="module")
def complexity(tmp_path_factory, tiny_encoder):
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    folder = tmp_path_factory.mktemp("complexity")
    torch.manual_seed(0)
    model = AutoModelForSequenceClassification.from_pretrained(tiny_encoder, num_labels=4)
    model.classifier.bias.data = torch.tensor([0.1, 0.7, 0.1, 0.1]).log()
    model.save_pretrained(folder)
    AutoTokenizer.from_pretrained(tiny_encoder).save_pretrained(folder)
    return str(folder)


@pytest.fixture
def stand_ins(request):
    return {setting: request.getfixturevalue(setting) for setting in DEFAULT_MODELS}


def test_benepar_gives_a_forest_over_all_the_words(constituency):
    from nltk import Tree

    forests = Backends(constituency=constituency).trees().analyse(SENTENCES)
    assert [" ".join(Tree.fromstring(f"(X {forest})").leaves()) for forest in forests] == [
        "Anna liest -LRB- ein Buch -RRB- im Park .",
        "Ali malt .",
        "",
        "… 😀",
    ]
    assert "TOP" not in forests[0]
    assert sum(tree_features(forests[0])[f"num_{label}"] for label in ("S", "NP", "PP")) > 0


def test_benepar_gets_no_word_that_xlm_r_cannot_read(constituency):
    from nltk import Tree

    damaged = [Sentence.from_phrase("", p) for p in ("Ali malt \ufffd", "\ufffd", "Ali \x07 malt")]
    forests = Backends(constituency=constituency).trees().analyse(damaged)
    leaves = [Tree.fromstring(f"(X {forest})").leaves() for forest in forests]
    assert leaves == [["Ali", "malt"], [], ["Ali", "malt"]]


def test_a_translator_in_the_old_format_starts_no_download(translator, tmp_path, monkeypatch):
    import torch
    from safetensors.torch import load_file

    cached, commit = tmp_path / "models--nobody--opus", "0" * 40
    folder = shutil.copytree(translator, cached / "snapshots" / commit)
    torch.save(load_file(folder / "model.safetensors"), folder / "pytorch_model.bin")
    (folder / "model.safetensors").unlink()
    (cached / "refs").mkdir()
    (cached / "refs/main").write_text(commit)
    downloads = []
    monkeypatch.delenv("DISABLE_SAFETENSORS_CONVERSION")
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    # No request leaves the machine, while transformers believes that one could.
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.setattr("transformers.modeling_utils.is_offline_mode", lambda: False)
    monkeypatch.setattr(
        "transformers.modeling_utils.auto_conversion", lambda name, **_: downloads.append(name)
    )
    local = LocalTranslator({"de-en": "nobody/opus"})
    assert local.translate(["Ali malt."], "de", "en") == [ENGLISH]
    assert not downloads


def test_amrlib_parses_the_translation(amr, translator):
    rows = AmrFeatures(Backends(amr=amr, translator=translator)).measure(SENTENCES[:3])
    paths = dict.fromkeys(["instance:", "arg0:", "arg0:instance:", "arg0:instance:boy"], 1)
    assert rows == [paths | {"amr_length": 3}] * 2 + [{"amr_length": 0}]


def test_the_tokenizer_that_an_amrlib_model_borrows_is_asked_for(tmp_path):
    needs("amrlib")
    task = {"parse_amr": {"model_name_or_path": "nobody/bart"}}
    (tmp_path / "config.json").write_text(json.dumps({"task_specific_params": task}))
    (tmp_path / "amrlib_meta.json").write_text("{}")
    with pytest.raises(Unavailable, match=r"tokenizer of nobody/bart.*hf download nobody/bart"):
        Backends(amr=str(tmp_path)).graphs().analyse(SENTENCES)


def test_a_failed_parse_is_reported(amr, translator, monkeypatch, tmp_path, caplog):
    monkeypatch.setenv("STAGE_LAB_CACHE", str(tmp_path))
    deserializer = "amrlib.models.parse_xfm.penman_serializer.PenmanDeSerializer"
    monkeypatch.setattr(f"{deserializer}.get_graph_string", lambda _: None)
    AmrFeatures(Backends(amr=amr, translator=translator)).measure(SENTENCES)
    assert "no readable graph for 2 of 4 sentences (first: id 0)" in caplog.text


def test_complexity_is_the_confidence_in_the_best_class(complexity):
    scores = Backends(complexity=complexity).complexity_scores().analyse(SENTENCES)
    assert scores == pytest.approx([0.7] * 4, abs=0.02)


def test_a_local_round_trip(translator):
    local = LocalTranslator({"de-fi": translator, "fi-de": translator})
    assert local.round_trips(SENTENCES[:3], "fi") == [ENGLISH, ENGLISH, None]


def test_a_missing_library_is_named_with_its_command(monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    with pytest.raises(Unavailable, match="pip install amrlib unidecode"):
        Backends().graphs().analyse(SENTENCES)
    with pytest.raises(Unavailable, match="pip install benepar"):
        Backends().trees().analyse(SENTENCES)


@pytest.mark.parametrize(
    ("setting", "model", "backend", "remedy"),
    [
        ("constituency", "benepar_xx", "trees", r"benepar.download\('benepar_xx'\)"),
        ("constituency", "no/such/folder", "trees", "give a benepar model's folder"),
        ("amr", "no/such/folder", "graphs", "export STAGE_LAB_AMR"),
        ("translator", "nobody/nothing", "graphs", "hf download nobody/nothing"),
        ("complexity", "no/such/folder", "complexity_scores", "give a model's folder"),
    ],
)
def test_a_missing_model_is_named_with_its_remedy(setting, model, backend, remedy, stand_ins):
    backends = Backends(**stand_ins | {setting: model})
    with pytest.raises(Unavailable, match=remedy):
        getattr(backends, backend)().analyse(SENTENCES)


@pytest.mark.slow
def test_a_saved_corpus_model_predicts_new_sentences_only_with_live_back_ends(
    shared, small_predictor, stand_ins, command, process, monkeypatch, tmp_path
):
    model = small_predictor("rf_allfeat", "strict=true")
    model.fit(datasets.stage().splits["train"][::40]).save(tmp_path / "model")
    (tmp_path / "new.txt").write_text("\n".join(PHRASES[:2]), encoding="utf-8")
    predict = ("stage-lab", "predict", "new.txt", "--model", "model", "-o", "out.csv")

    monkeypatch.setenv("STAGE_LAB_AMR", "missing")
    refused = command(*predict)
    assert refused.returncode == 2 and not (tmp_path / "out.csv").exists()
    [line] = refused.stderr.splitlines()
    assert "no AMR graph for 2 of 2 sentences" in line and "stage-lab doctor" in line

    for setting, folder in stand_ins.items():
        monkeypatch.setenv(f"STAGE_LAB_{setting.upper()}", folder)
    served = process(*predict)  # Libraries chatter when they are imported, if at all.
    assert (served.returncode, served.stderr) == (0, "")
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text().splitlines()))
    assert [int(row["num_statements"]) >= 1 for row in rows] == [True, True]


def test_only_the_user_of_a_saved_model_can_send_its_sentences_online(
    server, small_predictor, amr, sample, monkeypatch, tmp_path
):
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    monkeypatch.setitem(DEFAULT_MODELS, "translator", "nobody/nothing")
    online = [f"model.backends.amr={amr}", "model.backends.translator=google"]
    small_predictor("rf_amr", *online).fit(sample["train"][:6]).save(tmp_path / "model")
    assert server.asked.total() == 6

    with pytest.raises(Unavailable, match="hf download"):
        Predictor.load(tmp_path / "model").predict(SENTENCES[:1])
    assert server.asked.total() == 6
    monkeypatch.setenv("STAGE_LAB_TRANSLATOR", "google")
    Predictor.load(tmp_path / "model").predict(SENTENCES[:1])
    assert server.asked.total() == 7


def test_the_doctor_tells_what_is_ready_and_how_to_get_the_rest(
    shared, complexity, monkeypatch, tmp_path
):
    def findings():
        return {finding.item: finding for finding in doctor.examine()}

    monkeypatch.setenv("STAGE_LAB_CACHE", str(tmp_path))
    monkeypatch.setenv("STAGE_LAB_COMPLEXITY", "nobody/nothing")
    before = findings()
    assert not list(Path(tmp_path).iterdir())
    assert before["StaGE corpus"].state == doctor.LATER
    assert before["live complexity"].state == doctor.MISSING
    assert "hf download nobody/nothing" in before["live complexity"].remedy
    assert {"spaCy de_core_news_sm", "translator Helsinki-NLP/opus-mt-de-fi"} <= set(before)

    datasets.stage()
    monkeypatch.setenv("STAGE_LAB_COMPLEXITY", complexity)
    after = findings()
    assert after["StaGE corpus"].state == after["live complexity"].state == doctor.READY


def test_the_doctor_command(command):
    result = command("stage-lab", "doctor")
    assert result.returncode == 0 and "live AMR" in result.stdout
