"""How common a German word is, and what kind of noun. The list's first line credits its sources."""

import bisect
import functools
import gzip
from pathlib import Path
from typing import NamedTuple

PATH = Path(__file__).with_name("word_list.txt.gz")


class Entry(NamedTuple):
    """`frequency` is on the Zipf scale: 3 is once in a million words, 4 is ten times.

    `kinds` has m, f or n for a noun's basic form, p for a plural, o for another form of a noun,
    E for a name and A for an abbreviation. `is_official` marks the language of offices and experts.
    """

    frequency: float = 0
    kinds: str = ""
    is_official: bool = False

    @property
    def genders(self) -> set[str]:
        return set(self.kinds) & set("mfn")

    @property
    def is_noun(self) -> bool:
        return bool(self.kinds.strip("AE"))


@functools.lru_cache(maxsize=2**15)
def look_up(word: str) -> Entry:
    """Letter case does not matter. An unknown word has the frequency 0."""
    lines, key = _lines(), word.casefold() + " "
    index = bisect.bisect_left(lines, key)
    if index == len(lines) or not lines[index].startswith(key):
        return Entry()
    _, frequency, kinds, *mark = lines[index].split(" ")
    return Entry(float(frequency), kinds, bool(mark))


@functools.cache
def _lines() -> list[str]:
    """Sorted lines load several times as fast as a dict, in a third of its memory."""
    return gzip.decompress(PATH.read_bytes()).decode().split("\n")
