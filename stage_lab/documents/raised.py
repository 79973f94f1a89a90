"""Raised characters: the mark of a note is no part of its sentence, but the 2 of m² is."""

import re
from unicodedata import normalize

_ONE_MARK = r"(?:\d{1,3}[a-f]?|[*†‡]{1,3}|[ivx]{1,7}|[a-f])"
_MARKS = re.compile(rf"[(\[]?(?:{_ONE_MARK}(?:[,;–-] ?{_ONE_MARK})*+)?[)\],]?")
_UNIT = re.compile(r"(?<![^\W\d])(?:[kdcmµ]?m|s)$")
_HOUR_OR_PRICE = re.compile(r"(?<![\d.,])\d{1,3}[.,]?$")
_MINUTES_OR_CENTS = ("00", "15", "30", "45", "50", "90", "95", "99")
_TEN = re.compile(r"(?<![\d.,])10$")
_WITHIN_SENTENCE = re.compile(r"[^.!?\s][ \u00a0]$")
_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_RAISED_DIGITS = str.maketrans("0123456789", _DIGITS)


def is_note_mark(raised: str, before: str) -> bool:
    """`before` is the end of the text that the `raised` characters follow."""
    raised = raised.strip()
    if not raised or not _MARKS.fullmatch(raised):
        return False
    is_exponent = raised in ("2", "3") and _UNIT.search(before)
    # "9³⁰ Uhr", "12⁵⁰ €" and "10⁶ Keime"
    is_figure = raised in _MINUTES_OR_CENTS and _HOUR_OR_PRICE.search(before)
    is_power = len(raised) == 1 and raised.isdigit() and _TEN.search(before)
    # After a blank it may start a fraction, and there it runs into no word.
    return not (is_exponent or is_figure or is_power or _WITHIN_SENTENCE.search(before))


def raised_text(raised: str, before: str, following: str = "") -> str:
    """As long as `raised`, or else a mark's blanks alone. Digits stay raised, apart from others.

    Word parts its runs anywhere, so a raised number may start `before` or go on in `following`.
    """
    start = before.rstrip(_DIGITS)
    whole = normalize("NFKC", before[len(start) :]) + raised + following
    if is_note_mark(raised, before) and (not whole.isdigit() or is_note_mark(whole, start)):
        return " " * (raised != raised.strip())
    return raised.translate(_RAISED_DIGITS)
