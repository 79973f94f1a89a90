"""A sign in the place of a word."""

import re

from stage_lab.advice.rule import Fault, Message, Rule
from stage_lab.advice.vocabulary.quantities import is_abbreviated, unit_in_full
from stage_lab.advice.vocabulary.wording import Wording, capitalised, wording

_SIGN = re.compile(r"§+|°C\b|[%‰&;/€$£+=<>≤≥±×~#→…]|\.\.\.")
_GENDER_ENDING = re.compile(r"-?(?:[iI]nnen|in|e|er|en|r|n)\b")
_SEMICOLON = Message(
    "A semicolon is hard to read; make two sentences.",
    "Ein Strich-Punkt ist schwer zu lesen. Machen Sie 2 Sätze daraus.",
)


def _find(text: Wording) -> list[Fault]:
    units = [quantity for quantity in text.quantities if quantity["unit"]]
    faults = [_unit(text, quantity) for quantity in units if not is_abbreviated(quantity["unit"])]
    for sign in _SIGN.finditer(text.text):
        before, after = text.before(sign.start()), text.after(sign.end())
        if sign.start() not in text.in_units and not _is_part_of_a_code(sign[0], before, after):
            faults.append(_fault(text, sign))
    return sorted(faults, key=lambda fault: fault.ranges)


def _unit(text: Wording, quantity: re.Match[str]) -> Fault:
    span, (full, sure) = quantity.span("unit"), unit_in_full(quantity)
    fix = text.padded(*span, full) if full else None
    return Fault((text.range(*span),), fix, sure=sure and text.is_whole(quantity))


def _fault(text: Wording, sign: re.Match[str]) -> Fault:
    marks, after = (text.range(*sign.span()),), text.after(sign.end())
    if sign[0] == ";":
        return _semicolon(text, sign)
    if sign[0] in ("…", "...") or (sign[0] == "/" and _GENDER_ENDING.match(after)):
        return Fault(marks, level="note")
    word = _word_for(sign[0], text.before(sign.start()), after)
    sure = word == "Paragraf" and not text.has_article(sign.start())
    return Fault(marks, word and text.padded(*sign.span(), word), sure=sure)


def _is_part_of_a_code(sign: str, before: str, after: str) -> bool:
    """Of a phone number, a file number, a date, a fraction or a smiley."""
    if sign == "/":
        is_between_digits = re.search(r"\d\)? ?\Z", before) and re.match(r" ?\d", after)
        return bool(is_between_digits or before[-1:].isdigit() or after[:1].isdigit())
    if sign == "+":
        return bool(re.match(r" ?\d\d[ \d(/-]{6}", after))
    return sign == ";" and bool(re.match(r"-?\)", after))


def _word_for(sign: str, before: str, after: str) -> str | None:
    if sign in ("§", "§§") and re.match(r" ?\d", after):
        is_declined = sign == "§" and re.search(r"\b(?:des|de[mn]|im|vom|zum) \Z", before, re.I)
        return "Paragrafen" if sign == "§§" or is_declined else "Paragraf"
    is_between_words = re.search(r"[^\W\d]{2}-? ?\Z", before) and re.match(r" ?[^\W\d]{2}", after)
    return "und" if sign == "&" and is_between_words else None


def _semicolon(text: Wording, sign: re.Match[str]) -> Fault:
    """A full stop can take its place between two main clauses."""
    sentence, marks = text.sentence, (text.range(*sign.span()),)
    at = text.word(sign.start()).i
    following = re.match(r" +[^\W\d_]+", text.after(sign.end()))
    left, right = sentence.shape[:at], sentence.shape[at + 1 :]
    are_clauses = re.match("[^,-]*V[^(-]*$", left) and re.match("[^,:SK()-]{1,6}V[^.,]", right)
    if at < 0 or not following or not are_clauses:
        return Fault(marks, message=_SEMICOLON)
    start, end = text.range(sign.end(), sign.end() + following.end())
    word = sentence.written[start:end].lstrip()
    new = word if any(map(str.isupper, word)) else capitalised(word)
    # After a colon or among commas it may part the items of a list.
    sure = not re.search("[:;,]", text.text.replace(";", "", 1)) and text.text[-1] == "."
    return Fault(marks, f".\n{new}", (marks[0][0], end), message=_SEMICOLON, sure=sure)


RULE = Rule(
    id="special_character",
    name=Message("Special character", "Sonderzeichen"),
    level="consider",
    en="Many readers do not know this sign; write a word for it.",
    de="Viele Menschen kennen dieses Zeichen nicht. Schreiben Sie dafür ein Wort.",
    pattern=("Bringen Sie Pass/Ausweis mit.", "Bringen Sie den Pass oder den Ausweis mit."),
    about_words=True,
    find=lambda sentence: _find(wording(sentence)),
    examples={
        "Das steht in [§]\u00a060.": "Das steht in Paragraf\u00a060.",
        "Sie zahlen 20[€] für Kaffee [&] Kuchen.": "Sie zahlen 20 Euro für Kaffee und Kuchen.",
        "Das kostet 9 [Euro/Monat].": "Das kostet 9 Euro pro Monat.",
        "Das Amt ist zu[;] wir sind im Urlaub.": "Das Amt ist zu.\nWir sind im Urlaub.",
        "Das Amt ist zu[;] iPads gibt es morgen.": "Das Amt ist zu.\niPads gibt es morgen.",
        "Bringen Sie Pass[/]Ausweis mit.": None,
        "Es gilt die 5[%]-Hürde.": None,
    },
    traps=(
        "Rufen Sie an: +49 30 123456 oder 030/123456.",
        "Mehr steht auf https://example.org/hilfe?a=1&b=2.",
        "Anna kauft bei H&M ein.",
        "Wir fahren mit Park & Ride.",
    ),
)
