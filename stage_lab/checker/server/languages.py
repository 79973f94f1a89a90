"""Telling German from other text, by its small words."""

import re

from stage_lab.german import lexicon

# None of these is German too, as "in", "was" and "will" are.
_ENGLISH = lexicon.words(
    "the and is are were of to you your we our this that these with for not have has it be can "
    "please he she they their from or on at but because if when which would should there"
)
_LONGEST_WITHOUT_SMALL_WORDS = 9


def is_english(text: str) -> bool:
    words = _words(text)
    return sum(word in _ENGLISH for word in words) > _german_among(words)


def is_foreign(sentence: str) -> bool:
    words = _words(sentence)
    has_no_german = len(words) > _LONGEST_WITHOUT_SMALL_WORDS and not _german_among(words)
    return has_no_german or is_english(sentence)


def _words(text: str) -> list[str]:
    """Capitals make an abbreviation, such as "IT"."""
    return [word.lower() for word in re.findall(r"[^\W\d]+", text) if not word.isupper()]


def _german_among(words: list[str]) -> int:
    from spacy.lang.de.stop_words import STOP_WORDS

    return sum(word in STOP_WORDS for word in words)
