"""More words than the limit."""

import re
from collections.abc import Iterator

from stage_lab.advice.parsed import Parsed
from stage_lab.advice.rule import Fault, Message, Rule
from stage_lab.documents.document import Range
from stage_lab.support.text.words import is_word

# What follows a colon with a capital is read as a sentence of its own.
_NEW_START = re.compile(r":\s+[\"„“»«]?[A-ZÄÖÜ]")


def _find(sentence: Parsed) -> Iterator[Fault]:
    limit = sentence.settings.max_words
    if len(sentence.words) <= limit or sentence.reading.is_fragment:
        return
    for words in _stretches(sentence):
        if len(words) > limit:
            message = Message(
                f"This sentence has {len(words)} words; keep to {limit} or fewer.",
                f"Der Satz hat {len(words)} Wörter. Schreiben Sie höchstens {limit} in einen Satz.",
            )
            start, end = words[0][0], words[-1][1]
            end = start + len(sentence.written[start:end].rstrip(".!?:"))
            yield Fault(((start, end),), message=message)


def _stretches(sentence: Parsed) -> list[list[Range]]:
    stretches: list[list[Range]] = [[]]
    for token, (start, end) in zip(sentence.reading.passage.tokens, sentence.tokens, strict=True):
        if is_word(token.spelling):
            stretches[-1].append((start, end))
        if _NEW_START.match(sentence.written, end - 1):
            stretches.append([])
    return stretches


RULE = Rule(
    id="long_sentence",
    name=Message("Long sentence", "Langer Satz"),
    level="consider",
    en="This sentence has many words; make several short ones of it.",
    de="Der Satz hat viele Wörter. Machen Sie daraus mehrere kurze Sätze.",
    pattern=(
        "Sie können den Antrag für das Wohngeld ab Montag bei uns im Rathaus abgeben.",
        "Sie können den Antrag ab Montag abgeben.\nKommen Sie dafür ins Rathaus.",
    ),
    find=_find,
    yields_to_splits=True,
    examples={"[Sie können den Antrag für das Wohngeld ab Montag bei uns im Amt abgeben].": None},
    traps=(
        "Sie können den Antrag – für das Wohn-Geld – ab Montag bei uns abgeben.",
        "Die Frau vom Amt sagt zu Anna: Sie können den Antrag ab Montag abgeben.",
    ),
)
