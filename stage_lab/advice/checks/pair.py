"""Two words or phrases joined by "und" or "oder"."""

import re

from stage_lab.advice.parsed import Parsed, has_any, line
from stage_lab.advice.phrases import conjunct_groups, headed_by
from stage_lab.advice.rule import Construction, Found, Message
from stage_lab.german.lexicon import NEGATIONS, SCOPE_WORDS, words

# What holds for each of two if it holds for both. "Verheiratet" or "gleich" do not.
_OF_EACH = words(
    "geschlossen geöffnet offen zu gesperrt kostenlos gratis barrierefrei krank gesund kaputt neu "
    "fertig giftig ansteckend freiwillig"
)
_SINGULAR = {"sind": "ist", "waren": "war", "bleiben": "bleibt"}


def _find(sentence: Parsed) -> Found:
    groups = conjunct_groups(sentence)
    return headed_by(sentence, (w for group in groups for w in group if sentence.shape[w.i] != "A"))


def _rewrite(sentence: Parsed) -> list[str] | None:
    body = sentence.body
    match = re.fullmatch("(D[NE]|N?E+)K(D[NE]|N?E+)V(x?|PN)[JvZx]", sentence.shape_of(body))
    if not match or has_any(body, NEGATIONS, SCOPE_WORDS, words("beide zusammen gleich")):
        return None
    first, second = body[: match.end(1)], body[slice(*match.span(2))]
    link, verb = body[match.end(1)], _SINGULAR.get(body[match.end(2)].text)
    if link.text != "und" or not verb or body[-1].text not in _OF_EACH:
        return None
    if not all("Number=Sing" in part[-1].morph for part in (first, second)):
        return None
    rest = sentence.text(body[match.start(3) :])
    return [line(sentence.text(first), verb, rest), line("Und", sentence.text(second), verb, rest)]


RULE = Construction(
    id="pair",
    name=Message("Two things", "2 Dinge"),
    level="note",
    rank=9,
    en="This sentence names two things at once, which is usually fine.",
    de="Der Satz nennt 2 Dinge auf einmal. Das ist meistens in Ordnung.",
    pattern=(
        "Der Kurs ist für Kinder und Eltern.",
        "Der Kurs ist für Kinder.\nDer Kurs ist auch für Eltern.",
    ),
    statements=_find,
    rewrite=_rewrite,
    examples={
        "Die Schule und [die Kita] sind geschlossen.": (
            "Die Schule ist geschlossen.\nUnd die Kita ist geschlossen."
        ),
        "Anna und [Paul] sind verheiratet.": None,
    },
    traps=("Wir kaufen Brot, Milch und Käse.", "Die Bürgerinnen und Bürger wählen."),
)
