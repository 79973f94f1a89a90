"""Words that deny. Two in a sentence weigh more than one."""

import re
from collections.abc import Iterator

from stage_lab.advice.parsed import Parsed
from stage_lab.advice.rule import Fault, Message, Rule
from stage_lab.german.parse import Word

_PLAIN = re.compile("nicht|kein(e[mnrs]?|s)?")
_OTHER = re.compile(
    "nie|niemals|nichts|niemand(e[mns])?|weder|nirgend(s|wo|wohin)|keine(sfalls|swegs|rlei)"
)
_DENYING = re.compile(r"un(?!ter|ser|bedingt|d$|s$|ten$|gefähr|i)\w{4,}|\w{4,}los(e[mnrs]?)?|ohne")
_ONE = Message(
    "Readers can miss a negation. Say it positively if you can, or print the word bold.",
    "Eine Verneinung wird leicht überlesen. Schreiben Sie positiv. Oder drucken Sie das Wort fett.",
)
_DOUBLE = Message(
    "Two negations in one sentence are hard. Say it positively.",
    "Der Satz verneint zweimal. Das ist schwer. Schreiben Sie positiv.",
)


def _find(sentence: Parsed) -> Iterator[Fault]:
    found = [word for word in sentence.words if _denies(sentence, word)]
    # In "kein Geld und keine Arbeit", the second does not undo or build on the first.
    are_parallel = len({word.text.lower()[:4] for word in found}) == 1 and "S" not in sentence.shape
    if len(found) > 1 and not are_parallel:
        yield Fault(sentence.ranges(found), message=_DOUBLE)
        return
    for word in found:
        following = sentence.words[word.i + 1 : word.i + 2]
        if word.text.lower() == "nicht" and following and _DENYING.fullmatch(following[0].text):
            yield Fault(sentence.ranges([word, *following]), message=_DOUBLE)
        else:
            is_plain = _PLAIN.fullmatch(word.text.lower())
            yield Fault(sentence.ranges([word]), level="note" if is_plain else None)


def _denies(sentence: Parsed, word: Word) -> bool:
    text = word.text.lower()
    if text == "nichts" and word.i and sentence.shape[word.i - 1] in "DP":
        return sentence.is_small(word)  # "Das Nichts"
    return bool(_PLAIN.fullmatch(text) or _OTHER.fullmatch(text))


RULE = Rule(
    id="negation",
    name=Message("Negation", "Verneinung"),
    level="consider",
    en=_ONE.en,
    de=_ONE.de,
    pattern=("Sie müssen nichts bezahlen.", "Das ist für Sie kostenlos."),
    find=_find,
    examples={
        "Das Amt ist heute [nicht] offen.": None,
        "Das ist [nicht unmöglich].": None,
        "Wenn Sie [nicht] zahlen, bekommen Sie [keinen] Strom.": None,
        "[Niemand] muss warten.": None,
    },
    traps=("Meine Nichte ist Nicht-Raucherin.", "Das Knie tut weh.", "Er starrt in das Nichts."),
)
