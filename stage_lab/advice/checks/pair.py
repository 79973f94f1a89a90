"""Two words or phrases joined by "und" or "oder"."""

from stage_lab.advice.parsed import Parsed
from stage_lab.advice.phrases import conjunct_groups, headed_by
from stage_lab.advice.rule import Construction, Found, Message


def _find(sentence: Parsed) -> Found:
    groups = conjunct_groups(sentence)
    return headed_by(sentence, (w for group in groups for w in group if sentence.shape[w.i] != "A"))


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
    examples={"Wir kaufen Brot und [Milch].": None, "Anna trinkt Tee oder [Kaffee].": None},
    traps=(
        "Wir kaufen Brot, Milch und Käse.",
        "Die Bürgerinnen und Bürger wählen.",
        "Wir trinken Tee und essen Torte.",
    ),
)
