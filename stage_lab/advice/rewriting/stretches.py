"""The writer's own characters, from which a fix is put together."""

from collections.abc import Mapping

from stage_lab.advice.parsed import Parsed
from stage_lab.documents.document import Range
from stage_lab.german.parse import Word
from stage_lab.german.surface import Words


def span(sentence: Parsed, words: Words) -> Range:
    return sentence.places[words[0].i][0], sentence.places[words[-1].i][1]


def stretch(sentence: Parsed, words: Words, new: Mapping[Word, str] | None = None) -> str | None:
    """Neighbouring words as they are written, with `new` ones in the place of some.

    None if that would lose a character of the writer's, such as a gender mark.
    """
    if any(sentence.spellings[word.i] is None for word in (words[0], words[-1], *(new or ()))):
        return None
    at, end = span(sentence, words)
    text = ""
    for word, form in sorted((new or {}).items()):
        start, stop = sentence.places[word.i]
        if (spelt := _respelt(sentence.written[start:stop], word.text, form)) is None:
            return None
        text, at = text + sentence.written[at:start] + spelt, stop
    return text + sentence.written[at:end]


def _respelt(written: str, old: str, new: str) -> str | None:
    """A word with a Mediopunkt or a soft hyphen may only change its ending."""
    if old.isupper() and old != new:
        return None  # The tagger cannot be trusted with a text in capitals.
    if written == old:
        return new
    kept = min(len(old), len(new))
    if old == new or (old[:kept] == new[:kept] and written.endswith(old[max(kept - 3, 0) :])):
        return written.removesuffix(old[kept:]) + new[kept:]
    return None


def cased_like(word: Word, text: str) -> str:
    return text[0].upper() + text[1:] if word.text[0].isupper() else text
