"""Words in brackets: an example, an abbreviation or a whole sentence."""

import re

from stage_lab.advice.parsed import Parsed, has_any, line
from stage_lab.advice.rewriting.word_order import is_simple
from stage_lab.advice.rule import Construction, Message
from stage_lab.german.lexicon import ADJECTIVE_ENDING, NEGATIONS
from stage_lab.german.surface import Words

_EXAMPLE = re.compile(r"(?:zum Beispiel|z\. ?B\.) (.+)")
_ABBREVIATION = re.compile("[A-ZÄÖÜ][A-Za-zÄÖÜ]{0,4}[A-ZÄÖÜ]")
_NOMINATIVE = {"Gender=Masc": "er", "Gender=Fem": "e", "Gender=Neut": "es"}


def _rewrite(sentence: Parsed) -> list[str] | None:
    if len(sentence.brackets) != 1 or [clause.role for clause in sentence.clauses] != ["main"]:
        return None
    bracket = sentence.brackets[0]
    before, after = sentence.body[: bracket[0].i], sentence.body[bracket[-1].i + 1 :]
    main, text = sentence.clauses[0], sentence.text(bracket[1:-1])
    if not is_simple(sentence, main):
        return None
    first = line(sentence.text([*before, *after]), end=sentence.stop)
    if _ABBREVIATION.fullmatch(text):
        name = _name(sentence, before, text)
        return [first, f"Die Abkürzung für {name} ist: {text}."] if name else None
    # Further from the end, it would no longer be clear what the words belong to.
    if not re.fullmatch("v*|Z", sentence.shape_of(after)) or has_any(main.words, NEGATIONS):
        return None
    if example := _EXAMPLE.fullmatch(text):
        return [first, line("Zum Beispiel", example[1].removesuffix("."))]
    is_whole = [bool(aside.front and aside.subject) for aside in sentence.asides] == [True]
    return [first, line(text)] if is_whole and is_simple(sentence, sentence.asides[0]) else None


def _name(sentence: Parsed, before: Words, abbreviation: str) -> str | None:
    """The words before the bracket that hold the abbreviation's letters, in the nominative."""
    match = re.search("(A*)N(?:[Px,KA]+N)*$", sentence.shape_of(before))
    if not match:
        return None
    name = list(before[match.start() :])
    while len(name) > 1 and not (name[0].text[0] == abbreviation[0] and name[0].text[0].isupper()):
        name.pop(0)
    letters = ".*".join(abbreviation)
    if len(name) > 8 or not re.match(letters, sentence.text(name), re.IGNORECASE):
        return None
    place = re.match("A*", sentence.shape_of(name))
    adjectives, rest = (name[: place.end()], name[place.end() :]) if place else ([], name)
    morph = rest[0].morph.split("|")
    ending = next((_NOMINATIVE[value] for value in morph if value in _NOMINATIVE), None)
    if not ending or "Number=Sing" not in morph or ("Case=Gen" in morph and ending != "e"):
        return None
    stems = (ADJECTIVE_ENDING.sub(ending, sentence.spell(word)) for word in adjectives)
    return " ".join([*stems, sentence.text(rest)])


RULE = Construction(
    id="parenthesis",
    name=Message("Brackets", "Klammern"),
    level="consider",
    rank=6,
    en="Brackets interrupt the sentence; say their content in a sentence of its own.",
    de="Klammern stören beim Lesen. Schreiben Sie den Inhalt in einen eigenen Satz.",
    pattern=(
        "Der Kurs (8 Stunden) ist kostenlos.",
        "Der Kurs ist kostenlos.\nDer Kurs dauert 8 Stunden.",
    ),
    statements=lambda sentence: {
        bracket[0]: bracket for bracket in sentence.brackets if bracket[1].i not in sentence.fixed
    },
    rewrite=_rewrite,
    is_plain=True,
    examples={
        "Die Europäische Union [(EU)] hat 27 Länder.": (
            "Die Europäische Union hat 27 Länder.\nDie Abkürzung für Europäische Union ist: EU."
        ),
        "Der Eintritt kostet 5 Euro [(Kinder zahlen nichts)].": (
            "Der Eintritt kostet 5 Euro.\nKinder zahlen nichts."
        ),
        "Olaf Scholz [(SPD)] war Kanzler.": None,
        "Essen Sie keine Nüsse [(zum Beispiel Erdnüsse)].": None,
    },
)
