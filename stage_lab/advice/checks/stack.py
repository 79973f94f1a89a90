"""Several details in one clause. Which of them matters is the writer's choice, so no rewrite."""

import itertools

from stage_lab.advice.checks import adjective, pair, phrase
from stage_lab.advice.excuses import count_that_matters
from stage_lab.advice.parsed import Parsed
from stage_lab.advice.phrases import headed_by, phrases
from stage_lab.advice.rule import Construction, Found, Message
from stage_lab.german.plain_clauses import further_clauses


def _find(sentence: Parsed) -> Found:
    """Prepositional phrases and any one detail more, within one clause."""
    # Models count too few in a long row of phrases, so two need no support from the count.
    least_phrases = 1 if count_that_matters(sentence) > 2 else 2
    # "Bei uns" or "für Sie" is no burden.
    light = {word for word in sentence.words if sentence.shape.startswith("PR", word.i)}
    heavy = set(phrases(sentence)) - light
    if len(heavy) < least_phrases:
        return {}
    found = headed_by(sentence, heavy)
    for check in (phrase, adjective, pair):
        found |= check.RULE.statements(sentence)
    borders = {0, len(sentence.words), *(word.i for word in sentence.words if word.text == ":")}
    for clause in further_clauses(sentence):
        borders |= {clause.words[0].i, clause.words[-1].i + 1}
    for start, end in itertools.pairwise(sorted(borders)):
        details = [word for word in found.keys() - light if start <= word.i < end]
        if len(heavy.intersection(details)) >= least_phrases and len(details) > least_phrases:
            return {word: found[word] for word in details}
    return {}


RULE = Construction(
    id="stacked",
    name=Message("Many details", "Viele Angaben"),
    level="consider",
    rank=8,
    en="Several details are packed into this sentence; move some to a second one.",
    de="Der Satz hat viele Angaben auf einmal. Verteilen Sie die Angaben auf mehrere Sätze.",
    pattern=(
        "Am Freitag feiern wir im Park ein großes Fest.",
        "Wir feiern ein Fest.\nDas Fest ist am Freitag.\nDas Fest ist im Park.",
    ),
    statements=_find,
    examples={
        "[Am Freitag] gab es [in Hamburg vor dem Rathaus] eine große Demo.": None,
    },
    traps=("Die Kinder im Dorf lachen, denn die Lehrer in der Stadt sind krank.",),
)
