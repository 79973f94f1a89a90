"""Runs in MLflow."""

import json
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

from filelock import FileLock

from stage_lab.files import atomic
from stage_lab.lab.runs import processes
from stage_lab.lab.runs.run_folder import Point
from stage_lab.support.cache import cache_folder, fingerprint
from stage_lab.support.mlflow_paths import ARTIFACTS
from stage_lab.support.mlflow_store import LOGIN, connect, download, store_errors, tracking_uri
from stage_lab.support.mlflow_store import REUSED_TAG as REUSED_TAG
from stage_lab.support.mlflow_store import StoreError as StoreError
from stage_lab.support.mlflow_store import has_store as has_store

# isort: split
# After `mlflow_store`, which sets what MLflow reads on import.
from mlflow import MlflowClient
from mlflow.entities import Dataset, DatasetInput, InputTag, Metric, Param, RunTag
from mlflow.exceptions import MlflowException

PARENT_TAG = "mlflow.parentRunId"
DESCRIPTION_TAG = "mlflow.note.content"
NAME_TAG = "mlflow.runName"
TABLES_TAG = "mlflow.loggedArtifacts"
SMALL_FILE_BYTES = 2**14


def how_to_open_ui(experiment_id: str | None = None) -> str:
    # Without the parameter the UI shows its pages for LLM traces, which are empty.
    page = f"/#/experiments/{experiment_id}/runs?workflowType=machine_learning"
    page = page if experiment_id else ""
    uri = os.environ.get("MLFLOW_TRACKING_URI")
    if uri and uri.startswith("http"):
        return f"open {LOGIN.sub('', uri).rstrip('/')}{page}"
    ui = '`mlflow ui --backend-store-uri "$MLFLOW_TRACKING_URI"`' if uri else "`mlflow ui` here"
    return f"run {ui} and open http://127.0.0.1:5000{page}"


@dataclass(frozen=True)
class Run:
    client: MlflowClient
    id: str
    experiment_id: str | None = None

    @store_errors()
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

    @store_errors()
    def dataset(self, tags: Mapping[str, str]) -> None:
        """Fill the UI's Dataset column from a run's tags."""
        hashes = {key: value for key, value in tags.items() if key.startswith("sha256.")}
        description = tags.get("data_description", tags["data"])
        name = description[:500] if tags["data"] == "files" else tags["data"]
        source = json.dumps({"tags": {"description": description, **hashes}})
        dataset = Dataset(name, fingerprint(hashes)[:8], "code", source)
        context = InputTag("mlflow.data.context", "training")
        self.client.log_inputs(self.id, [DatasetInput(dataset, [context])])

    @store_errors()
    def artifact(self, path: Path, within: str = "") -> None:
        """Store a file or a folder under its own name."""
        self.client.log_artifact(self.id, str(path), within or None)

    @store_errors()
    def share_weights(self, model: Path) -> None:
        """Where the logged model lies on the same disk, keep its large files only once.

        Either place can still be moved or deleted. Small files, which a user may edit, stay apart.
        """
        uri = self.client.get_run(self.id).info.artifact_uri
        logged = Path(url2pathname(urlsplit(uri).path), model.name)
        for file in filter(Path.is_file, model.rglob("*")) if uri.startswith("file:") else ():
            with suppress(OSError):  # Another disk, or one without hard links.
                if file.stat().st_size > SMALL_FILE_BYTES:
                    with atomic(logged / file.relative_to(model)) as draft:
                        draft.hardlink_to(file)

    @store_errors()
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


@store_errors()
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


def open_experiment(name: str) -> tuple[MlflowClient, str]:
    uri = tracking_uri()
    locks = cache_folder() / "locks"
    locks.mkdir(parents=True, exist_ok=True)
    # Parallel jobs crash if they create the database or the experiment at the same time.
    with FileLock(locks / fingerprint(uri)), store_errors():
        client = connect()
        if found := client.get_experiment_by_name(name):
            if found.lifecycle_stage == "deleted":
                client.restore_experiment(found.experiment_id)
            return client, found.experiment_id
        folder = Path.cwd().resolve() / ARTIFACTS / name
        location = None if uri.startswith("http") else folder.as_uri()
        # The UI starts on its GenAI pages whatever the kind, but its start page shows this text.
        tags = {
            "mlflow.experimentKind": "custom_model_development",
            DESCRIPTION_TAG: 'Click "Model training" at the top left to see the runs.',
        }
        return client, client.create_experiment(name, location, tags)


@store_errors()
def open_run(run_id: str) -> Run:
    """A run to change, in whichever state it is."""
    return Run(connect(), run_id)


@store_errors()
def close_orphans(experiment: str) -> None:
    """A process that was killed outright could not end its run, so the next one does."""
    client, experiment_id = open_experiment(experiment)
    for run in list(_all_pages(client.search_runs, [experiment_id], "status = 'RUNNING'")):
        run_id = run.info.run_id
        # It may have ended its run properly since the search.
        if processes.has_died(run.data.tags) and client.get_run(run_id).info.status == "RUNNING":
            client.set_terminated(run_id, "KILLED")


@store_errors()
def find_runs(experiment: str | None, tags: Mapping[str, str] | None = None) -> list[StoredRun]:
    """The runs of one experiment or of all that have these tags, newest first."""
    query = " AND ".join(f"tags.`{key}` = '{value}'" for key, value in (tags or {}).items())
    client = connect()
    found = _all_pages(client.search_experiments)
    ids = [one.experiment_id for one in found if experiment in (None, one.name)]
    return list(map(_stored, _all_pages(client.search_runs, ids, query))) if ids else []


def _all_pages(search: Callable[..., Any], *arguments: Any) -> Iterator[Any]:
    yield from (page := search(*arguments))
    while page.token:
        yield from (page := search(*arguments, page_token=page.token))


@store_errors()
def get_run(run_id: str) -> StoredRun | None:
    """Also finds a deleted run, whose status is then DELETED."""
    try:
        return _stored(connect().get_run(run_id))
    except MlflowException as error:
        if error.error_code != "RESOURCE_DOES_NOT_EXIST":
            raise
        return None


def _stored(run: Any) -> StoredRun:
    status = "DELETED" if run.info.lifecycle_stage == "deleted" else run.info.status
    return StoredRun(run.info.run_id, status, run.data.tags, run.data.params, run.data.metrics)


@store_errors()
def artifact_names(run_id: str) -> list[str]:
    return [artifact.path for artifact in connect().list_artifacts(run_id)]


def download_file(run_id: str, name: str, target: Path) -> None:
    lost = f"run {run_id} has lost its {name}; restore its artifacts or delete the run"
    download(target, lost, run_id=run_id, artifact_path=name)
