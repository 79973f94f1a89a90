"""A relative clause. Only one that adds something is cut off, not one that says who is meant."""

import re

from stage_lab.advice.parsed import Parsed, has_any, line
from stage_lab.advice.rewriting.word_order import simple_clauses, verb_first
from stage_lab.advice.rule import Construction, Message
from stage_lab.german.clauses import Clause
from stage_lab.german.lexicon import MODALS, NEGATIONS, PERSONS, SCOPE_WORDS, words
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


def _rewrite(sentence: Parsed) -> list[str] | None:
    row = simple_clauses(sentence)
    if [clause.role for clause in row] != ["main", "relative"] or row[1].link:
        return None
    main, clause = row
    pronoun, before = clause.opener[0], [word for word in main.words if word < clause.verb]
    if pronoun.text not in ("der", "die", "das") or has_any(main.words, NEGATIONS, SCOPE_WORDS):
        return None
    # With a subject of its own, the clause would open with its object.
    is_object = pronoun.tag.startswith("PREL") and pronoun.dep != "sb"
    if is_object or has_any(clause.middle[:1], PERSONS - {"es"}):
        return None
    name, added = _name(sentence, main, before), verb_first(sentence, clause)
    if not added or not (again := name or _thing(sentence, main, before, pronoun.text)):
        return None
    lines = [line(sentence.text(main.whole)), line(again, added)]
    # What is told of a person's past came first.
    is_earlier = clause.is_past or any(word.tag == "VVPP" for word in clause.cluster)
    return lines[::-1] if name and is_earlier and not main.link else lines


def _name(sentence: Parsed, main: Clause, before: Words) -> str | None:
    """A name that opens the sentence needs no clause to say who is meant."""
    is_title = before[0].text in ("Herr", "Frau")
    is_name = re.fullmatch(".[NE]+" if is_title else "E+", sentence.shape_of(before))
    return sentence.text(before) if is_name and before == main.subject else None


def _thing(sentence: Parsed, main: Clause, before: Words, pronoun: str) -> str | None:
    """The object of "Wir haben einen kleinen Hund", which the next sentence can go on about."""
    match = re.search("(?<!P)DA*(N)[vZ]*$", sentence.shape_of(before))
    if not match or main.is_command or len(before) < len(main.words):
        return None
    article, noun = before[match.start()], before[match.start(1)]
    verb = (main.cluster or main.finite)[-1]
    if verb.lemma not in _BRINGING_IN or has_any(before, MODALS, _SPOILERS, _AMOUNTS):
        return None
    # "einen Jungen" would need another ending.
    is_weak = article.text == "einen" and noun.text.endswith(("en", "rn"))
    fits = _DEFINITE.get(article.text) == pronoun and noun.dep == "oa" and not is_weak
    return f"{pronoun} {sentence.spell(noun)}" if fits else None


RULE = Construction(
    id="relative",
    name=Message("Relative clause", "Relativsatz"),
    level="split",
    rank=2,
    en="A relative clause describes a word; say that in a sentence of its own.",
    de="Ein Nebensatz beschreibt hier ein Wort. Schreiben Sie das in einem eigenen Satz.",
    pattern=(
        "Menschen, die schlecht sehen, bekommen Hilfe.",
        "Manche Menschen sehen schlecht.\nDiese Menschen bekommen Hilfe.",
    ),
    statements=lambda sentence: sentence.further("relative"),
    rewrite=_rewrite,
    is_plain=True,
    examples={
        "Frau Berg, [die das Amt leitet], geht in Rente.": (
            "Frau Berg geht in Rente.\nFrau Berg leitet das Amt."
        ),
        "Es gibt eine App, [die Texte vorliest].": "Es gibt eine App.\nDie App liest Texte vor.",
        "Wir helfen Kindern [die schlecht hören].": None,
        "Menschen, [die nicht gut sehen], bekommen Hilfe.": None,
        "Wir suchen einen Mitarbeiter, [der Englisch spricht].": None,
        "Sie bekommen einen Brief, [in dem alles steht].": None,
    },
)
