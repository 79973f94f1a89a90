"""A thing that a sentence brings in, so that the next one can go on about it."""

import re
from typing import NamedTuple

from stage_lab.advice.parsed import Parsed, has_any
from stage_lab.advice.rewriting.word_order import MainClause
from stage_lab.german.lexicon import MODALS, NEGATIONS, SCOPE_WORDS, words
from stage_lab.german.parse import Word
from stage_lab.german.surface import Words

# After these the thing exists. What one seeks, needs or wishes for may not.
_BRINGING_IN = words(
    "haben geben bauen kaufen bekommen erhalten besitzen tragen eröffnen gründen erfinden "
    "entdecken entwickeln schreiben schenken schicken bilden"
)
_DEFINITE = {"einen": "der", "eine": "die", "ein": "das"}
# With these there is more than one such thing, or the point is what it is like.
_SPOILERS = words("jeder jede jedes alle und oder aber jedoch dagegen")
_AMOUNTS = words("art menge reihe anzahl gruppe teil paar rolle zeit weile million")


class Thing(NamedTuple):
    article: str
    adjectives: Words
    noun: Word


def new_thing(sentence: Parsed, clause: MainClause) -> Thing | None:
    """The object of "Wir haben einen kleinen Hund", with its definite article "der"."""
    verbs = [word for word in clause.words if sentence.shape[word.i] in "Vv"]
    if clause.is_command or has_any(clause.words, NEGATIONS, SCOPE_WORDS, MODALS):
        return None
    if verbs[-1].lemma not in _BRINGING_IN or has_any(clause.words, _SPOILERS):
        return None
    for match in re.finditer("(?<!P)D(A(?:,?A)*)?N(?![NE])", sentence.shape):
        article, *adjectives, noun = sentence.words[slice(*match.span())]
        if article.text in _DEFINITE and noun.dep == "oa" and noun in clause.rest:
            # "einen Jungen" would need another ending.
            is_weak = article.text == "einen" and re.search("(en|rn)$", noun.text)
            if not is_weak and not has_any([noun], _AMOUNTS):
                return Thing(_DEFINITE[article.text], adjectives, noun)
    return None
