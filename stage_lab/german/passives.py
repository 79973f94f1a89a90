"""Telling the passive from the future and from "werden" as a full verb."""

import re
from collections.abc import Iterator

from stage_lab.german.inflection.verbs import verb_with
from stage_lab.german.lexicon import words
from stage_lab.german.parse import Word
from stage_lab.german.surface import Surface, Words
from stage_lab.german.verb_groups import SUBORDINATORS, WERDEN, dependents, is_small, segment

# After "werden" these are adjectives, or infinitives that have no passive.
_NEVER_PASSIVE = words(
    "bekannt berühmt beliebt verrückt verliebt erwachsen betrunken bewusst kompliziert vertraut "
    "angespannt bekommen gefallen geschehen entfallen verfallen verlaufen geraten "
    "gewesen geworden worden"
)
_ACCUSATIVES = words("mich dich ihn sich")
_LIKE_PARTICIPLE = re.compile(r"\w*ge\w{3,}t")


def passives(sentence: Surface) -> Iterator[tuple[Word, Word]]:
    """Each form of "werden" that makes a passive, with its participle."""
    for word in sentence.words:
        if word.text.lower() in WERDEN and is_small(sentence, word):
            candidates = _candidates(sentence, word)
            if found := next((w for w in candidates if _is_passive(sentence, word, w)), None):
                yield word, found


def _candidates(sentence: Surface, werden: Word) -> Iterator[Word]:
    """Where the participle would stand: before "werden", or at the end of its clause."""
    part = segment(sentence, werden)
    before = [word for word in part if word.i < werden.i and word.text != "zu"]
    after = [word for word in part if word.i > werden.i]
    if before and (not after or after[0].tag[0] in "VK" or before[-1].tag == "VVPP"):
        yield before[-1]
    if werden.text == "worden" or (werden.tag == "VAINF" and not after):
        return
    for word, following in zip(after, [*after[1:], None], strict=False):
        if word.text in WERDEN - {werden.text} or (
            word.tag.endswith("FIN") and following and word.text != werden.text
        ):
            break
        if word.tag.endswith("PP") or not following or following.tag in ("KON", "KOKOM"):
            yield word
    yield from dependents(sentence, werden, "oc", "pd")
    # The clause may go on after a list or an inserted clause.
    if not re.search("[Vv]", sentence.shape_of(after)) and not _is_verb_last(part, werden):
        for match in re.compile(",[^,.VS:]*(?=[,.]|$)").finditer(sentence.shape, werden.i):
            rest = sentence.words[match.start() + 1 : match.end()]
            if rest and not any(w.tag.startswith((*SUBORDINATORS, "VA", "KOKOM")) for w in rest):
                yield rest[-1]


def _is_verb_last(part: Words, werden: Word) -> bool:
    return any(word.tag.startswith(SUBORDINATORS) for word in part if word.i < werden.i)


def _is_passive(sentence: Surface, werden: Word, word: Word) -> bool:
    text = word.text.lower()
    if text in _NEVER_PASSIVE or not is_small(sentence, word):
        return False
    following = [w for w in sentence.words[word.i + 1 : word.i + 2] if w != werden]
    if any(w.text in ("haben", "sein", "werden", "worden", "bleiben") for w in following):
        return False
    if not verb_with("participle", text):
        may_be_verb = word.tag[0] == "V" or word.dep == "oc"
        is_like = may_be_verb and bool(_LIKE_PARTICIPLE.fullmatch(text))
        return (word.tag == "VVPP" or is_like) and not verb_with("infinitive", text)
    if not verb_with("infinitive", text) or werden.text.lower().startswith(("wurde", "worden")):
        return True
    if word.i < werden.i and werden.tag == "VAINF":
        return True
    # "Wir werden Sie beraten" has an object, and "Sie werden beraten" has none.
    part = segment(sentence, werden)
    has_object = any(w.dep == "oa" or w.text in _ACCUSATIVES for w in part if w.i < word.i)
    pronouns = sum(w.text.lower() in ("ich", "du", "er", "sie", "wir") for w in part)
    return not (has_object or pronouns > 1 or text in ("erhalten", "erfahren", "enthalten"))
