"""Tables for the terminal, Markdown, LaTeX and spreadsheets. Text stays text in each."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import rich.table
from rich import box
from rich.console import Group
from rich.text import Text

from stage_lab.metrics.scores import METRICS, score, unanswered_notes
from stage_lab.types import Annotation, Example


@dataclass(frozen=True)
class Score:
    """A figure in a table for print. `mark` says what a test found."""

    value: float
    sd: float | None = None
    bold: bool = False
    mark: str = ""

    def spell(self, bold: str = "{}", sd: str = " ± {}", mark: str = "{}") -> str:
        value = f"{self.value:.3f}"
        return (
            (bold.format(value) if self.bold else value)
            + ("" if self.sd is None else sd.format(f"{self.sd:.3f}"))
            + (self.mark and mark.format(self.mark))
        )

    __str__ = spell


@dataclass(frozen=True)
class Shaded:
    """A figure with its details. On a page, `shade` runs from 0 for a good one to 1."""

    text: str
    details: Sequence[str]
    shade: float

    def __str__(self) -> str:
        return " ".join([self.text, *self.details])


Cell = str | int | float | Score | Shaded | None

_FIGURES = re.compile(r"[-+–±%<\d\s.,()\[\]]*")
_NEGATIVE_NUMBER = re.compile(r"-\d+(\.\d+)?(e-?\d+)?")
# An underscore inside a word is no markup, and model names are full of them.
_MARKDOWN_SPECIAL = re.compile(r"[\\`*|&$~]|<(?!\d)|\](?=[(\[])|(?<![^\W_])_|_(?![^\W_])")
_LATEX = str.maketrans(
    {
        **{character: "\\" + character for character in "&%$#_{}"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "[": "{[}",
        "]": "{]}",
        "*": "{*}",
        '"': "{''}",
        "±": r"$\pm$",
        "↓": r"$\downarrow$",
        "↑": r"$\uparrow$",
        "†": r"$\dagger$",
        "‡": r"$\ddagger$",
    }
)


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    notes: Sequence[str] = ()
    # What the table shows, in a sentence that comes before all else.
    finding: str = ""
    # What a paper's text refers to it by.
    label: str = ""

    @property
    def texts(self) -> list[list[str]]:
        return [[_text(cell) for cell in row] for row in self.rows]

    @property
    def numeric(self) -> list[bool]:
        """Whether each column holds only figures, and so aligns to the right."""
        # A Score keeps to the left, where its digits line up whatever follows them.
        return [
            all(
                not isinstance(row[i], Score) and _FIGURES.fullmatch(_text(row[i]))
                for row in self.rows
            )
            for i in range(len(self.columns))
        ]

    def __rich__(self) -> Group:
        table = rich.table.Table(box=box.SIMPLE_HEAD, padding=(0, 0, 0, 1), show_edge=False)
        for name, numeric in zip(self.columns, self.numeric, strict=True):
            table.add_column(Text(name), justify="right" if numeric else "left", overflow="fold")
        for row in self.texts:
            table.add_row(*map(Text, row))
        notes = [Text(note, "dim") for note in self.notes]
        finding = [Text(f"\n{self.finding}", "bold")] if self.finding else []
        return Group(*finding, Text(f"\n{self.title}", "bold"), table, *notes)

    def markdown(self) -> str:
        def escape(cell: Cell) -> str:
            if isinstance(cell, Score):
                return cell.spell(bold="**{}**")
            return _MARKDOWN_SPECIAL.sub(r"\\\g<0>", _text(cell))

        rule = ["--:" if numeric else "---" for numeric in self.numeric]
        header, *rows = [list(map(escape, row)) for row in (self.columns, *self.rows)]
        body = "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))
        anchor = self.label and f'<a id="{self.label}"></a>'
        title = self.title and f"{anchor}**{escape(self.title)}**"
        parts = [escape(self.finding), title, body, *map(escape, self.notes)]
        return "\n\n".join(filter(None, parts)) + "\n"

    _repr_markdown_ = markdown

    def latex(self) -> str:
        def escape(cell: Cell) -> str:
            if isinstance(cell, Score):
                marked = replace(cell, mark=cell.mark.translate(_LATEX))
                return marked.spell(
                    r"\textbf{{{}}}", r"{{\scriptsize$\pm${}}}", r"\textsuperscript{{{}}}"
                )
            return "--" if cell is None else _text(cell).translate(_LATEX)

        header, *rows = [
            " & ".join(map(escape, row)) + r" \\" for row in (self.columns, *self.rows)
        ]
        alignment = "".join("r" if numeric else "l" for numeric in self.numeric)
        size = "small" if len(self.columns) < 8 else "footnotesize"
        caption = escape(" ".join([self.finding, f"{self.title}.", *self.notes]))
        lines = [
            r"% Needs \usepackage{booktabs}.",
            rf"\begin{{table*}}\centering\{size}\setlength{{\tabcolsep}}{{3.5pt}}",
            rf"\begin{{tabular}}{{{alignment}}}",
            *(r"\toprule", header, r"\midrule", *rows, r"\bottomrule"),
            r"\end{tabular}",
            rf"\caption{{{caption}}}",
            *([rf"\label{{{self.label}}}"] if self.label else []),
            r"\end{table*}",
        ]
        return "\n".join(lines) + "\n"


def crossed(
    title: str, corner: str, cells: Mapping[tuple[str, str], Cell], most_columns: int
) -> Iterator[Table]:
    """`cells` go by row and column. Further columns get further tables."""
    rows, columns = (list(dict.fromkeys(names)) for names in zip(*cells, strict=True))
    for start in range(0, len(columns), most_columns):
        own = columns[start : start + most_columns]
        yield Table(title, [corner, *own], [[r, *(cells.get((r, c)) for c in own)] for r in rows])


def score_table(
    name: str,
    scores: Mapping[str, float],
    gold: Sequence[Example],
    *others: tuple[str, Mapping[str, float]],
) -> rich.table.Table:
    """The scores beside those of always answering one statement."""
    all_one = score(gold, [Annotation(1, ())] * len(gold))
    table = rich.table.Table("", *METRICS, box=box.SIMPLE_HEAD, padding=0, show_edge=False)
    table.columns[0].overflow = "fold"
    for column in table.columns[1:]:
        column.justify, column.no_wrap = "right", True
    for label, row in ((name, scores), *others, ("all-1", all_one)):
        table.add_row(label, *(f"{row[key]:.3f}" if key in row else "-" for key in METRICS))
    table.caption = " ".join(unanswered_notes(name, [scores]))
    return table


def to_csv(records: Sequence[Mapping[str, Cell]]) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""

    def guard(cell: Cell) -> Cell:
        cell = cell.text if isinstance(cell, Shaded) else cell
        if isinstance(cell, Score | float):
            return round(cell.value if isinstance(cell, Score) else cell, 6)
        if isinstance(cell, str) and cell.lstrip().startswith(tuple("=+-@")):
            return cell if _NEGATIVE_NUMBER.fullmatch(cell) else "'" + cell
        return cell

    columns = list(dict.fromkeys(key for record in records for key in record))
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    writer.writerow(map(guard, columns))
    writer.writerows([guard(record.get(column)) for column in columns] for record in records)
    return output.getvalue()


def _text(cell: Cell) -> str:
    if cell is None:
        return "-"
    return f"{cell:.3f}" if isinstance(cell, float) else " ".join(str(cell).split())
