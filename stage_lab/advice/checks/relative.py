"""A relative clause. Only one that adds something is cut off, not one that says who is meant."""

import re

from stage_lab.advice.parsed import Parsed, has_any, line
from stage_lab.advice.rewriting.noun_phrases import new_thing
from stage_lab.advice.rewriting.word_order import MainClause, is_verb_last, main_clause, verb_first
from stage_lab.advice.rule import Construction, Message
from stage_lab.german.lexicon import NEGATIONS, SCOPE_WORDS
from stage_lab.german.plain_clauses import clauses_of
from stage_lab.german.surface import Words


def _rewrite(sentence: Parsed) -> list[str] | None:
    body = sentence.body
    match = re.fullmatch("([^,]+),([^,]{2,})(?:,([^,K][^,]*))?", sentence.shape_of(body))
    if not match or len(clauses_of(sentence, "relative")) != 1:
        return None
    before, after = body[: match.end(1)], body[match.end(2) + 1 :]
    pronoun, *clause = body[slice(*match.span(2))]
    main = main_clause(sentence, [*before, *after])
    if not main or pronoun.text not in ("der", "die", "das") or not is_verb_last(sentence, clause):
        return None
    # With a subject of its own, the clause would open with its object.
    if any(word.dep == "sb" and sentence.shape[word.i] == "R" for word in clause):
        return None
    if pronoun.tag.startswith("PREL") and pronoun.dep != "sb":
        return None
    if has_any(main.words, NEGATIONS, SCOPE_WORDS):
        return None
    again = _name(sentence, main, before) or _thing(sentence, main, before, pronoun.text)
    if again and (added := verb_first(sentence, clause)):
        return [line(sentence.text(main.words)), line(again, added)]
    return None


def _name(sentence: Parsed, main: MainClause, before: Words) -> str | None:
    """A name that opens the sentence needs no clause to say who is meant."""
    is_title = before[0].text in ("Herr", "Frau")
    is_name = re.fullmatch(".[NE]+" if is_title else "E+", sentence.shape_of(before))
    return sentence.text(before) if is_name and list(before) == main.subject else None


def _thing(sentence: Parsed, main: MainClause, before: Words, pronoun: str) -> str | None:
    thing = new_thing(sentence, main)
    if not thing or thing.article != pronoun:
        return None
    is_last = re.fullmatch("[vZ]*", sentence.shape[thing.noun.i + 1 : len(before)])
    if is_last and thing.noun in before and len(before) == len(main.words):
        return f"{thing.article} {sentence.spell(thing.noun)}"
    return None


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
    statements=lambda sentence: clauses_of(sentence, "relative"),
    rewrite=_rewrite,
    is_plain=True,
    examples={
        "Frau Berg, [die das Amt leitet], geht in Rente.": (
            "Frau Berg geht in Rente.\nFrau Berg leitet das Amt."
        ),
        "Es gibt eine App, [die Texte vorliest].": "Es gibt eine App.\nDie App liest Texte vor.",
        "Menschen, [die nicht gut sehen], bekommen Hilfe.": None,
        "Wir suchen einen Mitarbeiter, [der Englisch spricht].": None,
        "Sie bekommen einen Brief, [in dem alles steht].": None,
    },
)
