"""Statement segmentation in German Easy Language."""

import importlib
from pathlib import Path
from typing import TYPE_CHECKING

from stage_lab.errors import StageLabError, naming_missing_packages
from stage_lab.monitor import Monitor
from stage_lab.types import Annotation, Example, Sentence

if TYPE_CHECKING:
    from stage_lab.checker.checker import Checker
    from stage_lab.checker.findings import Finding
    from stage_lab.checker.issues import Issue
    from stage_lab.lab.measure.stats import statement_stats
    from stage_lab.predictors.base import Predictor

__version__ = "0.2.0"
__all__ = ["Checker", "Finding", "Issue", "StageLabError", "load", "statement_stats"]
__all__ += ["Annotation", "Example", "Monitor", "Predictor", "Sentence"]  # For new predictors.
_LAZY = {
    "Checker": "checker.checker",
    "Finding": "checker.findings",
    "Issue": "checker.issues",
    "Predictor": "predictors.base",
    "statement_stats": "lab.measure.stats",
}


def __getattr__(name: str) -> object:
    if name not in _LAZY:
        raise AttributeError(f"module 'stage_lab' has no attribute {name!r}")
    return getattr(importlib.import_module(f"stage_lab.{_LAZY[name]}"), name)


def load(model: str | Path | None = None, trust: bool = False) -> "Checker":
    """Open `model`: "student" (the default), "light", "rules", a model or run folder, an MLflow
    run id, or an address: "runs:/ID/model", "models:/NAME/VERSION" or "hf://OWNER/NAME".
    `trust` lets a downloaded model name any installed class.

    >>> [finding.count for finding in load().analyze("Anna kauft einen Schal.")]
    [1]
    """
    from stage_lab.checker.checker import Checker

    with naming_missing_packages(f"the model {model}"):
        return Checker.load(model, trust)
