"""Both subjunctives, with "würde"."""

import re
from collections.abc import Iterator

from stage_lab.advice.parsed import Parsed
from stage_lab.advice.rule import Fault, Message, Rule
from stage_lab.german.inflection.verbs import as_past, as_past_subjunctive, verb_with
from stage_lab.german.lexicon import IMPERATIVES, words
from stage_lab.german.parse import Word

_ALWAYS = re.compile(
    "(wär|hätt|würd|könnt|müsst|müßt|dürft|bräucht|wüsst|wüßt)e(n|st|t)?|wärs?t?|"
    "(könn|müss|dürf|soll|woll|mög|wiss)e|seiest"
)
_SOLLTE = re.compile("sollte(n|st|t)?")
_LISTED = re.compile(f"{_ALWAYS.pattern}|sollte|sei$|seien$")
_NOT_THIRD_PERSON = words("ich du wir ihr")
_SPEAKER_OR_READER = re.compile("ich|mi(r|ch)|du|di(r|ch)|[md]ein(e[mnrs]?)?|bitte")
_COMMON = Message(
    "This subjunctive is common, and some rule books allow it.",
    "Dieser Konjunktiv ist gut bekannt. Manche Regelwerke erlauben ihn.",
)
_REPORTED = Message(
    "The subjunctive is hard. Say who said it, then give the words after a colon.",
    "Der Konjunktiv ist schwer. Schreiben Sie, wer etwas sagt. Dann kommt ein Doppelpunkt.",
)


def _find(sentence: Parsed) -> Iterator[Fault]:
    for word in sentence.words:
        text = word.text.lower()
        if not (word.tag[0] == "V" or _LISTED.match(text)) or not sentence.is_small(word):
            continue
        opens = sentence.clause_of(word).whole[0] == word
        if _SOLLTE.fullmatch(text):
            if opens and (word.i == 0 or "S" not in sentence.shape):
                yield Fault(sentence.ranges([word]))
            elif not _tells_of_the_past(sentence, word):
                yield Fault(sentence.ranges([word]), level="note", message=_COMMON)
        elif text.startswith("hätte") and any(w.text in ("gern", "gerne") for w in sentence.words):
            yield Fault(sentence.ranges([word]), level="note", message=_COMMON)
        elif _ALWAYS.fullmatch(text) or _is_past_subjunctive(word):
            yield Fault(sentence.ranges([word]))
        elif _is_present_subjunctive(sentence, word, opens):
            yield Fault(sentence.ranges([word]), message=_REPORTED)


def _tells_of_the_past(sentence: Parsed, sollte: Word) -> bool:
    """Then "sollte" is the indicative."""
    verbs = (word for word in sentence.words if word.tag.endswith("FIN") and word != sollte)
    return any("Tense=Past" in word.morph and as_past(word.text) for word in verbs)


def _is_past_subjunctive(word: Word) -> bool:
    verb = as_past_subjunctive(word.text) if word.tag[0] == "V" else None
    return bool(verb and verb.infinitive != "mögen")  # "Möchte" serves as a present.


def _is_present_subjunctive(sentence: Parsed, word: Word, opens: bool) -> bool:
    text = word.text.lower()
    clause = sentence.clause_of(word)
    following = [other.text for other in sentence.words[word.i + 1 : word.i + 2]]
    if text in ("sei", "seien"):
        is_asked = opens or sentence.words[word.i - 1].text.lower() in ("bitte", "dann", "und")
        is_command = is_asked and (following == ["Sie"] or not clause.first.subject)
        return not (is_command or word.i == 0 or following == ["Dank"])
    # "Er habe" differs from "ich habe" and from the command only by its subject.
    if not (text.endswith("e") and word.tag.endswith("FIN") and word.i):
        return False
    doer = next(iter(sentence.dependents(word, "sb", "ep")), None)
    if not doer or doer.text.lower() in _NOT_THIRD_PERSON or clause.has_ich:
        return False
    if as_past(text) or text == "bitte" or not verb_with("infinitive", f"{text}n"):
        return False
    if doer.tag[0] not in "NP" or doer.text == "Bitte" or _may_be_command(sentence, word, doer):
        return False
    if any(_SPEAKER_OR_READER.fullmatch(other.text.lower()) for other in sentence.words):
        return doer.text.lower() in ("er", "man") or (not opens and "Mood=Sub" in word.morph)
    is_cited = clause.words[0].text in ("Laut", "Angeblich")
    return is_cited or doer.i < word.i or doer.text in ("er", "man") or "Mood=Sub" in word.morph


def _may_be_command(sentence: Parsed, word: Word, doer: Word) -> bool:
    """The tree takes the object of "Und lege das Buch hin" for a subject."""
    if sentence.shape[word.i - 1] in "K:" or (
        sentence.shape[word.i - 1] == "," and doer.i < word.i
    ):
        return doer.text not in ("er", "man")
    return word.text in IMPERATIVES and doer.i > word.i and doer.tag != "PPER"


RULE = Rule(
    id="subjunctive",
    name=Message("Subjunctive", "Konjunktiv"),
    level="consider",
    en="The subjunctive is hard. Use the plain form, with “vielleicht” if it is not certain.",
    de="Der Konjunktiv ist schwer. Nehmen Sie die normale Form, wenn nötig mit „vielleicht“.",
    pattern=("Morgen könnte es regnen.", "Morgen regnet es vielleicht."),
    find=_find,
    examples={
        "[Könnten] Sie uns bitte anrufen?": None,
        "Wir [würden] uns freuen.": None,
        "[Sollten] Sie Fragen haben, rufen Sie uns an.": None,
        "Der Vermieter sagt, er [habe] das Geld.": None,
        "Wenn er [käme], [ginge] es schneller.": None,
    },
    traps=(
        "Seien Sie bitte pünktlich.",
        "Ich möchte einen Termin.",
        "Dann fülle das Formular aus.",
        "Die Würde ist wichtig.",
        "Hiermit beantrage ich Wohngeld.",
        "Ich bin krank und bleibe zu Hause.",
    ),
)
