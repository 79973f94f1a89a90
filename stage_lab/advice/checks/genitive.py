"""A genitive attribute, object or preposition."""

import re
from collections.abc import Iterator

from stage_lab.advice.checks.nominal_style import is_action
from stage_lab.advice.parsed import Parsed
from stage_lab.advice.rewriting.cases import Phrase, analyses, in_dative, is_determiner, phrase_at
from stage_lab.advice.rewriting.stretches import stretch
from stage_lab.advice.rule import Fault, Message, Rule
from stage_lab.german.inflection.nouns import readings
from stage_lab.german.lexicon import words
from stage_lab.german.parse import Word

# The first take "von" as well.
_ALSO_WITH_VON = words(
    "aufgrund innerhalb außerhalb oberhalb unterhalb anhand infolge mithilfe anstelle zugunsten "
    "jenseits unweit nördlich südlich östlich westlich"
)
_PREPOSITIONS = _ALSO_WITH_VON | words(
    "dank wegen trotz während statt anstatt bezüglich hinsichtlich angesichts anlässlich mittels "
    "zwecks mangels seitens einschließlich zuzüglich abzüglich vorbehaltlich ungeachtet inmitten"
)
_GENITIVE_VERBS = re.compile("bed[aüu]rf|gedenk|gedacht|verdächtig|beschuldig|bezichtig")
# With these, "der Behörde" after a noun may be who gets something.
_DATIVE_VERBS = re.compile(
    "(ge|über|zu|mit|vor|zurück|weiter)*(geb|gib|gab|schick|send|sand|teil|meld|leg|zeig|sag|zahl|"
    "bring|brach|schenk|reich|weis|wies|gehör|h[eiao]lf|dien|erklär|erzähl|verkauf|erstatt|"
    "biet|bot|verdank|entspr[eiao]ch|gef[aä]ll|gefiel|fehl|droh|schad|folg|l[aäi]e?(ss|ß))"
    "(e|s?t|e?n|e?te?n?)?"
)
_NEEDS_GENITIVE = re.compile(
    ".*(ung|hälfte|teil|kosten|kopien?|original|nachweis|verlust|höhe|nummer|namen?|datum|preis)"
)
_RECEIVERS = words("mir dir ihm uns euch ihnen Ihnen an")
_NAME = re.compile(
    r"(Tag|Woche|Nacht|Haus|Fest|Platz|Park|Museum)(e?s|e)? de[rs] (\w+ )?(Arbeit|Einheit|Tür|"
    "Geschichte|Kultur(en)?|Jugend|Republik|Freiheit|Friedens|Begegnung|Wissenschaft(en)?|Museen|"
    "Ehrenamts|Sports|Generationen|Menschenrechte|Erde|Demokratie|Vielfalt|Inklusion|Denkmals)|"
    r"(Straße|Allee|Platz) de[rs] (\d|[A-ZÄÖÜ]\w+ [A-ZÄÖÜ]).*|Herr der Ringe|König der Löwen|"
    "(Welt|Aktions|Gedenk)tag de[rs] .*"
)
_BEFORE_NAMES = words("Stiftung Verein Projekt Aktion Initiative Film Ausstellung Motto")
# These make a set phrase with their genitive: "im Laufe der Zeit".
_SET_HEADS = words("laufe lauf verlauf sinne zuge grunde namen wege falle fall rahmen folge")
# After these the genitive says which one, and not whose: "der Beruf des Bäckers".
_NAMING_HEADS = words(
    "beruf rolle titel posten rang begriff gefühl gefahr risiko möglichkeit recht pflicht "
    "handwerk prinzip form art problem frage zeichen ordnung gattung stamm"
)
_SET_NOUNS = words("art erachtens wissens zeit zeiten welt erde")
_COMMON = Message(
    "This genitive is common, and some rule books allow it.",
    "Dieser Genitiv ist gut bekannt. Manche Regelwerke erlauben ihn.",
)
_AFTER_PREPOSITION = Message(
    "This preposition takes the genitive, which is hard. Make a sentence of it.",
    "Nach diesem Wort steht der Genitiv. Das ist schwer. Machen Sie daraus einen eigenen Satz.",
)


def _find(sentence: Parsed) -> Iterator[Fault]:
    done = -1
    for word in sentence.words:
        if word.i <= done:
            continue
        before = sentence.words[word.i - 1] if word.i else word
        if phrase := _genitive_at(sentence, word, before, follows_one=done >= 0):
            done = phrase.noun.i
            if not _is_in_name(sentence, before, phrase):
                yield _fault(sentence, before, phrase)
        elif _is_owner(sentence, word):
            yield Fault(sentence.ranges([word]), level="note", message=_COMMON)


