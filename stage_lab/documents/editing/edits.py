"""Edits of a document's prose, and the words in which two versions of it differ."""

import itertools
import re
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from stage_lab.documents.document import LINE_END

WORD = re.compile(r"[\w\u00ad\u0300-\u036f]+")
_TOKEN = re.compile(rf"\r\n|{WORD.pattern}|.", re.DOTALL)
_NO_BLANK = re.compile(rf"\r\n|{WORD.pattern}|[^ ]")
_MOST_PAIRS = 10**5
"""Comparing takes time for each pair of parts. Past this, the commonest parts anchor no match."""


class Edit(NamedTuple):
    """`new` takes the place of `old`, which stands at `start`."""

    start: int
    old: str
    new: str

    @property
    def end(self) -> int:
        return self.start + len(self.old)

    def cut(self, cuts: Iterable[tuple[int, int]]) -> list["Edit"]:
        """Its parts. Each cut is a place in `old` and one in `new`."""
        edges = itertools.pairwise([(0, 0), *cuts, (len(self.old), len(self.new))])
        return [Edit(self.start + a, self.old[a:c], self.new[b:d]) for (a, b), (c, d) in edges]


def applied(text: str, edits: Iterable[Edit]) -> str:
    """The edits must not overlap."""
    parts: list[str] = []
    at = 0
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
        parts += text[at : edit.start], edit.new
        at = edit.end
    return "".join([*parts, text[at:]])


def words_of(text: str) -> set[str]:
    return set(WORD.findall(text.lower()))


def trimmed(edit: Edit) -> Edit:
    """Without the words at either end that stay. A line's end stays the end of its last line."""
    old, new = _TOKEN.findall(edit.old), _TOKEN.findall(edit.new)
    if old and new and LINE_END.match(old[-1]) and LINE_END.match(new[-1]):
        del old[-1], new[-1]
    same = _alike(old, new)
    start, old, new = edit.start + len("".join(old[:same])), old[same:], new[same:]
    same = _alike(old[::-1], new[::-1])
    return Edit(start, "".join(old[: len(old) - same]), "".join(new[: len(new) - same]))


def word_edits(edit: Edit) -> Iterator[Edit]:
    """The least that has to change, in whole words. A blank alone is not worth keeping."""
    edit = trimmed(edit)
    old, new = (list(_NO_BLANK.finditer(text)) for text in (edit.old, edit.new))
    before, after = (_comparable(each[0].lower() for each in words) for words in (old, new))
    matcher = SequenceMatcher(None, before, after, autojunk=len(old) * len(new) > _MOST_PAIRS)
    cuts: list[tuple[int, int]] = []
    for i, j, size in matcher.get_matching_blocks():
        for a, b in zip(old[i : i + size], new[j : j + size], strict=True):
            cuts += (a.start(), b.start()), (a.end(), b.end())
    return (part for part in map(trimmed, edit.cut(cuts)) if part.old or part.new)


def starts_line(text: str, offset: int) -> bool:
    return text[offset - 1 : offset] in ("", "\n")


def _alike(old: list[str], new: list[str]) -> int:
    pairs = zip(_comparable(old), _comparable(new), strict=False)
    return sum(1 for _ in itertools.takewhile(lambda pair: pair[0] == pair[1], pairs))


def _comparable(parts: Iterable[str]) -> list[str]:
    return [LINE_END.sub("\n", part) for part in parts]
