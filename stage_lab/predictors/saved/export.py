"""`stage-lab export`: a copy of a saved model to hand on, with a card and without torch."""

from pathlib import Path
from statistics import fmean

from stage_lab.corpus import datasets
from stage_lab.errors import StageLabError
from stage_lab.files import atomic, write_text
from stage_lab.predictors.base import Predictor
from stage_lab.predictors.neural.predictor import NeuralPredictor
from stage_lab.predictors.saved.card import CARD, model_card
from stage_lab.predictors.saved.loading import load_model, model_folder

# Rounding flips a few close calls. A broken graph flips far more.
MIN_AGREEMENT = 0.9


def export_model(source: str, target: Path) -> float:
    """Returns the share of the bundled sample that both versions annotate alike."""
    folder, model = model_folder(source).resolve(), load_model(source)
    agreement = _convert_to_int8(model)
    if agreement < MIN_AGREEMENT:
        raise StageLabError(
            f"{source}: the int8 model agrees with it on only {agreement:.0%} of the sample, "
            "so nothing was written; use the original"
        )
    with atomic(target) as draft:
        model.save(draft)
        write_text(draft / CARD, model_card(model, folder))
    return agreement


def _convert_to_int8(model: Predictor) -> float:
    networks = [p for p in _with_parts(model) if isinstance(p, NeuralPredictor) and not p.is_int8]
    if not networks:
        return 1.0
    sentences = [e.sentence for split in datasets.sample().splits.values() for e in split]
    before = model.predict(sentences)
    for network in networks:
        network.convert_to_int8(sentences[:4])
    return fmean(
        (old.count, old.spans) == (new.count, new.spans)
        for old, new in zip(before, model.predict(sentences), strict=True)
    )


def _with_parts(model: Predictor) -> list[Predictor]:
    """The model and every fitted model inside it."""
    found = [model]
    for value in vars(model).values():
        for part in value if isinstance(value, list) else [value]:
            if isinstance(part, Predictor):
                found += _with_parts(part)
    return found
