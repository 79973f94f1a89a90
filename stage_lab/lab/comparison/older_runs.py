"""What the runs of release 000d900 and before did not record, found again from their settings."""

import ast
import csv
import fnmatch
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from stage_lab.corpus import datasets
from stage_lab.corpus.datasets import EXTRA, Dataset
from stage_lab.corpus.own_files import OwnSplit
from stage_lab.corpus.protocols import Fold, Protocol
from stage_lab.errors import StageLabError
from stage_lab.lab.runs.gold import Gold

RANKINGS = "ranking*.csv"


def gold_of(tags: Mapping[str, str], params: Mapping[str, str]) -> Gold:
    """Only the scored files must still be as the run saw them."""
    protocol = Protocol(
        params["protocol.name"],
        ast.literal_eval(params["protocol.train_on"]),
        None if (split := params.get("protocol.score_on", "None")) == "None" else split,
        int(params.get("protocol.n_folds", Protocol.n_folds)),
    )
    dataset = _unchanged_data(tags, params)
    lost = dataset.hashes.keys() - dataset.splits.keys()
    for split in lost.intersection([protocol.score_on] if protocol.score_on else protocol.train_on):
        name = dataset.own.get(split, dataset.source)
        raise StageLabError(f"its data ({name}) has changed since, or moved; run it again")
    folds = [Fold([], part) for part in protocol.scored_parts(dataset)]
    if lost.isdisjoint([*protocol.train_on, EXTRA]):
        with suppress(StageLabError):  # A saved model may have been scored with no training rows.
            share, seed = float(params.get("train_share", 1)), int(tags["seed"])
            folds = [fold.with_share(share, seed) for fold in protocol.folds(dataset)]
    return Gold.of(dataset, vars(protocol), folds)


def _unchanged_data(tags: Mapping[str, str], params: Mapping[str, str]) -> Dataset:
    name, hashes, columns = tags["data"], _under("sha256.", tags), _under("data.columns.", params)
    own = {
        split: OwnSplit.of(split, ast.literal_eval(files) if _is_list(files) else files, columns)
        for split, files in _under("data.", params).items()
        if split in hashes
    }
    if name in ("stage", "sample"):
        now = getattr(datasets, name)()
        splits = {s: rows for s, rows in now.splits.items() if now.hashes[s] == hashes.get(s)}
        return Dataset(name, now.source, splits, hashes, own)
    if name != "files":
        raise StageLabError(f"its data '{name}' is unknown; give its prediction.csv with --gold")
    splits = {
        split: [example for _, example in files.read()]
        for split, files in own.items()
        if split != EXTRA and all(map(Path.is_file, files.paths))
        if files.sha256() == hashes[split]
    }
    return Dataset(name, tags["data_description"], splits, hashes, own)


def _under(prefix: str, values: Mapping[str, str]) -> dict[str, str]:
    return {
        k.removeprefix(prefix): v for k, v in values.items() if k.startswith(prefix) and v != "None"
    }


def _is_list(files: str) -> bool:
    return files.startswith("[") and files.endswith("]")


def jobs_ranked_in(folder: Path) -> set[str]:
    """The first release names the runs that a sweep reused only in its rankings."""
    texts = (path.read_text("utf-8-sig", "replace") for path in folder.glob(RANKINGS))
    rows = (row for text in texts for row in csv.DictReader(text.splitlines(keepends=True)))
    return {row["run_id"] for row in rows if row.get("status") == "finished" and row.get("run_id")}


def jobs_ranked_by(sweep_id: str) -> set[str]:
    from stage_lab.lab.runs import tracking

    with tempfile.TemporaryDirectory() as scratch, suppress(StageLabError):
        for name in fnmatch.filter(tracking.artifact_names(sweep_id), RANKINGS):
            tracking.download_file(sweep_id, name, Path(scratch, name))
        return jobs_ranked_in(Path(scratch))
    return set()
