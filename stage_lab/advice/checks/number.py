"""Number words, Roman numerals, per cent, and figures that are large or have decimals."""

import re
from collections.abc import Iterator

from text_to_num import text2num

from stage_lab.advice.rule import Fault, Message, Rule
from stage_lab.advice.vocabulary.quantities import NUMBER_WORD
from stage_lab.advice.vocabulary.word_list import look_up
from stage_lab.advice.vocabulary.wording import Wording, wording

_NUMBER_WORD = re.compile(rf"\b({NUMBER_WORD}|[Ee]in(?:e[mnr]?|s)?)(mal)?\b")
_RANGE = re.compile(r"\d\d?(?:-mal|-)? (?:bis|oder|von) \d\d?(?:-mal)?")
_VAGUE = re.compile(r"\b(?:paar|(?:viel|wenig|mehrer|einig|etlich|manch)e?[nr]?) \Z", re.I)
_CLOCK = re.compile(r"\b(?:halb|viertel|Viertel (?:vor|nach)) \Z")
_FRACTION = re.compile(r"(?<![\d/.])(?:1/[2-8]|2/3|3/4)(?= [^\W\d])|[¼½¾⅓⅔]")
_ROMAN = re.compile(r"(?<![\w/.-])(?=[IVX]|[MDCL]{2}\w\w)(M*C?[MD]?C*X?[CL]?X*I?[XV]?I*)(?![\w/])")
_ROMAN_VALUES = {"I": 1, "V": 5, "X": 10, "L": 50, "C": 100, "D": 500, "M": 1000}
_NUMBERED = re.compile(
    r"\b(?:SGB|ALG|Teil|Band|Buch|Kapitel|Abschnitt|Anlage|Artikel|Hartz|"
    r"\w*(?:[Ss]tufe|[Kk]lasse|[Gg]rad|[Gg]eld|[Gg]ruppe|buch)) \Z"
)
_FIGURE = re.compile(
    r"(?<![\w.,:/+-])(?P<whole>[1-9]\d{0,2}(?:\.\d{3})+|[1-9]\d{0,2}(?: \d{3})+|\d+)"
    r"(?P<decimals>,\d+)?(?![.,:/]?\d|\w)"
    r"(?P<unit> ?%| (?:Prozent|Milli(?:on|arde)(?:e?n)?|Mio|Mrd)\b)?"
)
_MONEY = re.compile(r" ?(?:€|Euro|EUR|Cent|Franken)")
# Nobody may round a dose, a blood value or a fever.
_MEASURE = re.compile(
    r"(?: ?(?:bis|[-–]) ?[\d.,]+)? ?(?:[mµμ]?g\b|ml\b|mmol|I\.? ?E\b|°|Grad|Gramm|"
    "Mi(?:lli|kro)(?:gramm|liter)|Tablette|Kapsel|Tropfen|Einheit)"
)
_CODE = re.compile(r"(?:\d|[Nn]ummer|Nr\.|Tel\w*\.?|Fax|Postfach|zeichen|zahl|PLZ)[:)]?[ /-]*\Z")
_LARGE = 10_000

_ROMAN_NUMERAL = Message(
    "Many readers do not know Roman numerals; write ordinary digits.",
    "Viele Menschen kennen römische Zahlen nicht. Schreiben Sie normale Ziffern.",
)
_PER_CENT = Message(
    'Per cent is hard to picture; write "viele", "wenige" or "die Hälfte".',
    "Prozent kann man sich schwer vorstellen. Schreiben Sie: viele, wenige oder die Hälfte.",
)
_HARD_FIGURE = Message(
    'This figure is hard to picture; round it, or write "viele" or "wenige".',
    "Die Zahl kann man sich schwer vorstellen. Runden Sie. Oder schreiben Sie: viele, wenige.",
)
_EXACT_FIGURE = Message(
    "This figure is hard to picture; explain it with an example.",
    "Die Zahl kann man sich schwer vorstellen. Erklären Sie die Zahl mit einem Beispiel.",
)
_IN_WORDS = Message(
    'Many readers do not know fractions; write "eine halbe" or "ein Viertel".',
    "Viele Menschen kennen Brüche nicht. Schreiben Sie: eine halbe oder ein Viertel.",
)
_HARD_AMOUNT = Message(
    "This amount is hard to read; round it, unless it must be exact.",
    "Der Betrag ist schwer zu lesen. Muss er nicht genau sein? Dann runden Sie.",
)


