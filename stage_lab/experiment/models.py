"""Opening a saved model by folder or by MLflow run id."""

import re
from pathlib import Path

from stage_lab.errors import StageLabError
from stage_lab.predictors.base import Predictor


def model_folder(source: str | Path) -> Path:
    """The folder behind a model folder, a run folder or a run id."""
    folder = Path(source).expanduser()
    if folder.is_dir():
        return folder / "model" if (folder / "model").is_dir() else folder
    if re.fullmatch("[0-9a-f]{32}", str(source)):
        from stage_lab.experiment.tracking import download_model

        return download_model(str(source))
    raise StageLabError(f"{source}: no such model; give a run's model/ folder or its MLflow run id")


def load_model(source: str | Path) -> Predictor:
    return Predictor.load(model_folder(source))
