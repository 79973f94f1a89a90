"""Findings for writers: in the terminal, as JSON and HTML, on a local page and on a spaCy Doc."""

from pathlib import Path

BUNDLED_MODEL = Path(__file__).with_name("model")
