"""A saved model as an MLflow model. Both share one folder, so the weights are stored once."""

import functools
import json
import platform
import threading
from importlib import metadata
from pathlib import Path
from typing import Any

import pandas as pd

from stage_lab.corpus import frames
from stage_lab.corpus.frames import P_MULTIPLE
from stage_lab.corpus.task_csv import COUNT, FIT, PHRASE, SPANS
from stage_lab.errors import StageLabError
from stage_lab.lab.runs.provenance import requirement
from stage_lab.predictors.saved.loading import load_model
from stage_lab.support.cache import caching_disabled
from stage_lab.support.terminal import quiet_libraries

quiet_libraries()

from mlflow import pyfunc  # noqa: E402
from mlflow.exceptions import MlflowException  # noqa: E402
from mlflow.models import Model, ModelSignature  # noqa: E402
from mlflow.types.schema import Array, ColSpec, DataType, Schema  # noqa: E402

CODE_FILE = "mlflow_model.py"
# Logged models hold this text, so the class keeps its import path.
CODE = """\
from mlflow.models import set_model

from stage_lab.experiment.mlflow_model import StatementModel

set_model(StatementModel())
"""
EXAMPLE = {"columns": [PHRASE], "data": [["Am Montag kauft Anna einen roten Schal."]]}
SIGNATURE = ModelSignature(
    Schema([ColSpec("string", PHRASE)]),
    Schema(
        [
            ColSpec("long", COUNT),
            ColSpec(Array(Array(DataType.long)), SPANS, required=False),
            ColSpec("double", P_MULTIPLE, required=False),
            ColSpec("string", FIT, required=False),
        ]
    ),
)


class StatementModel(pyfunc.PythonModel):
    def load_context(self, context: Any) -> None:
        # Whoever loads an MLflow model runs its code, and so trusts it already.
        with caching_disabled():
            self.predictor = load_model(context.artifacts["model"], trust=True)
        self.lock = threading.Lock()

    def predict(self, context: Any, model_input: pd.DataFrame, params: Any = None) -> pd.DataFrame:
        try:
            sentences = frames.sentences_of(model_input.reset_index(drop=True))
            with self.lock, caching_disabled():
                predicted = [answer for _, answer in self.predictor.predict_stream(sentences)]
        except StageLabError as error:
            raise MlflowException.invalid_parameter_value(str(error)) from None
        frame = frames.prediction_frame(sentences, predicted)
        answers = frame.filter(SIGNATURE.outputs.input_names())
        if answers[P_MULTIPLE].isna().any():
            answers[P_MULTIPLE] = None  # JSON has no NaN.
        return answers.set_axis(model_input.index)


def describe(folder: Path, run_id: str | None) -> None:
    """Add what MLflow needs to a model's folder.

    `pyfunc.save_model` would copy the weights, and load them again to try the example.
    """
    model = Model(folder.name, run_id, signature=SIGNATURE)
    model.saved_input_example_info = {
        "artifact_path": "input_example.json",
        "serving_input_path": "serving_input_example.json",
        "type": "dataframe",
        "pandas_orient": "split",
    }
    pyfunc.add_to_model(
        model,
        "mlflow.pyfunc.loaders.code_model",
        conda_env="conda.yaml",
        python_env="python_env.yaml",
        model_code_path=CODE_FILE,
        artifacts={"model": {"path": "."}},
    )
    model.save(folder / "MLmodel")
    for name, text in _shared_files().items():
        (folder / name).write_text(text, encoding="utf-8")


@functools.cache
def _shared_files() -> dict[str, str]:
    # A skops file is only sure to open with the scikit-learn that wrote it.
    pinned = [f"{name}=={metadata.version(name)}" for name in ("mlflow", "scikit-learn")]
    requirements, python = [requirement(), *pinned], platform.python_version()
    conda = [f"python={python}", "pip", {"pip": requirements}]
    documents = {  # JSON is YAML too.
        "conda.yaml": {"name": "stage_lab", "channels": ["conda-forge"], "dependencies": conda},
        "python_env.yaml": {
            "python": python,
            "build_dependencies": ["pip"],
            "dependencies": ["-r requirements.txt"],
        },
        "input_example.json": EXAMPLE,
        "serving_input_example.json": {"dataframe_split": EXAMPLE},
    }
    files = {name: json.dumps(content, indent=1) + "\n" for name, content in documents.items()}
    return files | {CODE_FILE: CODE, "requirements.txt": "\n".join(requirements) + "\n"}
