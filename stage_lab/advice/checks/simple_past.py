"""The simple past of a full verb."""

import re

from stage_lab.advice.parsed import Parsed
from stage_lab.advice.rewriting.perfect import perfect
from stage_lab.advice.rule import Fault, Message, Rule
from stage_lab.german.inflection.verbs import Past, as_past, as_present, verb_with
from stage_lab.german.lexicon import words
from stage_lab.german.parse import Word
from stage_lab.german.passives import passives

_ALLOWED = words("sein haben können müssen dürfen sollen wollen mögen")
_AUXILIARY = re.compile("VA|VM")


def _find(sentence: Parsed) -> list[Fault]:
    verbs = []
    for word in sentence.words:
        if word.tag[0] not in "VAN" or word.tag[:2] in ("AR", "AP") or not sentence.is_small(word):
            continue
        past = as_past(word.text)
        if _is_past(sentence, word, past) if past else _is_unlisted_past(word):
            verbs.append(word)
    marked = [word for verb in verbs for word in (verb, *sentence.dependents(verb, "svp"))]
    return [Fault(sentence.ranges(marked), *perfect(sentence, verbs) or ())] if verbs else []


def _is_unlisted_past(word: Word) -> bool:
    is_tagged = word.tag == "VVFIN" and "Mood=Ind" in word.morph and "Tense=Past" in word.morph
    is_like = not word.text.endswith(("t", "e")) or word.text.endswith("te")
    is_other = is_tagged and (as_present(word.text) or verb_with("participle", word.text))
    return is_tagged and is_like and word.text.islower() and not is_other


def _is_past(sentence: Parsed, word: Word, past: Past) -> bool:
    if past.verb.infinitive in _ALLOWED and not past.verb.particle:
        return False
    if past.verb.infinitive == "werden":
        return all(word != werden for werden, _ in passives(sentence))
    if as_present(word.text):  # "Sie kosten" is hardly ever the past of "kosen".
        return word.tag == "VVFIN" and "Tense=Past" in word.morph and not word.text.endswith("en")
    others = [other for other in sentence.clause_of(word).words if other != word]
    if verb_with("participle", word.text):  # "Sie verloren" and "Sie haben verloren".
        has_auxiliary = any(_AUXILIARY.match(other.tag) for other in others)
        is_second = sentence.shape[: word.i] == "R" and word.i + 1 < len(sentence.body)
        return not has_auxiliary and (sentence.shape[word.i] == "V" or is_second)
    # An adjective, as in "der bezahlte Urlaub", stands before a noun and leaves a verb elsewhere.
    after = sentence.shape[word.i + 1 : word.i + 2]
    is_attribute = word.i > 0 and sentence.shape[word.i - 1] in "DP" and after in ("N", "A")
    if word.tag[0] == "V" or sentence.shape[word.i] == "V":
        return not (is_attribute and sentence.words[word.i - 1].tag != "PDS")
    if is_attribute or any(other.tag.endswith("FIN") for other in others):
        return False
    near = sentence.words[max(word.i - 1, 0) : word.i + 2]
    return any(other.tag == "PPER" or other.text.lower() in ("du", "ihr") for other in near)


RULE = Rule(
    id="simple_past",
    name=Message("Simple past", "Präteritum"),
    level="consider",
    en="The simple past is rare in speech. Use the perfect.",
    de="Diese Form der Vergangenheit ist schwer. Schreiben Sie mit „hat“ oder „ist“.",
    pattern=("Wir schrieben Ihnen im Mai.", "Wir haben Ihnen im Mai geschrieben."),
    find=_find,
    examples={
        "Wir [erhielten] Ihren Brief.": "Wir haben Ihren Brief erhalten.",
        "Du [kamst] zu spät.": "Du bist zu spät gekommen.",
        "Ich [kaufte] iPads für 5\u00a0€.": "Ich habe iPads für 5\u00a0€ gekauft.",
        "Sie [teilten] uns die Adresse [mit].": "Sie haben uns die Adresse mitgeteilt.",
        "Wir wissen, dass er im Mai [umzog].": "Wir wissen, dass er im Mai umgezogen ist.",
        "Er [gab] dem Mann, der dort wohnt, ein Buch.": None,
        "Wir [prüften] und [zahlten] die Miete.": None,
        "Der Krieg [begann] im Jahr 1939.": "Der Krieg hat im Jahr 1939 begonnen.",
        "Er [kam] nach Hause und [kochte] Tee.": "Er ist nach Hause gekommen und hat Tee gekocht.",
        "Wenn er die Miete [zahlte], wäre alles gut.": None,
        "Der Pilot [landete] das Flugzeug.": None,
        "Sie [ließ] ihn warten.": None,
    },
    traps=(
        "Sie waren krank und konnten nicht kommen.",
        "Der Antrag wurde abgelehnt.",
        "Sie haben den Ausweis verloren.",
        "Die Karten kosten 5 Euro.",
        "Bestimmte Personen zahlen weniger.",
    ),
)
