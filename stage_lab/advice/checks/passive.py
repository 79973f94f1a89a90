"""A form of "werden" with a participle, or "ist zu". No fix: "von" need not name who acts."""

from collections.abc import Iterator

from stage_lab.advice.parsed import Parsed
from stage_lab.advice.rule import Fault, Message, Rule
from stage_lab.german.passives import duties, passives

_BORN = Message(
    "This is a passive, but a common one.", "Das ist ein Passiv. Aber es ist gut bekannt."
)
_HIDDEN = Message(
    "This is a hidden passive. Say who must do it.",
    "Das ist ein verstecktes Passiv. Schreiben Sie, wer etwas tun muss.",
)


def _find(sentence: Parsed) -> Iterator[Fault]:
    for werden, participle in passives(sentence):
        ranges = sentence.ranges([werden, participle])
        if participle.text == "geboren":
            yield Fault(ranges, level="note", message=_BORN)
        else:
            yield Fault(ranges)
    for clause in duties(sentence):
        yield Fault(sentence.ranges([*clause.finite, *clause.cluster]), message=_HIDDEN)


RULE = Rule(
    id="passive",
    name=Message("Passive", "Passiv"),
    level="consider",
    en="The passive hides who acts. Say who does it.",
    de="Der Satz steht im Passiv. Schreiben Sie, wer etwas tut.",
    pattern=("Der Antrag wird geprüft.", "Wir prüfen den Antrag."),
    find=_find,
    examples={
        "Ihr Antrag [wird] von uns [geprüft].": None,
        "Das Formular muss von Ihnen [unterschrieben werden].": None,
        "Die Brücke [wurde] von den Römern [gebaut].": None,
        "[Herausgepumpt wurde] das Wasser mit Mühlen.": None,
        "Die Gebühr [ist] sofort [zu zahlen].": None,
        "Sie [werden] kostenlos [beraten].": None,
        "Das Geld ist gestern [überwiesen worden].": None,
    },
    traps=(
        "Das Wetter wird schön.",
        "Sie werden den Bescheid bald erhalten.",
        "Wir werden Sie beraten.",
        "Bis Mai werden wir alles geprüft haben.",
        "Das Formular ist leicht zu verstehen.",
        "Der Sänger wird berühmt.",
        "Das Amt ist am Montag geschlossen.",
    ),
)
