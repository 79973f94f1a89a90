"""scikit-learn objects that settings name by `_target_`: building, saving and opening them."""

import logging
import pkgutil
import sys
import zipfile
from collections.abc import Mapping
from pathlib import Path
from types import ModuleType
from typing import Any

from stage_lab.errors import StageLabError
from stage_lab.predictors import trust

log = logging.getLogger(__name__)

TARGET = "_target_"
# They hold numbers or settings, and none of them calls what a file names.
DATA_TYPES = {
    "functools.partial",
    "numpy.dtype",
    "scipy.sparse._csr.csr_array",
    "scipy.sparse._csr.csr_matrix",
}


def _build(setting: Any, place: str) -> Any:
    """Call each `_target_` with the keys beside it, from the inside out."""
    if isinstance(setting, list):
        return [_build(item, place) for item in setting]
    if not isinstance(setting, Mapping):
        return setting
    arguments = {key: _build(value, place) for key, value in setting.items() if key != TARGET}
    if TARGET not in setting:
        return arguments
    try:
        target = pkgutil.resolve_name(setting[TARGET])
    except (ImportError, AttributeError, ValueError) as error:
        raise StageLabError(
            f"{place}: cannot import {setting[TARGET]} ({error}); give MODULE.CLASS, "
            "and run from the folder that holds the module"
        ) from error
    # YAML has no tuples, and scikit-learn insists on them for ranges.
    ranges = {k: tuple(v) for k, v in arguments.items() if k.endswith("_range") and v is not None}
    try:
        return target(*arguments.pop("_args_", ()), **arguments | ranges)
    except TypeError as error:
        raise StageLabError(f"{place}: {error}; correct the keys beside {TARGET}") from error


def build_own(setting: Any, place: str, seed: int, *methods: str) -> Any:
    """An estimator that has these methods. Every part that would draw its own seed gets `seed`."""
    estimator = _build(setting, place)
    if missing := [method for method in methods if not hasattr(estimator, method)]:
        raise StageLabError(
            f"{place}: {type(estimator).__name__} has no {missing[0]} method; "
            f"name a scikit-learn class that has {' and '.join(methods)}"
        )
    settings = estimator.get_params() if hasattr(estimator, "get_params") else {}
    unset = [key for key in settings if key.endswith("random_state") and settings[key] is None]
    return estimator.set_params(**dict.fromkeys(unset, seed)) if unset else estimator


def save(estimator: Any, path: Path, is_built_in: bool = False) -> None:
    """A built-in estimator is not read back, which would double the time to save a forest."""
    try:
        _skops().dump(estimator, path, compression=zipfile.ZIP_DEFLATED, compresslevel=1)
        names = [] if is_built_in else _skops().get_untrusted_types(file=path)
        doubtful = [name for name in names if not _is_harmless(name, pkgutil.resolve_name(name))]
    except (TypeError, ValueError, AttributeError) as error:
        raise StageLabError(
            f"{type(estimator).__name__} cannot be saved without pickle ({error}); "
            "keep only numbers, text, arrays and estimators in its attributes"
        ) from error
    if doubtful:
        log.warning("the saved model names %s, so it opens only with --trust", doubtful[0])


def load(path: Path) -> Any:
    """A file can name any function, so only estimators and their parts open without trust."""
    names = _skops().get_untrusted_types(file=path)
    for name in names:
        if not (_is_harmless(name, trust.named_class(name, path.parent)) or trust.is_given()):
            raise StageLabError(
                f"{path.parent}: the model names {name}, which may run other code; "
                "add --trust (in Python: trust=True) if you trust its authors"
            )
    return _skops().load(path, trusted=names)


def _is_harmless(name: str, named: Any) -> bool:
    if not isinstance(named, type):
        return False
    return name in DATA_TYPES or named.__module__.startswith("sklearn.") or hasattr(named, "fit")


def _skops() -> ModuleType:
    # skops imports every package inside scikit-learn, and this unused one would load torch.
    modules: dict[str, Any] = sys.modules
    adapter = "sklearn.externals.array_api_compat.torch"
    modules.setdefault(adapter, None)
    try:
        import skops.io
    finally:
        if modules[adapter] is None:
            del modules[adapter]
    return skops.io
