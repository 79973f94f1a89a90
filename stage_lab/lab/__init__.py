"""All that researchers run. The names below are the lab in Python."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from stage_lab.lab.interface import *  # noqa: F403

__all__ = [  # noqa: F405
    "build_model",
    "compare",
    "explain",
    "fit",
    "folds",
    "load_dataset",
    "load_model",
    "predict",
    "score",
]


def __getattr__(name: str) -> object:
    """Load pandas only for those who use these names, so that `--help` stays quick."""
    if name not in __all__:
        raise AttributeError(f"module 'stage_lab.lab' has no attribute {name!r}")
    from stage_lab.lab import interface

    return getattr(interface, name)
