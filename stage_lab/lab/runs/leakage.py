"""No model may be scored on what it, or a saved model that it builds on, was trained on."""

import dataclasses
import logging
from collections.abc import Sequence
from pathlib import Path

from stage_lab.augment.model_labelled import refuse_what_the_labeller_read
from stage_lab.corpus.datasets import STAGE_SHA256, Dataset
from stage_lab.corpus.protocols import Fold
from stage_lab.errors import StageLabError
from stage_lab.predictors import training_record
from stage_lab.predictors.base import SAVED_MODELS, Predictor
from stage_lab.predictors.saved.loading import model_folder
from stage_lab.types import Example

log = logging.getLogger(__name__)


def needs_proof(dataset: Dataset, force: bool) -> bool:
    """A model from elsewhere has likely seen the public corpus, but not a user's own rows."""
    is_copy = not set(STAGE_SHA256.values()).isdisjoint(dataset.hashes.values())
    return (dataset.name == "stage" or is_copy) and not force


def resolve_saved_models(
    predictor: Predictor, folds: Sequence[Fold], strict: bool = False
) -> list[str]:
    """Turn the run ids in the predictor's settings into folders, refusing any that would leak.

    Returns the models that could not be checked.
    """
    scored = [example for fold in folds for example in fold.scored]
    remedy = "use a model from a dev run with protocol=dev, or from a final run with final"
    unchecked = []

    def resolve(source: str | Predictor) -> str | Predictor:
        if isinstance(source, Predictor):  # Not trained yet, but it may build on a saved model.
            unchecked.extend(resolve_saved_models(source, folds, strict))
            return source
        folder = model_folder(str(source))
        if not is_proven_unseen(source, folder, scored, remedy, strict):
            unchecked.append(str(source))
        return str(folder)

    for field in dataclasses.fields(predictor):
        if field.metadata == SAVED_MODELS and (value := getattr(predictor, field.name)):
            resolved = list(map(resolve, value)) if isinstance(value, list) else resolve(value)
            setattr(predictor, field.name, resolved)
    return unchecked


def refuse_overlap(train: Sequence[Example], scored: Sequence[Example]) -> None:
    if shared := training_record.hashes(train) & training_record.hashes(scored):
        raise StageLabError(
            f"{len(shared)} held-out sentences are among the training rows; leave them out"
        )


def is_proven_unseen(
    source: str, folder: Path, scored: Sequence[Example], remedy: str, strict: bool
) -> bool:
    """Refuses a model that learned from a scored row, and if `strict` one that may have."""
    seen = training_record.read(folder)
    if leaked := [example for example in scored if training_record.holds(seen, example.sentence)]:
        raise StageLabError(
            f"{source} was trained on {len(leaked)} of the sentences to be scored "
            f"(first: id {leaked[0].sentence.id}); {remedy}"
        )
    if training_record.MODEL_LABELLED in seen:
        refuse_what_the_labeller_read(scored, remedy)
    if training_record.UNKNOWN not in seen:
        return True
    doubt = (
        f"cannot check whether {source} was trained on the sentences to be scored, as it has "
        "no full record of its training rows; train it again"
    )
    if strict:
        raise StageLabError(f"{doubt}, or add --force to score it anyway")
    log.warning("%s to be sure", doubt)
    return False
