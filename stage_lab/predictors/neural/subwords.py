"""Sentences as encoder input, aligned to the corpus tokens."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from stage_lab.errors import StageLabError
from stage_lab.files import read_json, write_json
from stage_lab.support.text.words import PlainText, word_indices
from stage_lab.types import Sentence

Arrays = dict[str, np.ndarray]
IGNORE = -100


@dataclass
class Item:
    """One sentence for a network. Position w of any per-word array is token `words[w]`."""

    words: list[int]
    inputs: Arrays
    targets: Arrays = field(default_factory=dict)

    @property
    def length(self) -> int:
        """In the units that the network steps through, which its first input lists."""
        return len(next(iter(self.inputs.values())))


class Subwords:
    """An encoder's tokenizer. It needs neither torch nor transformers once it is saved.

    A decoder never looks ahead. With `echo` it gets the sentence twice, and the vectors come from
    the second reading, in which each word has seen all the others.
    """

    def __init__(self, tokenizer: Tokenizer, window: int, echo: bool = False) -> None:
        tokenizer.no_truncation()
        tokenizer.no_padding()
        # A user's "[SEP]" is text.
        tokenizer.encode_special_tokens = True
        self.tokenizer = tokenizer
        self.window = window
        self.echo = echo

    @classmethod
    def of(cls, tokenizer: Any, config: Any, echo: bool = False) -> "Subwords":
        positions = getattr(config, "max_position_embeddings", tokenizer.model_max_length)
        return cls(tokenizer.backend_tokenizer, min(positions, tokenizer.model_max_length), echo)

    def encode(self, sentence: Sentence) -> Item:
        plain = PlainText.of(sentence)
        before = f"{plain.text}\n" if self.echo else ""
        encoding = self.tokenizer.encode(before + plain.text)
        if len(encoding.ids) > self.window:
            raise StageLabError(
                f"sentence {sentence.id} has {len(encoding.ids)} sub-words and the encoder reads "
                f"{self.window}; split it"
            )
        subwords: dict[int, list[int]] = {}
        for position, offsets in enumerate(encoding.offsets):
            start, end = (max(0, offset - len(before)) for offset in offsets)
            if plain.text[start:end].strip():
                subwords.setdefault(plain.token_at(end - 1), []).append(position)
        words = word_indices(sentence)
        # A word that yields no sub-word reads the CLS vector. A sentence with no word gets one
        # masked slot, so that no array is empty.
        starts = np.array([subwords.get(t, [0])[-1 if self.echo else 0] for t in words] or [0])
        inputs = {
            "input_ids": np.array(encoding.ids),
            "attention_mask": np.ones(len(encoding.ids), dtype=np.int64),
            "word_starts": starts,
            "word_mask": np.full(len(starts), bool(words), dtype=np.float32),
        }
        if self.echo:
            inputs["last"] = np.array([len(encoding.ids) - 1])
        return Item(words, inputs)

    def save(self, folder: Path) -> None:
        self.tokenizer.save(str(folder / "tokenizer.json"))
        write_json(folder / "window.json", self.window)
        if self.echo:
            write_json(folder / "echo.json", True)

    @classmethod
    def load(cls, folder: Path) -> "Subwords":
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        return cls(tokenizer, read_json(folder / "window.json"), (folder / "echo.json").is_file())


def pad(rows: Sequence[Arrays], filler: int = 0) -> Arrays:
    """Stack each named array, padded on every axis to the largest."""
    batch = {}
    for name, first in rows[0].items():
        shape = [max(sizes) for sizes in zip(*(row[name].shape for row in rows), strict=True)]
        batch[name] = np.full((len(rows), *shape), filler, dtype=first.dtype)
        for index, row in enumerate(rows):
            batch[name][index, ...][tuple(map(slice, row[name].shape))] = row[name]
    return batch
