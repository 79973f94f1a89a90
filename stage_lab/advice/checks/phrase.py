"""One phrase or adverb that says where, when or how."""

import re

from stage_lab.advice.parsed import Parsed, has_any, line
from stage_lab.advice.phrases import headed_by, phrases
from stage_lab.advice.rewriting.word_order import main_clause
from stage_lab.advice.rule import Construction, Found, Message
from stage_lab.german.lexicon import MODALS, NEGATIONS, SCOPE_WORDS
from stage_lab.rules.modifiers import is_narrowing_adverb
from stage_lab.rules.prepositions import is_date, is_optional

_BUILDING = re.compile(
    "(kirche|halle|schule|bücherei|praxis|haus|büro|museum|bad|zentrum|saal|park|theater|amt)$"
)
_STREET = re.compile("(platz|markt|straße|weg|bahnhof|allee|ring|ufer|hafen)$")


def _find(sentence: Parsed) -> Found:
    tree = sentence.tree
    adverbs = [w for w in sentence.words if sentence.is_free(w) and is_narrowing_adverb(tree, w)]
    optional = [w for w in phrases(sentence) if is_optional(tree, w) and not is_date(tree, w)]
    return headed_by(sentence, adverbs + optional)


def _rewrite(sentence: Parsed) -> list[str] | None:
    """Only the address of a building: "in der Kirche am Markt"."""
    body = sentence.body
    match = re.search("P(D?N)(PD?[NE])$", sentence.shape_of(body))
    if not match or has_any(body, NEGATIONS, SCOPE_WORDS, MODALS):
        return None
    main, place = main_clause(sentence, body[: match.end(1)]), body[match.end(1) :]
    building = body[match.end(1) - 1]
    kind = _BUILDING.search(building.text.lower())
    if not (main and kind and _STREET.search(place[-1].text.lower())) or main.is_past:
        return None
    is_definite = body[building.i - 1].text in ("der", "dem", "im", "zum", "zur", "beim", "am")
    if not is_definite or not re.match("am |in der |an der ", sentence.text(place)):
        return None
    feminine = kind[0] in ("kirche", "halle", "schule", "bücherei", "praxis")
    article = "Die" if feminine else "Der" if kind[0] in ("saal", "park") else "Das"
    where = line(article, sentence.spell(building), "ist", sentence.text(place))
    return [line(sentence.text(main.words), end=sentence.stop), where]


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
    rewrite=_rewrite,
    examples={
        "Wir lesen das Buch [mit einer Lupe].": None,
    },
)
