"""Statements for display. The task's spans leave out articles, so they read as scraps."""

import itertools
from collections.abc import Iterator, Sequence

from stage_lab.advice.parsed import Parsed
from stage_lab.german.parse import Word
from stage_lab.support.text.words import is_word
from stage_lab.types import Span


def whole_phrases(sentence: Parsed, spans: Sequence[Span]) -> tuple[str, ...]:
    """Each statement with its articles, prepositions and negation, and … for a gap."""
    taken = {token for span in spans for token in span}
    return tuple(_phrase(sentence, set(span), taken) for span in spans)


def _phrase(sentence: Parsed, span: set[int], taken: set[int]) -> str:
    pending = [word for word in sentence.words if word.token in span and is_word(word.text)]
    chosen = set(pending)
    for word in pending:
        for needed in _needed_by(sentence, word, span, taken):
            if needed not in chosen:
                chosen.add(needed)
                pending.append(needed)
    runs = [[word] for word in sorted(chosen)[:1]]
    for last, word in itertools.pairwise(sorted(chosen)):
        between = sentence.words[last.i + 1 : word.i]
        if all(_is_filling(sentence, other, taken) for other in between):
            runs[-1] += [*between, word]
        else:
            runs.append([word])
    return " … ".join(sentence.text(_with_closing_marks(sentence, run)) for run in runs)


def _needed_by(sentence: Parsed, word: Word, span: set[int], taken: set[int]) -> Iterator[Word]:
    letter, head = sentence.shape[word.i], sentence.words[word.head]
    for child in sentence.tree.children(word):
        is_determiner = sentence.shape[child.i] == "D" and child.dep == "nk"
        is_left_over = child.dep in ("nk", "pnc", "svp", "pm") and child.token not in taken
        is_object = letter == "P" and child.dep == "nk" and word.dep != "svp"
        if (
            is_determiner
            or is_object
            or child.dep == "ng"
            or (is_left_over and is_word(child.text))
        ):
            yield child
    is_attribute = letter in "AD" and word.token in span
    if word.dep == "nk" and (is_attribute or (sentence.shape[head.i] == "P" and head.dep != "svp")):
        yield head
    if word.dep == "cj" and letter in "NEA":
        first = next((w for w in sentence.tree.ancestors(word) if w.dep not in ("cd", "cj")), word)
        if letter == "A" and first.dep == "nk":
            yield sentence.words[first.head]
        elif "D" not in sentence.shape_of(sentence.tree.children(word)):  # "kein Brot oder Obst"
            yield from (w for w in sentence.tree.children(first) if w.text.startswith("kein"))


def _is_filling(sentence: Parsed, word: Word, taken: set[int]) -> bool:
    links = sentence.shape[word.i] in "DK" or word.tag == "KON"
    return not is_word(word.text) or (word.token not in taken and links)


def _with_closing_marks(sentence: Parsed, run: list[Word]) -> list[Word]:
    """A bracket or quote that opens within a run also closes there, and the other way round."""
    marks = [word.text for word in run if word.text in '()"„“»«']
    if len(marks) % 2:
        before = sentence.words[max(run[0].i - 1, 0) : run[0].i]
        after = sentence.words[run[-1].i + 1 : run[-1].i + 2]
        if after and after[0].text in ')"“«':
            return [*run, *after]
        if before and before[0].text in '("„»':
            return [*before, *run]
    return run
