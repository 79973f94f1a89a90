"""Whether a sentence ends between two words, as far as their spelling tells.

All words come in the corpus's spelling.
"""

import re
from enum import IntEnum
from typing import NamedTuple

from stage_lab.german.abbreviations import with_stop
from stage_lab.german.lexicon import ADJECTIVE_ENDINGS, MONTH_NAMES
from stage_lab.german.lexicon import words as _words


class Gap(IntEnum):
    """What stands between two words."""

    SPACE = 0
    WRAP = 1  # The end of a line so long that an editor probably broke it.
    LINE = 2
    PARAGRAPH = 3
    LIST_END = 4
    BLANK_LINE = 5


class Verdict(NamedTuple):
    """A parse may overrule one that is not `sure`."""

    ends: bool
    sure: bool = True


def _declined(stems: str) -> frozenset[str]:
    return frozenset(stem + end for stem in stems.split() for end in ("", *ADJECTIVE_ENDINGS))


_COUNTED_NOUNS = MONTH_NAMES | _words(
    "Jan Feb Apr Aug Sep Sept Okt Nov Dez Stock Etage Klasse Geburtstag Jahrhundert Weltkrieg "
    "Advent Platz Preis Mal Tag Liga Hilfe Lebensjahr Jubiläum Auflage Obergeschoss OG Jh"
)
# A letter or a number after these names one of their kind: "Vitamin C", "Gleis 3".
_LABELLED = _words(
    "Vitamin Plan Gruppe Klasse Haus Gebäude Teil Typ Raum Zimmer Gleis Hepatitis Anlage Eingang "
    "Merkzeichen Buchstabe Buchstaben Stufe Zone Block Halle Linie Punkt Hartz Kapitel Blutgruppe"
)
_EMERGENCY_NUMBERS = _words("110 112 115 116 117 144")

# No sentence ends with one of these.
_LEADING = _declined("kein mein dein unser eur dies jed welch") | _words(
    "der die das den dem des eine einem einen einer eines seine seinem seinen seiner seines "
    "ihre ihrem ihren ihrer ihres am im vom zum zur beim ins ans in von für ohne gegen seit bis "
    "zwischen wegen und oder sondern als dass weil wenn ob"
)
# These lead a phrase too, but may also close a sentence: "Wir fangen an".
_PARTICLES = _words("ab an auf aus bei durch ein mit nach über um unter vor zu sein ihr")
# Within a sentence these are in lower case, so a capital shows that a new one starts.
_FUNCTION_WORDS = (
    _LEADING
    | _PARTICLES
    | _declined("all viel manch einig ander")
    | _words(
        "ich du er es wir man jemand niemand nichts etwas wer was wie wo wann warum wieso wen wem "
        "aber denn doch auch also so dann da dort hier jetzt nun heute gestern bald danach dabei "
        "dafür damit darum dazu deshalb deswegen trotzdem außerdem zuerst zuletzt später früher "
        "oft manchmal immer nie nicht nur noch schon vielleicht leider sonst bitte mehr obwohl "
        "ist sind war hat gibt kann können muss müssen soll will möchten brauchen"
    )
)
_POLITE = _declined("Ihr") | _words("Sie Ihnen")
_SUBJECTS = _words("ich du er sie es wir ihr man")
_POLITE_OBJECTS = _words("Ihnen Ihren Ihrem")

_OPEN_ABBREVIATIONS = with_stop("open")
_ABBREVIATIONS = with_stop("either")
_CLOSING_ABBREVIATIONS = with_stop("closing")
_BEFORE_NUMBERS = with_stop("number")
# No German word ends like "ärztl.", "techn." or "elektr.", or lacks a vowel like "mtl.".
_CUT_SHORT = re.compile(
    r".*(?:[bdfgkmnpstvwz]l|chl|[a-zäöü]{4}rl|chn|[bdfgkpt]r|olog)|[B-DF-HJ-NP-TV-XZ]?[b-df-hj-np-tv-xzß]{2,}"
)
_UNITS = _words("km kg cm mm ml qm mg ct kwh pdf lkw pkw kfz gmbh hm pst")
_WHOLE_WORD = re.compile(r".{6,}(?:e[nrlt]?|ung|ich|ig|eit|ion|aft)")
_FIRST_NAMES = _words("Max Jan")
_SALUTATION = re.compile(r"(Liebe[rs]?|Sehr geehrte[rs]?|Hallo|Guten (Tag|Morgen|Abend))\b")

