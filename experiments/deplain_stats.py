"""Try `stats --paired` on people's simplifications: the aligned pairs of DEPlain-web.

Stodden, Momen and Kallmeyer (2023) aligned them. Their licences differ by row, so they serve only
to measure. Two spoilt outputs show what the measure makes of deletion. About two minutes.
"""

import csv
from collections import defaultdict

from stage_lab import statement_stats
from stage_lab.corpus.download import fetch
from stage_lab.lab.display.tables import Table
from stage_lab.lab.measure.stats_estimates import compare, describe
from stage_lab.support.terminal import one_line_errors

PAIRS = (
    "rstodden/DEPlain/1713f30113023995300e0d97790fd3b7d8047dbd/E__Sentence-level_Corpus/"
    "DEplain-web-sent/manual/open/test.csv"
)
SHA256 = "33c75d41a8faba23ac4b9e255534dddd228e44ed3dc0fbb999c3a6b9874ab340"
COLUMNS = ["Output", "Pairs", "Statements a sentence", "Statements kept", "Content words kept"]


def row(name, source, output):
    before, after = (describe(name, lines).mean.value for lines in (source, output))
    gap = compare(source, output)
    kept = (
        f"{e.value:.0%} [{e.low:.0%}, {e.high:.0%}]" for e in (gap.statements_kept, gap.words_kept)
    )
    return [name, len(source), f"{before:.2f} → {after:.2f}", *kept]


def main():
    with fetch(PAIRS, SHA256).open(encoding="utf-8", newline="") as file:
        pairs = list(csv.DictReader(file))
    source, simple = ([pair[side] for pair in pairs] for side in ("original", "simplification"))
    spoilt = {
        "People's, every second line deleted": [line * (n % 2) for n, line in enumerate(simple)],
        "The source, cut to three words": [" ".join(line.split()[:3]) for line in source],
    }
    before, after, *others = statement_stats(source, simple, *spoilt.values(), paired=True).lines
    groups = defaultdict(list)
    for number, pair in enumerate(pairs):
        old, new = map(int, pair["alignment"].split(":"))
        groups["– pairs that were split" if new > old else "– the other pairs"].append(number)
    for number, pair in enumerate(pairs):
        groups[f"– {pair['domain']} texts"].append(number)
    rows = [
        row("People's", before, after),
        *(
            row(name, *([side[n] for n in own] for side in (before, after)))
            for name, own in groups.items()
        ),
        *(row(name, before, lines) for name, lines in zip(spoilt, others, strict=True)),
    ]
    print(Table("", COLUMNS, rows).markdown())


if __name__ == "__main__":
    with one_line_errors():
        main()
