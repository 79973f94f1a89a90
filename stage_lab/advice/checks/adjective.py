"""An adjective that narrows its noun."""

from stage_lab.advice.parsed import Parsed
from stage_lab.advice.rule import Construction, Found, Message
from stage_lab.rules.modifiers import is_narrowing_adjective


def _find(sentence: Parsed) -> Found:
    return {
        word: [word]
        for word in sentence.words
        if sentence.shape[word.i] == "A"
        and sentence.is_free(word)
        and (word.dep == "cj" or is_narrowing_adjective(sentence.tree, word))
    }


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
    examples={
        "Der Vogel hat einen [langen], [spitzen] Schnabel.": None,
        "Die Blume hat [runde], [gelbe] Blüten.": None,
    },
)
