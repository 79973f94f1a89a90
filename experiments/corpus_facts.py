"""Print KlarTextCoders' Table 1, and how many of their round trips came back unchanged."""

from collections import Counter

from stage_lab.backends.published import PublishedRoundTrips
from stage_lab.corpus.datasets import STAGE_FOLDER, STAGE_SHA256
from stage_lab.corpus.download import fetch
from stage_lab.corpus.task_csv import read_examples
from stage_lab.lab.display.tables import Cell, Table
from stage_lab.support.terminal import one_line_errors
from stage_lab.support.text.words import PlainText
from stage_lab.types import Example, Sentence

PIVOTS = {"fi": ("Finnish", "6.6%"), "zh": ("Mandarin", "3%")}


def whole_file(split: str) -> list[Example]:
    """With the rows of count 0 and trial's repeats, which a dataset drops."""
    return read_examples(fetch(f"{STAGE_FOLDER}/{split}.csv", STAGE_SHA256[split]))


def counts_table() -> Table:
    counts = {
        split: Counter(example.annotation.count for example in whole_file(split))
        for split in ("trial", "test", "train")
    }
    seen = sorted(set().union(*counts.values()))
    rows: list[list[Cell]] = [
        [split, *(found[n] for n in seen), found.total()] for split, found in counts.items()
    ]
    return Table("Sentences by number of statements", ["split", *map(str, seen), "all"], rows)


def round_trips_table() -> Table:
    sentences = [example.sentence for split in ("trial", "train") for example in whole_file(split)]
    rows: list[list[Cell]] = []
    for pivot, (language, published) in PIVOTS.items():
        copies = PublishedRoundTrips().round_trips(sentences, pivot)
        pairs = [
            (sentence, Sentence.from_phrase("", copy))
            for sentence, copy in zip(sentences, copies, strict=True)
            if copy
        ]
        as_written = sum(a.phrase == b.phrase for a, b in pairs) / len(pairs)
        as_read = sum(PlainText.of(a).text == PlainText.of(b).text for a, b in pairs) / len(pairs)
        rows.append([language, len(pairs), published, f"{as_written:.1%}", f"{as_read:.1%}"])
    columns = ["through", "round trips", "paper", "letter for letter", "as a model reads them"]
    return Table("Unchanged round trips", columns, rows)


if __name__ == "__main__":
    with one_line_errors():
        print(counts_table().markdown(), round_trips_table().markdown(), sep="\n", end="")
