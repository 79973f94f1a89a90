"""The clauses that a sentence plainly has.

A clause needs a verb and a visible border: a comma, a dash or a conjunction. So a stray verb tag or
a wrong attachment does not make one.
"""

import functools
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from stage_lab.german.lexicon import OPENERS, words
from stage_lab.german.parse import Word
from stage_lab.german.surface import Surface, Words

Role = Literal["main", "subordinate", "relative", "infinitive"]

RELATIVE_PRONOUNS = words("der die das dem den denen dessen deren welche welcher welches welchem")
# Their "zu" is part of one predicate: "Das ist leicht zu lesen."
_TAKE_ZU = words("sein haben brauchen scheinen geben bleiben bekommen")
_OPENERS = OPENERS | {"das meint", "das heißt also", "das bedeutet also", "wichtig ist"}


class PlainClause(NamedTuple):
    role: Role
    verb: Word
    words: Words


@functools.lru_cache(maxsize=1)  # Four rules ask in turn.
def further_clauses(sentence: Surface) -> list[PlainClause]:
    """All but the first main clause. One colon divides well enough, but a chain does not."""
    sides = [list(_clauses(sentence, side)) for side in _sides(sentence)]
    further = []
    for side in sides:
        free = (clause for role in ("main", "infinitive") for clause in side if clause.role == role)
        first = next(free, None)
        further += [clause for clause in side if clause is not first]
    mains = [clause for side in sides for clause in side if clause not in further]
    if len(mains) > 2:
        further += mains[1:]
    # "Was Sie wissen müssen" stands alone, so it is no further clause.
    return further[1:] if len(further) == sum(map(len, sides)) else further


def clauses_of(sentence: Surface, role: Role) -> dict[Word, Words]:
    """The words of each further clause with this role, by its verb."""
    return {c.verb: c.words for c in further_clauses(sentence) if c.role == role}


def _sides(sentence: Surface) -> Iterator[Words]:
    for side in re.finditer("[^:]+", sentence.shape):
        yield [word for word in sentence.words[slice(*side.span())] if sentence.is_free(word)]


def _clauses(sentence: Surface, side: Words) -> Iterator[PlainClause]:
    opened: Role | None = None
    start = 0
    shape = sentence.shape_of(side)
    for match in re.finditer("[,-]?K?S?[^,KS-]*", shape):
        piece, letters = side[slice(*match.span())], match[0]
        content = piece[len(letters) - len(letters.lstrip(",-K")) :]
        is_opener = " ".join(word.text.lower() for word in content) in _OPENERS
        if not content or (is_opener and not shape.startswith(",S", match.end())):
            continue
        opening = _opened_by(sentence, content, letters.startswith(","))
        if opening or not opened:
            start = match.end() - len(letters.lstrip(",-"))
        opened, own = opening or opened, side[start : match.start() + len(letters.rstrip("."))]
        verbs = [word for word in piece if sentence.shape[word.i] in "Vv"]
        finite = [word for word in verbs if sentence.shape[word.i] == "V"]
        infinitives = [word for word in verbs if _has_zu(sentence, word)]
        if not verbs:
            continue
        if infinitives and not finite and (opened or _is_set_off(shape[: match.start() + 1])):
            yield PlainClause("infinitive", infinitives[0], own)
        elif opened:
            yield PlainClause(opened, verbs[-1], own)
        elif finite:
            yield PlainClause("main", finite[0], own)
        elif "v" in shape[: match.start()] or re.match("[^V,]*v,S", shape[match.start() :]):
            # It shares the auxiliary, or is a request such as "Bitte anrufen, wenn …".
            yield PlainClause("main", verbs[0], own)
        for verb in infinitives:
            if finite and _stands_apart(sentence, verb):
                yield PlainClause("infinitive", verb, sentence.tree.subtree(verb))
        opened = None


def _is_set_off(before: str) -> bool:
    """Whether no verb comes before a piece, or a comma has come since."""
    return bool(re.search("(^|,)[^V]*$", before))


def _opened_by(sentence: Surface, content: Words, after_comma: bool) -> Role | None:
    first = content[0]
    letters = sentence.shape_of(content).rstrip(".")
    if letters.startswith("S") or first.tag == "KOUI" or opens_with_should(sentence, content):
        return "subordinate"
    if letters.startswith("P") and len(content) > 1:
        first, letters = content[1], letters[1:]
    ends_in_verb = bool(re.fullmatch("[^V]+V", letters))
    if first.tag.startswith("PW") and not letters[1:].startswith("V"):
        return "subordinate" if ends_in_verb or (after_comma and letters.endswith("v")) else None
    if after_comma and first.text in RELATIVE_PRONOUNS:
        is_relative = first.tag.startswith("PREL") and not letters[1:].startswith("V")
        last = content[len(sentence.shape_of(content).rstrip(".")) - 1]
        follows_noun = (
            sentence.shape[content[0].i - 2] in "NE" and ends_in_verb and last.dep != "cj"
        )
        return "relative" if is_relative or follows_noun or last.dep == "rc" else None
    return None


def opens_with_should(sentence: Surface, words: Words) -> bool:
    """Whether these are a condition without "wenn": "Sollten Sie umziehen, …"."""
    is_beside_clause = "," in sentence.shape and sentence.words[-1].text != "?"
    return is_beside_clause and words[0].text in ("Sollten", "Sollte", "Solltest", "Solltet")


def _has_zu(sentence: Surface, verb: Word) -> bool:
    if verb.tag == "VVIZU":
        return "zu" in verb.text[1:]
    return verb.i > 0 and sentence.shape[verb.i - 1 : verb.i + 1] == "zv"


def _stands_apart(sentence: Surface, infinitive: Word) -> bool:
    """Whether an infinitive without a comma has words of its own."""
    own = sentence.tree.children(infinitive)
    if any(word.dep == "cp" for word in own):
        return True
    has_phrase = re.search("[NEP]", sentence.shape_of(own))
    return bool(has_phrase) and sentence.words[infinitive.head].lemma not in _TAKE_ZU
