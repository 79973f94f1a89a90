"""Abbreviations and acronyms, but for the everyday ones and those that the text explains."""

import re
from collections.abc import Iterator

from stage_lab.advice.rule import Fault, Message, Rule
from stage_lab.advice.vocabulary.habits import in_own_spelling, is_explained
from stage_lab.advice.vocabulary.quantities import is_abbreviated, unit_in_full
from stage_lab.advice.vocabulary.word_list import look_up
from stage_lab.advice.vocabulary.wording import LETTER, Wording, capitalised, wording
from stage_lab.german.abbreviations import Abbreviation, read_as

# Several short words with their stops, or one word with or without.
_CANDIDATE = re.compile(
    rf"(?<!{LETTER})(?:(?:{LETTER}\. ?){{1,3}}(?:Chr|Zt|Hd|{LETTER})(?:\.|(?<=\.B)\b)"
    rf"|Tel\.-Nr\.|{LETTER}++\.?)"
)
# "AOK", "GmbH", "eID" and "NGOs", but not "iPad" or "YouTube".
_ACRONYM = re.compile("(?=.{2,8}$)[eg]?(?:[A-ZÄÖÜ][a-zäöü]{0,4})+[A-ZÄÖÜ]s?")
_ROMAN = re.compile("[IVX]+|X*[SL]|[MDCLXVI]{4,}")
_DAY = "(?:Mo|Di|Mi|Do|Fr|Sa|So)"
_DAY_LINK = " ?(?:[-–,+&/]|bis|und) ?"
_DAY_AFTER = re.compile(rf"{_DAY_LINK}{_DAY}\b")
_DAY_BEFORE = re.compile(rf"\b{_DAY}\.?{_DAY_LINK}\Z")
_ON_A_DAY = re.compile(r"\b(?:[Aa]m|[Jj]eden) \Z")
# "Fr. 50" is a sum of money.
_TIME = re.compile(r"[,:]? (?:von |ab )?(?:\d[\d:. –-]*(?:bis [\d:.]+ )?Uhr|\d\d?\.\d\d?\.)")
_CUT_COMPOUND = re.compile(r"(.{3,})(str|nr)\.")
_WHOLE_WORD = re.compile("(?:[aeiou]|e[lnrst]|[iu]ng)$")
_CUT_ENDS = {"str": "straße", "nr": "·nummer"}
_GOES_ON = re.compile(r"[^\S\r\n]*\S")
_VOWEL = re.compile("[aeiouyäöü]", re.IGNORECASE)
_DATIVE = re.compile(r"\b(?:von|mit|nach|bei|zu|ab|aus|seit|in|unter|vor) (?:\w+ )?\Z", re.I)
_GENITIVE = re.compile(r"\b(?:des|eines|dieses) (?:\w+ )?\Z", re.IGNORECASE)
_SEVERAL = re.compile(r" ?\d+\w?(?: und | bis |, | ?[-–] ?)\d")
_NUMBERED = re.compile(r"(?:§|Paragraf|Art\.|Nr\.|Raum|Zimmer|Klasse|[Ss]tr(?:\.|aße|asse)) ?\Z")
_EXPLAINED = re.compile(r" ?=| (?:bedeutet|heißt|heisst|steht für)\b")
_NOUN_TAGS = ("NN", "NE", "ADJA")


def _find(text: Wording) -> list[Fault]:
    return sorted([*_units(text), *_others(text)], key=lambda fault: fault.ranges)


def _units(text: Wording) -> Iterator[Fault]:
    for quantity in text.quantities:
        unit, (start, end) = quantity["unit"], quantity.span("unit")
        # "Haus 3g" and "§ 7 g" have none.
        is_label = " " not in quantity[0] or _NUMBERED.search(text.before(quantity.start()))
        if unit and is_abbreviated(unit) and (len(unit) > 1 or not is_label):
            full, sure = unit_in_full(quantity)
            sure = sure and text.is_whole(quantity)
            # "In 5 Kilometern", but "in 5 Kilometer Höhe" and "von 1 Meter".
            is_plural = quantity["amount"] != "1" and not re.match(" [A-Z]", text.after(end))
            if is_plural and _DATIVE.search(text.before(quantity.start())):
                full = re.sub(r"^(\S*(?:eter|iter))\b", r"\1n", full)
            yield _fault(text, start, end, Abbreviation(unit, "", "unit", full, "sure" * sure))


