"""The phrases and conjuncts that several rules look at."""

import functools
import re
from collections.abc import Iterable

from stage_lab.advice.parsed import Parsed
from stage_lab.advice.rule import Found
from stage_lab.german.lexicon import words
from stage_lab.german.parse import Word
from stage_lab.rules.clauses import VerbChain
from stage_lab.rules.prepositions import is_adjunct, is_optional

# The parser knows few of the prepositions that a verb or noun demands.
_DEMANDED_BY = {
    preposition: re.compile(stems)
    for preposition, stems in {
        "an": "denk|erinner|teilnehm|wend|glaub|leid|erkrank|schick|interesse",
        "auf": "wart|freu|acht|hoff|verzicht|vorbereit|antwort|klick|ankomm|recht$|anspruch|antrag",
        "aus": "besteh",
        "bei": "helf|meld|bedank|beschwer|unterstütz|hilfe$",
        "für": "sorg|dank|bedank|interessier|entscheid|gelt|zuständig|wichtig|einsetz",
        "mit": "sprech|red|rechn|beginn|anfang|beschäftig|vergleich",
        "nach": "frag|such",
        "über": "sprech|red|informier|freu|ärger|bericht|nachdenk|wiss|erfahr|info",
        "um": "kümmer|bitt|geh|bewerb|handel",
        "vor": "schütz|warn|fürcht|angst|schutz",
        "zu": "gehör|führ|einlad|pass|zähl|frage|info",
    }.items()
}
_NEED_A_PLACE = words("sein liegen stehen sitzen wohnen leben bleiben gehen kommen fahren ziehen")
_CONTRACTED = {"am": "an", "ans": "an", "aufs": "auf", "beim": "bei", "zum": "zu", "zur": "zu"}


def headed_by(sentence: Parsed, heads: Iterable[Word]) -> Found:
    """Each head with the words below it, but for the marks at their ends."""
    found: Found = {}
    for head in heads:
        below = sentence.tree.subtree(head)
        inner = re.search("[^,.:-](.*[^,.:-])?", sentence.shape_of(below))
        found[head] = below[slice(*inner.span())] if inner else below
    return found


@functools.lru_cache(maxsize=1)  # Three rules ask in turn.
def phrases(sentence: Parsed) -> list[Word]:
    """The head of each prepositional phrase or year that is neither fixed nor required."""
    return [
        word
        for word in sentence.words
        if is_adjunct(sentence.tree, word)
        and sentence.is_free(word)
        and not _is_required(sentence, word)
    ]


def required_phrases(sentence: Parsed) -> list[Word]:
    prepositions = (word for word in sentence.words if sentence.shape[word.i] == "P")
    return [word for word in prepositions if _is_required(sentence, word)]


def is_genitive(sentence: Parsed, word: Word) -> bool:
    """True for the "von" of "der Chef von der Firma", but not of "ein Kurs von 9 bis 12"."""
    if word.text not in ("von", "vom") or not sentence.shape[: word.i].endswith(("N", "E")):
        return False
    return not any(other.text in ("bis", "auf") for other in sentence.words[word.i : word.i + 4])


def _is_required(sentence: Parsed, phrase: Word) -> bool:
    """A complement, "von" for a genitive, or the second half of "von … bis"."""
    text, before = phrase.text.lower(), sentence.words[: phrase.i]
    if phrase.dep in ("op", "pg", "sbp", "cvc"):
        return True
    if is_genitive(sentence, phrase):
        return True
    if text == "bis" or (before and before[-1].text == "bis"):
        return any(word.text.lower() in ("von", "vom") for word in before[-6:])
    head = sentence.words[phrase.head]
    if head.lemma in _NEED_A_PLACE and not is_optional(sentence.tree, phrase):
        return not VerbChain.around(sentence.tree, head).has_complement
    stems = _DEMANDED_BY.get(_CONTRACTED.get(text, text))
    return bool(stems and stems.match(head.lemma.lower()))


def conjunct_groups(sentence: Parsed) -> list[list[Word]]:
    """For each row of words or phrases, all but the first."""
    groups: dict[Word, list[Word]] = {}
    for word in sentence.words:
        link = sentence.words[word.head]
        if word.dep != "cj" or (link.dep == "cd" and link.i in sentence.fixed):
            continue
        # The tree takes the verb of "und essen Kuchen" for the noun's adjective.
        is_object = sentence.shape[: word.i].endswith("KV")
        if sentence.shape[word.i] not in "Vv,-.()" and sentence.is_free(word) and not is_object:
            first = next(
                (w for w in sentence.tree.ancestors(word) if w.dep not in ("cd", "cj")), word
            )
            groups.setdefault(first, []).append(word)
    return list(groups.values())
