"""The scikit-learn classifiers behind the feature models: building, fitting and asking."""

import logging
import os
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

from joblib import cpu_count, parallel_config
from sklearn.base import BaseEstimator
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC
from sklearn.utils import get_tags

from stage_lab.errors import StageLabError, require_one_of
from stage_lab.predictors import estimators
from stage_lab.types import Annotation

log = logging.getLogger(__name__)

CLASSIFIERS = {
    "random_forest": RandomForestClassifier,
    "logistic_regression": LogisticRegression,
    "svm": SVC,
    "mlp": MLPClassifier,
}


def build(name: str | Mapping[str, Any], params: Mapping[str, Any], seed: int) -> Any:
    if not isinstance(name, str):
        if params:
            log.warning("model.params is unused, as the classifier's keys stand beside _target_")
        return estimators.build_own(name, "model.classifier", seed, "fit", "predict")
    require_one_of(CLASSIFIERS, "classifier", name)
    classifier = CLASSIFIERS[name](random_state=seed)
    known = classifier.get_params()
    if unknown := [key for key in params if key not in known]:
        raise StageLabError(
            f"{name} has no parameter '{unknown[0]}'; choose from: {', '.join(known)}"
        )
    return classifier.set_params(**params)


def fit(classifier: Any, matrix: Any, counts: Sequence[int]) -> None:
    # Each tree has its own seed, so threads change no forest. Predicting stays on one.
    limit = os.environ.get("OMP_NUM_THREADS", "")
    cores = int(limit) if limit.isdecimal() and int(limit) else cpu_count()
    cores = cores if isinstance(classifier, RandomForestClassifier) else 1
    with (
        warnings.catch_warnings(record=True, action="always") as caught,
        parallel_config("threading", n_jobs=cores),
    ):
        try:
            classifier.fit(_as_taken(classifier, matrix), counts)
        except ValueError as error:
            raise StageLabError(
                f"cannot fit the classifier ({error}); check model.params and the training counts"
            ) from error
    if any(warning.category is ConvergenceWarning for warning in caught):
        log.warning("the classifier stopped before it converged; model.params.max_iter sets when")


def predict(classifier: Any, matrix: Any) -> list[Annotation]:
    matrix = _as_taken(classifier, matrix)
    # Rounding lets a regressor serve too.
    counts = [max(1, round(float(count))) for count in classifier.predict(matrix)]
    if not hasattr(classifier, "predict_proba"):
        return [Annotation(count) for count in counts]
    seen = list(map(int, classifier.classes_))
    annotations = []
    for count, row in zip(counts, classifier.predict_proba(matrix).tolist(), strict=True):
        by_count = dict(zip(seen, row, strict=False))
        probabilities = tuple(by_count.get(n, 0.0) for n in range(1, max(seen) + 1))
        annotations.append(Annotation(count, count_probabilities=probabilities))
    return annotations


def _as_taken(classifier: Any, matrix: Any) -> Any:
    takes_sparse = isinstance(classifier, BaseEstimator) and get_tags(classifier).input_tags.sparse
    return matrix if takes_sparse else matrix.toarray()
