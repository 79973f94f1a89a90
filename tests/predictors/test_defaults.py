"""A class that is built with no settings is the model that its config describes."""

from dataclasses import asdict

import pytest
from sklearn.ensemble import RandomForestClassifier

from stage_lab.backends.analysis import Backends
from stage_lab.lab.runs.config import CONFIG_FOLDER, build
from stage_lab.predictors.decoder import Decoder
from stage_lab.predictors.neural.options import Training
from stage_lab.predictors.syntax import Syntax

# The other feature models are variants of rf_allfeat, and have its class.
BASE_CONFIGS = ["rf_allfeat"] + [
    path.stem
    for path in sorted((CONFIG_FOLDER / "model").glob("*.yaml"))
    if "\n_target_:" in "\n" + path.read_text()
]
GROUP_DEFAULTS = {
    **dict.fromkeys(["training", "count_training", "pretraining"], asdict(Training())),
    "decoder": asdict(Decoder()),
    "syntax": asdict(Syntax()),
    "backends": asdict(Backends()),
    "params": RandomForestClassifier().get_params(),
}


def in_effect(model):
    settings = model.settings()
    settings |= {n: usual | settings[n] for n, usual in GROUP_DEFAULTS.items() if n in settings}
    return {n: list(value) if isinstance(value, tuple) else value for n, value in settings.items()}


@pytest.mark.parametrize("name", BASE_CONFIGS)
def test_a_class_has_the_defaults_of_its_config(name, configure):
    configured = build(configure(f"model={name}").model, "model")
    assert in_effect(type(configured)()) == in_effect(configured)
