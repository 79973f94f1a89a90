"""A noun's gender and forms. A compound inflects like its last part."""

import functools
import re
from typing import NamedTuple

from stage_lab.german.inflection.lists import rows

_FEMININE = re.compile("(.{2,}(?:ung|heit|keit|schaft|[st]ion|tät))(?:en)?|(.{2,}erin)(?:nen)?")
_SHORTEST_PART = 3


class Noun(NamedTuple):
    """In lower case. `gender` is M, F or N, and `oblique` the accusative and dative singular."""

    gender: str
    singular: str
    oblique: str
    plural: str

    @property
    def genitives(self) -> tuple[str, ...]:
        endings = ("",) if self.gender == "F" else ("s", "es", "ses", "ens")
        return tuple(self.oblique + ending for ending in endings)


def dative_plural(plural: str) -> str:
    return f"{plural}n" if plural.endswith(("e", "er", "el")) else plural


@functools.cache
def _index() -> dict[str, list[Noun]]:
    index: dict[str, list[Noun]] = {}
    for singular, gender, oblique, plural in rows("nouns.tsv"):
        noun = Noun(gender, singular, oblique or singular, plural)
        for form in {singular, noun.oblique, plural} - {""}:
            index.setdefault(form, []).append(noun)
    return index


@functools.lru_cache(maxsize=2**14)
def readings(word: str) -> tuple[Noun, ...]:
    """The nouns that have this form, in any case and number."""
    form = word.lower()
    for cut in (0, *range(2, len(form) - _SHORTEST_PART + 1)):
        start, part = form[:cut], form[cut:]
        stems = {part, *(part.removesuffix(end) for end in ("s", "es", "ses", "ens", "n"))}
        found = {
            Noun(noun.gender, *(f and start + f for f in noun[1:]))
            for stem in stems
            for noun in _index().get(stem, ())
            if part in (*noun[1:], *noun.genitives, dative_plural(noun.plural))
        }
        if found:
            return tuple(sorted(found))
        if match := _FEMININE.fullmatch(form):
            singular = match[1] or match[2]
            return (Noun("F", singular, singular, singular + ("en" if match[1] else "nen")),)
    return ()
