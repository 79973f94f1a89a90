"""From a word as writers spell it to the word as the corpus would."""

import functools
import re
import unicodedata

# Soft hyphens, zero-width spaces, control characters and the bullets of symbol fonts.
_UNSEEN_CATEGORIES = frozenset({"Cc", "Cf", "Co", "Cs"})
# Word writes a no-break hyphen as U+001E in text files.
_HYPHENS = str.maketrans(dict.fromkeys("\u2010\u2011\x1e", "-"))

_FOOTNOTE_MARK = re.compile(r"\[(?:\^\w+|\d{1,3})\]:?|(?<=[a-zäöüß]{4}[.!?])\d{1,2}$")
_MEDIOPUNKT = re.compile(r"(?<=\w)[·‧∙⋅•・](\w)")
_GENDER_ENDING = re.compile(
    r"(?<=[a-zäöüß])(?:[*:_]|/-?|(?=Innen|In\b))([iI]nnen|(?:[iI]n|e|en|er|n|r|s|m)\b)"
)
_BRACKETED_ENDING = re.compile(r"(?<=[a-zäöüß])\(-?(innen|in|e|r|n)\)")
_GENDER_PAIR = re.compile(
    r"\b(der|die|den|dem|des|er|sie|ihn|ihm|(?:sein|ihr)(?:e[mnrs]?)?)"
    r"[*:_](?:der|die|den|dem|des|er|sie|ihn|ihm|(?:sein|ihr)(?:e[mnrs]?)?)\b",
    re.IGNORECASE,
)


def is_unseen(character: str) -> bool:
    return character != "\x1e" and unicodedata.category(character) in _UNSEEN_CATEGORIES


@functools.lru_cache(maxsize=2**14)
def corpus_spelling(word: str) -> str:
    """Empty for a word with nothing to see. The corpus has no Mediopunkt and no gender marks."""
    if not word.isprintable():
        word = "".join(c for c in word if not is_unseen(c))
    word = unicodedata.normalize("NFC", word).translate(_HYPHENS)
    word = _FOOTNOTE_MARK.sub("", _MEDIOPUNKT.sub(_join_compound, word))
    word = _GENDER_PAIR.sub(r"\1", word)
    word = _BRACKETED_ENDING.sub(r"\1", word)
    return _GENDER_ENDING.sub(lambda match: match[1].lower(), word)


def _join_compound(match: re.Match[str]) -> str:
    """Rat·haus and Rat·Haus are Rathaus, but EU·Land is EU-Land."""
    before, letter = match.string[match.start() - 1], match[1]
    if not (letter.isupper() and match.string[match.end() : match.end() + 1].islower()):
        return letter
    return letter.lower() if before.islower() else f"-{letter}"
