"""Runs in MLflow. Only `mlflow_model` imports it too."""

import json
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock

from stage_lab.errors import StageLabError
from stage_lab.files import atomic
from stage_lab.lab.runs import processes, relocation
from stage_lab.lab.runs.run_folder import Point
from stage_lab.support.cache import cache_folder, fingerprint
from stage_lab.support.terminal import quiet_libraries

quiet_libraries()
# MLflow's own default retries a dead server for minutes.
os.environ.setdefault("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "3")

from mlflow import MlflowClient  # noqa: E402
from mlflow.artifacts import download_artifacts  # noqa: E402
from mlflow.entities import Dataset, DatasetInput, InputTag, Metric, Param, RunTag  # noqa: E402
from mlflow.exceptions import MlflowException  # noqa: E402
from mlflow.store.artifact.utils.models import get_model_name_and_version  # noqa: E402
from sqlalchemy import URL, make_url  # noqa: E402

LOCAL_DATABASE = "mlflow.db"
PARENT_TAG = "mlflow.parentRunId"
DESCRIPTION_TAG = "mlflow.note.content"
NAME_TAG = "mlflow.runName"
TABLES_TAG = "mlflow.loggedArtifacts"
REUSED_TAG = "reused_run"
"""On a sweep's child that stands for an earlier run: the id of that run, which has the model."""
_LOGIN = re.compile(r"(?<=//)[^/\s]*@")


class StoreError(StageLabError):
    """The store does not answer or refuses, which may pass."""


def tracking_uri() -> str:
    local = URL.create("sqlite", database=str(Path(LOCAL_DATABASE).resolve()))
    return os.environ.get("MLFLOW_TRACKING_URI") or str(local)


def how_to_open_ui(experiment_id: str | None = None) -> str:
    # Without the parameter the UI shows its pages for LLM traces, which are empty.
    page = f"/#/experiments/{experiment_id}/runs?workflowType=machine_learning"
    page = page if experiment_id else ""
    uri = os.environ.get("MLFLOW_TRACKING_URI")
    if uri and uri.startswith("http"):
        return f"open {_LOGIN.sub('', uri).rstrip('/')}{page}"
    ui = '`mlflow ui --backend-store-uri "$MLFLOW_TRACKING_URI"`' if uri else "`mlflow ui` here"
    return f"run {ui} and open http://127.0.0.1:5000{page}"


@contextmanager
def _store_errors() -> Iterator[None]:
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
    return _LOGIN.sub("", str(error).partition("\n")[0])[:200]


@dataclass(frozen=True)
class Run:
    client: MlflowClient
    id: str
    experiment_id: str | None = None

    @_store_errors()
    def log(
        self,
        points: Iterable[Point] = (),
        params: Mapping[str, object] | None = None,
        tags: Mapping[str, str] | None = None,
    ) -> None:
        """In one request. Logging the same point twice does no harm."""
        self.client.log_batch(
            self.id,
            [Metric(*point) for point in points],
            [Param(key, str(value)) for key, value in (params or {}).items()],
            [RunTag(key, str(value)) for key, value in (tags or {}).items()],
        )

    @_store_errors()
    def dataset(self, tags: Mapping[str, str]) -> None:
        """Fill the UI's Dataset column from a run's tags."""
        hashes = {key: value for key, value in tags.items() if key.startswith("sha256.")}
        description = tags.get("data_description", tags["data"])
        name = description[:500] if tags["data"] == "files" else tags["data"]
        source = json.dumps({"tags": {"description": description, **hashes}})
        dataset = Dataset(name, fingerprint(hashes)[:8], "code", source)
        context = InputTag("mlflow.data.context", "training")
        self.client.log_inputs(self.id, [DatasetInput(dataset, [context])])

    @_store_errors()
    def artifact(self, path: Path, within: str = "") -> None:
        """Store a file or a folder under its own name."""
        self.client.log_artifact(self.id, str(path), within or None)

    @_store_errors()
    def end(self, status: str, error: str = "") -> None:
        if error:
            self.log(tags={"error": error[:1000]})
        self.client.set_terminated(self.id, status)


@dataclass(frozen=True)
class StoredRun:
    id: str
    status: str
    tags: Mapping[str, str]
    params: Mapping[str, str]
    metrics: Mapping[str, float]


@contextmanager
def start_run(
    experiment: str, name: str, tags: Mapping[str, str], reopen: str | None = None
) -> Iterator[Run]:
    """A run that ends as finished, failed or killed, however the block is left.

    `reopen` is the id of an ended run to go on with.
    """
    close_orphans(experiment)
    run = begin_run(experiment, name, tags, reopen)
    with ending_on_error(run):
        yield run
    run.end("FINISHED")


@_store_errors()
def begin_run(
    experiment: str, name: str, tags: Mapping[str, str], reopen: str | None = None
) -> Run:
    client, experiment_id = open_experiment(experiment)
    tags = {**tags, **processes.own_tags()}
    run_id = reopen or client.create_run(experiment_id, tags=tags, run_name=name).info.run_id
    run = Run(client, run_id, experiment_id=experiment_id)
    if reopen:
        run.log(tags=tags)
        client.update_run(run.id, "RUNNING")
        if "error" in client.get_run(run.id).data.tags:
            client.delete_tag(run.id, "error")
    return run


@contextmanager
def ending_on_error(run: Run | None) -> Iterator[None]:
    """End the run as failed or killed if the block raises, as far as the store allows."""
    try:
        with processes.sigterm_as_interrupt():
            yield
    except BaseException as error:
        if run and not isinstance(error, StoreError):
            cause = f"{type(error).__name__}: {error}" if isinstance(error, Exception) else ""
            with suppress(StoreError):
                run.end("KILLED" if isinstance(error, KeyboardInterrupt) else "FAILED", cause)
        raise


def _client() -> MlflowClient:
    uri = tracking_uri()
    if uri.startswith("sqlite:///"):
        relocation.follow_move(Path(make_url(uri).database or ""))
    return MlflowClient(uri)


def open_experiment(name: str) -> tuple[MlflowClient, str]:
    uri = tracking_uri()
    locks = cache_folder() / "locks"
    locks.mkdir(parents=True, exist_ok=True)
    # Parallel jobs crash if they create the database or the experiment at the same time.
    with FileLock(locks / fingerprint(uri)), _store_errors():
        client = _client()
        if found := client.get_experiment_by_name(name):
            if found.lifecycle_stage == "deleted":
                client.restore_experiment(found.experiment_id)
            return client, found.experiment_id
        folder = Path.cwd().resolve() / relocation.ARTIFACTS / name
        location = None if uri.startswith("http") else folder.as_uri()
        # The UI starts on its GenAI pages whatever the kind, but its start page shows this text.
        tags = {
            "mlflow.experimentKind": "custom_model_development",
            DESCRIPTION_TAG: 'Click "Model training" at the top left to see the runs.',
        }
        return client, client.create_experiment(name, location, tags)


@_store_errors()
def open_run(run_id: str) -> Run:
    """A run to change, in whichever state it is."""
    return Run(_client(), run_id)


@_store_errors()
def close_orphans(experiment: str) -> None:
    """A process that was killed outright could not end its run, so the next one does."""
    client, experiment_id = open_experiment(experiment)
    for run in list(_all_pages(client.search_runs, [experiment_id], "status = 'RUNNING'")):
        run_id = run.info.run_id
        # It may have ended its run properly since the search.
        if processes.has_died(run.data.tags) and client.get_run(run_id).info.status == "RUNNING":
            client.set_terminated(run_id, "KILLED")


def has_store() -> bool:
    return bool(os.environ.get("MLFLOW_TRACKING_URI")) or Path(LOCAL_DATABASE).is_file()


@_store_errors()
def find_runs(experiment: str | None, tags: Mapping[str, str] | None = None) -> list[StoredRun]:
    """The runs of one experiment or of all that have these tags, newest first."""
    query = " AND ".join(f"tags.`{key}` = '{value}'" for key, value in (tags or {}).items())
    client = _client()
    found = _all_pages(client.search_experiments)
    ids = [one.experiment_id for one in found if experiment in (None, one.name)]
    return list(map(_stored, _all_pages(client.search_runs, ids, query))) if ids else []


def _all_pages(search: Callable[..., Any], *arguments: Any) -> Iterator[Any]:
    yield from (page := search(*arguments))
    while page.token:
        yield from (page := search(*arguments, page_token=page.token))


@_store_errors()
def get_run(run_id: str) -> StoredRun | None:
    """Also finds a deleted run, whose status is then DELETED."""
    try:
        return _stored(_client().get_run(run_id))
    except MlflowException as error:
        if error.error_code != "RESOURCE_DOES_NOT_EXIST":
            raise
        return None


def _stored(run: Any) -> StoredRun:
    status = "DELETED" if run.info.lifecycle_stage == "deleted" else run.info.status
    return StoredRun(run.info.run_id, status, run.data.tags, run.data.params, run.data.metrics)


@_store_errors()
def artifact_names(run_id: str) -> list[str]:
    return [artifact.path for artifact in _client().list_artifacts(run_id)]


def download_file(run_id: str, name: str, target: Path) -> None:
    lost = f"run {run_id} has lost its {name}; restore its artifacts or delete the run"
    _download(target, lost, run_id=run_id, artifact_path=name)


def download_model(run_id: str) -> Path:
    """The model folder of a run, kept in the cache."""
    target = cache_folder() / "models" / run_id
    missing = (
        f"no model for run {run_id}; run this in the folder that holds {LOCAL_DATABASE}, "
        "set MLFLOW_TRACKING_URI, or give the run's model/ folder"
    )
    if not target.is_dir():
        if has_store() and (run := get_run(run_id)) and REUSED_TAG in run.tags:
            return download_model(run.tags[REUSED_TAG])
        _download(target, missing, run_id=run_id, artifact_path="model")
    return target


def download_run_model(address: str) -> Path:
    if not (found := re.fullmatch("runs:/([0-9a-f]{32})(/model)?/?", address)):
        raise StageLabError(f"{address}: a run's model is at runs:/RUN_ID/model; write that")
    return download_model(found[1])


def download_registered(address: str) -> Path:
    """The registry is asked each time, since an alias or `latest` may have moved."""
    remedy = (
        "write models:/NAME/VERSION or models:/NAME@ALIAS, and run this in the folder that holds "
        f"{LOCAL_DATABASE} or set MLFLOW_TRACKING_URI"
    )
    if not has_store():
        raise StageLabError(f"{address}: there is no registry here; {remedy}")
    with _store_errors():
        client = _client()
        try:
            name, number = get_model_name_and_version(client, address)
            version = client.get_model_version(name, number)
            source = client.get_model_version_download_uri(name, number)
        except (MlflowException, ValueError) as error:
            raise StageLabError(f"{address}: not found ({_cause(error)}); {remedy}") from error
    target = cache_folder() / "models" / fingerprint(source, version.creation_timestamp)
    if not target.is_dir():
        _download(target, f"{address} has lost its files; restore them", artifact_uri=source)
    return target


def _download(target: Path, problem: str, **source: str) -> None:
    if not has_store():
        raise StageLabError(problem)
    with _store_errors():
        uri = _client().tracking_uri
    with atomic(target) as draft:
        try:
            found = download_artifacts(dst_path=str(draft.parent), tracking_uri=uri, **source)
            Path(found).rename(draft)
        except (MlflowException, OSError) as error:
            raise StageLabError(problem) from error