def _is_owner(sentence: Parsed, word: Word) -> bool:
    """A name without an article: "Annas Tasche"."""
    if word.dep != "ag" or word.tag not in ("NE", "NN") or word.i in sentence.fixed:
        return False
    return word.text.endswith(("s", "'", "’")) and sentence.shape[word.i + 1 : word.i + 2] != "-"


def _genitive_at(sentence: Parsed, word: Word, before: Word, follows_one: bool) -> Phrase | None:
    text = word.text.lower()
    if not text.endswith(("er", "es", "en")) or word.tag.startswith("PREL"):
        return None
    if not (is_determiner(word) and text[-1] != "n") and word.tag not in ("ADJA", "PIAT", "CARD"):
        return None
    phrase = phrase_at(sentence, word.i) or _long_phrase(sentence, word)
    if not phrase or phrase.noun == word:
        return None
    noun, is_listed = phrase.noun, bool(readings(phrase.noun.text))
    if text in ("des", "eines") and not (text == "eines" and phrase.words[1].tag == "PIAT"):
        return phrase
    can_be = bool(analyses(phrase, "Gen"))
    if not phrase.determiner:
        # Only the ending shows the case: "neuer Anträge", "frischen Wassers".
        if sentence.shape[before.i] in "DA" and before != word:
            return None
        kinds = {kind for kind, _ in analyses(phrase, "Gen")}
        can_be = bool(kinds & set("FP" if text.endswith("er") else "MN")) and word.text.islower()
        can_be = can_be and (text.endswith("er") or (text[-1] == "n" and noun.text[-1] == "s"))
        if not can_be:
            return None
    if before.text.lower() in _PREPOSITIONS and before.tag not in ("KOUS", "NN"):
        return phrase if can_be or not is_listed or "Case=Gen" in noun.morph else None
    if before.tag in ("APPR", "APPRART") and before != word and "Case=Gen" not in noun.morph:
        return None
    if can_be and not any(analyses(phrase, case) for case in ("Nom", "Acc", "Dat")):
        is_after_noun = sentence.shape[before.i] in "NE" and before != word
        if is_after_noun and not (noun.dep == "sb" and "Number=Sing" in noun.morph):
            return phrase
    if is_listed and not can_be and analyses(phrase, "Nom") and "Number=Plur" not in noun.morph:
        return phrase if noun.dep == "ag" and "Gender=Fem" in noun.morph else None
    if (
        any(_GENITIVE_VERBS.match(other.text) for other in sentence.clause_of(word).words)
        and can_be
    ):
        return phrase
    is_dative = analyses(phrase, "Dat") and _may_be_dative(sentence, phrase)
    if is_dative and phrase.can_act:
        return None
    if noun.dep in ("ag", "og") or (
        "Case=Gen" in noun.morph and (noun.dep == "nk" or (noun.dep == "cj" and follows_one))
    ):
        return phrase
    follows_noun = sentence.shape[before.i] == "N" and before != word
    return phrase if follows_noun and can_be and noun.dep == "da" and not is_dative else None


def _long_phrase(sentence: Parsed, article: Word) -> Phrase | None:
    """One with a phrase inside: "des im Mai gestellten Antrags"."""
    noun = sentence.words[article.head]
    if article.dep == "nk" and noun.i > article.i and is_determiner(article):
        return Phrase(sentence.words[article.i : noun.i + 1], article)
    return None


def _may_be_dative(sentence: Parsed, phrase: Phrase) -> bool:
    head = sentence.words[phrase.words[0].i - 1]
    if _NEEDS_GENITIVE.fullmatch(head.text.lower()) and not phrase.can_act:
        return False
    part = sentence.clause_of(phrase.noun).words
    verbs = [word for word in part if _DATIVE_VERBS.fullmatch(word.text.lower())]
    verbs = [word for word in verbs if sentence.shape[word.i] in "Vv"]
    is_in_front = phrase.noun in sentence.clause_of(phrase.noun).front
    # Another dative or an "an" fills the place, and "ausgeben" has none.
    has_other = any(
        (word.dep == "da" and word != phrase.noun) or word.text in _RECEIVERS for word in part
    ) or part[-1].text in ("aus", "ein")
    return bool(verbs) and not is_in_front and not has_other


def _is_in_name(sentence: Parsed, before: Word, phrase: Phrase) -> bool:
    text = " ".join(word.text for word in (before, *phrase.words))
    is_announced = before.i > 0 and sentence.words[before.i - 1].text in _BEFORE_NAMES
    is_announced = is_announced and sentence.shape[before.i] in "NE"
    return phrase.words[0].i in sentence.fixed or is_announced or bool(_NAME.fullmatch(text))


