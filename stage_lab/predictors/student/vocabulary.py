"""Words as bags of word pieces, blind to line breaks, capitals and the closing full stop."""

import functools
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer, models, pre_tokenizers

from stage_lab.files import read_json, write_json
from stage_lab.support.text.words import is_word, plain_word
from stage_lab.types import Sentence

FILE = "pieces.json"
UNKNOWN = "[UNK]"
BAG_SIZE = 8
# German shows a word's part in the sentence by its ending, which a bag of pieces would lose.
ENDINGS = 2048
_MARKS = ".,;:!?…\"'„“”‚‘’«»‹›()[]-–"


@dataclass(frozen=True)
class Encoded:
    """Sentence s has the words `words[s]`, and their bags are `bags[spellings[s]]`."""

    words: list[list[int]]
    spellings: list[list[int]]
    bags: np.ndarray

    def inputs(self, rows: Sequence[int]) -> dict[str, np.ndarray]:
        """A batch of sentences with equally many words."""
        return {"bags": self.bags[np.array([self.spellings[row] for row in rows])]}


class Vocabulary:
    """Feature 0 fills up a bag. The pieces follow, and then the endings."""

    def __init__(self, pieces: Sequence[str]) -> None:
        self.pieces = list(pieces)
        numbers = {piece: number for number, piece in enumerate(pieces, 1)}
        self.tokenizer = Tokenizer(models.WordPiece(numbers, unk_token=UNKNOWN))
        self.tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()

    def encode(self, sentences: Sequence[Sentence]) -> Encoded:
        """Each different word is spelled and cut up only once."""
        read = functools.cache(_read)
        numbers: dict[str, int] = {}
        all_words, spellings = [], []
        for sentence in sentences:
            words, texts = [], []
            for index, (text, counts) in enumerate(map(read, sentence.tokens)):
                if counts:
                    words.append(index)
                    texts.append(text)
                elif text and texts:
                    texts[-1] += text  # A lone mark belongs to the word before it.
            # A sentence with no word gets an empty one, so that no array is empty.
            texts[-1:] = [texts[-1].rstrip(".!? ") if texts else ""]
            all_words.append(words)
            spellings.append([numbers.setdefault(text, len(numbers)) for text in texts])
        return Encoded(all_words, spellings, self._bags(list(numbers)))

    def _bags(self, texts: list[str]) -> np.ndarray:
        first_ending = len(self.pieces) + 1
        filler = [0] * BAG_SIZE
        bags = []
        for text, cut in zip(texts, self.tokenizer.encode_batch_fast(texts), strict=True):
            # The last part of a compound says what it is.
            bags += [first_ending + ending_of(text), *cut.ids[1 - BAG_SIZE :], *filler][:BAG_SIZE]
        return np.array(bags, dtype=np.int64).reshape(-1, BAG_SIZE)

    def save(self, folder: Path) -> None:
        write_json(folder / FILE, self.pieces)

    @classmethod
    def load(cls, folder: Path) -> "Vocabulary":
        return cls(read_json(folder / FILE))


def ending_of(text: str) -> int:
    return zlib.crc32(text.rstrip(_MARKS)[-3:].encode()) % ENDINGS


def _read(token: str) -> tuple[str, bool]:
    if token.isascii() and token.isalnum():
        return token.lower(), True
    # Folding first lets Sozial-Amt lose its hyphen, as Sozial-amt and SOZIAL-AMT must.
    return plain_word(token.casefold()), is_word(token.casefold())
