"""Figures in the size and style of a paper, each with its data."""

import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from stage_lab.files import write_bytes, write_text
from stage_lab.lab.display.tables import to_csv
from stage_lab.support.terminal import printable

# In inches: one column of a two-column paper, and both.
COLUMN, PAGE = 3.0, 6.3
# Okabe and Ito's colours suit colour-blind readers, and the markers survive a print in grey.
_COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#000000", "#56b4e9", "#999933"]
Style = dict[str, Any]
ALL_STYLES: list[Style] = [
    {"color": _COLOURS[n % 8], "marker": "os^DvpX"[n % 7]} for n in range(56)
]
# As many as one figure can tell apart.
STYLES = ALL_STYLES[:6]
_SETTINGS: dict[Any, Any] = {
    "font.size": 8,
    "lines.markersize": 4,
    "legend.frameon": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "text.parse_math": False,  # A $ in a model's name is no formula.
    "pdf.fonttype": 42,  # Publishers refuse the default, Type 3.
    "svg.fonttype": "none",
    "svg.hashsalt": "stage_lab",  # With no date either, the same data gives the same file.
}
_NO_DATE = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}


@dataclass(frozen=True)
class Plot:
    """`rows` are named tuples, and all that `draw` sees. A notebook shows the figure."""

    rows: Sequence[Any]
    draw: Callable[[Any], Figure]

    def image(self, format: str) -> bytes:
        with matplotlib.rc_context(_SETTINGS), io.BytesIO() as file:
            self.draw(self.rows).savefig(
                file, format=format, dpi=150, metadata=_NO_DATE.get(format)
            )
            return file.getvalue()

    def write(self, path: Path) -> None:
        """In the format that its name ends in."""
        write_bytes(path, self.image(path.suffix.lower()[1:]))

    def save(self, folder: Path, name: str, formats: Sequence[str] = ("pdf", "svg")) -> None:
        write_text(folder / f"{name}.csv", to_csv([row._asdict() for row in self.rows]))
        for format in formats:
            self.write(folder / f"{name}.{format}")

    def _repr_png_(self) -> bytes:
        return self.image("png")


def short(name: str) -> str:
    """A name as a label. Its middle goes, as names differ mostly at their ends."""
    # Matplotlib keeps a label that starts with _ out of the legend.
    name = " " * name.startswith("_") + printable(name)
    return name if len(name) < 44 else f"{name[:20]}…{name[-22:]}"
