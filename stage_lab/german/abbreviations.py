"""The one list of abbreviations, for the sentence splitter and for the rules."""

import functools
from typing import NamedTuple

from stage_lab.german.lexicon import rows


class Abbreviation(NamedTuple):
    """A row of abbreviations.tsv. Blanks within `short` do not matter.

    Its full stop ends a sentence hardly ever (`open`), mostly (`closing`), in `either` way, or
    unless a `number` follows. It reads as `full` `anywhere`, before a `number`, as an `adverb`
    before no noun, as a `unit` after a number, or as a `day`; an `everyday` one needs no mark.

    `full` is empty where there are several readings. It has a slash before its plural, and a
    Mediopunkt between a compound's parts. Its `grade` is `sure`, a mere `hint`, or empty.
    """

    short: str
    stop: str = ""
    where: str = ""
    full: str = ""
    grade: str = ""


_ROWS = [Abbreviation(*row) for row in rows("abbreviations.tsv")[1:]]


@functools.cache
def read_as(where: str) -> dict[str, Abbreviation]:
    return {row.short.replace(" ", ""): row for row in _ROWS if row.where == where}


def with_stop(stop: str) -> frozenset[str]:
    """In lower case, without blanks and the last full stop."""
    shorts = (row.short for row in _ROWS if row.stop == stop)
    return frozenset(short.lower().replace(" ", "").removesuffix(".") for short in shorts)
