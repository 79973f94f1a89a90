"""A list of three or more. Its rewrite keeps "und" or "oder", so the items still go together."""

import re

from stage_lab.advice.parsed import Parsed, has_any, line
from stage_lab.advice.phrases import conjunct_groups, headed_by
from stage_lab.advice.rule import Construction, Fault, Found, Message
from stage_lab.german.lexicon import NEGATIONS, words
from stage_lab.german.surface import Words

_ITEM = "(?:P?D?[AC]*(?:N|E+)|J)"
_LIST = re.compile(f"(?:{_ITEM},)+{_ITEM}K{_ITEM}")
_LINKS = words("und oder sowie")
# These compare or bind the items, or would be left hanging before the colon.
_BINDING = words("zwischen als wie sowohl entweder je so")
_DEGREES = words("sehr ganz zu besonders ziemlich recht eher etwas mehr weniger")


def _find(sentence: Parsed) -> Found:
    items = _items(sentence)
    heads = [word for row in conjunct_groups(sentence) if len(row) > 1 for word in row]
    if not items:
        return headed_by(sentence, heads)
    return dict.fromkeys(heads or [item[-1] for item in items[1:]], _row(sentence, items))


def _items(sentence: Parsed) -> list[Words]:
    """The items of a list that the surface shows, whatever the tree makes of it."""
    match = _LIST.search(sentence.shape)
    if not match:
        return []
    listed = sentence.words[slice(*match.span())]
    items: list[Words] = [listed[slice(*item.span())] for item in re.finditer("[^,K]+", match[0])]
    link = sentence.words[items[-1][0].i - 1]
    is_one = sentence.clause_of(items[0][0]) == sentence.clause_of(items[-1][-1])
    return items if is_one and link.text in _LINKS and sentence.is_free(link) else []


def _without_verb(sentence: Parsed) -> list[Fault]:
    """A line without a verb holds no statement, but its row of things is as hard to read."""
    is_line = sentence.reading.is_fragment and not sentence.reading.passage.heading
    items = _items(sentence) if is_line else []
    return [Fault(sentence.ranges(_row(sentence, items)))] if items else []


def _row(sentence: Parsed, items: list[Words]) -> Words:
    return sentence.words[items[0][0].i : items[-1][-1].i + 1]


def _rewrite(sentence: Parsed) -> list[str] | None:
    items, body = _items(sentence), sentence.body
    if not items or has_any(body, NEGATIONS, _BINDING):
        return None
    before, after = list(body[: items[0][0].i]), body[items[-1][-1].i + 1 :]
    link = body[items[-1][0].i - 1].text
    shapes = [sentence.shape_of(item) for item in items]
    if shapes[0][0] == "P" and not any(shape[0] == "P" for shape in shapes[1:]):
        # All items share the preposition. "Im" and "zur" hold the first item's article as well.
        # In "aus Europa Belgien, …" it has a noun of its own.
        if after or items[0][0].tag != "APPR" or items[0][0].dep == "mnr" or "EE" in shapes[0]:
            return None
        before.append(items[0][0])
        items[0], shapes[0] = items[0][1:], shapes[0][1:]
    if not _are_alike(shapes) or not re.fullmatch("v*|Z", sentence.shape_of(after)):
        return None
    # After a noun the first item may be the end of a longer one.
    is_cut = re.search("[DACJK]$", sentence.shape_of(before)) or items[0][-1].dep == "ag"
    is_graded = has_any(before[-1:], _DEGREES)
    if is_cut or is_graded or (after and set(shapes) == {"J"}) or items[0][0].dep in ("mnr", "pg"):
        return None
    lead, roles = [*before, *after], [clause.role for clause in sentence.clauses]
    if roles != ["main"] or not re.fullmatch("[^V,:()]*V[^V,:()K]*", sentence.shape_of(lead)):
        return None
    if has_any(after, words("sein werden")):
        return None
    lines = [line(sentence.text(lead), end=":"), f"• {sentence.text(items[0])}"]
    between = "oder " if link == "oder" else ""
    lines += [f"• {between}{sentence.text(item)}" for item in items[1:-1]]
    return [*lines, f"• {link} {sentence.text(items[-1])}."]


def _are_alike(shapes: list[str]) -> bool:
    """In "frisches Obst, Brot und Milch" the first words may belong to every item."""
    if any("P" in shape for shape in shapes):
        return all(shape[0] in "PJ" for shape in shapes)
    if "J" in shapes:
        return set(shapes) == {"J"}
    return shapes[0][0] in "NE" or all(shape[0] in "DAC" for shape in shapes)


RULE = Construction(
    id="list",
    name=Message("List", "Aufzählung"),
    level="consider",
    rank=5,
    en="This sentence lists three or more things; bullet points are easier to read.",
    de="Der Satz zählt 3 oder mehr Dinge auf. Eine Liste mit Punkten ist leichter zu lesen.",
    pattern=(
        "Wir brauchen Name, Adresse und Telefon-Nummer.",
        "Wir brauchen:\n• Ihren Namen\n• Ihre Adresse\n• und Ihre Telefon-Nummer.",
    ),
    find=_without_verb,
    statements=_find,
    rewrite=_rewrite,
    is_plain=True,
    examples={
        "Wir grillen [Würste, Mais und Käse].": "Wir grillen:\n• Würste\n• Mais\n• und Käse.",
        "Bringen Sie [Ihren Ausweis, ein Foto und den Bescheid] mit.": (
            "Bringen Sie mit:\n• Ihren Ausweis\n• ein Foto\n• und den Bescheid."
        ),
        "Das Land grenzt [an China, Laos und Kambodscha].": (
            "Das Land grenzt an:\n• China\n• Laos\n• und Kambodscha."
        ),
        "Sie dürfen [keine Messer, Flaschen oder Hunde] mitbringen.": None,
        "Sie brauchen [Ihren Pass, Führerschein oder Ausweis].": None,
        "[Hemden, Hosen und Schuhe]": None,
        "Der Körper ist sehr [lang, schlank und beweglich].": None,
    },
    traps=("Wir kaufen Brot und Milch.", "Das Amt für Kinder, Jugend und Familie hilft."),
)
