"""The model counts several statements, and no other rule can say why; or it gave no answer."""

from stage_lab.advice.parsed import Parsed
from stage_lab.advice.rule import Construction, Fault, Message

_NO_ANSWER = Message(
    "The model gave no usable answer, so count the statements of this sentence yourself.",
    "Das Modell hat keine brauchbare Antwort gegeben. Zählen Sie die Aussagen selbst.",
)


def _unanswered(sentence: Parsed) -> list[Fault]:
    if not sentence.annotation or sentence.annotation.answered:
        return []
    return [Fault(sentence.ranges(sentence.body), level="consider", message=_NO_ANSWER)]


RULE = Construction(
    id="other",
    name=Message("Further statement", "Weitere Aussage"),
    level="note",
    en="This sentence may say more than one thing; if it is easy to read, leave it.",
    de="Der Satz hat vielleicht mehr als eine Aussage. Ist er gut zu lesen? Dann kann er bleiben.",
    pattern=("Anna kommt müde heim.", "Anna kommt heim.\nAnna ist müde."),
    find=_unanswered,
    examples={"[Der Hund jagt die Katze die Katze jagt die Maus].": None},
)
