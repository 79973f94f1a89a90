"""Words without a verb, set off by commas or dashes, that explain something or give an example."""

import re

from stage_lab.advice.parsed import Parsed
from stage_lab.advice.rule import Construction, Found, Message

_DAY = re.compile(r"(de[mnr] )?\d")  # "Montag, den 3. Mai", or a postcode.
_ADDRESS = re.compile("liebe[rs]?|sehr|Herr|Frau")


def _find(sentence: Parsed) -> Found:
    found: Found = {}
    for match in re.finditer("(?<=.[,-])[^,:()VvS.-]{2,}(?=[,.:-]|$)", sentence.shape):
        first, before = sentence.words[match.start()], sentence.shape[: match.start() - 1]
        clause = sentence.clause_of(first)
        opens_clause = first in clause.opener and clause.role != "verbless"
        if opens_clause or not sentence.is_free(first) or _ADDRESS.fullmatch(first.text):
            continue
        aside = sentence.words[slice(*match.span())]
        if _DAY.match(sentence.text(aside)):
            continue
        # A row of adjectives, a range of numbers, or the items of a list.
        # No list ends in a comma right before its verb, whatever the tree says.
        is_enclosed = "," not in before and sentence.shape.startswith(",V", match.end())
        is_row = before[-1] in "AC" or (any(w.dep == "cj" for w in aside[:3]) and not is_enclosed)
        if first.text in ("zum", "also", "nämlich", "sondern") or not is_row:
            is_last = "V" in before and not sentence.shape[match.end() :].strip(".:")
            if is_last or before[-1] in "NE" or any(word.dep in ("app", "par") for word in aside):
                found[first] = aside
    return found


RULE = Construction(
    id="apposition",
    name=Message("Insertion", "Einschub"),
    level="consider",
    rank=7,
    en="An explanation or afterthought is tucked in here; give it a sentence of its own.",
    de="In dem Satz steckt ein Zusatz. Schreiben Sie den Zusatz in einen eigenen Satz.",
    pattern=(
        "Frau Kern, die Chefin, kommt auch.",
        "Frau Kern kommt auch.\nFrau Kern ist die Chefin.",
    ),
    statements=_find,
    is_plain=True,
    examples={
        "Frau Meier, [die Leiterin vom Haus], hält eine Rede.": None,
        "Treiben Sie Sport, [zum Beispiel Schwimmen].": None,
        "Anna Müller, [die Chefin vom Amt], begrüßt die Gäste.": None,
    },
)
