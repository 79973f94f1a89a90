"""A date or a year."""

from stage_lab.advice.parsed import Parsed
from stage_lab.advice.phrases import headed_by, phrases
from stage_lab.advice.rule import Construction, Found, Message
from stage_lab.rules.prepositions import is_date, is_optional


def _find(sentence: Parsed) -> Found:
    tree = sentence.tree
    dates = (word for word in phrases(sentence) if is_date(tree, word) and is_optional(tree, word))
    return headed_by(sentence, dates)


RULE = Construction(
    id="date",
    name=Message("Date", "Datum"),
    level="note",
    rank=10,
    en="A date adds a detail, which is usually fine.",
    de="Der Satz nennt zusätzlich ein Datum. Das ist meistens in Ordnung.",
    pattern=(
        "Seit 2020 hat die Stadt ein Bad.",
        "Die Stadt hat ein Bad.\nDas Bad gibt es seit 2020.",
    ),
    statements=_find,
    examples={
        "Der Verein hat [im Jahr 1998] ein Haus gekauft.": None,
        "Die Stadt hat [am 4. Mai 2021] das Bad eröffnet.": None,
    },
)