def _others(text: Wording) -> Iterator[Fault]:
    for match in _CANDIDATE.finditer(text.text):
        start, short = match.start(), match[0]
        # A stop that ends the sentence is no part of "SGB."
        for form in () if start in text.in_units else dict.fromkeys((short, short.rstrip("."))):
            is_word = form.isalpha() and form[1:].islower()
            if is_word and form not in read_as("anywhere") and form not in read_as("day"):
                continue
            if reading := _reading(text, start, start + len(form)):
                if form[1:].islower() or not is_explained(text.sentence, form):
                    yield _fault(text, start, start + len(form), reading)
                break


def _reading(text: Wording, start: int, end: int) -> Abbreviation | None:
    """None for no abbreviation."""
    short, after = text.text[start:end].replace(" ", ""), text.after(end)
    unknown = Abbreviation(short)
    if short in read_as("everyday") or short.removesuffix("s") in read_as("everyday"):
        return None
    if day := read_as("day").get(short.removesuffix(".")):
        # The last of a row may also be "Franken" or end the sentence, so none of a row is sure.
        is_in_row = _DAY_BEFORE.search(text.before(start)) or _DAY_AFTER.match(after)
        if not is_in_row and _ON_A_DAY.search(text.before(start)):
            return day
        if is_in_row or (short != "So" and _TIME.match(after)):
            return day._replace(grade="")
    forms = [short, short[0].lower() + short[1:]] if text.opens_sentence(start) else [short]
    places = ["number"] * bool(re.match(r" ?[\d§]", after)) + ["adverb", "anywhere"]
    for form in forms:
        if found := next((read_as(at)[form] for at in places if form in read_as(at)), None):
            # Before a noun, "tägl." needs an ending.
            if found.where == "adverb" and text.word(end + 1).tag in _NOUN_TAGS:
                return unknown
            return found if form == short else found._replace(full=capitalised(found.full))
    if cut := _CUT_COMPOUND.fullmatch(short):
        return unknown._replace(full=text.written(start, start + len(cut[1])) + _CUT_ENDS[cut[2]])
    is_short = _is_cut_short(short, after) if "." in short else _is_acronym(text, start, end)
    return unknown if is_short else None


def _is_cut_short(short: str, after: str) -> bool:
    word = short.removesuffix(".")
    if "." in word:  # But not a person's initials.
        return not (word.isupper() and re.match(" [A-ZÄÖÜ]", after)) and word.upper() != "O.K"
    if after.startswith("-"):  # "Geb.-Datum"
        return word != "St"
    goes_on = bool(re.match(r"[,;:)]? *[\w§(]", after))
    if len(word) == 1:
        return goes_on and word.islower()
    if not word[1:].islower() or word in ("St", "Hm", "Pst"):
        return False
    if not _VOWEL.search(word):
        return word not in read_as("unit") and word not in read_as("everyday")
    if not goes_on or _WHOLE_WORD.search(word):
        return False
    entry = look_up(word)
    return not entry.is_noun and entry.frequency < (4.5 if len(word) < 5 else 2.8)


def _is_acronym(text: Wording, start: int, end: int) -> bool:
    word, before, after = text.text[start:end], text.before(start), text.after(end)
    if not _ACRONYM.fullmatch(word) or _ROMAN.fullmatch(word):
        return False
    if re.search(r"\d[-/]?\Z", before) or re.match(r"[-/]?\d\d", after):  # An account or a file.
        return False
    if not word.isupper() or not _VOWEL.search(word):
        return True
    entry = look_up(word)
    # Capitals may only stress a word, or a whole heading.
    if "A" in entry.kinds and entry.frequency < 5.5:
        return True
    if (before + after).isupper() and len(text.runs) > 1:
        return False
    if len(word) <= 3:
        return entry.frequency < (4.7 if entry.is_noun and len(word) == 3 else 5.4)
    return entry.frequency < (3.3 if entry.kinds or len(word) > 5 else 4.2)


