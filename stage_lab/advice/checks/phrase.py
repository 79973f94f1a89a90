"""One phrase or adverb that says where, when or how."""

from stage_lab.advice.parsed import Parsed
from stage_lab.advice.phrases import headed_by, phrases
from stage_lab.advice.rule import Construction, Found, Message
from stage_lab.rules.modifiers import is_narrowing_adverb
from stage_lab.rules.prepositions import is_date, is_optional


def _find(sentence: Parsed) -> Found:
    tree = sentence.tree
    adverbs = [w for w in sentence.words if sentence.is_free(w) and is_narrowing_adverb(tree, w)]
    optional = [w for w in phrases(sentence) if is_optional(tree, w) and not is_date(tree, w)]
    return headed_by(sentence, adverbs + optional)


RULE = Construction(
    id="phrase",
    name=Message("One more detail", "Weitere Angabe"),
    level="note",
    rank=12,
    en="One phrase adds a detail, such as where or how, which is usually fine.",
    de="Der Satz hat eine zusätzliche Angabe, zum Beispiel einen Ort. Das ist meistens in Ordnung.",
    pattern=(
        "Wir lesen das Buch mit einer Lupe.",
        "Wir lesen das Buch.\nDafür nehmen wir eine Lupe.",
    ),
    statements=_find,
    examples={
        "Wir lesen das Buch [mit einer Lupe].": None,
    },
)
