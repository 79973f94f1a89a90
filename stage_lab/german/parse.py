"""A sentence's words and their dependencies."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple


class Word(NamedTuple):
    """One spaCy token. `pos` is UPOS, `tag` STTS and `dep` a TIGER label."""

    i: int
    token: int  # The corpus token that holds it: "Haus." holds two words.
    text: str
    lemma: str
    pos: str
    tag: str
    morph: str
    dep: str
    head: int  # A root is its own head.


def is_verb(word: Word) -> bool:
    return word.tag.startswith("V")


def is_finite(word: Word) -> bool:
    return word.tag.endswith(("FIN", "IMP"))


class Parse:
    """A sentence's words as a forest: spaCy may find several roots, or none in a blank text."""

    def __init__(self, words: Sequence[Word]) -> None:
        self.words = tuple(words)

    @cached_property
    def roots(self) -> list[Word]:
        return [word for word in self.words if word.head == word.i]

    @cached_property
    def _children(self) -> list[list[Word]]:
        children: list[list[Word]] = [[] for _ in self.words]
        for word in self.words:
            if word.head != word.i:
                children[word.head].append(word)
        return children

    def children(self, word: Word) -> list[Word]:
        return self._children[word.i]

    def ancestors(self, word: Word) -> Iterator[Word]:
        while word.head != word.i:
            word = self.words[word.head]
            yield word

    def depth(self, word: Word) -> int:
        return sum(1 for _ in self.ancestors(word))

    def subtree(self, word: Word) -> list[Word]:
        found = [word]
        for member in found:
            found.extend(self.children(member))
        return sorted(found)

    @cached_property
    def main_words(self) -> dict[int, Word]:
        """For each corpus token with any text, its highest word that is not punctuation."""
        main: dict[int, Word] = {}
        for word in sorted(self.words, key=lambda w: (w.tag.startswith("$"), self.depth(w))):
            main.setdefault(word.token, word)
        return dict(sorted(main.items()))
