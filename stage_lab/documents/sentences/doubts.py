"""Sentence ends that only the verbs can tell.

"ab 12. Eltern dürfen mit" and "Wir lachen / Tom singt" are two sentences, because each side is a
clause. "am 12. Spieltag" and "Anna kauft / Brot." are one, because the second side is none.
"""

import itertools
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from stage_lab.documents.sentences.batches import batches
from stage_lab.documents.sentences.boundaries import has_stop
from stage_lab.documents.sentences.passages import Passage, Token
from stage_lab.german.completeness import (
    Role,
    cut_at_joints,
    is_own_verb,
    is_subordinate,
    needs_more,
    role_of,
)
from stage_lab.german.fragments import has_verb
from stage_lab.german.parse import Parse, Word
from stage_lab.types import LINE_BREAK

Parser = Callable[[list[str]], list[Parse]]

_QUOTED = re.compile(r"„[^„“]*“|\"[^\"]*\"|»[^»«]*«|“[^“”]*”|\([^()]*\)")


@dataclass
class _Stretch:
    """Tokens with no doubt within them. `lead` is the line break before them, if there is one."""

    tokens: tuple[Token, ...]
    lead: tuple[Token, ...]
    heading: bool
    starts: bool
    sure: bool
    phrases: list[list[Word]] = field(default_factory=list)
    role: Role | None = None
    last_verb: str = ""

    @property
    def last_phrase(self) -> list[Word]:
        return self.phrases[-1] if self.phrases else []

    @property
    def has_verb(self) -> bool:
        return any(has_verb(Parse(phrase)) for phrase in self.phrases)


def settled(passages: list[Passage], parser: Parser, step: int) -> Iterator[Passage | None]:
    """The passages, joined and parted where their doubts call for it.

    A None comes after about every `step` tokens of parsing, so that the caller can pause.
    """
    stretches = _stretches(passages)
    pairs = [pair for pair in itertools.pairwise(stretches) if not pair[1].sure]
    for number, some in enumerate(batches(pairs, lambda pair: len(pair[1].tokens), step)):
        if number:
            yield None
        _find_roles(some, parser)
    _part_clauses(stretches)
    _join_rests(stretches)
    whole: list[tuple[list[Token], bool]] = []
    for stretch in stretches:
        if stretch.starts:
            whole.append((list(stretch.tokens), stretch.heading))
        else:
            whole[-1][0].extend((*stretch.lead, *stretch.tokens))
    yield from (Passage(tuple(tokens), heading) for tokens, heading in whole)


def _stretches(passages: list[Passage]) -> list[_Stretch]:
    stretches = []
    for above, passage in zip([None, *passages], passages, strict=False):
        lead: tuple[Token, ...] = ()
        if above and above.ends_line:
            lead = (Token(above.tokens[-1].end, passage.tokens[0].start, LINE_BREAK),)
        for start, end in itertools.pairwise((0, *passage.doubts, len(passage.tokens))):
            tokens = passage.tokens[start:end]
            breaks = tokens[-1:] if tokens[-1].spelling == LINE_BREAK else ()
            tokens = tokens[: len(tokens) - len(breaks)]
            sure = start == 0 and not (above and above.open_ended)
            stretches.append(_Stretch(tokens, lead, passage.heading, start == 0, sure))
            lead = breaks
    return stretches


def _parses(parser: Parser, texts: list[tuple[Token, ...]]) -> list[Parse]:
    # The verb of a quoted title is not the sentence's.
    return parser([_QUOTED.sub("Titel", " ".join(t.spelling for t in text)) for text in texts])


def _find_roles(pairs: list[tuple[_Stretch, _Stretch]], parser: Parser) -> None:
    sides = list({id(side): side for pair in pairs for side in pair if not side.phrases}.values())
    for side, parse in zip(sides, _parses(parser, [side.tokens for side in sides]), strict=True):
        side.phrases = cut_at_joints(parse.words)
        # What follows a colon is a sentence of its own: "zum 3. Mal: Tom steht auf".
        up_to_colon = list(itertools.takewhile(lambda word: word.text != ":", parse.words))
        if phrases := cut_at_joints(up_to_colon):
            side.role, side.last_verb = role_of(phrases)
    # Whether a last verb is finite shows only after the words before it.
    unclear = [(left, right) for left, right in pairs if right.role == Role.VERB_LAST]
    joined = _parses(parser, [left.tokens + right.tokens for left, right in unclear])
    for (left, right), parse in zip(unclear, joined, strict=True):
        verbs = [word for word in parse.words if word.text == right.last_verb]
        if verbs and is_own_verb(verbs[-1], left.last_phrase, right.phrases[0]):
            right.role = Role.CLAUSE


def _part_clauses(stretches: list[_Stretch]) -> None:
    has_main_verb = False
    for left, right in itertools.pairwise(stretches):
        if left.starts or len(left.phrases) > 1:
            has_main_verb = False
        last = left.last_phrase
        is_opening_clause = left.starts and len(left.phrases) == 1 and is_subordinate(last)
        has_main_verb |= has_verb(Parse(last)) and not is_opening_clause
        is_whole = has_main_verb and bool(last) and not needs_more(last[-1])
        if not right.sure and right.role == Role.CLAUSE and is_whole:
            right.starts = True


def _join_rests(stretches: list[_Stretch]) -> None:
    """Lines that are no clauses complete the sentence above, if they end as a sentence does."""
    completes = [False] * (len(stretches) + 1)
    for index, stretch in reversed(list(enumerate(stretches))):
        if not stretch.sure and stretch.role in (Role.REST, Role.VERB_LAST):
            ends = has_stop(stretch.tokens[-1].spelling) or stretch.tokens[-1].spelling[-1] == ":"
            completes[index] = ends or stretch.role == Role.VERB_LAST or completes[index + 1]
    has_verb_above = False
    for index, stretch in enumerate(stretches):
        after_stop = index and has_stop(stretches[index - 1].tokens[-1].spelling)
        # "Tom ist 18. Vielen Dank." has no noun for the number to count.
        may_join = completes[index] and (not after_stop or _starts_with_noun(stretch))
        if may_join and (has_verb_above or is_subordinate(stretches[index - 1].last_phrase)):
            stretch.starts = False
        has_verb_above = stretch.has_verb or (has_verb_above and not stretch.starts)


def _starts_with_noun(stretch: _Stretch) -> bool:
    return stretch.phrases[0][0].tag in ("NN", "NE", "CARD") and not stretch.lead
