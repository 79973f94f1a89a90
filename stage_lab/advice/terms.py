"""Words that belong together, and so add no statement: terms, names, gender pairs and ranges."""

import functools
import itertools
import re
from collections.abc import Iterable, Iterator, Sequence

from stage_lab.documents.sentences.spelling import corpus_spelling
from stage_lab.german.parse import Parse, Word
from stage_lab.support.text.words import is_word

_COMMON_TERMS = (
    "Mensch mit Behinderung, Mensch ohne Behinderung, Mensch mit und ohne Behinderung, "
    "Mensch mit Lernschwierigkeit, Mensch mit Beeinträchtigung, Mensch mit Einschränkung, "
    "Kind mit Behinderung, Person mit Behinderung, Werkstatt für behinderte Menschen, "
    "Werkstatt für Menschen mit Behinderung, Grad der Behinderung, geistige Behinderung, "
    "leichte Sprache, einfache Sprache, schwere Sprache, erste Hilfe, Hilfe zur Pflege, "
    "Hilfe zum Lebensunterhalt, Grundsicherung im Alter, persönliches Budget, betreutes Wohnen, "
    "gesetzlicher Betreuer, rechtlicher Betreuer, öffentliche Verkehrsmittel, soziale Medien, "
    "Damen und Herren, Frauen und Männer, Männer und Frauen, Mädchen und Jungen, "
    "Jungen und Mädchen, er oder sie, sie oder er, Bus und Bahn, hin und her, ab und zu, "
    "nach und nach, hin und wieder, mehr oder weniger, Tag und Nacht, und so weiter"
)
_INSTITUTION = re.compile(
    "(amt|amtes|ministeriums?|minister(in)?|agentur|zentrale|zentrum|institut|verein|verband|"
    "gesetz|beauftragter?|ausschuss|behörde|anstalt|gesellschaft|(bei|zentral)rat|stiftung|gericht)$"
)
_ENDING = re.compile("(?<=...)(e[mr]|[ens]){1,4}$")
_FEMININE = re.compile("(.{3,})in(nen)?")
_PLAIN_VOWELS = str.maketrans("äöü", "aou")
_QUOTES = frozenset('"„“”»«')
_LONGEST_TITLE = 6


@functools.lru_cache(maxsize=2**14)
def stem(word: str) -> str:
    """The same for a word in any case, with or without hyphens and endings."""
    return _ENDING.sub("", "".join(filter(str.isalnum, word.casefold())))


class Terms:
    """The common terms and an organisation's own."""

    def __init__(self, own: Iterable[str] = ()) -> None:
        self._is_own: dict[tuple[str, ...], bool] = {}
        self._lengths: dict[str, set[int]] = {}
        common = _COMMON_TERMS.split(", ")
        for number, term in enumerate((*common, *own)):
            if stems := tuple(stem(corpus_spelling(w)) for w in term.split() if is_word(w)):
                self._is_own[stems] = number >= len(common)
                self._lengths.setdefault(stems[0], set()).add(len(stems))

    def places(self, words: Sequence[Word]) -> Iterator[range]:
        for first, last, _ in self._found(words):
            # A term's first noun may still be an item of a list, but not its adjective.
            skipped = first.tag != "ADJA" and first.pos != "VERB"
            yield range(first.i + skipped, last.i + 1)

    def own_words(self, words: Sequence[Word]) -> set[int]:
        """The indices of all words in the organisation's own terms."""
        found = self._found(words)
        return {i for first, last, is_own in found if is_own for i in range(first.i, last.i + 1)}

    def _found(self, words: Sequence[Word]) -> Iterator[tuple[Word, Word, bool]]:
        words = [word for word in words if is_word(word.text)]
        stems = tuple(stem(word.text) for word in words)
        for start, first in enumerate(stems):
            for length in self._lengths.get(first, ()):
                if start + length <= len(stems) and stems[start : start + length] in self._is_own:
                    is_own = self._is_own[stems[start : start + length]]
                    yield words[start], words[start + length - 1], is_own


def fixed_words(tree: Parse, terms: Terms) -> set[int]:
    words = tree.words
    places = (*terms.places(words), *_institutions(words), *_titles(words), *_gender_pairs(words))
    return {index for place in (*places, *_ranges(words)) for index in place}


def is_institution(noun: Word) -> bool:
    return bool(_INSTITUTION.search(noun.text.lower()))


def _institutions(words: Sequence[Word]) -> Iterator[range]:
    """What follows the first noun of "Amt für Kinder, Jugend und Familie"."""
    for noun, preposition in itertools.pairwise(words):
        if preposition.text in ("für", "zur") and is_institution(noun):
            end = preposition.i
            for word in words[preposition.i + 1 :]:
                if word.tag in ("NN", "NE") and words[word.i - 1].tag not in ("NN", "NE"):
                    end = word.i + 1
                elif word.text not in (",", "und") and word.tag not in ("ADJA", "TRUNC"):
                    break
            yield range(preposition.i, end)


def _titles(words: Sequence[Word]) -> Iterator[range]:
    """A few words in quotes that are no direct speech."""
    quotes = [word.i for word in words if word.text in _QUOTES]
    for start, end in zip(quotes[::2], quotes[1::2], strict=False):
        is_speech = start == 0 or words[start - 1].text == ":"
        if not is_speech and end - start <= _LONGEST_TITLE + 1:
            yield range(start + 2, end)


def _ranges(words: Sequence[Word]) -> Iterator[range]:
    """The second half of "ein bis zwei" or "2 oder 3"."""
    for first, link, second in zip(words, words[1:], words[2:], strict=False):
        is_number = first.tag == "CARD" or first.text.lower().startswith("ein")
        if is_number and link.text in ("bis", "oder") and second.tag == "CARD":
            yield range(link.i, second.i + 1)


def _gender_pairs(words: Sequence[Word]) -> Iterator[range]:
    """The second half of "Bürgerinnen und Bürger" or "dem Arzt oder der Ärztin"."""
    for link in words[1:]:
        if link.text in ("und", "oder", "bzw.", "/"):
            for second in words[link.i + 1 : link.i + 5]:
                if second.tag == "NN":
                    pair = words[link.i - 1].text, second.text
                    if _is_feminine_of(*pair) or _is_feminine_of(*reversed(pair)):
                        yield range(link.i, second.i + 1)
                    break


def _is_feminine_of(feminine: str, masculine: str) -> bool:
    feminine, masculine = (
        word.lower().replace("-", "").translate(_PLAIN_VOWELS) for word in (feminine, masculine)
    )
    match = _FEMININE.fullmatch(feminine)
    return bool(match and re.fullmatch(f"{re.escape(match[1])}(e|en|n|s|es)?", masculine))
