"""A quantity: a number or a range of numbers, and its unit if that is not a plain word."""

import re

from stage_lab.german.abbreviations import Abbreviation, read_as

_ATOM = "zwei|drei|vier|fünf|sechs?|sieb(?:en)?|acht|neun|zehn|elf|zwölf|zwanzig|hundert|tausend"
NUMBER_WORD = rf"(?i:(?:ein(?:und)?)?(?:{_ATOM})(?:{_ATOM}|(?:z|ß|ss)ig|und|eins?)*)"
_FIGURE = r"\d++(?:[.,:/]\d++| \d{3}\b)*+|[¼½¾⅓⅔]"
_NUMBER = (
    rf"(?:{_FIGURE}|(?:{NUMBER_WORD}(?:mal|einhalb)?|[IVX]+|null|(?:andert|einein)halb|halbe[mnrs]?)\b"
    # Elsewhere this is the article.
    r"|[Ee]in(?:mal|e[mnr]?|s)?(?=-? (?:bis|oder|und|zwei|hundert|tausend|[Kk]omma)\b|, ))"
)
_ROUGHLY = "zu|etwa|maximal|höchstens"
_LINK = rf"-? (?:bis|oder|und|von|[Kk]omma) (?:(?:{_ROUGHLY}) )?| ?[-–] ?|(?<=[a-z]), | "

_SIGNS = {"%": "Prozent", "‰": "Promille", "€": "Euro", "$": "Dollar", "£": "Pfund"}
_SIGNS |= {"°C": "Grad Celsius", "°": "Grad"}
_UNITS = read_as("unit") | {s: Abbreviation(s, "", "unit", f, "sure") for s, f in _SIGNS.items()}
_UNIT = "|".join(
    re.sub("(?<=.)(?=[CEH])", " ?", re.escape(unit))  # "° C", "I. E." and "mm Hg"
    for unit in sorted(_UNITS, key=len, reverse=True)
)
_PER = re.compile("Jahr|Monat|Woche|Tag|Nacht|Stunde|Minute|Person|Kind|Stück|Liter|Kilo")
QUANTITY = re.compile(
    rf"(?<!\w)(?P<amount>{_NUMBER}(?:(?:{_LINK}){_NUMBER})*+)"
    r"(?:(?:[,.][-–]+|\.)? ?(?P<scale>Milli(?:on|arde)(?:e?n)? )?"
    rf"(?P<unit>(?:(?:Mio|Mrd|Tsd)\.? )?(?:{_UNIT}|[A-ZÄÖÜ]\w+(?=/(?:{_PER.pattern})\b))(?!\w)"
    # A stop before a small letter is the unit's own.
    rf"(?: ?/ ?(?:\d+ ?)?(?:(?:{_UNIT})(?!\w)|\w+))*+(?:\.(?= [a-zäöü]))?))?"
)


def is_abbreviated(unit: str) -> bool:
    """Rather than made of signs and whole words."""
    parts = [*re.split("[/ ]", unit), unit.replace(" ", "")]
    return any(p in read_as("unit") or p.removesuffix(".") in read_as("unit") for p in parts)


def unit_in_full(quantity: re.Match[str]) -> tuple[str, bool]:
    """All of the unit in words, or nothing; and whether it has one reading and no ending."""
    first, *rates = (part.strip() for part in quantity["unit"].split("/"))
    is_one = quantity["amount"] == "1" and not quantity["scale"]
    words = [_in_full(part, is_one) for part in re.split("(?<!°) ", first)]
    per = [_in_full(rate, is_one=True) for rate in rates]
    is_doubtful = re.search("/|[¼½¾⅓⅔]|halb", quantity["amount"]) and "/" in _row(first).full
    is_joined = quantity.string.startswith("-", quantity.end())  # "5%-Hürde"
    if is_doubtful or is_joined or not all(words) or not all(map(_is_rate, rates, per)):
        return "", False
    return " pro ".join([" ".join(words), *per]), not rates and _row(first).grade == "sure"


def _row(unit: str) -> Abbreviation:
    """A whole word stands for itself."""
    unit = unit.replace(" ", "")
    whole = Abbreviation(unit, "", "unit", unit if len(unit) > 2 else "", "")
    return _UNITS.get(unit) or _UNITS.get(unit.removesuffix("."), whole)


def _in_full(unit: str, is_one: bool) -> str:
    return _row(unit).full.split("/")[0 if is_one else -1]


def _is_rate(short: str, full: str) -> bool:
    return bool(full and (is_abbreviated(short) or _PER.fullmatch(full)) and short[0].isalpha())
