"""Tells sentences from fragments such as headings."""

import itertools
import re
from collections.abc import Sequence

from stage_lab.german import lexicon
from stage_lab.german.parse import Parse, Word, is_verb
from stage_lab.support.text.words import is_word

_OPEN_CLASSES = ("NN", "NE", "ADJA", "ADJD", "FM", "XY")
_SUBJECT = re.compile("(PPER|PIS|PDS) (?=.)|((ART|PPOSAT|PIAT|PDAT|CARD) )?(ADJA )*(N[NE] )+(?=.)")
_NO_VERBS = ("selbst", "sonst", "fast", "erst", "zuerst", "meist", "fest", "ernst", "zunächst")


def has_verb(parse: Parse) -> bool:
    """False for a fragment, which the task gives count 0."""
    found = opening_imperative(parse) or _addresses_one_person(parse) or _has_tagged_verb(parse)
    return bool(found or missed_verb(parse))


def _has_tagged_verb(parse: Parse) -> bool:
    return any(
        # Only a verb has a separable particle, even if the tagger missed the verb itself.
        is_word(word.text) and (is_verb(word) or word.pos in ("VERB", "AUX") or word.tag == "PTKVZ")
        for word in parse.words
    )


def missed_verb(parse: Parse) -> Word | None:
    """The second word of "Wir grillen Würste.", which the tagger took for an adjective.

    It stands right after the subject of what ends as a sentence does, and has a verb's ending.
    """
    words = parse.words
    if not words or words[-1].text not in ".!?" or _has_tagged_verb(parse):
        return None
    subject = _SUBJECT.match("".join(f"{word.tag} " for word in words))
    verb = words[subject[0].count(" ")] if subject else words[-1]
    is_open = verb.tag in (*_OPEN_CLASSES, "ADV") and verb.text not in _NO_VERBS
    endings = "e|t|[elr]n" if words[0].tag == "PPER" else "t|[elr]n"
    looks_finite = re.fullmatch(f"[a-zäöüß]{{2,}}({endings})", verb.text)
    return verb if is_open and looks_finite and (verb.tag != "ADV" or verb.dep == "ROOT") else None


def _addresses_one_person(parse: Parse) -> bool:
    """News hardly say "du", so the pipelines take the verb in "Du winkst uns" for an adjective."""
    texts = [word.text for word in parse.words]
    return any(text.lower() == "du" for text in texts) and any(
        text.islower() and text.endswith("st") and text not in _NO_VERBS for text in texts
    )


def opening_imperative(parse: Parse) -> Word | None:
    """The verb of a command at the start, or after a label such as "Tipp:"."""
    colon = next((word.i for word in parse.words if word.text == ":"), len(parse.words))
    return _imperative(parse.words) or _imperative(parse.words[colon + 1 :])


def _imperative(sentence: Sequence[Word]) -> Word | None:
    """The pipelines learned from news, so they take the capital of "Beeil dich" for a noun's."""
    words = [word for word in sentence if is_word(word.text)]
    words = list(itertools.dropwhile(lambda w: w.text.lower() in lexicon.BEFORE_IMPERATIVE, words))
    if not words:
        return None
    first, text = words[0], words[0].text.lower()
    if text in lexicon.IMPERATIVES:
        return first
    if len(words) < 2 or words[1].i != first.i + 1:
        return None
    if text in lexicon.IMPERATIVES_OR_NOUNS:
        addresses = any(word.text.lower() in lexicon.ADDRESSING_WORDS for word in sentence)
        # No noun is in lower case, and none stands right before another or its adjective.
        if addresses or first.text.islower() or words[1].tag in ("NN", "ADJA", "ADJD"):
            return first
    is_followed = first.tag in _OPEN_CLASSES and words[1].text.lower() in lexicon.AFTER_IMPERATIVE
    return first if is_followed else None
