import pytest
from omegaconf import OmegaConf

from stage_lab.errors import StageLabError
from stage_lab.lab.runs.config import RunSettings, build

LIGHT = "stage_lab.predictors.light.predictor.Light"
JOINT = "stage_lab.predictors.joint.Joint"
FOREST = "stage_lab.predictors.feature_classifier.FeatureClassifier"
RUN = {
    "name": "a",
    "seed": 0,
    "train_share": 1,
    "strict": False,
    "mlflow_experiment": "e",
    "record": None,
}


def model(target, **settings):
    return build(OmegaConf.create({"_target_": target, **settings}), "model")


@pytest.mark.parametrize(
    ("target", "settings", "message"),
    [
        (LIGHT, {"epochs": 3.5}, "model.epochs is 3.5; .*integer"),
        (LIGHT, {"epochs": 0}, "model.epochs is 0; .*greater than 0"),
        (LIGHT, {"epoch": 3}, "model.epoch is no setting here; write model.epochs"),
        (LIGHT, {"decoder": {"multiple_threshold": 50}}, "multiple_threshold is 50; .* 1"),
        (JOINT, {"decoder": {"threshold": 0.3}}, "model.decoder.threshold is no setting"),
        (JOINT, {"training": {"epochs": "many"}}, "model.training.epochs is 'many'"),
        (JOINT, {"training": {"batch_size": 0}}, "model.training.batch_size is 0; .*than 0"),
        (JOINT, {"training": {"schedule": "cosine"}}, "schedule is 'cosine'; .*'linear'"),
        (JOINT, {"training": {"validation_share": 1}}, "validation_share is 1; .*less than 1"),
        (FOREST, {"strict": "flase"}, "model.strict is 'flase'"),
        (FOREST, {"features": "dep"}, "model.features is 'dep'; .*list"),
        ("stage_lab.Absent", {}, "model._target_"),
    ],
)
def test_a_bad_setting_is_named_before_any_training(target, settings, message):
    with pytest.raises(StageLabError, match=message):
        model(target, **settings).fit([])


def test_a_value_gets_the_type_that_was_meant():
    forest = model(FOREST, strict="no", dimensions=5.0, features=["dep"])
    assert repr((forest.strict, forest.dimensions, forest.features)) == "(False, 5, ['dep'])"
    assert RunSettings.of(RUN | {"mlflow_experiment": 2024}).mlflow_experiment == "2024"


def test_top_level_settings_are_checked():
    with pytest.raises(StageLabError, match="seed is 'abc'"):
        RunSettings.of(RUN | {"seed": "abc"})
