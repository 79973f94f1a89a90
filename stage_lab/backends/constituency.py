"""Constituency trees from the Berkeley Neural Parser."""

import sys
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from stage_lab.backends.huggingface import cached_runner
from stage_lab.errors import StageLabError, Unavailable, require_packages
from stage_lab.support.text.words import PlainText
from stage_lab.types import Sentence


@dataclass(frozen=True)
class BeneparParser:
    model: str

    def check(self) -> None:
        require_packages("benepar")
        self._folder()

    def analyse(self, sentences: Sequence[Sentence]) -> list[str]:
        self.check()
        return _run(self._folder(), [_readable(PlainText.of(s).text) for s in sentences])

    def _folder(self) -> str:
        if Path(self.model).is_dir():
            return self.model
        if not self.model.isidentifier():
            raise Unavailable(f"{self.model} is no folder; give a benepar model's folder or name")
        import nltk.data

        try:
            return str(nltk.data.find(f"models/{self.model}"))
        except LookupError as error:
            raise Unavailable(
                f"the model {self.model} is not on this machine; "
                f"run: python -c \"import benepar; benepar.download('{self.model}')\""
            ) from error


def _readable(text: str) -> str:
    """XLM-R has no piece for some characters, and benepar fails on a word that has none."""
    kept = (letter for letter in text if letter.isprintable() and letter not in "\ufffd\u2581")
    return " ".join("".join(kept).split())


def _load(folder: str) -> tuple[Any, Any]:
    from unittest.mock import patch

    import benepar
    import spacy
    import torch
    from benepar.parse_chart import ChartParser
    from transformers import PreTrainedTokenizerBase

    # benepar was written for transformers 4, whose tokenizers had this method
    # and whose checkpoints held their position ids.
    def add_special_tokens(tokenizer: Any, ids: list[int]) -> list[int]:
        return [tokenizer.cls_token_id, *ids, tokenizer.sep_token_id]

    def load_weights(parser: Any, weights: dict[str, Any]) -> Any:
        kept = {key: value for key, value in weights.items() if not key.endswith(".position_ids")}
        return torch.nn.Module.load_state_dict(parser, kept)

    method = "build_inputs_with_special_tokens"
    with (
        patch.object(PreTrainedTokenizerBase, method, add_special_tokens, create=True),
        patch.object(ChartParser, "load_state_dict", load_weights),
    ):
        try:
            return spacy.blank("de").tokenizer, benepar.Parser(folder, language_code="de")
        except (OSError, ValueError, AttributeError) as error:
            raise Unavailable(
                f"{folder} does not load ({error!r:.120}); give a benepar model's folder"
            ) from error


def _parse(texts: list[str], loaded: tuple[Any, Any]) -> list[str]:
    from benepar import InputSentence

    tokenizer, parser = loaded
    worded = [text for text in texts if text]
    inputs = [InputSentence(words=[token.text for token in tokenizer(text)]) for text in worded]
    with warnings.catch_warnings(action="ignore"):
        try:
            trees = dict(zip(worded, parser.parse_sents(inputs), strict=True))
        except ValueError as error:
            raise StageLabError(
                f"benepar cannot parse '{max(worded, key=len)[:40]}...' ({error}); split it"
            ) from error
    # Like the published trees, these go without their artificial root.
    return [
        " ".join(child.pformat(margin=sys.maxsize) for child in trees.get(text, []))
        for text in texts
    ]


_run = cached_runner("constituency", _load, _parse, batch_size=64)
