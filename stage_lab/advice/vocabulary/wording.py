"""A sentence as a reader sees it, for the rules that go by spelling."""

import bisect
import functools
import itertools
import re
import unicodedata

from stage_lab.advice.parsed import Parsed
from stage_lab.advice.vocabulary.quantities import QUANTITY
from stage_lab.documents.document import Range
from stage_lab.documents.sentences.spelling import is_unseen
from stage_lab.german.parse import Word

LETTER = r"[^\W\d_]"
DOTS = "·‧∙⋅・"
"""The Mediopunkt, and what writers type for it."""
JOINERS = rf"\-{DOTS}"

_LETTERS = re.compile(f"{LETTER}+")
_HYPHENS = str.maketrans(dict.fromkeys("\u2010\u2011\x1e", "-"))
_NO_WORD = Word(-1, -1, "", "", "", "", "", "", -1)
_NEAR = 60
_WITHIN_QUANTITY = re.compile(r" ?[-–]? ?|,? (?:bis(?: zu)?|höchstens|maximal|[Mm]al|Euro|Meter) ")
_REST_OF_QUANTITY = re.compile(r" (?:(?:pro|je) [a-zµ]{1,3}|(?:Drit|Vier|Fünf|Ach|Zehn)tel)\b")
_BEFORE_A_NOUN = ("ART", "APPRART", "ADJA", "PPOSAT", "PDAT", "PIAT", "PWAT")


class Wording:
    """`text` has composed letters, plain blanks and nothing invisible. Offsets index it."""

    def __init__(self, sentence: Parsed) -> None:
        self.sentence = sentence
        self.text, self._offsets = _visible(sentence.written)
        self.quantities = list(QUANTITY.finditer(self.text))
        self.in_units = {at for found in self.quantities for at in range(*found.span("unit"))}
        # "Rat·haus" is two runs of letters.
        self.runs = list(_LETTERS.finditer(self.text))

    def range(self, start: int, end: int) -> Range:
        """The same stretch in the sentence as it is written."""
        written, first, last = self.sentence.written, self._offsets[start], self._offsets[end]
        while last > first and is_unseen(written[last - 1]) and not written[last - 1].isspace():
            last -= 1
        return first, last

    def written(self, start: int, end: int) -> str:
        return self.sentence.written[slice(*self.range(start, end))]

    def before(self, offset: int) -> str:
        return self.text[max(0, offset - _NEAR) : offset]

    def after(self, offset: int) -> str:
        return self.text[offset : offset + _NEAR]

    def word(self, offset: int) -> Word:
        """The parsed word at this place. It is blank past the end, and without a parse."""
        places, offset = self.sentence.places, min(offset, len(self.text))
        index = bisect.bisect_right(places, self._offsets[offset], key=lambda place: place[1])
        return self.sentence.words[index] if index < len(places) else _NO_WORD

    def is_joined(self, start: int, end: int) -> bool:
        """Whether this is only a part of a word, as in "EU-Land"."""
        return bool(
            re.search(rf"\w[{JOINERS}]\s*\Z", self.before(start))
            or re.match(rf"[{JOINERS}]|[*:_][a-z]", self.after(end))
        )

    def is_whole(self, quantity: re.Match[str]) -> bool:
        """Rather than a part of "500 mg bis 1 g", "drei Euro fünfzig" or "5 mg pro kg"."""
        at = bisect.bisect_left(self.quantities, quantity.start(), key=re.Match.start)
        pairs = itertools.pairwise(self.quantities[max(at - 1, 0) : at + 2])
        is_linked = any(_WITHIN_QUANTITY.fullmatch(self.text, a.end(), b.start()) for a, b in pairs)
        return not (is_linked or _REST_OF_QUANTITY.match(self.text, quantity.end()))

    def has_article(self, offset: int) -> bool:
        """Or another word before it that agrees with a noun."""
        index = self.word(offset).i
        return index > 0 and self.sentence.words[index - 1].tag in _BEFORE_A_NOUN

    def padded(self, start: int, end: int, word: str) -> str:
        """A word for a sign or a unit, with the blanks that those could do without."""
        left = re.search(r"(?:[^\s(\"„“»«/–-]|\d[,.][-–])\Z", self.before(start))
        return " " * bool(left) + word + " " * self.text[end : end + 1].isalnum()

    def opens_sentence(self, offset: int) -> bool:
        return offset < _NEAR and not any(map(str.isalnum, self.text[:offset]))


wording = functools.lru_cache(maxsize=1)(Wording)
"""The rules take their turns at one sentence, and share it."""


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def _visible(written: str) -> tuple[str, list[int]]:
    """With the offset of each character, and of the end."""
    if written.isprintable() and unicodedata.is_normalized("NFC", written):
        return written.translate(_HYPHENS), list(range(len(written) + 1))
    characters: list[str] = []
    offsets = []
    for offset, character in enumerate(written.translate(_HYPHENS)):
        if characters and unicodedata.combining(character):
            characters[-1] = unicodedata.normalize("NFC", characters[-1] + character)[0]
        elif character in "\t\n\r" or not is_unseen(character):
            characters.append(" " if character.isspace() else character)
            offsets.append(offset)
    return "".join(characters), [*offsets, len(written)]