def _find(text: Wording) -> list[Fault]:
    faults = [*filter(None, (_number_words(text, quantity) for quantity in text.quantities))]
    for fraction in _FRACTION.finditer(text.text):
        faults.append(Fault((text.range(*fraction.span()),), message=_IN_WORDS))
    return sorted([*faults, *_roman_numerals(text), *_figures(text)], key=lambda f: f.ranges)


def _number_words(text: Wording, quantity: re.Match[str]) -> Fault | None:
    """All of an amount becomes digits, or none of it."""
    (start, end), amount = quantity.span("amount"), quantity["amount"]
    words = list(_NUMBER_WORD.finditer(text.text, start, end))
    largest = max((_value(word) for word in words if word[2] or _counts(text, word)), default=0)
    if largest < 2 or text.is_joined(start, end):
        return None
    marks, before, after = (text.range(start, end),), text.before(start), text.after(end)
    if largest >= 100 and _VAGUE.search(before):
        return Fault(marks, level="note", message=_HARD_FIGURE)
    if largest >= _LARGE or after.startswith((" Million", " Milliarde", " Mio", " Mrd")):
        return Fault(marks, message=_HARD_FIGURE)
    if after.startswith((" Prozent", " %")):
        return Fault(marks, message=_PER_CENT)
    digits = _NUMBER_WORD.sub(lambda word: f"{_value(word)}{'-mal' if word[2] else ''}", amount)
    if not amount.isalpha():  # "Zwei bis dreihundert" starts at 200, and is no such range.
        as_range = digits.replace(" und ", " bis ") if before.endswith("wischen ") else digits
        return Fault(marks, digits if _RANGE.fullmatch(as_range) else None)
    if amount.lower().startswith(("hundert", "tausend")) and not _MONEY.match(after):
        return Fault(marks)  # These often just mean many.
    # With a capital, after an article or in a heading it may be a title, and after a digit it may
    # run into that.
    is_count = words[0][2] or (text.word(end + 1).tag == "NN" and not text.has_article(start))
    is_doubtful = text.sentence.reading.is_fragment or re.search(r"\d\W*\Z", before)
    is_plain = amount.islower() and largest < 100 and text.is_whole(quantity)
    return Fault(marks, digits, sure=bool(is_count) and is_plain and not is_doubtful)


def _value(word: re.Match[str]) -> int:
    """0 for a word such as "Sieb", which only looks like a number."""
    try:
        return text2num(re.sub("^ein(e[mnr]?)?$", "eins", word[1].lower()), "de")
    except ValueError:
        return 0


def _counts(text: Wording, match: re.Match[str]) -> bool:
    """Not in a name such as "die Heiligen Drei Könige", nor the verb in "Mehl sieben"."""
    before, word = text.before(match.start()), match[0]
    if _CLOCK.search(before):
        return False
    if word[0].isupper() and not (text.opens_sentence(match.start()) or before.endswith(": ")):
        return False
    if word.lower() in ("acht", "sieben"):
        following = text.word(match.end() + 1)
        return following.tag in ("NN", "NE", "ADJA") or following.text in ("bis", "von", "oder")
    return True


