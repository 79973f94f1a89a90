"""A parsed sentence as the rules see it, and the way back to the writer's spelling."""

import itertools
import re
from collections.abc import Iterable
from functools import cached_property

from stage_lab.advice.choices import Choices
from stage_lab.advice.terms import fixed_words
from stage_lab.documents.document import Range
from stage_lab.documents.sentences.reading import Reading
from stage_lab.german.analysis import Analysis
from stage_lab.german.parse import Word
from stage_lab.german.surface import Words
from stage_lab.support.text.words import is_word
from stage_lab.types import Annotation

_LINE_END = re.compile(r"\s*[\n\r\v\f\x85\u2028\u2029]\s*|  +")
_POLITE = re.compile("Sie|Ihnen|Ihr(e[mnrs]?)?")


class Parsed(Analysis):
    """`written` is the sentence as it stands in the document. Every range indexes it.

    `annotation` is the model's answer. It counts 0 for a heading or fragment, and is None for a
    sentence past the length limit, which has no words here.
    """

    def __init__(self, reading: Reading, annotation: Annotation | None, settings: Choices) -> None:
        super().__init__(reading.tree, fixed_words(reading.tree, settings.known_terms))
        self.reading, self.annotation, self.settings = reading, annotation, settings
        self.written = reading.text

    @cached_property
    def tokens(self) -> list[Range]:
        """Where each of the model's tokens stands."""
        start = self.reading.start
        return [(token.start - start, token.end - start) for token in self.reading.passage.tokens]

    @cached_property
    def places(self) -> list[Range]:
        """Where each word stands. The words of a token that cannot be divided share its place."""
        places: list[Range] = []
        for token, words in itertools.groupby(self.words, key=lambda word: word.token):
            start, end = self.tokens[token]
            for word in words:
                spelling = self.spellings[word.i]
                places.append((start, start + len(spelling) if spelling else end))
                start += len(spelling or "")
        return places

    def ranges(self, words: Iterable[Word]) -> tuple[Range, ...]:
        """A range for each run of neighbouring words."""
        ranges: list[Range] = []
        for start, end in sorted({self.places[word.i] for word in words}):
            if ranges and not self.written[ranges[-1][1] : start].strip():
                start = ranges.pop()[0]
            ranges.append((start, end))
        return tuple(ranges)

    @cached_property
    def spellings(self) -> list[str | None]:
        """Each word with its hyphens and gender marks; None where its token cannot be divided."""
        spellings: list[str | None] = []
        for token, group in itertools.groupby(self.words, key=lambda word: word.token):
            texts, written = [word.text for word in group], self.written[slice(*self.tokens[token])]
            cores = [index for index, text in enumerate(texts) if is_word(text)]
            if "".join(texts) == written:
                spellings += texts
                continue
            if len(cores) == 1:
                before, after = texts[: cores[0]], texts[cores[0] + 1 :]
                edges = f"{re.escape(''.join(before))}(.+){re.escape(''.join(after))}"
                if core := re.fullmatch(edges, written):
                    spellings += [*before, core[1], *after]
                    continue
            spellings += [None] * len(texts)
        return spellings

    def spell(self, word: Word) -> str:
        return self.spellings[word.i] or word.text

    def text(self, words: Iterable[Word]) -> str:
        """The words in the given order, on one line. Neighbours keep what stood between them."""
        text, last = "", None
        for word in words:
            if last and word.i == last.i + 1:
                between = self.written[self.places[last.i][1] : self.places[word.i][0]]
                text += _LINE_END.sub(" ", between)
            elif last and last.token != word.token and word.text != ",":
                text += " "
            text += self.spell(word)
            last = word
        return text

    def inside(self, words: Words) -> str:
        """Like `text`, for words that no longer open the sentence."""
        text = self.text(words)
        keeps_capital = not words or words[0].i > 0 or self.shape[0] in "NE" or text[1:2].isupper()
        if keeps_capital or (_POLITE.fullmatch(words[0].text) and self.is_polite):
            return text
        return text[0].lower() + text[1:]

    @cached_property
    def is_polite(self) -> bool:
        """Whether a capital inside the sentence shows that it addresses the reader."""
        return any(_POLITE.fullmatch(word.text) for word in self.words[1:])

    def has_unclear_case(self, words: Words) -> bool:
        """Whether `words` open the sentence with a "Sie" or "Ihr" that may be "sie" or "ihr"."""
        first = words[0]
        if first.i > 0 or not _POLITE.fullmatch(first.text) or self.is_polite:
            return False
        return first.text != "Sie" or self.words[1].text.endswith(("n", "sind"))


def line(*parts: str, end: str = ".") -> str:
    """A new sentence."""
    text = " ".join(part for part in parts if part)
    if not re.match(r"\w[a-zäöüß]*[A-ZÄÖÜ]", text):  # A name such as "iPad" keeps its spelling.
        text = text[0].upper() + text[1:]
    # The full stop after a year or an abbreviation is part of its word.
    return text + ("" if text.endswith(end) else end)


def has_any(words: Words, *lists: frozenset[str]) -> bool:
    return any(word.text.lower() in listed for word in words for listed in lists)
