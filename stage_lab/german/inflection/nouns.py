"""A noun's gender and forms. A compound inflects like its last part."""

import functools
import re
from typing import Literal, NamedTuple

from stage_lab.german.lexicon import rows

Case = Literal["Nom", "Acc", "Dat", "Gen"]

_FEMININE = re.compile("(.{2,}(?:ung|heit|keit|schaft|[st]ion|tät))(?:en)?|(.{2,}erin)(?:nen)?")
_SHORTEST_PART = 3


class Noun(NamedTuple):
    """In lower case. `gender` is M, F or N, and `oblique` the accusative and dative singular."""

    gender: str
    singular: str
    oblique: str
    plural: str

    def forms(self, case: Case, is_plural: bool) -> tuple[str, ...]:
        if is_plural:
            takes_n = case == "Dat" and self.plural.endswith(("e", "er", "el"))
            return (self.plural + "n" * takes_n,)
        if case != "Gen" or self.gender == "F":
            return (self.singular if case == "Nom" else self.oblique,)
        weak = (self.oblique,) if self.oblique != self.singular else ()
        return *(self.oblique + ending for ending in ("s", "es", "ses", "ens")), *weak


@functools.cache
def _index() -> dict[str, list[Noun]]:
    index: dict[str, list[Noun]] = {}
    for singular, gender, oblique, plural in rows("inflection/nouns.tsv"):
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
            if part in (*noun[1:], *noun.forms("Gen", False), *noun.forms("Dat", True))
        }
        if found:
            return tuple(sorted(found))
        if match := _FEMININE.fullmatch(form):
            singular = match[1] or match[2]
            return (Noun("F", singular, singular, singular + ("en" if match[1] else "nen")),)
    return ()