def _roman_numerals(text: Wording) -> Iterator[Fault]:
    for match in _ROMAN.finditer(text.text):
        numeral, before, after = match[0], text.before(match.start()), text.after(match.end())
        is_numbered = bool(_NUMBERED.search(before))
        is_ruler = after.startswith(".") and text.word(max(0, match.start() - 2)).tag == "NE"
        if not numeral or numeral.strip("X") == "L" or text.is_joined(*match.span()):
            continue
        # A single letter also names a form or a group: "Anlage V".
        is_letter = before.endswith(("Anlage ", "ruppe "))
        if len(numeral) > 1 or (is_numbered and not is_letter) or (is_ruler and numeral == "I"):
            # "Ludwig XIV." would need "der", "den" or "dem".
            is_ordinal = after.startswith(". ") and re.search(r"\b(?:im|de[mnrs]|zum) \Z", before)
            fix = str(_roman_value(numeral)) if is_numbered or is_ordinal else None
            yield Fault((text.range(*match.span()),), fix, message=_ROMAN_NUMERAL)


def _roman_value(numeral: str) -> int:
    values = [_ROMAN_VALUES[letter] for letter in numeral]
    return sum(-a if a < b else a for a, b in zip(values, [*values[1:], 0], strict=True))


def _figures(text: Wording) -> Iterator[Fault]:
    for match in _FIGURE.finditer(text.text):
        unit, digits = match["unit"] or "", re.sub(r"\D", "", match["whole"])
        before, after = text.before(match.start()), text.after(match.end())
        # The sign is `special_character`'s.
        end = match.start("unit") if "%" in unit else match.end()
        marks = (text.range(match.start(), end),)
        is_large = len(digits) >= len(str(_LARGE))
        if _MEASURE.match(after):
            continue
        if "%" in unit or "Prozent" in unit:
            yield Fault(marks, message=_EXACT_FIGURE if match["decimals"] else _PER_CENT)
        elif _MONEY.match(after) and not unit:
            if is_large or (match["decimals"] or "").strip(",0"):
                yield Fault(marks, level="note", message=_HARD_AMOUNT)
        elif unit or match["decimals"] or (is_large and _is_quantity(match[0], before, after)):
            yield Fault(marks, message=_HARD_FIGURE if unit or is_large else _EXACT_FIGURE)


def _is_quantity(figure: str, before: str, after: str) -> bool:
    """And no postcode, phone number or file number. A noun in the plural tells them apart."""
    if _CODE.search(before) or figure.startswith("0"):
        return False
    following = re.match(r" (\w+)", after)
    kinds = look_up(following[1]).kinds if following and following[1].istitle() else ""
    return "." in figure or ("p" in kinds and "E" not in kinds)


RULE = Rule(
    id="number",
    name=Message("Number", "Zahl"),
    level="consider",
    en="Digits are easier to read than a number word.",
    de="Ziffern sind leichter zu lesen als ein Zahl-Wort.",
    pattern=("14.795 Menschen haben gewählt.", "Viele Menschen haben gewählt."),
    about_words=True,
    find=lambda sentence: _find(wording(sentence)),
    examples={
        "Sie haben [vierzehn] Tage Zeit.": "Sie haben 14 Tage Zeit.",
        "Der Bus fährt [zweimal] am Tag.": "Der Bus fährt 2-mal am Tag.",
        "Nehmen Sie [ein bis zwei] Tabletten.": "Nehmen Sie 1 bis 2 Tabletten.",
        "Kinder bekommen [1/2] Tablette.": None,
        "Sie sind in Steuerklasse [IV].": "Sie sind in Steuerklasse 4.",
        "Ludwig [XIV]. war König.": None,
        "Es kamen [14.795] Menschen, also [14 Prozent].": None,
        "Der Weg ist [2,5] Kilometer lang.": None,
        "Es kamen ein paar [hundert] Gäste.": None,
    },
    traps=(
        "Wir öffnen am 12.03.2025 von 8.30 bis 12:00 Uhr.",
        "Rufen Sie an: 0800 123 456 oder 116 117.",
        "Das Amt ist in der Goethestraße 12, 45127 Essen.",
        "Nehmen Sie morgens 0,25 Milligramm.",
        "Füllen Sie die Anlage V aus.",
        "Eine Frau muss das Mehl sieben.",
        "Das dürfen Sie nicht außer Acht lassen.",
        "Wir feiern die Heiligen Drei Könige.",
    ),
)
