"""Whether a hyphen at the end of a line is the writer's or the typesetter's."""

import re
from collections.abc import Iterable
from itertools import pairwise

from stage_lab.german.lexicon import WORD_LINKS

_DIVIDED = re.compile(
    r"(?P<stem>.*?(?P<last>[^\W_]+)[.“%€]?)(?P<sign>[-\u2010\u2011·]\u00ad?|\u00ad)"
)
_PARTS = re.compile(r"[^\W_]+(?:[-\u2010\u2011][^\W_]+)*")
_HYPHEN = re.compile("[-\u2010\u2011]")
_STEM = 4  # Letters that tell "barriere-frei" in "barriere-freie".


class Spelling:
    """How a document spells its words where no line divides them."""

    def __init__(self, words: Iterable[str]) -> None:
        text = " ".join(word for word in set(words) if word[-1] not in "-\u00ad").lower()
        split = [_HYPHEN.split(word) for word in set(_PARTS.findall(text))]
        self._whole = {part for parts in split for part in parts}
        self._hyphenated = {(a, b[:_STEM]) for parts in split for a, b in pairwise(parts)}

    def first_part(self, end: str, start: str) -> str | None:
        """If a line's `end` and the next one's `start` are one word, how its first part reads."""
        if end[-1].isalnum() or len(end) > 200 or not start[0].isalnum() or start in WORD_LINKS:
            return None
        if not (divided := _DIVIDED.fullmatch(end)):
            return None
        stem, last, sign = divided.groups()
        rest = re.split(r"[\W_]", start)[0]
        if len(sign) > 1 or sign in "·\u2011" or self._is_own(last, rest, stem):
            return stem + sign[0].replace("\u00ad", "-")
        return stem

    def _is_own(self, last: str, rest: str, stem: str) -> bool:
        if not (stem[-1].isalpha() and rest[0].isalpha() and len(last) > 1):
            return True  # A typesetter divides only between letters, and leaves at least two.
        if rest[0].isupper() and not (last.isupper() and rest.isupper()):
            return True
        if (last + rest).lower() in self._whole:
            return False
        if (last.lower(), rest.lower()[:_STEM]) in self._hyphenated:
            return True
        # "EU-weit" and "EU-LAND", but "VERWAL-TUNG".
        is_word = len(last) < 3 or last.lower() in self._whole
        return last.isupper() and (is_word or not rest.isupper())