def _fault(sentence: Parsed, before: Word, phrase: Phrase) -> Fault:
    ranges, head = sentence.ranges(phrase.words), before.text.lower()
    if head in _PREPOSITIONS - _ALSO_WITH_VON:
        return Fault(sentence.ranges([before, *phrase.words]), message=_AFTER_PREPOSITION)
    is_attribute = sentence.shape[before.i] in "NE" or before.tag == "PIS"
    is_time = re.fullmatch("eines (tages|morgens|abends)", sentence.text(phrase.words).lower())
    if is_time and head not in _ALSO_WITH_VON:
        return Fault(ranges, level="note", message=_COMMON)
    if before == phrase.words[0] or not (is_attribute or head in _ALSO_WITH_VON):
        return Fault(ranges)
    return Fault(ranges, _with_von(sentence, before, phrase))


def _with_von(sentence: Parsed, before: Word, phrase: Phrase) -> str | None:
    head, front = before.text.lower(), sentence.shape[: before.i]
    # So does a noun straight after its preposition: "mit Ablauf des Jahres".
    is_bare = front.endswith("P") and sentence.words[before.i - 1].tag == "APPR"
    is_set = is_bare or (front.endswith("P") and head in _SET_HEADS) or head in _NAMING_HEADS
    # The first word's capital does not make it a noun: "Nahe der Stadt".
    is_doubtful = not front and sentence.shape[0] in "NE" and not readings(head)
    if is_doubtful or not phrase.noun.text[-1].isalpha() or not before.text[-1].isalpha():
        return None
    if is_set or phrase.noun.text.lower() in _SET_NOUNS or phrase.words[0].text.startswith("kein"):
        return None
    if is_action(before):  # "Die Betreuung der Mutter" may be of her or by her.
        return None
    # The other half of "der*des" or "des Arztes/der Ärztin" would stay in the genitive.
    if not sentence.spell(phrase.words[0]).isalpha() or "/" in sentence.written:
        return None
    if phrase != phrase_at(sentence, phrase.words[0].i) or phrase.noun.dep in ("og", "sb", "oa"):
        return None
    looks_dative = sentence.shape[before.i] in "NE" and analyses(phrase, "Dat")
    may_receive = (phrase.can_act and "V" in front) or _may_be_dative(sentence, phrase)
    if looks_dative and (phrase.noun.dep != "ag" or may_receive):
        return None
    # "Aus diesen Geräten entstand der Computer" needs its subject.
    has_subject = any(word.dep in ("sb", "ep") for word in sentence.clause_of(phrase.noun).words)
    if not has_subject and analyses(phrase, "Nom"):
        return None
    # What goes on in the genitive would have to change too: "der Stadt und des Landes".
    after = sentence.shape[phrase.noun.i + 1 :]
    if re.match("N|-|[K,]x?D?[AJ]*[NE]", after) or any(
        child.dep in ("cd", "cj", "app") for child in sentence.tree.children(phrase.noun)
    ):
        return None
    inflected = in_dative(phrase)
    if not inflected or not (text := stretch(sentence, phrase.words, inflected)):
        return None
    if "Number=Plur" in phrase.noun.morph and text.split()[0].endswith("er"):
        return None  # The list of nouns took a plural for a singular: "seiner Importe".
    return f"vom{text[3:]}" if re.match(r"dem\s", text) else f"von {text}"


RULE = Rule(
    id="genitive",
    name=Message("Genitive", "Genitiv"),
    level="consider",
    en="The genitive is hard. Use “von”, or say it with a verb.",
    de="Der Genitiv ist schwer. Schreiben Sie mit „von“ oder mit einem Verb.",
    pattern=("Wegen des Regens fällt das Fest aus.", "Es regnet. Darum fällt das Fest aus."),
    find=_find,
    examples={
        "Wir brauchen eine Kopie [des Miet·vertrags].": "Wir brauchen eine Kopie vom Miet·vertrag.",
        "Wir brauchen die Namen [Ihrer Kinder].": "Wir brauchen die Namen von Ihren Kindern.",
        "Antworten Sie innerhalb [eines Monats].": "Antworten Sie innerhalb von einem Monat.",
        "Die Zahl [neuer Anträge] steigt.": "Die Zahl von neuen Anträgen steigt.",
        "Am Tag [der Prüfung] ist frei.": "Am Tag von der Prüfung ist frei.",
        "Das ist Geld [der Stadt] und [des Landes].": None,
        "[Wegen des Feiertags] bleibt das Amt zu.": None,
        "DAS ERGEBNIS [DER UNTERSUCHUNG] KOMMT PER POST": None,
        "Das bedarf [einer Genehmigung].": None,
        "Er ist [Deutschlands] bester Koch.": None,
    },
    traps=(
        "Am Tag der Arbeit ist das Amt zu.",
        "Der Grad der Behinderung steht im Ausweis.",
        "Wir helfen der Familie.",
        "Im Sommer hat der Kindergarten zu.",
        "Wegen dem Regen bleiben wir hier.",
    ),
)
