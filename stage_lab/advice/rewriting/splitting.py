"""Where a construction may rewrite: the whole sentence, or one side of a colon."""

import re

from stage_lab.advice.parsed import Parsed, has_any
from stage_lab.advice.rule import Construction, Found
from stage_lab.documents.document import Range
from stage_lab.german.lexicon import NEGATIONS, SUBJUNCTIVES
from stage_lab.german.surface import Words

LONGEST = 30
"""In words and marks. The parse of a longer sentence is too seldom right."""
# What these announce holds piece by piece. After "Das ist verboten:" it holds only as a whole.
_ANNOUNCING = re.compile(
    "(ge)?(sag|ruf|rief|antwort|erzähl|erklär|schr(ei|ie)b|heiß|bedeut|beacht)e?(s?t)?(e|e?n)?"
    "|spr[eia]cht?(en)?|wichtig|achtung|hinweis|tipp"
)
_THEY = re.compile(r"\b(?:sie|ihnen|ihr(?:e[mnrs]?)?)\b")
_READER = re.compile(r"(?:Sie \w*(?:n|sind)|Ihnen|Ihr(?:e[mnrs]?)?)\b")
_SAME_LINE = re.compile(r" +\S")


def split(sentence: Parsed, rule: Construction, found: Found) -> tuple[str, Range] | None:
    """The new sentences, a line each, and the stretch that they replace."""
    if lines := _lines(sentence, rule):
        return _joined(sentence, lines, 0, len(sentence.written))
    side = _side(sentence, found)
    if not side or not (lines := _lines(sentence.part(side), rule)):
        return None
    if side[-1] != sentence.words[-1]:  # The colon follows, and must keep the word before it.
        lines[-1] = lines[-1].removesuffix(".")
        if rule.level != "split" or not lines[-1].endswith(sentence.spell(side[-1])):
            return None
    return _joined(sentence, lines, sentence.places[side[0].i][0], sentence.places[side[-1].i][1])


def _joined(sentence: Parsed, lines: list[str], start: int, end: int) -> tuple[str, Range]:
    """What follows on the line of a list's last item would become part of that item."""
    reading = sentence.reading
    goes_on = lines[-1][0] == "•" and _SAME_LINE.match(reading.document.prose, reading.start + end)
    return "\n".join(lines) + ("\n" if goes_on else ""), (start, end)


def _side(sentence: Parsed, found: Found) -> Words:
    """The words between colons that hold all that was found, if they stand on their own."""
    shape, places = sentence.shape, [head.i for head in found]
    if ":" not in shape or None in sentence.spellings:
        return []
    start = shape.rfind(":", 0, min(places)) + 1
    end = f"{shape}:".index(":", min(places))
    if end < max(places):
        return []
    lead, side = sentence.words[:start], sentence.words[start:end]
    is_announced = any(_ANNOUNCING.fullmatch(word.text.lower()) for word in lead)
    is_open = is_announced and not has_any(lead, NEGATIONS) and "S" not in shape[:start]
    return side if not lead or (is_open and lead[-1].token != side[0].token) else []


def _lines(sentence: Parsed, rule: Construction) -> list[str] | None:
    """None for a question, a quotation, a lead-in or the subjunctive, whose reach a cut changes."""
    words = sentence.words
    is_free = (
        len(words) <= LONGEST
        and not re.search("[.-]|[,:]$|^[^:]*:[^:]*$", sentence.shape_of(sentence.body))
        and not re.search(r"[?\"„“”»«‚‘…/\[\]]", sentence.written)
        and not has_any(words, SUBJUNCTIVES)
        and not any("Mood=Sub" in w.morph and not re.search("te(n|st)?$", w.text) for w in words)
        and not words[0].text.islower()
        and None not in sentence.spellings
    )
    lines = rule.rewrite(sentence) if is_free else None
    return None if lines and _turns_to_reader(sentence, lines) else lines


def _turns_to_reader(sentence: Parsed, lines: list[str]) -> bool:
    """With a capital, the "sie" of "Wenn sie krank sind" would address the reader."""
    has_new_capital = len(_THEY.findall(" ".join(lines))) < len(_THEY.findall(sentence.written))
    return has_new_capital and any(map(_READER.match, lines))
