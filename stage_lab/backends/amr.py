"""AMR graphs: translation to English, then amrlib."""

import importlib.util
import logging
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from stage_lab.backends.huggingface import (
    cached_runner,
    loading,
    require_hub_model,
    require_hub_tokenizer,
)
from stage_lab.backends.translation import GoogleTranslator, LocalTranslator, Translator
from stage_lab.errors import Unavailable, require_packages
from stage_lab.files import read_json
from stage_lab.support.text.words import PlainText
from stage_lab.types import Sentence

ONLINE = "google"
MODELS_PAGE = "https://github.com/bjascob/amrlib-models"


@dataclass(frozen=True)
class AmrlibParser:
    """`model` is a folder, or one inside amrlib's data folder. `translator` may be `google`."""

    model: str
    translator: str

    def check(self) -> None:
        require_packages("amrlib", "unidecode")
        if tokenizer := _tokenizer_name(Path(self._folder())):
            require_hub_tokenizer(tokenizer, f"the amrlib model {self.model}")
        if self.translator != ONLINE:
            require_hub_model(self.translator)

    def analyse(self, sentences: Sequence[Sentence]) -> list[str]:
        self.check()  # Before any text goes to a translator.
        texts = [PlainText.of(sentence).text for sentence in sentences]
        english = self._translator().translate(texts, "de", "en")
        if None in english:
            raise Unavailable(
                f"{english.count(None)} translations to English failed "
                f"(first: id {sentences[english.index(None)].id}); run again or change translator"
            )
        return _run(self._folder(), [text or "" for text in english])

    def _translator(self) -> Translator:
        if self.translator == ONLINE:
            return GoogleTranslator()
        return LocalTranslator({"de-en": self.translator})

    def _folder(self) -> str:
        spec = importlib.util.find_spec("amrlib")
        assert spec and spec.origin
        for folder in (Path(self.model), Path(spec.origin).parent / "data" / self.model):
            if (folder / "amrlib_meta.json").is_file():
                return str(folder)
        raise Unavailable(
            f"there is no amrlib model at {self.model}; unpack a parser from {MODELS_PAGE} "
            "and run: export STAGE_LAB_AMR=FOLDER"
        )


def _tokenizer_name(folder: Path) -> str | None:
    """A `parse_xfm` model comes without a tokenizer and names that of its base model."""
    try:
        tasks = read_json(folder / "config.json")["task_specific_params"]
        settings = tasks.get("parse_amr") or tasks["translation_amr_to_text"]
        settings |= read_json(folder / "amrlib_meta.json").get("kwargs", {})
        return settings.get("tok_name_or_path") or settings["model_name_or_path"]
    except (OSError, ValueError, KeyError):  # Another kind of model; loading will tell.
        return None


def _load(folder: str) -> Any:
    import amrlib

    # It logs each beam that is no graph. The features report the sentences left without one.
    for name in ("amrlib", "penman"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    with loading(folder), warnings.catch_warnings(action="ignore"):
        parser = amrlib.load_stog_model(folder)
    # Graphs repeat themselves. amrlib allows that in a place that transformers 5 no longer reads.
    parser.model.generation_config.no_repeat_ngram_size = 0
    return parser


def _parse(texts: list[str], parser: Any) -> list[str]:
    graphs = parser.parse_sents(texts, add_metadata=False)
    return [graph if text and graph else "" for text, graph in zip(texts, graphs, strict=True)]


_run = cached_runner("amr", _load, _parse, batch_size=12)
