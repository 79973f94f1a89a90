"""From corpus tokens to the plain words that parsers and encoders read, and back."""

import bisect
import re
import unicodedata
from dataclasses import dataclass

from stage_lab.types import LINE_BREAK, Sentence

_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060\ufeff]")
# Easy Language splits long words for the reader (Fahr-stuhl). Pretrained models know them whole.
_READING_HYPHEN = re.compile(r"(?<=[^\W\d_]{2})-(?=[a-zäöüß])")


def plain_word(token: str) -> str:
    """The token as ordinary German spells it; empty for a line break or a blank token."""
    visible = _INVISIBLE.sub("", unicodedata.normalize("NFC", token)).replace(LINE_BREAK, " ")
    return _READING_HYPHEN.sub("", " ".join(visible.split()))


def is_word(token: str) -> bool:
    """False for blanks, line breaks, bullets and lone punctuation, which no span needs."""
    return token.isalnum() or any(map(str.isalnum, token.replace(LINE_BREAK, "")))


def letters(phrase: str) -> str:
    """Equal for sentences that differ only in capitals, marks and line breaks."""
    composed = unicodedata.normalize("NFC", phrase)
    return re.sub(r"[\W_]", "", composed.replace(LINE_BREAK, "").casefold())


def word_indices(sentence: Sentence) -> list[int]:
    return [index for index, token in enumerate(sentence.tokens) if is_word(token)]


@dataclass(frozen=True)
class PlainText:
    """A sentence as running text. Any tokenizer's output aligns to the corpus through it."""

    text: str
    starts: tuple[int, ...]
    token_indices: tuple[int, ...]

    @classmethod
    def of(cls, sentence: Sentence) -> "PlainText":
        words, starts, indices = [], [], []
        offset = 0
        for index, token in enumerate(sentence.tokens):
            if word := plain_word(token):
                words.append(word)
                starts.append(offset)
                indices.append(index)
                offset += len(word) + 1
        return cls(" ".join(words), tuple(starts), tuple(indices))

    def token_at(self, offset: int) -> int:
        """The index of the corpus token that holds the character at `offset`."""
        return self.token_indices[bisect.bisect_right(self.starts, offset) - 1]
