"""The model card of an exported model, in the form that Hugging Face shows."""

from pathlib import Path
from typing import Any

from stage_lab.files import read_json
from stage_lab.predictors.base import Predictor
from stage_lab.predictors.training_record import is_model_labelled

CARD = "README.md"
_HEAD = """\
---
language: de
library_name: stage_lab
tags: [easy-language, statement-segmentation]
{licence}---

# Statement segmentation for German Easy Language

A `{kind}` model of stage_lab. It tells how many statements a sentence holds, and which words make
up each. `manifest.json` has its settings.

```python
import stage_lab

stage_lab.load("hf://OWNER/NAME").analyze("Am Montag kauft Anna einen roten Schal.")
```

## Data and licence

"""
_CORPUS = """\
It learned from the StaGE corpus (GermEval 2024), which the shared task's annotators labelled
(Schomacker, Anschütz, Stodden, Groh and Tropmann-Frick, 2024), on text from Hurraki under
CC BY-SA 3.0. The model shares that licence.
"""
_MODEL_LABELLED = """
It also learned from the model-labelled rows of stage_lab. Some of their sentences are from
Klexikon (CC BY-SA), collected by Aumiller and Gertz (2022).
"""
_OWN_DATA = "Before you publish it, say here what it learned from, and under which licence.\n"
_UNLABELLED = {
    "klexikon": "Klexikon (CC BY-SA), collected by Aumiller and Gertz (2022)",
    "deplain": "DEPlain-web (CC BY, CC BY-SA), collected by Stodden, Momen and Kallmeyer (2023)",
}


def model_card(model: Predictor, folder: Path) -> str:
    """The card in the model's folder, or one from what the run around that folder recorded."""
    if (folder / CARD).is_file():
        return (folder / CARD).read_text("utf-8")
    run, scores = _beside(folder, "run.json"), _beside(folder, "metrics.json")
    on_corpus = run.get("data") == "stage"
    licence = "license: cc-by-sa-3.0\n" if on_corpus else ""
    card = _HEAD.format(kind=type(model).__name__, licence=licence)
    card += _CORPUS if on_corpus else _OWN_DATA
    if is_model_labelled(folder):
        card += _MODEL_LABELLED
    for source in model.settings().get("unlabelled", ()):
        if source in _UNLABELLED:
            card += f"\nIt also read {_UNLABELLED[source]}.\n"
    if run and scores:
        card += (
            f"\n## Scores\n\nOf its run, with `data={run['data']} protocol={run['protocol']}`:\n\n"
        )
        card += "".join(f"- {name}: {value:.3f}\n" for name, value in scores.items())
    return card


def _beside(folder: Path, name: str) -> dict[str, Any]:
    path = folder.with_name(name)
    return read_json(path) if path.is_file() else {}
