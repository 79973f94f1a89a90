"""MLflow stores the absolute path of every run's files. This mends them after a move."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from urllib.parse import quote, urlsplit
from urllib.request import url2pathname

ARTIFACTS = "mlruns"
_MOVE_REGISTERED = """UPDATE model_versions SET
    source = replace(source, :old, :new), storage_location = replace(storage_location, :old, :new)
    WHERE instr(storage_location, :old)"""


def follow_move(database: Path) -> None:
    """Point the database at the artifacts beside it. MLflow has no call that changes these."""
    if not database.is_file():
        return
    # A database that is damaged or still empty is for MLflow to report or to set up.
    with suppress(sqlite3.Error), closing(sqlite3.connect(database, timeout=30)) as store, store:
        query = "SELECT experiment_id, name, artifact_location FROM experiments"
        for experiment, name, location in store.execute(query).fetchall():
            if here := _new_place(location or "", name, database):
                _relocate(store, experiment, here)


def _new_place(location: str, name: str, database: Path) -> Path | None:
    project = location.removesuffix(f"/{ARTIFACTS}/{quote(name)}")
    beside = database.resolve().parent / ARTIFACTS / name
    if location == beside.as_uri() or project == location or not location.startswith("file:"):
        return None  # In place, or where the user or a server chose.
    if beside.is_dir():
        return beside
    if _exists(project):
        return None
    # The database may lie outside the project, and have stayed where it was.
    working = Path.cwd().resolve() / ARTIFACTS / name
    return working if working.is_dir() else beside


def _relocate(store: sqlite3.Connection, experiment: int, here: Path) -> None:
    query = "UPDATE experiments SET artifact_location = ? WHERE experiment_id = ?"
    store.execute(query, [here.as_uri(), experiment])
    query = "SELECT run_uuid, artifact_uri, status FROM runs WHERE experiment_id = ?"
    for run, uri, status in store.execute(query, [experiment]).fetchall():
        # A run whose files stayed behind keeps its place. An unfinished one may have none yet.
        if (here / run).is_dir() or (status != "FINISHED" and not _exists(uri)):
            place = (here / run / "artifacts").as_uri()
            store.execute("UPDATE runs SET artifact_uri = ? WHERE run_uuid = ?", [place, run])
            store.execute(_MOVE_REGISTERED, {"old": uri, "new": place})


def _exists(uri: str) -> bool:
    return Path(url2pathname(urlsplit(uri).path)).is_dir()
