"""An action as a noun, with an empty verb or a preposition."""

import re
from collections.abc import Iterator

from stage_lab.advice.parsed import Parsed
from stage_lab.advice.rule import Fault, Message, Rule
from stage_lab.german.inflection.verbs import verb_with
from stage_lab.german.lexicon import words
from stage_lab.german.parse import Word

# Nouns in -ung that name a thing, a place or a state more often than an action.
_THINGS = re.compile(
    ".*(wohnung|zeitung|rechnung|versicherung|behinderung|regierung|verwaltung|einrichtung|"
    "abteilung|ordnung|meinung|kleidung|heizung|werbung|leitung|richtung|umgebung|bevölkerung|"
    "veranstaltung|ausstellung|sitzung|bildung|beratung|erfahrung|stiftung|nahrung|leistung|"
    "bescheinigung|kreuzung|packung|siedlung|stimmung|bedeutung|beziehung|versammlung|übung|"
    "beeinträchtigung|einschränkung|verfügung|hoffnung|begleitung|unterstützung|sicherung|"
    "essen|leben|treffen|schreiben|unternehmen|einkommen|vermögen|verfahren|wissen|rennen|"
    "gattung|witterung|belieben|vertrauen|gewissen|schaden|laden|regen|morgen|fragen|kosten|zahlen|sorgen|stellen|reisen)"
    "(en)?"
)
_ACTIONS = re.compile(
    r"\w*(nahme|(ab|über|rück|ver|heraus|weiter|bekannt)gabe)|"
    "erhalt|eingang|vorlage|ablauf|abschluss|verlust|eintritt|antritt|bezug|wegfall|verzicht|"
    "versand|abbruch|widerruf|erwerb|umzug|auszug|einzug|zuzug|rückkehr|kontrolle|durchsicht"
)
_PREPOSITIONS = words("bei nach vor durch zwecks unter mangels mittels gegen ohne trotz wegen")
# With an article, only a genitive makes the phrase heavy: "zur Vermeidung einer Mahnung".
_WITH_GENITIVE = _PREPOSITIONS | words("beim zur zum für mit seit aufgrund während")
_EMPTY_VERB = re.compile(
    "erfolg(t|en|te|ten)|(vor(zu)?nehmen|vorgenommen)|durch(zu|ge)?führ(t|en|te|ten)|"
    "(ge)?tätig(t|en|te|ten)|unterbleib(t|en)"
)
_PARTED_EMPTY_VERB = re.compile("(nehm|nimm|nahm).* vor|führ.* durch")
_SET_PHRASES = {
    re.compile(noun): re.compile(verb)
    for noun, verb in {
        "in (Anspruch|Kenntnis|Empfang|Betrieb)|zur Kenntnis": "(ge)?(n[eia][hm]m|nomm|setz)",
        "zur (Anwendung|Auszahlung|Durchführung|Anzeige)|in Abzug|zum (Einsatz|Abschluss)": (
            "(ge)?(komm|kam|bring|brach|gelang)"
        ),
        "zur Verfügung|in Rechnung": "(ge)?(stell|steh|stand)",
        "in (Erwägung|Betracht)": "(ge)?(zieh|zog|komm)",
        "in Verbindung": "(ge)?setz",
        r"\S+ (Anwendung|Berücksichtigung|Beachtung)": "(ge)?f[iau]nd",
        r"\S+ (Entscheidung|Vereinbarung)": "(ge)?tr[eiao]ff",
        r"\S+ (Zahlung|Zahlungen|Folge)": "(ge)?leist",
    }.items()
}


def _find(sentence: Parsed) -> Iterator[Fault]:
    for noun in (word for word in sentence.words if word.tag == "NN" or word.tag == "NE"):
        marked = (
            _with_empty_verb(sentence, noun)
            or _in_set_phrase(sentence, noun)
            or _with_preposition(sentence, noun)
        )
        if marked and noun.i not in sentence.fixed:
            yield Fault(sentence.ranges(marked), message=_naming_the_verb(noun))