def _fault(text: Wording, start: int, end: int, reading: Abbreviation) -> Fault:
    marks, full = (text.range(start, end),), reading.full
    if reading.grade == "hint":  # Written out, it would be a hard word.
        de = f"Die Abkürzung ist schwer. Leichter ist: „{full}“."
        return Fault(marks, message=Message(f"This abbreviation is hard; try “{full}”.", de))
    stop = _stop(text, end, reading)
    if not full or stop is None or _needs_another_form(text, start, end, reading):
        return Fault(marks)
    if reading.where != "unit" and _EXPLAINED.match(text.after(end)):
        return Fault(marks)
    fix = text.padded(start, end, in_own_spelling(text.sentence, full)) + stop
    # On its own, it may be an entry in a list of abbreviations.
    is_entry = text.opens_sentence(start) and re.match(r"\s*\Z|[:\t]| [-–] ", text.after(end))
    return Fault(marks, fix, sure=reading.grade == "sure" and not is_entry)


def _needs_another_form(text: Wording, start: int, end: int, reading: Abbreviation) -> bool:
    """In a compound, in the genitive, or in the plural: "in den Abs. 2 und 3"."""
    before, after = text.before(start), text.after(end)
    may_follow = reading.full in ("Straße", "Nummer") or reading.where == "day"
    is_last_part = re.search(r"[^\W\d]-\Z", before) and not may_follow
    if is_last_part or re.match(rf"-(?!{_DAY}\b)", after):
        return True
    is_plural = text.has_article(start) and _SEVERAL.match(after)
    return reading.full[0].isupper() and bool(is_plural or _GENITIVE.search(before))


def _stop(text: Wording, end: int, reading: Abbreviation) -> str | None:
    """What is left of the abbreviation's full stop. None where it may or may not end a sentence."""
    after, passage = text.after(end), text.sentence.reading
    if text.text[end - 1] != ".":
        return ""
    if after.strip('"“”«»'):
        # A noun can follow "z. B.", but after "usw." or "5 Min." it may start the next sentence.
        is_noun = text.word(end + 1).tag in _NOUN_TAGS or after.startswith(" Ihr")
        is_led = reading.stop == "open" and is_noun
        return "" if is_led or not re.match(r"\s*(?!Euro)[A-ZÄÖÜ]", after) else None
    goes_on = _GOES_ON.match(passage.document.prose, passage.start + len(passage.text))
    if goes_on and reading.stop != "closing":
        return None
    return "" if passage.is_fragment else "."


RULE = Rule(
    id="abbreviation",
    name=Message("Abbreviation", "Abkürzung"),
    level="consider",
    en="Write this abbreviation in full, or explain it.",
    de="Schreiben Sie die Abkürzung aus. Oder erklären Sie die Abkürzung.",
    pattern=("Fahren Sie mit dem ÖPNV.", "Fahren Sie mit Bus und Bahn."),
    about_words=True,
    find=lambda sentence: _find(wording(sentence)),
    examples={
        "Es gibt [z.\u00a0B.] Brot, Obst [usw.]": "Es gibt zum Beispiel Brot, Obst und so weiter.",
        "[Evtl.] gilt [Abs.] 1 im [SGB].": "Vielleicht gilt Absatz 1 im Sozial-Gesetz-Buch.",
        "Die Dosis ist 15 [mg/kg].": "Die Dosis ist 15 Milligramm pro Kilogramm.",
        "Bei [evtl.] Fragen zahlen Sie [ggf.] [Fr.] 50.": None,
        "Kommen Sie in die [Hauptstr.] 5.": "Kommen Sie in die Hauptstraße 5.",
        "Wir öffnen [Mo.] bis [Fr.] für 1 [Std.]": "Wir öffnen Montag bis Freitag für 1 Stunde.",
        "Der Weg ist 5[km] lang.": "Der Weg ist 5 Kilometer lang.",
        "Das ist eine Regel des [SGB].": None,
        "Die [AOK] braucht ein [ärztl.] Attest aus einem [EU]-Land.": None,
    },
    traps=(
        "Das WC ist neben dem Zimmer von Dr. Berg.",
        "Das ist eine neue Art. So 5 Leute kennen Max.",
        "ACHTUNG: Das Amt ist NICHT offen.",
        "Wir leben in der EU. EU ist die Abkürzung für Europäische Union.",
        "Der Medizinische Dienst (MD) kommt. Der MD prüft.",
        "Anna M. Berg hat ein iPad und eine E-Mail von info@AOK.de.",
    ),
)