_CLOSERS = "\"'“”‘’«»‹›)]"
# A footnote mark or an emoji may cling to the end.
_STOP = re.compile(
    rf"([.!?…])([{re.escape(_CLOSERS)}]*)"
    r"[*¹²³⁰-⁹\u2600-\u27bf\ufe0f\U0001f300-\U0001faff]*$"
)
_OPENING_MARK = re.compile(r"[„\"“‚‘«»‹›(\[]\w")
_CORE = re.compile(r"\w(?:.*\w)?")
_ORDINAL = re.compile(r"(?:\d{1,2}\.?[-–/]?)?\d{1,2}|\d{3}")
_SHORT_RANGE = re.compile(r"[A-Z][a-z](?:[a-z]{0,2}\.)?[-–/][A-Z][a-z]{1,3}")  # "Mo.–Fr. 8 Uhr"
_INITIALS = re.compile(r"(?:[^\W\d]{1,2}\.)*[^\W\d]|[IVX]{2,5}|.*(?:str|-Str|-Nr|\.-Ing)")


def core(word: str) -> str:
    """The word without the punctuation around it."""
    match = _CORE.search(word)
    return match[0] if match else ""


def continues_number(before: str, following: str) -> bool:
    """Whether "9." between these two words is an ordinal, and no list number or last word."""
    if core(following) in _COUNTED_NOUNS:
        return True
    return before.lower() in _LEADING and not _opens_sentence(following)


def sentence_end(words: list[str], gap: Gap, following: str) -> Verdict:
    """`words` are those of the sentence so far."""
    stop = _STOP.search(words[-1][-40:])
    if stop is None and len(words) > 1 and not words[-1].strip(_CLOSERS):
        stop = _STOP.search(words[-2][-40:] + words[-1])
    if stop is None:
        if gap == Gap.SPACE:
            return Verdict(False)
        ends = _ends_at_layout(words, gap, following)
        return Verdict(ends, sure=not _is_doubtful_break(words[-1], gap, following, ends))
    if gap == Gap.BLANK_LINE:
        return Verdict(True)
    if gap == Gap.SPACE and (following[0] in ",;:.!?…)]" or not following.strip(_CLOSERS)):
        return Verdict(False)
    if stop[1] == "." and not stop[2] and (verdict := _after_short_form(words, gap, following)):
        return verdict
    if _is_lower_case(following):
        # After a quotation comes its speaker: „Kommst du?“ fragt Ali.
        is_whole = stop[1] == "." and _WHOLE_WORD.fullmatch(core(words[-1][-40:]))
        return Verdict(not stop[2] and (gap > Gap.WRAP or bool(is_whole)))
    is_title = stop[1] != "." and stop[2] and _is_quoted_within(words)
    if is_title and gap <= Gap.WRAP and not _opens_sentence(following):
        return Verdict(False, sure=False)
    return Verdict(True)


def has_stop(word: str) -> bool:
    return _STOP.search(word[-40:]) is not None


def _is_quoted_within(words: list[str]) -> bool:
    """Whether the last quotation or bracket opened in mid-sentence, and not as direct speech."""
    for index in range(len(words) - 1, max(0, len(words) - 20), -1):
        if _OPENING_MARK.match(words[index]):
            return words[index - 1][-1] not in ":,"
    return False


def _is_doubtful_break(last: str, gap: Gap, following: str, ends: bool) -> bool:
    """Whether only the verbs can tell, as in "Anna kauft / Brot" or "Wir lachen / Tom singt"."""
    if gap > Gap.PARAGRAPH or not last[-1].isalnum():
        return False
    if ends:
        return not _opens_sentence(following) or core(following) in _POLITE
    may_start = not _is_lower_case(following) or following in _SUBJECTS
    return may_start and following[0].isalnum() and not is_leading(last)


