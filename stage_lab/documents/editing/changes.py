"""The changes that make an edit and leave links, emphasis and notes with their words."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from stage_lab.documents.document import Range
from stage_lab.documents.editing.edits import WORD, Edit, starts_line, trimmed, word_edits, words_of

_KEPT_FIRST = ("field", "note", "link", "emphasis")
_STEM = 4  # So many letters make two words forms of one.
_REACH = 2  # The blanks between a word and an object.
_LAST_WORD = re.compile(rf"({WORD.pattern})[^\w\n]*$")


class Span(NamedTuple):
    """Prose that is more than its letters. A note's mark has no length, and a field is locked.

    The prose lacks an object, such as code or a picture, which stands among the words, and an
    aside, which stands beside the line or is its end. `shown` is what the editor calls these two.
    """

    start: int
    end: int
    kind: Literal["field", "note", "link", "emphasis", "object", "aside"]
    shown: str = ""


class Change(NamedTuple):
    """Some words of an edit.

    The new ones stand `inside` some of the spans that are `near`, and outside the others.
    `parts` are the new words, each with the emphasis that it had before it moved here.
    """

    edit: Edit
    near: list[Span]
    inside: list[Span]
    parts: list[tuple[str, Span | None]]

    @property
    def emptied(self) -> list[Span]:
        return [
            span
            for span in self.near
            if self.edit.start <= span.start < span.end <= self.edit.end and span not in self.inside
        ]


def changes(edit: Edit, prose: str, spans: Sequence[Span], inserted: str) -> list[Change] | None:
    """None where the edit alters a field, or would part any other span from its words.

    A link or field may go with its words, unless they return in what any edit has `inserted`.
    """
    nearby = [s for s in spans if s.start <= edit.end + _REACH and edit.start - _REACH <= s.end]
    spans = [span for kind in _KEPT_FIRST for span in _near(edit, nearby) if span.kind == kind]
    parts = list(_around(edit, spans))
    if any(_strands(parts, span, prose) for span in nearby if span.kind not in _KEPT_FIRST):
        return None
    small = [each for part in parts for each in _at_edges(part, _near(part, spans))]
    moved = {
        span: words
        for span in spans
        if any(each.start <= span.start < span.end <= each.end for each in small)
        and (words := _pattern(prose[span.start : span.end]))
        and len(words.findall(edit.old)) >= sum(len(words.findall(each.new)) for each in small) > 0
        and not any(_near(each, [span]) and words.search(each.new) for each in small)
    }
    found = []
    for each in small:
        near = _near(each, spans)
        inside = [span for span in near if span not in moved and _holds(span, each, prose)]
        found.append(change := Change(each, near, inside, list(_parts(each.new, moved))))
        lost = (prose[span.start : span.end] for span in change.emptied if span.kind != "emphasis")
        if any(words_of(trimmed(edit).new) or words in inserted for words in lost):
            return None
        if any(_harms(each, span, edit) for span in near):
            return None
    stayed = (span for span in spans if span.kind in ("link", "emphasis") and span not in moved)
    return None if any(_trades_words(span, found) for span in stayed) else found


def _strands(parts: list[Edit], span: Span, prose: str) -> bool:
    """Whether an object loses its line, a blank, or the words on either side of it."""
    # A picture that opens a line illustrates it, and is no word of its sentence.
    leads = span.shown == "picture" and starts_line(prose, span.start)
    for part in parts:
        if part.start <= span.end and span.start <= part.end and "\n" in part.old:
            return True
        if span.kind == "aside" or leads:
            continue
        between = prose[min(part.end, span.start) : max(part.start, span.start)]
        takes_blank = part.old.isspace() and "\n" not in part.new
        if part.start < span.start < part.end or (
            not between.strip(" ") and (len(parts) > 1 or takes_blank)
        ):
            return True
    return False


def _trades_words(span: Span, found: list[Change]) -> bool:
    """Whether a word leaves the span or enters it, be it in another form."""
    removed: dict[bool, set[str]] = {True: set(), False: set()}
    added: dict[bool, set[str]] = {True: set(), False: set()}
    for edit, _, inside, _ in found:
        added[span in inside] |= words_of(edit.new)
        for word in WORD.finditer(edit.old):
            removed[span.start <= edit.start + word.start() < span.end].add(word[0].lower())
    return any(
        old == new or (min(len(old), len(new)) >= _STEM and (old in new or new in old))
        for side in (True, False)
        for old in removed[side] - added[side]
        for new in added[not side]
    )


def _near(edit: Edit, spans: Sequence[Span]) -> list[Span]:
    return [span for span in spans if span.start <= edit.end and edit.start <= span.end]


def _pattern(words: str) -> re.Pattern[str] | None:
    found = list(WORD.finditer(words))
    bare = words[found[0].start() : found[-1].end()] if found else ""
    return re.compile(rf"(?<!\w){re.escape(bare)}(?!\w)", re.IGNORECASE) if bare else None


def _own_words(span: Span, edit: Edit) -> Range:
    """Where in `edit.old` the words of a span are. A note belongs to the word before it."""
    if span.kind != "note":
        return max(span.start - edit.start, 0), max(span.end - edit.start, 0)
    at = span.start - edit.start
    word = 0 < at <= len(edit.old) and _LAST_WORD.search(edit.old, max(at - 80, 0), at)
    return word.span(1) if word else (0, 0)


def _around(edit: Edit, spans: Sequence[Span]) -> Iterator[Edit]:
    """Where clauses change places, the words of a span stay and the others move."""
    waiting = [edit]
    while waiting:
        edit = waiting.pop()
        for span in _near(edit, spans):
            start, end = _own_words(span, edit)
            if not (words := _pattern(edit.old[start:end])):
                continue
            old, new = list(words.finditer(edit.old)), list(words.finditer(edit.new))
            same = [(a, b) for a, b in zip(old, new, strict=False) if start <= a.start() < end]
            if same and len(old) == len(new):
                before, kept, after = edit.cut(zip(*(m.span() for m in same[0]), strict=True))
                yield from word_edits(kept)
                waiting += before, after
                break
        else:
            yield from word_edits(edit)


def _at_edges(edit: Edit, spans: Sequence[Span]) -> list[Edit]:
    """Words that are replaced one for one keep their spans, and a mark stays among new words."""
    old, new = list(WORD.finditer(edit.old)), list(WORD.finditer(edit.new))
    cuts = set()
    for span in spans:
        for at in (span.start - edit.start, span.end - edit.start):
            if not 0 < at < len(edit.old) or (len(old) != len(new) and span.kind != "note"):
                continue
            count = sum(word.start() < at for word in old)
            ends = new[min(count, len(new)) - 1].end() if count and new else 0
            starts = new[count].start() if count < len(new) else len(edit.new)
            signs = len(edit.new[ends:starts].rstrip()) * (not edit.old[at - 1].isalnum())
            cuts.add((at, starts if edit.old[at - 1].isspace() else ends + signs))
    in_old, in_new = (sorted(cut[side] for cut in cuts) for side in (0, 1))
    return [part for part in edit.cut(zip(in_old, in_new, strict=True)) if part.old != part.new]


def _holds(span: Span, edit: Edit, prose: str) -> bool:
    """Words that are added at the edge of a span stay outside, unless it is a whole line."""
    if not edit.new or not span.start <= edit.start <= edit.end <= span.end:
        return False
    if span.start < edit.start and edit.end < span.end:
        return True
    if edit.old:
        return edit.start > span.start or edit.end < span.end or bool(WORD.search(edit.new))
    is_line = {prose[span.start - 1 : span.start], prose[span.end : span.end + 1]} <= {"", "\n"}
    return is_line and span.kind == "emphasis" and "\n" not in edit.new


def _parts(new: str, moved: dict[Span, re.Pattern[str]]) -> Iterator[tuple[str, Span | None]]:
    found = ((m, span) for span, words in moved.items() for m in words.finditer(new))
    at = 0
    for match, span in sorted(found, key=lambda pair: pair[0].start()):
        if match.start() >= at:
            yield from ((new[at : match.start()], None), (match[0], span))
            at = match.end()
    yield new[at:], None


def _harms(part: Edit, span: Span, whole: Edit) -> bool:
    if span.kind == "field":
        goes = part.start <= span.start and span.end <= part.end and not part.new
        return part.start < span.end and span.start < part.end and not goes
    if span.kind != "note" or not (word := words_of(part.old[slice(*_own_words(span, part))])):
        return False
    new = words_of(part.new)
    return not new or (word <= words_of(whole.new) and not word <= new)
