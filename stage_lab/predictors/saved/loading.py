"""Opening a saved model by folder, name, run id, or an address in MLflow or on Hugging Face."""

import re
from pathlib import Path

from stage_lab.backends.huggingface import download_repository
from stage_lab.errors import StageLabError
from stage_lab.predictors.base import MANIFEST, Predictor
from stage_lab.predictors.trust import download_folder, opening

BUNDLED = {name: Path(__file__).with_name("bundled") / name for name in ("student", "light")}
BUNDLED_MODEL = BUNDLED["student"]
# The configs that learn nothing, saved as they are: writers have neither Hydra nor conf/.
UNTRAINED = {path.name: path for path in sorted(Path(__file__).with_name("untrained").glob("*/"))}
NAMED = BUNDLED | UNTRAINED


def model_folder(source: str | Path) -> Path:
    """A model or run folder of that name comes before a bundled model."""
    given = Path(source).expanduser()
    folder = given / "model" if (given / "model").is_dir() else given
    if str(source) in NAMED and not (folder / MANIFEST).is_file():
        return NAMED[str(source)]
    if folder.is_dir():
        return folder
    if re.fullmatch("[0-9a-f]{32}|(runs|models):/.*", str(source)):
        from stage_lab.support import mlflow_store  # Writers have no MLflow.

        return mlflow_store.download_model(str(source))
    if re.match(r"(hf://|https://huggingface\.co/).", str(source)):
        return download_repository(str(source), download_folder())
    raise StageLabError(
        f"{source}: no such model; give {', '.join(NAMED)}, a run's folder, its MLflow run id, "
        "models:/NAME/VERSION or hf://OWNER/NAME. Any other config must be trained first"
    )


def load_model(source: str | Path, trust: bool = False) -> Predictor:
    """`trust` lets a downloaded model name any installed class."""
    folder, given = model_folder(source), Path(source).expanduser()
    # A run's folder is handed on as a whole, unless it is where the user works.
    is_run = folder == given / "model" and not Path.cwd().is_relative_to(given.resolve())
    with opening(given if is_run else folder, trust):
        return Predictor.load(folder)
