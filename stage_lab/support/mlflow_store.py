"""Opening MLflow's store, and fetching files and models from it."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from stage_lab.errors import StageLabError
from stage_lab.files import atomic
from stage_lab.support.cache import cache_folder, fingerprint
from stage_lab.support.mlflow_paths import follow_move
from stage_lab.support.terminal import quiet_libraries

quiet_libraries()
# MLflow's own default retries a dead server for minutes.
os.environ.setdefault("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "3")

from mlflow import MlflowClient  # noqa: E402
from mlflow.artifacts import download_artifacts  # noqa: E402
from mlflow.exceptions import MlflowException  # noqa: E402
from mlflow.store.artifact.utils.models import get_model_name_and_version  # noqa: E402
from sqlalchemy import URL, make_url  # noqa: E402

LOCAL_DATABASE = "mlflow.db"
REUSED_TAG = "reused_run"
"""On a sweep's child that stands for an earlier run: the id of that run, which has the model."""
LOGIN = re.compile(r"(?<=//)[^/\s]*@")


class StoreError(StageLabError):
    """The store does not answer or refuses, which may pass."""


def tracking_uri() -> str:
    local = URL.create("sqlite", database=str(Path(LOCAL_DATABASE).resolve()))
    return os.environ.get("MLFLOW_TRACKING_URI") or str(local)


def has_store() -> bool:
    return bool(os.environ.get("MLFLOW_TRACKING_URI")) or Path(LOCAL_DATABASE).is_file()


def connect() -> MlflowClient:
    uri = tracking_uri()
    if uri.startswith("sqlite:///"):
        follow_move(Path(make_url(uri).database or ""))
    return MlflowClient(uri)


@contextmanager
def store_errors() -> Iterator[None]:
    try:
        yield
    except StageLabError:
        raise
    except ImportError as error:
        raise StageLabError(
            f"the MLflow store that MLFLOW_TRACKING_URI names needs the driver '{error.name}'; "
            "install it with pip, or unset the variable"
        ) from error
    except Exception as error:  # Each database, server and file store has errors of its own.
        place = "MLFLOW_TRACKING_URI" if os.environ.get("MLFLOW_TRACKING_URI") else LOCAL_DATABASE
        raise StoreError(
            f"cannot open the MLflow store ({_cause(error)}); check {place}"
        ) from error


def _cause(error: Exception) -> str:
    return LOGIN.sub("", str(error).partition("\n")[0])[:200]


def download_model(address: str) -> Path:
    """The model of a run id, or at an address in MLflow, kept in the cache."""
    if address.startswith("models:/"):
        return _download_registered(address)
    if not (found := re.fullmatch("(?:runs:/)?([0-9a-f]{32})(/model)?/?", address)):
        raise StageLabError(f"{address}: a run's model is at runs:/RUN_ID/model; write that")
    target = cache_folder() / "models" / (run_id := found[1])
    missing = (
        f"no model for run {run_id}; run this in the folder that holds {LOCAL_DATABASE}, "
        "set MLFLOW_TRACKING_URI, or give the run's model/ folder"
    )
    if not target.is_dir():
        with store_errors(), suppress(MlflowException):  # The download says what is wrong.
            tags = connect().get_run(run_id).data.tags if has_store() else {}
            run_id = tags.get(REUSED_TAG, run_id)
        download(target, missing, run_id=run_id, artifact_path="model")
    return target


def _download_registered(address: str) -> Path:
    """The registry is asked each time, since an alias or `latest` may have moved."""
    remedy = (
        "write models:/NAME/VERSION or models:/NAME@ALIAS, and run this in the folder that holds "
        f"{LOCAL_DATABASE} or set MLFLOW_TRACKING_URI"
    )
    if not has_store():
        raise StageLabError(f"{address}: there is no registry here; {remedy}")
    with store_errors():
        client = connect()
        try:
            name, number = get_model_name_and_version(client, address)
            version = client.get_model_version(name, number)
            source = client.get_model_version_download_uri(name, number)
        except (MlflowException, ValueError) as error:
            raise StageLabError(f"{address}: not found ({_cause(error)}); {remedy}") from error
    target = cache_folder() / "models" / fingerprint(source, version.creation_timestamp)
    if not target.is_dir():
        download(target, f"{address} has lost its files; restore them", artifact_uri=source)
    return target


def download(target: Path, problem: str, **source: str) -> None:
    if not has_store():
        raise StageLabError(problem)
    with store_errors():
        uri = connect().tracking_uri
    with atomic(target) as draft:
        try:
            found = download_artifacts(dst_path=str(draft.parent), tracking_uri=uri, **source)
            Path(found).rename(draft)
        except (MlflowException, OSError) as error:
            raise StageLabError(problem) from error
