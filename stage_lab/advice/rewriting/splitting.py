"""When a construction may rewrite a sentence."""

import re

from stage_lab.advice.parsed import Parsed, has_any
from stage_lab.advice.rule import Construction
from stage_lab.german.lexicon import SUBJUNCTIVES

LONGEST = 30
"""In words and marks. The parse of a longer sentence is too seldom right."""
_THEY = re.compile(r"\b(?:sie|ihnen|ihr(?:e[mnrs]?)?)\b")
_READER = re.compile(r"(?:Sie \w*(?:n|sind)|Ihnen|Ihr(?:e[mnrs]?)?)\b")
_SAME_LINE = re.compile(r" +\S")


def split(sentence: Parsed, rule: Construction) -> str | None:
    """The new sentences, a line each. They replace the whole sentence."""
    lines = rule.rewrite(sentence) if _can_be_cut(sentence) else None
    if not lines or _turns_to_reader(sentence, lines):
        return None
    # What follows on the line of a list's last item would become part of that item.
    prose, end = sentence.reading.document.prose, sentence.reading.start + len(sentence.written)
    goes_on = lines[-1][0] == "•" and _SAME_LINE.match(prose, end)
    return "\n".join(lines) + ("\n" if goes_on else "")


def _can_be_cut(sentence: Parsed) -> bool:
    """A cut would change the reach of a question, a quotation, a colon or the subjunctive."""
    words = sentence.words
    return (
        len(words) <= LONGEST
        and not re.search("[.:-]|,$", sentence.shape_of(sentence.body))
        and not re.search(r"[?\"„“”»«‚‘…/\[\]]", sentence.written)
        and not has_any(words, SUBJUNCTIVES)
        and not any("Mood=Sub" in w.morph and not re.search("te(n|st)?$", w.text) for w in words)
        and not words[0].text.islower()
        and None not in sentence.spellings
    )


def _turns_to_reader(sentence: Parsed, lines: list[str]) -> bool:
    """With a capital, the "sie" of "Wenn sie krank sind" would address the reader."""
    has_new_capital = len(_THEY.findall(" ".join(lines))) < len(_THEY.findall(sentence.written))
    return has_new_capital and any(map(_READER.match, lines))
