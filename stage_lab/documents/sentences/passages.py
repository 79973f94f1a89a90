"""Splitting a document into sentences, as Easy Language lays them out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from stage_lab.documents.document import Document, Opening
from stage_lab.documents.sentences.boundaries import Gap, Verdict, continues_number, sentence_end
from stage_lab.documents.sentences.spelling import corpus_spelling, is_unseen
from stage_lab.german.lexicon import WORD_LINKS
from stage_lab.support.text.words import is_word
from stage_lab.types import LINE_BREAK, MAX_CHARACTERS

WRAPPED_LINE = 60
"""Easy Language keeps its lines shorter than this many characters."""

_LINE = re.compile(r"([^\n\r\v\f\x85\u2028\u2029]*)(?:\r\n|.|$)", re.DOTALL)
# Word writes its two special hyphens as control characters that Python takes for blanks.
_TOKEN = re.compile(r"[\S\x1e\x1f]+")
_MISSING_BLANK = re.compile(r"(?<=[\w)“\u0308])[.!?…]++[“”«»)\"]?(?=„?[A-ZÄÖÜ]\u0308?[a-zäöüß])")
_ADDRESS = re.compile(r"www\.|@|://|\.(?:de|at|ch|eu|com|org|net|info|pdf|docx?)\b", re.IGNORECASE)
_BULLETS = frozenset("•◦▪▫■□●○‣⁃►▶➢➤✓✔☐☑☒❖")
_SIGN = re.compile(r"[^\w\"'„“‚‘«»(\[§€$%&…,.]{1,2}")
_NUMBERING = re.compile(r"\(?(?:\d{1,2}|[a-z]|[ivx]{2,4})\.?\)|\[[xX]\]|(?:\d{1,2}\.){1,3}")
# The bullets of symbol fonts, as Word exports them. A wide gap tells most from words.
_SYMBOL_LETTER = re.compile(r"(?:[Øüv§]|[a-z]\.)(?:\t|\s\s)|o\s(?!\s*(?:weh|je|Gott)\b)")
_END = Verdict(ends=True)


class Token(NamedTuple):
    """`start` and `end` index the prose. `spelling` is what the model gets."""

    start: int
    end: int
    spelling: str


@dataclass(frozen=True)
class Passage:
    """A sentence, heading or list item. Its line breaks are tokens too.

    Only a parse can tell whether the next passage completes an `open_ended` one, and whether a
    new sentence starts at the tokens whose indices are in `doubts`.
    """

    tokens: tuple[Token, ...]
    heading: bool
    open_ended: bool = False
    doubts: tuple[int, ...] = ()
    ends_line: bool = False

    @property
    def phrase(self) -> str:
        return " ".join(token.spelling for token in self.tokens)


class _Placed(NamedTuple):
    """A token and its line. The `gap` before it is None where the layout starts something new."""

    token: Token
    gap: Gap | None
    heading: bool
    bold: bool


def split_sentences(document: Document) -> Iterator[Passage]:
    """By spelling and layout alone. `doubts.settled` has the last word."""
    tokens: list[Token] = []
    words: list[str] = []
    doubts: list[int] = []
    in_heading = all_bold = False
    for token, gap, heading, bold in _flow(document):
        if gap and all_bold and not bold and words[-1][-1] not in ",-":
            gap = Gap.BLANK_LINE if token.spelling[0].isupper() else gap  # A heading in effect.
        ends, sure = sentence_end(words, gap, token.spelling) if words and gap is not None else _END
        sure |= heading
        if ends:
            if any(map(is_word, words)):
                yield Passage(tuple(tokens), in_heading, not sure, tuple(doubts), bool(gap))
            tokens, words, doubts = [], [], []
        all_bold = bold and (all_bold or not words)
        if words and gap and (joined := _across_lines(document.prose, tokens[-1], token)):
            tokens[-1], words[-1] = joined, joined.spelling
            continue
        if words and gap:
            tokens.append(Token(tokens[-1].end, token.start, LINE_BREAK))
        if words and not sure:
            doubts.append(len(tokens))
        tokens.append(token)
        words.append(token.spelling)
        in_heading = heading
    if any(map(is_word, words)):
        yield Passage(tuple(tokens), in_heading, doubts=tuple(doubts))


def _flow(document: Document) -> Iterator[_Placed]:
    """Each token but for list markers."""
    gap: Gap | None = None
    heading = in_item = False
    previous = ""
    for line in _LINE.finditer(document.prose, *(document.excerpt or (0, len(document.prose)))):
        opening = document.openings.get(line.start(), Opening.LINE)
        if opening >= Opening.BLOCK:
            gap, heading, in_item = None, opening == Opening.HEADING, False
        tokens = list(_tokens(document.prose, *line.span(1)))
        if not any(is_word(token.spelling) for token in tokens):
            gap = None if gap is None or tokens else Gap.BLANK_LINE
            continue
        if _is_item(document.prose, line.start(), tokens, "" if gap is None else previous):
            gap, in_item = None, True
            tokens = tokens[_marker_length(document.prose, tokens, "") :]
        elif gap is not None:
            leaves_list = in_item and not line[1][0].isspace()
            if leaves_list or opening == Opening.PARAGRAPH:
                gap = max(gap, Gap.LIST_END if leaves_list else Gap.PARAGRAPH)
            in_item &= not leaves_list
        for token in tokens:
            if token.spelling in _BULLETS:
                gap = None
                continue
            yield _Placed(token, gap, heading, line.start() in document.bold_lines)
            gap, previous = Gap.SPACE, token.spelling
        width = sum(len(token.spelling) + 1 for token in tokens)
        if gap is not None:
            gap = Gap.WRAP if width > WRAPPED_LINE else Gap.LINE


def _tokens(prose: str, start: int, end: int) -> Iterator[Token]:
    for match in _TOKEN.finditer(prose, start, end):
        if len(match[0]) > MAX_CHARACTERS:  # No model will read it.
            yield Token(*match.span(), match[0])
            continue
        token = _token(prose, *match.span())
        if not token.spelling:
            continue
        cuts = [missing.end() for missing in _MISSING_BLANK.finditer(prose, token.start, token.end)]
        if cuts and _ADDRESS.search(token.spelling):
            cuts = []
        first = prose[token.start]
        if first in _BULLETS or (first == "·" and match.start() == start):
            cuts.insert(0, token.start + 1)
        if not cuts:
            yield token
            continue
        parts = (_token(prose, *cut) for cut in pairwise([token.start, *cuts, token.end]))
        yield from (part for part in parts if part.spelling)


def _token(prose: str, start: int, end: int) -> Token:
    spelling = corpus_spelling(prose[start:end])
    while start < end and is_unseen(prose[start]):
        start += 1
    while start < end and is_unseen(prose[end - 1]):
        end -= 1
    return Token(start, end, spelling)


def _is_item(prose: str, line_start: int, tokens: list[Token], previous: str) -> bool:
    symbol_font = any("\uf000" <= c <= "\uf0ff" for c in prose[line_start : tokens[0].start])
    return symbol_font or _marker_length(prose, tokens, previous) > 0


def _marker_length(prose: str, tokens: list[Token], previous: str) -> int:
    """How many tokens at the start of a line only mark it as a list item."""
    first, *rest = (token.spelling for token in tokens[:3])
    if not rest:
        return 0
    if (first, rest[0]) == ("[", "]"):
        return 2
    if _NUMBERING.fullmatch(first):
        if not first.endswith("."):
            return 1
        is_range = rest[0] in ("bis", "und", "oder", "-", "–")
        return int(not (is_range or continues_number(previous, rest[0])))
    return int(bool(_SIGN.fullmatch(first) or _SYMBOL_LETTER.match(prose, tokens[0].start)))


def _across_lines(prose: str, first: Token, second: Token) -> Token | None:
    """One token for a word that the end of a line divides, but not for "Ein-/und Ausgang"."""
    divided = first.spelling[-1] in "-·" or prose[first.end] in "\u00ad\x1f"
    if not divided or not first.spelling.rstrip("-·")[-1:].isalnum():
        return None
    if second.spelling in WORD_LINKS:
        return None
    if len(first.spelling) > MAX_CHARACTERS or not second.spelling[0].isalnum():
        return None
    is_one_word = second.spelling[0].islower() and not first.spelling[-2:-1].isdigit()
    stem = first.spelling.removesuffix("-") if is_one_word else first.spelling
    return Token(first.start, second.end, corpus_spelling(stem + second.spelling))
