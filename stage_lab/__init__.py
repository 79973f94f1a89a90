"""Statement segmentation in German Easy Language."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from stage_lab.review.checker import Checker


def load(model: str | Path | None = None) -> "Checker":
    """The bundled model, or the one in a model folder or MLflow run. Call `analyze(text)` on it."""
    from stage_lab.review.checker import Checker

    return Checker.load(model)