def _after_short_form(words: list[str], gap: Gap, following: str) -> Verdict | None:
    """None unless the full stop may belong to an abbreviation or an ordinal."""
    last = core(words[-1][-40:])
    before = words[-2] if len(words) > 1 else ""
    # "z. B." is written with or without the blank.
    spelled_out = (core(before) + "." + last).lower() if before.endswith(".") else ""
    forms = {last.lower(), spelled_out}
    opens, starts_number = _opens_sentence(following), following[0].isdigit()
    if forms & _OPEN_ABBREVIATIONS:
        return Verdict(gap > Gap.WRAP and opens and core(following) not in _POLITE)
    if starts_number and gap == Gap.SPACE and _SHORT_RANGE.fullmatch(last):
        return Verdict(False)
    if _ORDINAL.fullmatch(last):
        return _after_number(words, gap, following)
    if last in _FIRST_NAMES and not starts_number and not before[:1].isdigit():
        return None
    is_closing = bool(forms & _CLOSING_ABBREVIATIONS)
    is_initial = bool(_INITIALS.fullmatch(last))
    is_cut_short = _CUT_SHORT.fullmatch(last) and last.lower() not in _UNITS
    is_listed = last.lower() in _ABBREVIATIONS or (
        starts_number and last.lower() in _BEFORE_NUMBERS
    )
    if not (is_closing or is_initial or is_cut_short or is_listed):
        return None
    if _is_lower_case(following) or (len(core(following)) == 1 and following.endswith(".")):
        return Verdict(False)
    if opens:
        return Verdict(True, sure=core(following) not in _POLITE)
    is_label = is_initial and last.isupper() and (before in _LABELLED or before[-2:].isupper())
    is_new_line = gap > Gap.WRAP and core(following)[:1].isupper()
    # Before a noun, "ärztl." is its adjective.
    is_adjective = bool(is_cut_short) and last.islower()
    return Verdict(is_closing or is_label or (is_new_line and not is_adjective), sure=False)


def _after_number(words: list[str], gap: Gap, following: str) -> Verdict:
    number = core(words[-1])
    before = words[-2].lower() if len(words) > 1 else ""
    if not before or _is_lower_case(following):
        return Verdict(False)
    if (number in _EMERGENCY_NUMBERS and len(words) > 2) or words[-2] in _LABELLED:
        return Verdict(True, sure=core(following) not in _COUNTED_NOUNS)
    if core(following) in _COUNTED_NOUNS:
        return Verdict(False, sure=core(following) in MONTH_NAMES)
    if _opens_sentence(following):
        return Verdict(True)
    if before in _LEADING:
        return Verdict(False, sure=False)
    if words[-2][:1].isupper() and len(words) > 2:  # "in Zimmer 12", "um 9 Uhr 30"
        return Verdict(True, sure=number not in ("1", "2", "3"))
    # Titles and ranks go without an article, and so does a phrase that has only just begun.
    is_ordinal = number in ("1", "2", "3") or (before in _PARTICLES and len(words) == 2)
    return Verdict(gap > Gap.WRAP or not is_ordinal, sure=False)


def _ends_at_layout(words: list[str], gap: Gap, following: str) -> bool:
    """At the end of a line with no full stop: a heading, or a sentence that goes on."""
    last = words[-1]
    if last.endswith(":"):
        return True
    if last.endswith(",") and len(words) < 8 and _SALUTATION.match(" ".join(words)):
        return gap > Gap.LINE or not _is_lower_case(following) or core(last)[:1].isupper()
    if gap == Gap.BLANK_LINE:
        return not (_is_lower_case(following) and (last.endswith(",") or last in _LEADING))
    # Word gives each paragraph a capital, so after a comma that says nothing.
    if last[-1] in ",;-·–—(/&" or _is_lower_case(following) or following[0] in "(,.":
        return False
    if is_leading(last):
        return last.lower() in ("das", "die", "der") and _opens_sentence(following)
    if _opens_sentence(following) and core(following) not in _POLITE:
        return True
    # A noun, a name or a number follows, and its capital tells nothing.
    if gap == Gap.PARAGRAPH and last.islower() and core(following) in _POLITE_OBJECTS:
        return False
    if gap >= Gap.PARAGRAPH:
        return last not in _PARTICLES or core(following) in ("Sie", "Ihr")
    return gap == Gap.LINE and not (last.isalpha() and last.islower())


def is_leading(word: str) -> bool:
    return word.lower() in _LEADING or word == "Ein"


def _opens_sentence(word: str) -> bool:
    word = core(word)
    return word in _POLITE or (word.istitle() and word.lower() in _FUNCTION_WORDS)


def _is_lower_case(word: str) -> bool:
    """Names such as iPhone and web addresses are in lower case even where a sentence starts."""
    word = core(word)
    return word[:1].islower() and not word[1:2].isupper() and not re.search("[.@/]\\w{2}", word)
