"""A statement as a person types it: its words, in the order of the sentence."""

import itertools
import re
from collections.abc import Sequence

from stage_lab.errors import StageLabError
from stage_lab.support.text.words import is_word, letters
from stage_lab.types import LINE_BREAK, Sentence, Span

_GAP = re.compile(r"…|\.{3,}")
_NUMBERED = re.compile(r"(.+)#([1-9]\d{0,2})\W*")
_Reading = tuple[int, Span]  # With the number of gaps that differ from the typed ones.


def as_words(sentence: Sentence, span: Span) -> str:
    """With … for each gap. Where that is unclear, repeated words are numbered, as in der#2."""
    keys = list(map(_key, sentence.tokens))
    kept = sorted({index for index in span if index < len(keys) and keys[index]})
    plain, numbered = [], []
    for previous, index in zip([None, *kept], kept, strict=False):
        gap = "… " if previous is not None and _has_gap(keys, previous, index) else ""
        word = gap + _GAP.sub("", sentence.tokens[index])
        number = keys[: index + 1].count(keys[index])
        plain.append(word)
        numbered.append(f"{word}#{number}" if keys.count(keys[index]) > 1 else word)
    is_clear = _readings(keys, " ".join(plain)) == [tuple(kept)]
    return " ".join(plain if is_clear else numbered)


def as_span(sentence: Sentence, typed: str) -> Span:
    """Capitals and punctuation do not matter, and … may be left out."""
    keys = list(map(_key, sentence.tokens))
    match _readings(keys, typed):
        case [span] if span:
            return span
        case [first, second]:
            word = next(sentence.tokens[a] for a, b in zip(first, second, strict=True) if a != b)
            raise StageLabError(
                f"the sentence has {word!r} more than once; say which, as in {word}#1 or {word}#2"
            )
    if unknown := [word for word in _words(keys, typed) if word != "…" and not _places(keys, word)]:
        raise StageLabError(f"the sentence has no word {unknown[0]!r}; copy whole words from it")
    raise StageLabError("write its words once each, in the order of the sentence")


def _key(token: str) -> str:
    """Empty for what nobody types."""
    return letters(token) or _GAP.sub("", token.replace(LINE_BREAK, "")).strip()


def _words(keys: Sequence[str], typed: str) -> list[str]:
    """With … for each typed gap. Lone punctuation that the sentence has not got is dropped."""
    parts = []
    for word in typed.split():
        parts += [word] if is_word(word) and _places(keys, word) else _GAP.sub(" … ", word).split()
    return [word for word in parts if word == "…" or letters(word) or _places(keys, word)]


def _places(keys: Sequence[str], word: str) -> list[int]:
    def all_of(word: str) -> list[int]:
        key = _key(word)
        return [index for index, other in enumerate(keys) if key and other == key]

    if not all_of(word) and (numbered := _NUMBERED.fullmatch(word)):
        number = int(numbered[2])
        return all_of(numbered[1])[number - 1 : number]
    return all_of(word)


def _readings(keys: Sequence[str], typed: str) -> list[Span]:
    """The reading whose gaps differ least from the typed ones, or two that do equally well."""
    readings: list[_Reading] = [(0, ())]
    for before, word in itertools.pairwise(["", *_words(keys, typed)]):
        if word == "…":
            continue
        longer = []
        for place in _places(keys, word):
            options = [
                (misses + (bool(span) and _has_gap(keys, span[-1], place) != (before == "…")), span)
                for misses, span in readings
                if not span or span[-1] < place
            ]
            longer += [(misses, (*span, place)) for misses, span in _best(options)]
        readings = longer
    return [span for _, span in _best(readings)]


def _has_gap(keys: Sequence[str], left: int, right: int) -> bool:
    return any(keys[index] for index in range(left + 1, right))


def _best(readings: list[_Reading]) -> list[_Reading]:
    ranked = sorted(readings)[:2]
    return [reading for reading in ranked if reading[0] == ranked[0][0]]
