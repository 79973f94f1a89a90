"""Several details in one clause. Which of them matters is the writer's choice, so no rewrite."""

from stage_lab.advice.checks import adjective, enumeration, phrase
from stage_lab.advice.excuses import count_that_matters
from stage_lab.advice.parsed import Parsed
from stage_lab.advice.phrases import headed_by, phrases
from stage_lab.advice.rule import Construction, Found, Message


def _find(sentence: Parsed) -> Found:
    """Three details in one clause, two of them phrases. The nouns of one phrase are one detail."""
    # "Bei uns" or "für die" is no burden.
    light = {word.head for word in sentence.words if word.pos == "PRON" and word.dep == "nk"}
    heavy = [word for word in phrases(sentence) if word.i not in light]
    if len(heavy) < 2:
        return {}
    listed = {word for words in enumeration.RULE.statements(sentence).values() for word in words}
    found = headed_by(sentence, (word for word in heavy if word not in listed))
    inner = {word for head, words in found.items() for word in words if word != head}
    # Models count too few in a long row of phrases, so only other details need their support.
    if count_that_matters(sentence) > 2:
        others = phrase.RULE.statements(sentence) | adjective.RULE.statements(sentence)
        found |= {w: [w] for w in others.keys() - inner - listed if sentence.shape[w.i] != "P"}
    for clause in sentence.clauses:
        heads = found.keys() & clause.words
        if len(heads) > 2 and len(heads - inner) > 1 and len(heads.intersection(heavy)) > 1:
            return {head: [w for w in found[head] if w in clause.words] for head in sorted(heads)}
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
        "[Am Freitag] gab es [in Hamburg vor dem Rathaus] eine Demo.": None,
    },
    traps=("Die Kinder im Dorf lachen, denn die Lehrer in der Stadt sind krank.",),
)
