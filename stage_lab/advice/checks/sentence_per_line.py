"""A sentence that starts on the line where another ends."""

import re
from collections.abc import Iterator

from stage_lab.advice.parsed import Parsed
from stage_lab.advice.rule import Fault, Message, Rule

# The end of a sentence, and not the "1." or "a." of a list.
_END_BEFORE = re.compile(r"(?:\w\W* \S+|[^\W\d]{2})[.!?…]\W*\Z")
_LINE_BREAK = re.compile(r"[\n\r\v\f\x85\u2028\u2029]")
_NEAR = 30


def _find(sentence: Parsed) -> Iterator[Fault]:
    reading = sentence.reading
    before = reading.document.prose[max(0, reading.start - _NEAR) : reading.start]
    if reading.passage.heading or not _END_BEFORE.search(_LINE_BREAK.split(before)[-1]):
        return
    start, end = sentence.tokens[0]
    # A line break would end the row of a table, make a list of "1.", and do nothing in HTML.
    is_safe = not (
        reading.document.location(reading.start).part == "table"
        or sentence.written[0].isdigit()
        or reading.document.name.lower().endswith(("html", ".htm"))
    )
    fix = "\n" + sentence.written[start:end] if is_safe else None
    yield Fault(((start, end),), fix, sure=True)


RULE = Rule(
    id="sentence_per_line",
    name=Message("One sentence per line", "Ein Satz pro Zeile"),
    level="note",
    rank=200,
    needs_lines=True,
    en="Start each sentence on a new line.",
    de="Beginnen Sie jeden Satz in einer neuen Zeile.",
    pattern=("Das Amt ist zu. Kommen Sie morgen.", "Das Amt ist zu.\nKommen Sie morgen."),
    find=_find,
    examples={"Das Amt ist zu. [Kommen] Sie morgen.": "Das Amt ist zu. \nKommen Sie morgen."},
    traps=(
        "Das Amt ist zu.\nKommen Sie morgen.",
        "1. Lesen Sie den Brief.\n2. Rufen Sie an.",
        "Wir feiern am 9. Mai z. B. im Hof.",
    ),
)
