"""An adjective that narrows its noun."""

import re

from stage_lab.advice.parsed import Parsed, line
from stage_lab.advice.rewriting.noun_phrases import new_thing
from stage_lab.advice.rewriting.word_order import main_clause
from stage_lab.advice.rule import Construction, Found, Message
from stage_lab.german.lexicon import words
from stage_lab.rules.modifiers import is_narrowing_adjective

# Plain properties, which can follow "ist". "Ehemalig", "ärztlich" and most others cannot.
_PROPERTIES = words(
    "klein groß lang kurz breit schmal dick dünn rund spitz weich hart hell warm modern bunt "
    "rot blau grün gelb schwarz weiß braun grau kostenlos barrierefrei"
)
# With these the adjective makes a new meaning: "ein kleiner Bruder", "eine rote Karte".
_NOT_A_THING = re.compile("(ung|heit|keit|schaft|ion|bruder|schwester|karte|loch|brett|herz)$")


def _find(sentence: Parsed) -> Found:
    return {
        word: [word]
        for word in sentence.words
        if sentence.shape[word.i] == "A"
        and sentence.is_free(word)
        and (word.dep == "cj" or is_narrowing_adjective(sentence.tree, word))
    }


def _rewrite(sentence: Parsed) -> list[str] | None:
    match = re.search("(?<=D)A(,?A)*(?=Nv*$)", sentence.shape_of(sentence.body))
    if not match:
        return None
    main = main_clause(sentence, [*sentence.body[: match.start()], *sentence.body[match.end() :]])
    thing = new_thing(sentence, main) if main else None
    if not main or not thing or thing.noun.i != match.end():
        return None
    adjectives = [word for word in thing.adjectives if word.text != ","]
    ending = re.compile("e[ns]?$")
    if _NOT_A_THING.search(thing.noun.text.lower()) or not all(
        sentence.is_free(word) and ending.sub("", word.text) in _PROPERTIES for word in adjectives
    ):
        return None
    said = f"{thing.article} {sentence.spell(thing.noun)} {'war' if main.is_past else 'ist'}"
    first, *others = (ending.sub("", sentence.spell(word)) for word in adjectives)
    lines = [line(sentence.text(main.words)), line(said, first)]
    return lines + [line("Und", said, other) for other in others]


RULE = Construction(
    id="adjective",
    name=Message("Adjective", "Eigenschafts-Wort"),
    level="note",
    rank=11,
    en="An adjective adds a detail, which is usually fine.",
    de="Ein Eigenschafts-Wort beschreibt etwas genauer. Das ist meistens in Ordnung.",
    pattern=(
        "Sie bekommen einen neuen Ausweis.",
        "Sie bekommen einen Ausweis.\nDer Ausweis ist neu.",
    ),
    statements=_find,
    rewrite=_rewrite,
    examples={
        "Anna kauft einen [roten] Schal.": "Anna kauft einen Schal.\nDer Schal ist rot.",
        "Anna sucht einen [roten] Schal.": None,
        "Der Mann hat einen [kleinen] Bruder.": None,
    },
)