def _verb_of(noun: Word) -> str | None:
    """ "Prüfung" and "Prüfen" give "prüfen"."""
    text = noun.text.lower().removeprefix("nicht")
    stem = re.sub("ung(en)?$", "", text)
    forms = (f"{stem}en", f"{stem}n", re.sub("l$", "eln", stem)) if stem != text else ()
    if not forms and "Number=Plur" not in noun.morph and "Gender=Neut" in noun.morph:
        forms = (text, text, text)
    return next((form for form in forms if verb_with("infinitive", form)), None)


def is_action(noun: Word) -> bool:
    text = noun.text.lower()
    if _THINGS.fullmatch(text):
        return False
    is_derived = len(text) > 6 and text.endswith("ung") and not text.endswith("sprung")
    return is_derived or bool(_ACTIONS.fullmatch(text) or _verb_of(noun))


def _with_empty_verb(sentence: Parsed, noun: Word) -> list[Word]:
    if noun.dep not in ("sb", "oa"):
        return []
    for verb in (word for word in sentence.clause_of(noun).words if word.tag[0] == "V"):
        parts = [verb, *sentence.dependents(verb, "svp")]
        text = " ".join(word.text.lower() for word in parts)
        is_empty = _EMPTY_VERB.fullmatch(text) or _PARTED_EMPTY_VERB.fullmatch(text)
        if is_empty and (text.startswith("erfolg") or is_action(noun) or noun.text.endswith("ung")):
            return [noun, *parts]
    return []


def _in_set_phrase(sentence: Parsed, noun: Word) -> list[Word]:
    pair = sentence.words[max(noun.i - 1, 0) : noun.i + 1]
    text = " ".join(word.text for word in pair)
    for phrase, verbs in _SET_PHRASES.items():
        if phrase.fullmatch(text):
            found = [
                w
                for w in sentence.clause_of(noun).words
                if verbs.match(w.text.lower()) and w != noun
            ]
            return [*(pair if pair[0].pos == "ADP" else [noun]), found[0]] if found else []
    return []


def _with_preposition(sentence: Parsed, noun: Word) -> list[Word]:
    match = re.search("P(D?)J?A*$", sentence.shape[max(noun.i - 5, 0) : noun.i])
    if not match:
        return []
    phrase = sentence.words[noun.i - len(match[0]) : noun.i + 1]
    preposition = phrase[0].text.lower()
    is_bare = preposition in _PREPOSITIONS and not match[1]
    is_heavy = preposition in _WITH_GENITIVE and sentence.dependents(noun, "ag", "pg")
    return list(phrase) if (is_bare or is_heavy) and is_action(noun) else []


def _naming_the_verb(noun: Word) -> Message | None:
    verb = _verb_of(noun)
    if not verb or _THINGS.fullmatch(noun.text.lower()):
        return None
    return Message(
        f"This noun hides an action. Use the verb “{verb}”, and say who does it.",
        f"In diesem Hauptwort steckt eine Handlung. Schreiben Sie mit dem Verb „{verb}“.",
    )


RULE = Rule(
    id="nominal_style",
    name=Message("Nominal style", "Nominalstil"),
    level="consider",
    en="This noun hides an action. Use a verb, and say who does it.",
    de="In diesem Hauptwort steckt eine Handlung. Schreiben Sie mit einem Verb.",
    pattern=("Die Prüfung erfolgt nach Zahlung.", "Sie zahlen zuerst. Dann prüfen wir."),
    find=_find,
    examples={
        "Die [Prüfung erfolgt] im Mai.": None,
        "[Bei Zahlung] mit Karte sparen Sie Zeit.": None,
        "Wir [nehmen] eine [Änderung vor].": None,
        "Sie können die Hilfe [in Anspruch nehmen].": None,
        "[Zur Vermeidung] einer Mahnung zahlen Sie bitte bald.": None,
    },
    traps=(
        "Bei Fragen rufen Sie uns an.",
        "Nach dem Essen gehen wir los.",
        "Menschen ohne Behinderung zahlen mehr.",
        "Wir fragen bei der Versicherung.",
    ),
)
