"""What the commands of several audiences share."""

import atexit
import gc
import importlib
import os
import sys
from typing import Annotated

import typer

MODELS = "student, light, rules, a run's folder or id, or a runs:/, models:/ or hf:// address."
ModelOption = Annotated[str | None, typer.Option(help=f"{MODELS} Default: student.")]
TrustOption = Annotated[
    bool, typer.Option("--trust", help="Let a downloaded model name any installed class.")
]
ForceOption = Annotated[
    bool, typer.Option("--force", help="Replace an output file even if it holds other work.")
]


def spare_the_processor(model: str | None) -> None:
    """For a command that parses a text. To be called before NumPy is imported."""
    # The parser's matrices are small, so further threads would only wait for each other.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(100_000)  # Loading makes millions of objects, and few of them are garbage.
    atexit.register(gc.freeze)  # Nor need they be searched for garbage on the way out.
    if model is None:
        os.environ["OMP_NUM_THREADS"] = "1"  # The bundled model's are as small.
    if model is None and "torch" not in sys.modules:
        # spaCy imports torch wherever it finds it, which takes seconds. Our model needs none.
        sys.modules["torch"] = None  # type: ignore[assignment]
        importlib.import_module("thinc.compat")
        del sys.modules["torch"]
