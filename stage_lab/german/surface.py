"""A sentence as a row of word classes."""

import re
from collections.abc import Sequence
from functools import cached_property

from stage_lab.german.clauses import is_finite, is_verb
from stage_lab.german.fragments import missed_verb, opening_imperative
from stage_lab.german.parse import Parse, Word
from stage_lab.support.text.words import is_word

Words = Sequence[Word]

# One letter for each word class lets a regular expression check the surface of a sentence, where
# the tree alone is too often wrong. V is a finite verb, v any other, and x all that has no letter.
_LETTERS = {
    tag: letter
    for letter, tags in {
        "N": "NN",
        "E": "NE",
        "D": "ART PPOSAT PIAT PDAT",
        "A": "ADJA",
        "J": "ADJD",
        "C": "CARD",
        "P": "APPR APPRART",
        "R": "PPER PRF PIS PDS",
        "K": "KON",
        "S": "KOUS",
        "Z": "PTKVZ",
        "z": "PTKZU",
    }.items()
    for tag in tags.split()
}
_MARKS = {",": ",", ":": ":", "(": "(", ")": ")"} | dict.fromkeys(";-–—", "-")
_MARKS |= dict.fromkeys(".!?", ".")
_JOINING = frozenset({"KON", "KOUS", "KOUI", "PTKZU", "VVIZU"})


class Surface:
    """`fixed` has the indices of words that only continue a name, a term or a gender pair."""

    def __init__(self, tree: Parse, fixed: set[int]) -> None:
        self.tree, self.words, self.fixed = tree, tree.words, fixed

    @property
    def has_joint(self) -> bool:
        """Whether any mark or word could join a clause, an item or an aside to the rest."""
        return any(
            word.tag in _JOINING or word.dep == "cj" or _MARKS.get(word.text, ".") != "."
            for word in self.words
        )

    def shape_of(self, words: Words) -> str:
        return "".join(self.shape[word.i] for word in words)

    @cached_property
    def body(self) -> Words:
        """The words without the closing punctuation."""
        return self.words[: len(self.shape.rstrip("."))]

    @property
    def stop(self) -> str:
        return "!" if self.words[-1].text == "!" else "."

    @cached_property
    def brackets(self) -> list[Words]:
        """Each parenthesis with its brackets. "Mitarbeiter(innen)" has none."""
        found = (self.words[slice(*m.span())] for m in re.finditer(r"\([^()]+\)", self.shape))
        return [w for w in found if w[0].i and self.words[w[0].i - 1].token != w[0].token]

    def is_free(self, word: Word) -> bool:
        """Whether `word` may add a statement: it is in no term, and in no parenthesis."""
        return word.i not in self.fixed and word.i not in self._bracketed

    @cached_property
    def _bracketed(self) -> set[int]:
        return {word.i for bracket in self.brackets for word in bracket}

    @cached_property
    def shape(self) -> str:
        """A letter for each word."""
        letters = [self._letter(word) for word in self.words]
        if verb := missed_verb(self.tree):
            letters[verb.i] = "V"
        if command := opening_imperative(self.tree):
            rest = "".join(letters[command.i :])
            if not re.match("[^,:K-]*V", rest) and not re.match(".,", rest):
                letters[command.i] = "V"
        return "".join(letters)

    def _letter(self, word: Word) -> str:
        if word.text in _MARKS:
            return "x" if word.i in self.fixed else _MARKS[word.text]
        if not is_word(word.text):
            return "x"
        if is_verb(word) and word.text[0].isupper() and word.i and self._follows_word(word):
            return "N"
        if is_verb(word):
            return "x" if word.i in self.fixed else "V" if self._is_finite(word) else "v"
        letter = _LETTERS.get(word.tag, "x")
        return "x" if letter in "KS" and word.i in self.fixed else letter

    def _follows_word(self, word: Word) -> bool:
        before = self.words[word.i - 1].text
        return before == "," or is_word(before)

    def _is_finite(self, verb: Word) -> bool:
        """The tagger confuses "sie gehen" and "gehen", so the tree has a say."""
        labels = {child.dep for child in self.tree.children(verb)}
        if verb.tag == "VVIZU" or ("pm" in labels and verb.text.endswith("n")):
            return False
        if labels & {"sb", "ep"} or verb.dep == "rc":
            return True
        head = self.words[verb.head]
        return is_finite(verb) and not (verb.dep == "oc" and head.tag[:2] in ("VM", "VA"))
