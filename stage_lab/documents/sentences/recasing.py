"""German capitals for a text whose own may be missing, as in the output of many systems."""

import functools
import math
import re

from stage_lab.backends.spacy_pipelines import words_by_frequency
from stage_lab.documents.sentences.boundaries import Gap, has_stop, is_leading, sentence_end
from stage_lab.documents.sentences.reading import PIPELINE

_BLANK_BEFORE_MARK = re.compile(r"\s+(?=[.,;:!?](?:\s|$))")
_WORD = re.compile(r"[^\W\d_]+(?:[-·][^\W\d_]+)*")
# In „Kommst du?“ fragt Ali, the sentence goes on.
_ENDS_SPEECH = re.compile(r"[!?]\W$")
# A lower-case spelling is a word of its own if its rank is within this factor of the capital's.
_BOTH_COMMON = 6


def recased(line: str) -> str:
    """The same for a line in any letter case. Each word gets the case that it mostly has."""
    words: list[str] = []
    sentence: list[str] = []
    for word in _BLANK_BEFORE_MARK.sub("", line).casefold().split():
        word = _WORD.sub(lambda found: _usual(found[0], words[-1] if words else ""), word)
        capital = _WORD.sub(lambda found: found[0][0].upper() + found[0][1:], word, count=1)
        if not words or _ends(sentence, capital):
            word, sentence = capital, []
        sentence.append(word)
        words.append(word)
    return " ".join(words)


def _ends(sentence: list[str], following: str) -> bool:
    if not has_stop(sentence[-1]) or _ENDS_SPEECH.search(sentence[-1]):
        return False
    return sentence_end(sentence, Gap.SPACE, following).ends


def _usual(word: str, before: str) -> str:
    """A word that the pipeline has never seen is most likely a compound noun or a name."""
    spellings = _spellings()
    found = spellings.get(word) or spellings.get(re.sub("[-·]", "", word)) or word.capitalize()
    if found.islower() or is_leading(before):
        return found
    # "das Essen" is a noun, but "wir essen" must keep its verb.
    return found.lower() if _rank(found.lower()) < _BOTH_COMMON * _rank(found) else found


def _rank(word: str) -> float:
    return _ranks().get(word, math.inf)


@functools.cache
def _ranks() -> dict[str, int]:
    return {word: rank for rank, word in enumerate(words_by_frequency(PIPELINE))}


@functools.cache
def _spellings() -> dict[str, str]:
    """The commonest spelling of each word."""
    return {word.casefold(): word for word in reversed(_ranks())}
