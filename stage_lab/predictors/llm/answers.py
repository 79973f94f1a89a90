"""Answers as text: written for the examples, and read from replies. None means unusable."""

import json
import re
from collections.abc import Callable
from typing import TypeVar

from stage_lab.corpus.task_csv import is_index_list
from stage_lab.support.text.words import word_indices
from stage_lab.types import Annotation, Example, Sentence

T = TypeVar("T")

_DECORATION = re.compile(r"```(?:json|python)?|[*`\"']")
_MARKER = re.compile(r"\b(?:answer|antwort):")
_COUNT = re.compile(r"([0-9]{1,3})(?: statements?| aussagen?)?")
_YES_NO = {"yes": True, "ja": True, "no": False, "nein": False}


def write_count(example: Example) -> str:
    return str(example.annotation.count)


def write_spans(example: Example) -> str | None:
    if example.training_spans is None:
        return None
    return json.dumps(example.training_spans) if example.training_spans else "None"


def read_count(reply: str, sentence: Sentence) -> Annotation | None:
    def read(text: str) -> Annotation | None:
        number = _COUNT.fullmatch(text)
        if not number or int(number[1]) > len(word_indices(sentence)):
            return None
        # The guidelines give a fragment 0, which no predictor returns.
        return Annotation(max(int(number[1]), 1))

    return _only_answer(reply, read)


def read_spans(reply: str, sentence: Sentence) -> Annotation | None:
    def is_span(span: object) -> bool:
        return is_index_list(span, len(sentence.tokens)) and bool(span)

    def read(text: str) -> Annotation | None:
        try:
            lists = [] if text in ("none", "null") else json.loads(text)
        except (ValueError, RecursionError):
            return None
        if not isinstance(lists, list) or not all(map(is_span, lists)):
            return None
        spans = tuple(sorted({tuple(sorted(set(span))) for span in lists}))
        if len(spans) < len(lists):
            return None
        return Annotation(len(spans), spans) if len(spans) > 1 else Annotation(1, ())

    return _only_answer(reply, read)


def read_yes_no(reply: str) -> bool | None:
    return _only_answer(reply, lambda text: _YES_NO.get(re.split("[,.!]", text)[0]))


def _only_answer(reply: str, read: Callable[[str], T | None]) -> T | None:
    """The answer that follows the last "Answer:" or fills a line, unless two of them differ.

    Numbers within prose are never picked out: they are as often a step as the result.
    """
    spoken = _DECORATION.sub("", reply.casefold().rpartition("</think>")[2])
    ending = _MARKER.split(spoken)[-1]
    for parts in ([ending], ending.splitlines()):
        if found := {read(part.strip().rstrip(".")) for part in parts} - {None}:
            return found.pop() if len(found) == 1 else None
    return None
