"""The statistics of texts as tables, and line by line."""

from pathlib import Path

from stage_lab.files import write_text
from stage_lab.lab.display.tables import Cell, Table, to_csv
from stage_lab.lab.measure.stats import Stats
from stage_lab.lab.measure.stats_estimates import SHARES, Estimate

COUNTS = [*map(str, range(1, SHARES)), f"{SHARES}+"]
# experiments/update_results.py writes it from the bundled model's results.
ACCURACY = Path(__file__).with_name("count_accuracy.txt")
OTHER_MODEL = "`stage-lab evaluate MODEL dev` and `stage-lab probe MODEL` show how large those are."


def stats_tables(stats: Stats, is_bundled_model: bool) -> list[Table]:
    accuracy = ACCURACY.read_text("utf-8").strip() if is_bundled_model else OTHER_MODEL
    note = f"Brackets hold 95% intervals, which do not cover the model's own errors. {accuracy}"
    summary: list[list[Cell]] = [
        [t.name, t.sentences, _text(t.mean, ".2f"), _text(next(iter(t.shares), None), ".1%")]
        for t in stats.texts
    ]
    shares: list[list[Cell]] = [
        [t.name, *(f"{share.value:.1%}" for share in t.shares)] for t in stats.texts if t.shares
    ]
    return [
        Table("Sentences by their number of statements", ["text", *COUNTS], shares),
        Table("Statements a sentence", ["text", "sentences", "mean", "with one"], summary, [note]),
        *(_paired_tables(stats) if stats.differences else []),
    ]


def _paired_tables(stats: Stats) -> list[Table]:
    source, *outputs = (text.name for text in stats.texts)
    changes: list[list[Cell]] = []
    losses: list[list[Cell]] = []
    for name, gap in zip(outputs, stats.differences, strict=True):
        p = None if gap.p is None else f"{gap.p:.2g}"
        kept = _text(gap.statements_kept, ".0%"), _text(gap.words_kept, ".0%")
        changes.append([name, _text(gap.mean, "+.2f"), p, kept[0]])
        losses.append(
            [name, kept[1], gap.empty_lines, gap.lines_without_sentence, gap.shortened_lines]
        )
    note = "Splitting lowers the statements a sentence and keeps them all. Deleting keeps fewer."
    return [
        Table(
            f"Beside {source}",
            ["text", "statements a sentence", "p", "statements kept"],
            changes,
            [note],
        ),
        Table(
            f"What is left of its {stats.differences[0].lines} lines",
            ["text", "content words kept", "empty", "only fragments", "shortened"],
            losses,
        ),
    ]


def write_lines(stats: Stats, path: Path) -> None:
    records: list[dict[str, Cell]] = []
    for text, lines in zip(stats.texts, stats.lines, strict=True):
        for number, line in enumerate(lines):
            record: dict[str, Cell] = {"file": text.name, "line": number + 1, "text": line.text}
            if line.is_measured:
                record |= {"sentences": len(line.counts), "statements": sum(line.counts)}
            source = stats.lines[0][number] if stats.differences else None
            if source and source.is_measured and line.is_measured:
                statements, words = source.kept_by(line)
                record |= {"source_statements": source.statements, "statements_kept": statements}
                record |= {"source_words": len(source.content), "words_kept": words}
            records.append(record)
    write_text(path, "\ufeff" + to_csv(records))  # Without the mark, Excel garbles umlauts.


def _text(estimate: Estimate | None, style: str) -> str | None:
    if estimate is None:
        return None
    return f"{estimate.value:{style}} [{estimate.low:{style}}, {estimate.high:{style}}]"
