"""Statements given by character offsets, as the indices of tokens."""

import re
from collections import defaultdict
from collections.abc import Iterable

from pydantic import BaseModel, TypeAdapter, ValidationError

from stage_lab.errors import StageLabError
from stage_lab.support.text.words import is_word
from stage_lab.types import LINE_BREAK, Sentence, Span

Range = tuple[int, int]
"""The start and end of some characters, as in a slice."""

SHOWN_BREAK = "↵"
_TOKEN = re.compile(r"\r\n?|\n|\S+")


class _Mark(BaseModel):
    start: int
    end: int
    label: str | int | None = None


_STATEMENTS: TypeAdapter = TypeAdapter(list[Range | list[Range] | tuple[int, int, str] | _Mark])


def shown(sentence: Sentence) -> str:
    """The phrase for a labeller to read, with a sign for each line break."""
    return " ".join(SHOWN_BREAK if token == LINE_BREAK else token for token in sentence.tokens)


def tokens_of(text: str) -> list[str]:
    return [LINE_BREAK if _is_break(token) else token for token in _TOKEN.findall(text)]


def _is_break(token: str) -> bool:
    return token.isspace() or token in (LINE_BREAK, SHOWN_BREAK)


def spans_of(text: str, cell: str, count: int | None) -> tuple[Span, ...]:
    """A statement is a range, a list of ranges, or all the ranges that share a label."""
    try:
        items = _STATEMENTS.validate_json(cell)
    except ValidationError:
        raise StageLabError(
            f"malformed offsets {cell[:40]!r}; give each statement its character ranges, "
            "like [[[0, 4], [11, 15]], [[5, 10]]]"
        ) from None
    statements: dict[object, list[Range]] = defaultdict(list)
    for number, item in enumerate(items):
        match item:
            case _Mark(start=start, end=end, label=None) | (int(start), int(end)):
                statements[number].append((start, end))
            case _Mark(start=start, end=end, label=label) | (int(start), int(end), str(label)):
                statements[str(label)].append((start, end))
            case _:
                statements[number] = item
    groups = list(statements.values())
    if len(groups) == 1 < len(items):
        if count is None:
            raise StageLabError(
                "all its ranges have one label, so they may be one statement or several; "
                "give each statement its own label, or add num_statements"
            )
        if count == len(items):
            groups = [[each] for each in groups[0]]
    return tuple(span_of(text, ranges) for ranges in groups)


def span_of(text: str, ranges: Iterable[Range], parts: bool = False) -> Span:
    """The tokens that `ranges` hold. With `parts`, "Fahr" stands for all of "Fahr-stuhl"."""
    tokens = list(_TOKEN.finditer(text))
    span = set()
    for start, end in ranges:
        if not 0 <= start < end <= len(text):
            raise StageLabError(
                f"the offsets {start}–{end} are no range in its {len(text)} characters; "
                "count from 0, from the start of the sentence"
            )
        for index, token in enumerate(tokens):
            left, right = max(start, token.start()), min(end, token.end())
            if left >= right or _is_break(token[0]):
                continue
            for cut in (left, right):
                before, after = text[token.start() : cut], text[cut : token.end()]
                if parts:
                    before, after = before[-1:], after[:1]
                if is_word(before) and is_word(after):
                    raise StageLabError(
                        f"the offsets {start}–{end} cut the word {token[0]!r} "
                        f"({token.start()}–{token.end()}); mark whole words, counting "
                        "characters from 0 and leaving out the end"
                    )
            if is_word(text[left:right]) or not is_word(token[0]):
                span.add(index)
    if not span:
        raise StageLabError("the offsets of a statement hold no word; correct or remove them")
    return tuple(sorted(span))
